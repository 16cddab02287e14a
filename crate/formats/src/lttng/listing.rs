//! What `nm` prints, in any order and with or without `-A`, `-C`, `-l` and `-S`.

use memchr::{memchr, memrchr};
use model::{FrameId, Symbols, TextInterner, order};

use crate::common::numbers::hex;
use crate::common::parsing::*;
use crate::common::text::{contains, file_and_line, split_once};

/// `[FILE:]ADDRESS [SIZE] KIND NAME[<tab>FILE:LINE]`
pub struct Row<'a> {
    pub program: &'a [u8],
    address: u64,
    kind: char,
    name: &'a [u8],
}

impl<'a> Row<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let line = line.trim_ascii_start();
        let colon = memrchr(b':', &line[..memchr(b' ', line)?]);
        let (program, rest) = line.split_at(colon.map_or(0, |colon| colon + 1));
        let number = || {
            let value = |digits: &[u8]| hex(digits).filter(|_| matches!(digits.len(), 8 | 16));
            terminated(map_opt(hex_digit1::<_, ()>, value), char(' '))
        };
        let kind = terminated(satisfy(|kind| kind.is_ascii_alphabetic() || kind == '?'), char(' '));
        let (name, (address, _, kind)) = (number(), opt(number()), kind).parse(rest).ok()?;
        Some(Self { program, address, kind, name })
    }

    pub fn is_code(&self) -> bool {
        matches!(self.kind, 'T' | 't' | 'W' | 'w' | 'i')
    }
}

/// An undefined symbol, or the name of the next program.
pub fn is_remark(line: &[u8]) -> bool {
    let first = line.iter().position(|&byte| byte == b' ').unwrap_or(line.len());
    let rest = if line[..first].ends_with(b":") { &line[first..] } else { line };
    matches!(rest.trim_ascii_start(), [] | [b'U' | b'w' | b'v', b' ', ..])
}

/// A row, or an undefined symbol, which has spaces in place of its address.
pub fn is_symbol(line: &[u8]) -> bool {
    Row::parse(line).is_some() || is_remark(line) && contains(line, &[b' '; 9])
}

#[derive(Clone, Copy)]
pub struct Symbol {
    pub address: u64,
    /// Of several names for an address, the lowest rank is shown.
    rank: u8,
    name: u32,
}

/// The functions of one program or library.
#[derive(Default)]
pub struct Listing {
    /// By address, once sorted.
    pub symbols: Vec<Symbol>,
    names: TextInterner,
}

impl Listing {
    pub fn add(&mut self, row: &Row) {
        // ARM marks where code starts with `$x` and the like.
        if row.is_code() && !row.name.starts_with(b"$") {
            let rank = 2 * u8::from(row.kind != 'T') + u8::from(row.name.starts_with(b"__"));
            self.symbols.push(Symbol { address: row.address, rank, name: self.names.intern(row.name) });
        }
    }

    pub fn sort(&mut self) {
        order::sort_by(&mut self.symbols, |a, b| (a.address, a.rank).cmp(&(b.address, b.rank)));
    }

    /// A trace has the exact address of each function, so the nearest one would only hide a wrong listing.
    /// Thumb code is entered one byte further on.
    pub fn find(&self, address: u64) -> Option<Symbol> {
        let at = |address| {
            let first = self.symbols.partition_point(|symbol| symbol.address < address);
            self.symbols.get(first).copied().filter(|symbol| symbol.address == address)
        };
        at(address).or_else(|| at(address & !1).filter(|_| address <= u32::MAX.into()))
    }

    pub fn frame(&self, symbol: Symbol, module: &[u8], symbols: &mut Symbols) -> FrameId {
        let text = self.names.get(symbol.name);
        let (name, place) = split_once(text, b'\t').unwrap_or((text, b""));
        let (file, line) = file_and_line(place).unwrap_or_default();
        symbols.add_stack_frame(name, module, file, line)
    }
}
