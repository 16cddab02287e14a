//! What a report says above its tables: the command, the options and the list of detailed snapshots.

use super::grammar::{is_rule, number, time_heading};
use crate::common::text::append;

#[derive(Clone, Copy, Default, PartialEq)]
enum Field {
    #[default]
    None,
    Command,
    Options,
    PrintOptions,
    Count,
    Detailed,
}

const KEYS: [(&[u8], Field); 5] = [
    (b"Command:", Field::Command),
    (b"Massif arguments:", Field::Options),
    (b"ms_print arguments:", Field::PrintOptions),
    (b"Number of snapshots:", Field::Count),
    (b"Detailed snapshots:", Field::Detailed),
];

#[derive(Default)]
pub struct Preamble {
    pub command: Vec<u8>,
    pub options: Vec<u8>,
    pub count: Option<i64>,
    /// A snapshot's number.
    pub peak: Option<u64>,
    field: Field,
    /// How many words of the field's key are still to come.
    key_words: usize,
    /// The latest entry of the list of detailed snapshots.
    listed: Vec<u8>,
    /// The field stands between two rules, so its end is known even if it was wrapped.
    is_ruled: bool,
}

impl Preamble {
    pub fn starts(text: &[u8]) -> bool {
        key(text).is_some()
    }

    /// Takes the word if it belongs here. `text` is the line from the word on.
    pub fn read(&mut self, word: &[u8], text: &[u8]) -> bool {
        if let Some((key, field)) = key(text) {
            self.field = field;
            self.key_words = key.iter().filter(|&&byte| byte == b' ').count();
            match field {
                Field::Command => self.command.clear(),
                Field::Options => self.options.clear(),
                _ => {}
            }
            return true;
        }
        if self.key_words > 0 {
            self.key_words -= 1;
            return true;
        }
        if is_rule(word) || time_heading(word).is_some() {
            self.field = Field::None;
        }
        match self.field {
            Field::None => {
                // A wrapped rule leaves a few dashes on a line of their own.
                self.is_ruled = word.iter().all(|&byte| byte == b'-');
                return false;
            }
            Field::Command => append(&mut self.command, b" ", word),
            Field::Options => append(&mut self.options, b" ", word),
            Field::PrintOptions => {}
            Field::Count => (self.count, self.field) = (number(word), Field::None),
            Field::Detailed => self.read_listed(word),
        }
        true
    }

    /// `[9, 14 (peak), 24]`. Its words are joined, since a terminal can wrap it inside a number.
    fn read_listed(&mut self, word: &[u8]) {
        for &byte in word {
            match byte {
                b',' | b'[' => self.listed.clear(),
                b']' => self.field = Field::None,
                _ => self.listed.push(byte),
            }
            if let (b')', Some(digits)) = (byte, self.listed.strip_suffix(b"(peak)")) {
                self.peak = number(digits).map(|number| number as u64);
                self.listed.clear();
            }
        }
    }

    pub fn end_line(&mut self, is_blank: bool) {
        if is_blank || !(self.is_ruled || self.field == Field::Detailed) {
            self.field = Field::None;
        }
    }
}

fn key(text: &[u8]) -> Option<(&'static [u8], Field)> {
    KEYS.into_iter().find(|(key, _)| text.first() == key.first() && text.starts_with(key))
}
