use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::{InstDecoder, Instruction, Opcode, Operand};

use super::{Decoded, Flow};

const LENGTH: u8 = 4;
const PAGE: u64 = 4096;

fn read(code: &[u8]) -> Option<Instruction> {
    InstDecoder::default().decode(&mut U8Reader::new(code)).ok()
}

/// The address that an operand gives relative to the instruction.
fn place(instruction: &Instruction, address: u64) -> Option<u64> {
    let base = if instruction.opcode == Opcode::ADRP { address / PAGE * PAGE } else { address };
    instruction.operands.iter().find_map(|operand| match operand {
        Operand::PCOffset(offset) => Some(base.wrapping_add_signed(*offset)),
        _ => None,
    })
}

/// Every word is an instruction, even one of an extension that the decoder lacks.
pub fn decode(code: &[u8], address: u64) -> Option<Decoded> {
    use Opcode::*;
    let instruction = read(code.get(..LENGTH.into()).filter(|_| address.is_multiple_of(LENGTH.into()))?);
    let flow = match instruction.map(|it| it.opcode) {
        Some(BL | BLR | BLRAA | BLRAAZ | BLRAB | BLRABZ | SVC) => Flow::Call,
        Some(B | Bcc(_) | BR | BRAA | BRAAZ | BRAB | BRABZ | CBZ | CBNZ | TBZ | TBNZ) => Flow::Jump,
        Some(RET | RETAA | RETAB | BRK | UDF) => Flow::Leave,
        _ => Flow::Next,
    };
    let target = instruction.filter(|_| flow != Flow::Next).and_then(|it| place(&it, address));
    Some(Decoded { address, length: LENGTH, flow, target, slot: None })
}

pub fn print(code: &[u8], address: u64) -> String {
    let Some(instruction) = read(code) else {
        return format!(".inst  {:#010x}", code.first_chunk().map_or(0, |&word| u32::from_le_bytes(word)));
    };
    let text = instruction.to_string();
    let (mnemonic, operands) = text.split_once(' ').unwrap_or((&text, ""));
    // The decoder writes `$+0x20`, always last.
    let operands = match (place(&instruction, address), operands.split_once('$')) {
        (Some(place), Some((others, _))) => format!("{others}{place:#x}"),
        _ => operands.to_owned(),
    };
    format!("{mnemonic:6} {operands}").trim_end().to_owned()
}
