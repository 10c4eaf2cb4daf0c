//! A stretch of an example, and the ways to replace it.

use std::fmt::Write;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::RngExt;

use super::codes::Place;
use super::numbers::Numbers;
use super::words::Words;
use crate::language::Random;
use crate::language::alphabet::{below, of_same_kind};
use crate::shape::calendar::Names;

/// How often a number is drawn again because the digits that are kept took it out of its range.
const NUMBER_TRIES: usize = 4;

/// How far a proposal strays from what the examples show. Each step is taken only when the last has run out.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Boldness {
    /// What varies freely is drawn afresh. What repeats stays as in the example, and so do its ties.
    Usual,
    /// What repeats may come from another example.
    Mixed,
    /// What repeats may be drawn afresh too, and a date may be any of the examples' years.
    Open,
    /// A number that varies leaves its range, which is widened this many times.
    Wider(u32),
    /// The same for any number.
    WiderConstants(u32),
    /// A letter may be any of its alphabet.
    AnyLetter,
    /// A number has up to this many more digits.
    Longer(u32),
}

/// The segments of each of some values.
pub(super) type Divided = Vec<Vec<Segment>>;

pub(super) struct Segment {
    pub text: Box<str>,
    pub source: Source,
    /// Whether it is drawn afresh at [`Boldness::Usual`].
    pub is_free: bool,
    /// If not, it may still be any of these there.
    pub swaps: Option<Arc<[Box<str>]>>,
}

pub(super) enum Source {
    /// It never changes.
    Fixed,
    Number {
        column: Arc<Numbers>,
        /// What each of its digits may be, or nothing if all are free.
        digits: Vec<Digit>,
        /// The values that it could have as a part of a date.
        in_calendar: Option<RangeInclusive<u32>>,
    },
    Character(Arc<Place>),
    Word {
        column: Arc<Words>,
        /// How many of its first characters stay.
        kept: usize,
    },
    Name(&'static Names),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Digit {
    Kept,
    /// Such as the tens of minutes.
    AtMost(u8),
}

impl Segment {
    pub fn new(text: &str, source: Source, is_free: bool) -> Self {
        Self { text: text.into(), source, is_free, swaps: None }
    }

    pub fn fixed(text: &str) -> Self {
        Self::new(text, Source::Fixed, false)
    }

    /// Whether this boldness gives it texts that the ones before did not.
    pub fn gains_from(&self, boldness: Boldness) -> bool {
        match (&self.source, boldness) {
            (Source::Fixed, _) => false,
            (_, Boldness::Usual) => self.is_free || self.swaps.is_some(),
            (Source::Number { column, .. }, Boldness::Mixed) => column.varies(),
            (Source::Number { column, in_calendar, .. }, Boldness::Open) => {
                column.varies() || in_calendar.is_some()
            }
            (Source::Number { column, in_calendar: None, .. }, Boldness::Wider(times)) => {
                column.varies() && column.can_widen(times)
            }
            (Source::Number { column, in_calendar: None, .. }, Boldness::WiderConstants(times)) => {
                !column.varies() && column.can_widen(times)
            }
            (Source::Number { in_calendar: None, .. }, Boldness::Longer(_)) => true,
            (Source::Character(place), Boldness::Mixed | Boldness::Open) => place.varies(),
            (Source::Word { column, .. }, Boldness::Mixed | Boldness::Open) => column.varies(),
            (Source::Character(_) | Source::Word { .. }, Boldness::AnyLetter) => true,
            (Source::Name(_), Boldness::Open) => true,
            _ => false,
        }
    }

    /// Writes a replacement.
    pub fn draw(&self, boldness: Boldness, random: &mut Random, out: &mut String) {
        if let Some(texts) = self.swaps.as_ref().filter(|_| boldness == Boldness::Usual) {
            return out.push_str(&texts[below(texts.len(), random)]);
        }
        match (&self.source, boldness) {
            (Source::Fixed, _) => out.push_str(&self.text),
            (Source::Name(names), _) => out.push_str(&names.words[below(names.words.len(), random)]),
            (Source::Number { column, digits, .. }, Boldness::Usual) => {
                self.draw_usual_number(column, digits, random, out);
            }
            (Source::Number { column, .. }, Boldness::Mixed) if !self.is_free => {
                out.push_str(column.any(random))
            }
            (Source::Number { column, in_calendar, .. }, _) => {
                let range = match (boldness, in_calendar) {
                    (Boldness::Open, Some(values)) => (*values.start()).into()..=(*values.end()).into(),
                    (Boldness::Wider(times) | Boldness::WiderConstants(times), _) => column.widened(times),
                    (Boldness::Longer(more), _) => column.lengthened(more),
                    _ => column.low..=column.high,
                };
                write_number(random.random_range(range), column.least_width, out);
            }
            (Source::Character(_) | Source::Word { .. }, Boldness::AnyLetter) => {
                out.extend(self.text.chars().map(|c| of_same_kind(c, random)));
            }
            (Source::Character(place), Boldness::Mixed) if !self.is_free => out.push(place.any(random)),
            (Source::Character(place), _) => out.push(place.fresh(boldness == Boldness::Open, random)),
            (Source::Word { column, .. }, Boldness::Mixed) if !self.is_free => {
                out.push_str(column.any(random))
            }
            (Source::Word { column, kept }, _) => column.invent(&self.text, *kept, random, out),
        }
    }

    /// A number of the same width.
    fn draw_usual_number(&self, column: &Numbers, digits: &[Digit], random: &mut Random, out: &mut String) {
        let (width, start) = (self.text.len(), out.len());
        let range = column.of_width(width);
        for _ in 0..NUMBER_TRIES {
            write_number(column.in_steps(&range, random), width, out);
            if digits.is_empty() {
                return;
            }
            for (place, digit) in digits.iter().enumerate() {
                let mended = match *digit {
                    Digit::Kept => self.text.as_bytes()[place],
                    Digit::AtMost(most) if out.as_bytes()[start + place] > most => {
                        random.random_range(b'0'..=most)
                    }
                    Digit::AtMost(_) => continue,
                };
                out.replace_range(start + place..=start + place, char::from(mended).encode_utf8(&mut [0; 4]));
            }
            if out[start..].parse().is_ok_and(|number| range.contains(&number)) {
                return;
            }
            out.truncate(start);
        }
        out.push_str(&self.text);
    }
}

fn write_number(number: u128, width: usize, out: &mut String) {
    // Writing to a string cannot fail, and small numbers are far quicker as such.
    _ = match u64::try_from(number) {
        Ok(small) => write!(out, "{small:0width$}"),
        Err(_) => write!(out, "{number:0width$}"),
    };
}
