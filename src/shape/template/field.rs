//! What a run or a piece may hold. Each field is the tightest of its kind that holds some texts.

use std::cmp::Ordering;

use super::Loosening;
use crate::automaton::{Automaton, CharSet, Draft};
use crate::error::Result;
use crate::language::alphabet::{DIGITS, alphabet_of, least_class_of};
use crate::limits::Budget;
use crate::shape::choices::{Choices, MOST_NUMBERS, MOST_WORDS};
use crate::shape::reading::{Kind, has_digit};

#[derive(Clone, Debug)]
pub(super) enum Field {
    Number(Number),
    Text(Text),
}

/// Strings of digits between two, by length and then by value. For one width that is a range of padded
/// numbers, and without padding a range of plain ones.
#[derive(Clone, Debug)]
pub(super) struct Number {
    low: Box<str>,
    high: Option<Box<str>>,
    may_be_padded: bool,
    /// `None` once there are too many.
    listed: Option<Choices<MOST_NUMBERS>>,
}

#[derive(Clone, Debug)]
pub(super) struct Text {
    class: CharSet,
    shortest: usize,
    longest: Option<usize>,
    /// Its skeleton says so.
    needs_digit: bool,
    /// `None` once there are too many, and for a text with digits.
    words: Option<Choices<MOST_WORDS>>,
}

impl Field {
    pub fn of_piece(piece: &str) -> Self {
        match Kind::at_start(piece) {
            Kind::Digits => Self::Number(Number {
                low: piece.into(),
                high: Some(piece.into()),
                may_be_padded: is_padded(piece),
                listed: Some(Choices::of(piece)),
            }),
            _ => Self::of_run(piece),
        }
    }

    pub fn of_run(run: &str) -> Self {
        let (length, needs_digit) = (run.chars().count(), has_digit(run));
        let words = (!needs_digit).then(|| Choices::of(run));
        Self::Text(Text {
            class: class_of(run.chars()),
            shortest: length,
            longest: Some(length),
            needs_digit,
            words,
        })
    }

    /// The text must be of the field's kind.
    #[inline]
    pub fn holds(&self, text: &str) -> bool {
        match self {
            Self::Number(number) => number.holds(text),
            Self::Text(own) => own.holds(text),
        }
    }

    pub fn widen(&mut self, text: &str) {
        match self {
            Self::Number(number) => number.widen(text),
            Self::Text(own) => own.widen(text),
        }
    }

    pub fn loosen(&mut self, loosening: Loosening) {
        let keeps_lengths = loosening == Loosening::Values;
        match self {
            Self::Number(Number { low, high, listed, .. }) => {
                *listed = None;
                *low = "0".repeat(low.len()).into();
                *high = high.take().filter(|_| keeps_lengths).map(|high| "9".repeat(high.len()).into());
            }
            Self::Text(text) => {
                text.words = None;
                text.longest = text.longest.filter(|_| keeps_lengths);
                text.class = CharSet::union(&text.class.chars().map(alphabet_of).collect::<Vec<_>>());
            }
        }
    }

    /// Its DFA.
    pub fn automaton(&self, budget: &Budget) -> Result<Automaton> {
        match self {
            Self::Number(number) => number.automaton(budget),
            Self::Text(text) => text.automaton(budget),
        }
    }
}

fn class_of(chars: impl Iterator<Item = char>) -> CharSet {
    CharSet::union(&CharSet::from_iter(chars).chars().map(least_class_of).collect::<Vec<_>>())
}

fn is_padded(digits: &str) -> bool {
    digits.len() > 1 && digits.starts_with('0')
}

fn by_length_then_value(a: &str, b: &str) -> Ordering {
    (a.len(), a).cmp(&(b.len(), b))
}

impl Number {
    #[inline]
    fn holds(&self, digits: &str) -> bool {
        if let Some(listed) = &self.listed {
            return listed.contains(digits);
        }
        by_length_then_value(digits, &self.low).is_ge()
            && self.high.as_ref().is_none_or(|high| by_length_then_value(digits, high).is_le())
            && (self.may_be_padded || !is_padded(digits))
    }

    fn widen(&mut self, digits: &str) {
        self.listed.take_if(|listed| !listed.add(digits));
        self.may_be_padded |= is_padded(digits);
        if by_length_then_value(digits, &self.low).is_lt() {
            self.low = digits.into();
        }
        if self.high.as_ref().is_some_and(|high| by_length_then_value(digits, high).is_gt()) {
            self.high = Some(digits.into());
        }
    }

    fn automaton(&self, budget: &Budget) -> Result<Automaton> {
        if let Some(listed) = &self.listed {
            return listed.automaton(budget);
        }
        let (low, high) = (self.low.as_bytes(), self.high.as_deref().map(str::as_bytes));
        // A state is the number of digits read, how they compare with the first digits of each bound, and
        // whether they are an unpadded 0. Without an upper bound, all lengths past the lower are alike.
        let start = (0, Ordering::Equal, Ordering::Equal, false);
        let draft = Draft::unfold(start, budget, |&(read, to_low, to_high, is_zero), edges| {
            if !is_zero && high.is_none_or(|high| read < high.len()) {
                let next_read = if high.is_some() { read + 1 } else { (read + 1).min(low.len() + 1) };
                for digit in b'0'..=b'9' {
                    let compare = |so_far: Ordering, bound: &[u8]| {
                        bound.get(read).map_or(Ordering::Equal, |own| so_far.then(digit.cmp(own)))
                    };
                    let is_zero = read == 0 && digit == b'0' && !self.may_be_padded;
                    let next =
                        (next_read, compare(to_low, low), compare(to_high, high.unwrap_or(&[])), is_zero);
                    edges.push((CharSet::single(digit.into()), next));
                }
            }
            Ok(read.cmp(&low.len()).then(to_low).is_ge()
                && high.is_none_or(|high| read.cmp(&high.len()).then(to_high).is_le()))
        })?;
        Ok(draft.finish())
    }
}

impl Text {
    #[inline]
    fn holds(&self, text: &str) -> bool {
        if let Some(words) = &self.words {
            return words.contains(text);
        }
        let length = text.chars().count();
        length >= self.shortest
            && self.longest.is_none_or(|longest| length <= longest)
            && text.chars().all(|c| self.class.contains(c))
    }

    fn widen(&mut self, text: &str) {
        if self.holds(text) {
            return;
        }
        let length = text.chars().count();
        (self.shortest, self.longest) = (self.shortest.min(length), self.longest.map(|own| own.max(length)));
        self.class = self.class.or(&class_of(text.chars().filter(|&c| !self.class.contains(c))));
        self.words.take_if(|words| !words.add(text));
    }

    fn automaton(&self, budget: &Budget) -> Result<Automaton> {
        if let Some(words) = &self.words {
            return words.automaton(budget);
        }
        let draft = Draft::unfold((0, self.needs_digit), budget, |&(read, lacks_digit), edges| {
            if self.longest.is_none_or(|longest| read < longest) {
                let next_read = (read + 1).min(self.longest.unwrap_or(self.shortest));
                edges.push((self.class.and(&DIGITS), (next_read, false)));
                edges.push((self.class.minus(&DIGITS), (next_read, lacks_digit)));
            }
            Ok(read >= self.shortest && !lacks_digit)
        })?;
        Ok(draft.finish())
    }
}
