//! A JSON tokenizer that is pushed chunks, so a file may be one line of any length.
//!
//! `actson`, a library that is pushed chunks too, takes 3.5 times as long in wasm, which would add half to the
//! time for opening a trace.
//!
//! A format's `Parser` keeps a [`Tokenizer`], and calls
//!
//! ```text
//! read_chunk:  self.json.push(chunk, |token, place| self.state.take(token, place, out))
//! end_file:    match std::mem::take(&mut self.json).finish() { Ending::Whole => …, … }
//! ```
//!
//! - Tokens arrive well nested, with a `Key` before each value of an object. [`Nesting::depth`] counts
//!   the containers around a token, so ignoring all that is deeper than a key skips its value.
//! - A document starts at `{"` or `[{`, white space allowed. Other text before, between and after
//!   documents is passed over: [`Tokenizer::first_skipped_line`] tells, for a warning.
//! - Bad syntax is no error from `push`. The tokens stop, and `finish` says where and why, so that the
//!   format can keep what it has. A token that the end of the file may have cut is never given out.
//! - Trailing commas are accepted, and so are line breaks in strings, which are kept.
//! - `NaN` and `Infinity`, which Python writes, are `Null`.

mod syntax;

use memchr::{memchr_iter, memchr2};
use model::{Error, Result};

use super::limits::{DEEPEST_STACK, LONGEST_LINE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    BeginObject,
    EndObject,
    BeginArray,
    EndArray,
    /// Escapes are undone, here and in `Text`. Invalid UTF-8 is left as it is.
    Key(&'a [u8]),
    Text(&'a [u8]),
    /// As written, so that no digit is lost.
    Number(&'a [u8]),
    Bool(bool),
    Null,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nesting {
    /// Where the token starts, from 1.
    pub line: u64,
    /// 0 for a document's own brackets, 1 for its keys and their values, and so on.
    pub depth: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Every document was closed. There may have been none.
    Whole,
    /// The file ends on this line, with this many containers open.
    CutOff(Nesting),
    /// Nothing after this place was read. The cause is a phrase such as "a colon is missing".
    Damaged(Nesting, &'static str),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Expected {
    #[default]
    Document,
    /// After this bracket on this line, which may be prose.
    Proof(u8, u64),
    Key,
    Colon,
    /// After a colon.
    Value,
    Element,
    Comma,
    Nothing(&'static str),
}

/// The kind of token that the last chunk ended in.
#[derive(Clone, Copy, Default)]
enum Partial {
    #[default]
    None,
    Word,
    Text {
        is_escaped: bool,
    },
}

#[derive(Default)]
pub struct Tokenizer {
    expected: Expected,
    /// The closing bracket of each open container.
    open: Vec<u8>,
    newlines: u64,
    partial: Partial,
    carried: Vec<u8>,
    unescaped: Vec<u8>,
    first_skipped_line: Option<u64>,
}

impl Tokenizer {
    /// Fails only if `take` does, or past a limit.
    pub fn push(&mut self, chunk: &[u8], mut take: impl FnMut(Token, Nesting) -> Result<()>) -> Result<()> {
        let mut rest = self.resume(chunk, &mut take)?;
        while let Some((&byte, after)) = rest.split_first() {
            match (byte, self.expected) {
                (_, Expected::Nothing(_)) => break,
                (b'\n', _) => self.newlines += 1,
                (b' ' | b'\t' | b'\r', _) => {}
                (_, Expected::Document | Expected::Proof(..)) => {
                    if self.seek(byte, &mut take)? {
                        continue;
                    }
                }
                (b',', Expected::Comma) => {
                    let is_object = self.open.last() == Some(&b'}');
                    self.expected = if is_object { Expected::Key } else { Expected::Element };
                }
                (b':', Expected::Colon) => self.expected = Expected::Value,
                (b'"', Expected::Key | Expected::Value | Expected::Element) => {
                    match syntax::plain_text(after) {
                        Some((text, after)) => {
                            let place = self.place();
                            take(self.text_token(text), place)?;
                            rest = after;
                        }
                        None => {
                            self.partial = Partial::Text { is_escaped: false };
                            rest = self.resume(after, &mut take)?;
                        }
                    }
                    continue;
                }
                (b'{' | b'[', Expected::Value | Expected::Element) => {
                    self.begin(byte, self.place(), &mut take)?;
                }
                (b'}' | b']', Expected::Key | Expected::Element | Expected::Comma) => {
                    self.end(byte, &mut take)?;
                }
                (_, Expected::Value | Expected::Element) => {
                    let (word, after) = syntax::word(rest);
                    if after.is_empty() {
                        self.partial = Partial::Word;
                        return self.carry(word);
                    }
                    self.take_word(word, &mut take)?;
                    rest = after;
                    continue;
                }
                (_, Expected::Key) => self.expected = Expected::Nothing("a key in quotes is missing"),
                (_, Expected::Colon) => self.expected = Expected::Nothing("a colon is missing"),
                (_, Expected::Comma) => self.expected = Expected::Nothing("a comma is missing"),
            }
            rest = after;
        }
        Ok(())
    }

    /// The first line with text that belongs to no document.
    pub fn first_skipped_line(&self) -> Option<u64> {
        self.first_skipped_line
    }

    pub fn finish(self) -> Ending {
        let mut place = self.place();
        match self.expected {
            Expected::Document | Expected::Proof(..) => Ending::Whole,
            Expected::Nothing(cause) => Ending::Damaged(place, cause),
            _ => {
                place.line += memchr_iter(b'\n', &self.carried).count() as u64;
                Ending::CutOff(place)
            }
        }
    }

    #[inline]
    fn place(&self) -> Nesting {
        Nesting { line: self.newlines + 1, depth: self.open.len() }
    }

    /// Looks for the start of a document, and says whether `byte` has to be read again.
    #[cold]
    fn seek(&mut self, byte: u8, take: &mut dyn FnMut(Token, Nesting) -> Result<()>) -> Result<bool> {
        let line = self.place().line;
        match (self.expected, byte) {
            (Expected::Proof(bracket @ b'{', line), b'"') | (Expected::Proof(bracket @ b'[', line), b'{') => {
                self.begin(bracket, Nesting { line, depth: 0 }, take)?;
            }
            (Expected::Proof(_, line), _) => {
                self.first_skipped_line.get_or_insert(line);
                self.expected = Expected::Document;
            }
            (_, b'{' | b'[') => {
                self.expected = Expected::Proof(byte, line);
                return Ok(false);
            }
            _ => {
                self.first_skipped_line.get_or_insert(line);
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline]
    fn begin<F>(&mut self, bracket: u8, place: Nesting, take: &mut F) -> Result<()>
    where
        F: FnMut(Token, Nesting) -> Result<()> + ?Sized,
    {
        if place.depth == DEEPEST_STACK {
            let cause = format!("the JSON is nested more than {DEEPEST_STACK} levels deep, the limit.");
            return Err(Error::at(place.line, cause));
        }
        let (token, closer, expected) = match bracket {
            b'{' => (Token::BeginObject, b'}', Expected::Key),
            _ => (Token::BeginArray, b']', Expected::Element),
        };
        self.open.push(closer);
        self.expected = expected;
        take(token, place)
    }

    #[inline]
    fn end(&mut self, bracket: u8, take: &mut impl FnMut(Token, Nesting) -> Result<()>) -> Result<()> {
        if self.open.pop_if(|closer| *closer == bracket).is_none() {
            self.expected = Expected::Nothing("the brackets do not match");
            return Ok(());
        }
        self.expected = if self.open.is_empty() { Expected::Document } else { Expected::Comma };
        take(if bracket == b'}' { Token::EndObject } else { Token::EndArray }, self.place())
    }

    #[inline]
    fn text_token<'a>(&mut self, text: &'a [u8]) -> Token<'a> {
        let is_key = self.expected == Expected::Key;
        self.expected = if is_key { Expected::Colon } else { Expected::Comma };
        if is_key { Token::Key(text) } else { Token::Text(text) }
    }

    #[inline]
    fn take_word<F>(&mut self, word: &[u8], take: &mut F) -> Result<()>
    where
        F: FnMut(Token, Nesting) -> Result<()> + ?Sized,
    {
        let Some(token) = syntax::literal(word) else {
            self.expected = Expected::Nothing("a value is missing or misspelt");
            return Ok(());
        };
        self.expected = Expected::Comma;
        take(token, self.place())
    }

    /// Goes on with a token that straddles chunks or holds escapes, and returns what follows it.
    fn resume<'a>(
        &mut self,
        chunk: &'a [u8],
        take: &mut dyn FnMut(Token, Nesting) -> Result<()>,
    ) -> Result<&'a [u8]> {
        let (length, rest) = match &mut self.partial {
            Partial::None => return Ok(chunk),
            Partial::Word => {
                let (word, after) = syntax::word(chunk);
                (word.len(), Some(after).filter(|after| !after.is_empty()))
            }
            Partial::Text { is_escaped } => match closing_quote(chunk, is_escaped) {
                Some(end) => (end, Some(&chunk[end + 1..])),
                None => (chunk.len(), None),
            },
        };
        self.carry(&chunk[..length])?;
        let Some(rest) = rest else { return Ok(&[]) };
        let mut whole = std::mem::take(&mut self.carried);
        if let Partial::Word = std::mem::take(&mut self.partial) {
            self.take_word(&whole, take)?;
        } else {
            let (mut text, place) = (std::mem::take(&mut self.unescaped), self.place());
            syntax::unescape(&whole, &mut text);
            take(self.text_token(&text), place)?;
            self.newlines += memchr_iter(b'\n', &whole).count() as u64;
            self.unescaped = text;
        }
        whole.clear();
        self.carried = whole;
        Ok(rest)
    }

    fn carry(&mut self, bytes: &[u8]) -> Result<()> {
        if self.carried.len() + bytes.len() > LONGEST_LINE {
            let cause = format!("a JSON value is longer than {} MiB, the limit.", LONGEST_LINE >> 20);
            return Err(Error::at(self.place().line, cause));
        }
        self.carried.extend_from_slice(bytes);
        Ok(())
    }
}

/// `is_escaped` says whether a backslash came just before `text`, and then whether one ends it.
pub fn closing_quote(text: &[u8], is_escaped: &mut bool) -> Option<usize> {
    let mut at = usize::from(*is_escaped);
    while let Some(found) = text.get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
        if text[at + found] == b'"' {
            return Some(at + found);
        }
        at += found + 2;
    }
    *is_escaped = at > text.len();
    None
}
