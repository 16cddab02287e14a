//! Machine code into instructions.

mod arm;
mod x86;

use object::Architecture;

#[derive(Clone, Copy, PartialEq)]
pub enum Machine {
    /// With its number of bits.
    X86(u32),
    Arm64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flow {
    Next,
    /// Also a call to the kernel.
    Call,
    /// With or without a condition.
    Jump,
    /// A return or a trap.
    Leave,
}

#[derive(Clone, Copy)]
pub struct Decoded {
    pub address: u64,
    pub length: u8,
    pub flow: Flow,
    /// Of a direct call or jump.
    pub target: Option<u64>,
    /// Where an indirect one reads its target, if that is fixed.
    pub slot: Option<u64>,
}

impl Decoded {
    pub fn end(self) -> u64 {
        self.address.saturating_add(self.length.into())
    }
}

/// Writes instructions as objdump would, without the names of their targets.
pub type Printer = Box<dyn FnMut(&[u8], u64) -> String>;

impl Machine {
    pub fn of(architecture: Architecture) -> Option<Self> {
        match architecture {
            Architecture::X86_64 => Some(Self::X86(64)),
            Architecture::I386 => Some(Self::X86(32)),
            Architecture::Aarch64 => Some(Self::Arm64),
            _ => None,
        }
    }

    /// None if the bytes are no instruction.
    pub fn decode(self, code: &[u8], address: u64) -> Option<Decoded> {
        match self {
            Self::X86(bits) => x86::decode(bits, code, address),
            Self::Arm64 => arm::decode(code, address),
        }
    }

    pub fn printer(self) -> Printer {
        match self {
            Self::X86(bits) => x86::printer(bits),
            Self::Arm64 => Box::new(arm::print),
        }
    }
}
