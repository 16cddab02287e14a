use iced_x86::{Decoder, DecoderOptions, FlowControl, Formatter, GasFormatter, Instruction};

use super::{Decoded, Flow, Printer};

fn read(bits: u32, code: &[u8], address: u64) -> Instruction {
    Decoder::with_ip(bits, code, address, DecoderOptions::NONE).decode()
}

pub fn decode(bits: u32, code: &[u8], address: u64) -> Option<Decoded> {
    let instruction = Some(read(bits, code, address)).filter(|it| !it.is_invalid())?;
    let flow = match instruction.flow_control() {
        FlowControl::Next => Flow::Next,
        FlowControl::Call | FlowControl::IndirectCall | FlowControl::Interrupt => Flow::Call,
        FlowControl::Return | FlowControl::Exception => Flow::Leave,
        FlowControl::UnconditionalBranch
        | FlowControl::ConditionalBranch
        | FlowControl::IndirectBranch
        | FlowControl::XbeginXabortXend => Flow::Jump,
    };
    let target = Some(instruction.near_branch_target()).filter(|&target| target != 0);
    let is_indirect = flow != Flow::Next && instruction.is_ip_rel_memory_operand();
    let slot = is_indirect.then(|| instruction.ip_rel_memory_address());
    Some(Decoded { address, length: instruction.len() as u8, flow, target, slot })
}

pub fn printer(bits: u32) -> Printer {
    let mut formatter = GasFormatter::new();
    let options = formatter.options_mut();
    options.set_uppercase_hex(false);
    options.set_branch_leading_zeros(false);
    options.set_rip_relative_addresses(true);
    options.set_first_operand_char_index(7);
    Box::new(move |code, address| {
        let mut text = String::new();
        formatter.format(&read(bits, code, address), &mut text);
        text
    })
}
