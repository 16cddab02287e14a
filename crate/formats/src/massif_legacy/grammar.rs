//! The phrases of a report. Any white space may stand between their words, so that wrapped lines and lines
//! that ran together read the same.

use crate::common::numbers::number;
use crate::common::parsing::*;

/// Shares are in tenths of a percent.
#[derive(Clone, Copy, PartialEq)]
pub enum Phrase {
    Command,
    /// `Heap allocation functions accounted for 98.2% of measured spacetime`
    Heap(i64),
    /// `Context accounted for 34.3% of measured spacetime`
    Context(i64),
    CalledFrom,
    /// `34.3% :`, before an address.
    Caller(i64),
    /// `0x44EFC2:`, before a name.
    Address,
    /// `and 61 other insignificant places`
    Insignificant,
    /// `== 1 ====`, or a row of dashes.
    Rule,
    End,
}

pub fn phrase(text: &[u8]) -> Option<(&[u8], Phrase)> {
    let address = || (tag("0x"), hex_digit1, tag(":"));
    let accounted = |subject| {
        (words(subject), words("accounted for"), share, words("of measured spacetime"))
            .map(|(_, _, share, _)| share)
    };
    let places = (words("insignificant place"), opt(tag("s")));
    let insignificant = (opt((tag("and"), multispace1)), digit1, opt(words("other")), places);
    let numbered_rule = (tag("== "), digit1, multispace1, take_while1(|byte| byte == b'='));
    let rule = (alt((tag("-----"), tag("====="))), take_while(|byte| byte == b'-' || byte == b'='));
    let advice = opt(words("Rerun with a bigger --depth value for more."));
    let mut any = alt((
        value(Phrase::Address, address()),
        (share, words(":"), multispace0, peek(address())).map(|(share, ..)| Phrase::Caller(share)),
        accounted("Context").map(Phrase::Context),
        accounted("Heap allocation functions").map(Phrase::Heap),
        value(Phrase::CalledFrom, words("Called from:")),
        value(Phrase::Insignificant, insignificant),
        value(Phrase::Rule, numbered_rule),
        value(Phrase::Rule, rule),
        value(Phrase::Command, tag("Command:")),
        value(Phrase::End, (words("End of information."), advice)),
    ));
    any.parse(text).ok()
}

fn words<'a>(words: &'static str) -> impl Fn(&'a [u8]) -> Parsed<'a, ()> {
    move |text| {
        let next = |text, word| preceded(multispace0, tag(word)).parse(text).map(|(rest, _)| rest);
        Ok((words.split(' ').try_fold(text, next)?, ()))
    }
}

/// `34.3%`
fn share(text: &[u8]) -> Parsed<'_, i64> {
    let tenth = satisfy(|character| character.is_ascii_digit());
    let (rest, (_, whole, _, tenth, _)) = (multispace0, number, tag("."), tenth, tag("%")).parse(text)?;
    Ok((rest, whole.saturating_mul(10).saturating_add(tenth as i64 - i64::from(b'0'))))
}
