//! How a string falls apart.
//!
//! A *run* is a longest stretch of letters and digits. Every other character is a *mark*, and runs and
//! marks are the *tokens*. A run falls into *pieces* where digits and letters meet. The *skeleton* of a
//! string is its marks, and which of its runs hold a digit.

use std::ops::Range;

use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Mark,
    Digits,
    Letters,
    /// A Chinese character or a Korean syllable. Each is a piece, since no space sets their words apart.
    Syllable,
}

/// The kinds of a run's pieces.
pub(super) type Signature = SmallVec<Kind, 8>;

impl Kind {
    #[inline]
    pub fn of(c: char) -> Self {
        match c {
            '0'..='9' => Self::Digits,
            'a'..='z' | 'A'..='Z' => Self::Letters,
            _ if c.is_ascii() || !c.is_alphabetic() => Self::Mark,
            '\u{4E00}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}' => Self::Syllable,
            _ => Self::Letters,
        }
    }

    /// The kind of a piece, or that of the first piece of a token.
    #[inline]
    pub fn at_start(text: &str) -> Self {
        text.chars().next().map_or(Self::Mark, Self::of)
    }
}

pub(super) fn is_mark(c: char) -> bool {
    Kind::of(c) == Kind::Mark
}

pub(super) fn has_digit(text: &str) -> bool {
    text.bytes().any(|byte| byte.is_ascii_digit())
}

pub(super) fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Splits a string wherever `continues` is false of the kinds of a part's first character and the next.
#[inline]
fn split(mut rest: &str, continues: impl Fn(Kind, Kind) -> bool) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut chars = rest.char_indices();
        let first = Kind::of(chars.next()?.1);
        let end = chars.find(|&(_, c)| !continues(first, Kind::of(c))).map_or(rest.len(), |(at, _)| at);
        let part;
        (part, rest) = rest.split_at(end);
        Some(part)
    })
}

#[inline]
pub(super) fn tokens(string: &str) -> impl Iterator<Item = &str> {
    split(string, |first, next| first != Kind::Mark && next != Kind::Mark)
}

pub(super) fn last_token(string: &str) -> Option<&str> {
    let last = string.chars().next_back()?;
    let start = if is_mark(last) {
        string.len() - last.len_utf8()
    } else {
        string.trim_end_matches(|c| !is_mark(c)).len()
    };
    Some(&string[start..])
}

#[inline]
pub(super) fn pieces(string: &str) -> impl Iterator<Item = &str> {
    split(string, |first, next| first == next && matches!(first, Kind::Digits | Kind::Letters))
}

pub(super) fn signature(run: &str) -> Signature {
    pieces(run).map(Kind::at_start).collect()
}

/// The marks as they are, `0` for a run with a digit, and `a` for any other.
pub(super) fn skeleton(string: &str) -> String {
    let mut skeleton = String::with_capacity(string.len());
    for token in tokens(string) {
        skeleton.push_str(match Kind::at_start(token) {
            Kind::Mark => token,
            _ if has_digit(token) => "0",
            _ => "a",
        });
    }
    skeleton
}

/// The skeleton, with `a` for every run.
pub(super) fn marks(string: &str) -> String {
    tokens(string).map(|token| if Kind::at_start(token) == Kind::Mark { token } else { "a" }).collect()
}

/// A string with the places where its pieces meet.
pub(super) struct Cut<'a> {
    pub string: &'a str,
    /// Where each piece starts, and the last one ends.
    bounds: SmallVec<usize, 40>,
}

impl<'a> Cut<'a> {
    /// With no pieces yet.
    pub fn new(string: &'a str) -> Self {
        Self { string, bounds: [0].into() }
    }

    /// From the parts of `string`, in order.
    pub fn of(string: &'a str, parts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut cut = Self::new(string);
        parts.into_iter().for_each(|part| cut.push(part.len()));
        cut
    }

    #[inline]
    pub fn push(&mut self, bytes: usize) {
        self.bounds.push(self.bounds[self.len()] + bytes);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn bytes(&self, pieces: &Range<usize>) -> Range<usize> {
        self.bounds[pieces.start]..self.bounds[pieces.end]
    }

    #[inline]
    pub fn bytes_of(&self, piece: usize) -> Range<usize> {
        self.bytes(&(piece..piece + 1))
    }

    #[inline]
    pub fn span(&self, pieces: &Range<usize>) -> &'a str {
        &self.string[self.bytes(pieces)]
    }

    #[inline]
    pub fn piece(&self, number: usize) -> &'a str {
        &self.string[self.bytes_of(number)]
    }

    /// The piece, or nothing past either end.
    pub fn piece_or_empty(&self, number: Option<usize>) -> &'a str {
        number.filter(|&number| number < self.len()).map_or("", |number| self.piece(number))
    }

    pub fn kind(&self, number: usize) -> Kind {
        Kind::at_start(self.piece(number))
    }
}
