//! The alphabets that a character can be replaced from, and drawing from them.

use rand::RngExt;

use super::Random;
use crate::automaton::CharSet;

pub(crate) const DIGITS: CharSet = CharSet::ascii(&[(b'0', b'9')]);

/// Digits, and the unaccented letters of the alphabetic scripts, one case at a time. An alphabet with a
/// gap stops at it.
const ALPHABETS: [(char, char); 11] = [
    ('0', '9'),
    ('a', 'z'),
    ('A', 'Z'),
    ('α', 'ω'),
    ('Α', 'Ρ'),
    ('Σ', 'Ω'),
    ('а', 'я'),
    ('А', 'Я'),
    ('א', 'ת'),
    ('ぁ', 'ん'),
    ('ァ', 'ン'),
];

fn alphabet_range(c: char) -> (char, char) {
    ALPHABETS.into_iter().find(|(low, high)| (low..=high).contains(&&c)).unwrap_or((c, c))
}

/// The alphabet of a character, or else the character alone.
pub(crate) fn alphabet_of(c: char) -> CharSet {
    let (low, high) = alphabet_range(c);
    CharSet::range(low, high)
}

/// The same, but the letters of hexadecimal numbers are an alphabet of their own.
pub(crate) fn least_class_of(c: char) -> CharSet {
    match c {
        'a'..='f' => CharSet::range('a', 'f'),
        'A'..='F' => CharSet::range('A', 'F'),
        _ => alphabet_of(c),
    }
}

/// A random character of the same alphabet.
pub(crate) fn of_same_kind(c: char, random: &mut Random) -> char {
    let (low, high) = alphabet_range(c);
    random.random_range(low..=high)
}

/// A random number below `bound`, the same on every platform.
#[inline]
pub(crate) fn below(bound: usize, random: &mut Random) -> usize {
    random.random_range(0..bound as u64) as usize
}
