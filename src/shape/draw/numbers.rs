//! The numbers that stand at one place of the examples, and drawing more of the same.

use std::ops::RangeInclusive;
use std::sync::Arc;

use num_integer::Integer;
use rand::RngExt;

use super::codes::{self, characters_that_stay};
use super::segment::{Digit, Divided, Segment, Source};
use crate::language::Random;
use crate::language::alphabet::below;
use crate::shape::columns::{group_by, select};
use crate::shape::tally::{Tally, power};

/// Longer runs of digits are read as codes. This leaves room to widen and lengthen them in 128 bits.
const LONGEST_NUMBER: usize = 24;
/// The digits of a shorter number are not looked at one by one.
const SHORTEST_WITH_PLACES: usize = 3;
/// A common step is believed once this many different numbers show it.
const FEWEST_FOR_STEP: usize = 5;
/// A place is believed to have no high digits once that has less than this chance to be an accident.
const ACCIDENT: f64 = 0.02;
/// Each widening makes a range about this many times as wide.
const WIDENING: u64 = 3;
const ANY_DIGIT: Digit = Digit::AtMost(b'9');

/// One segment for each number.
pub(super) fn divide(values: &[&str]) -> Divided {
    if values.iter().any(|value| value.len() > LONGEST_NUMBER) {
        return codes::divide(values);
    }
    let (column, tally) = (Arc::new(Numbers::new(values)), Tally::from_iter(values.iter().copied()));
    let choices = (column.high - column.low + 1) as f64;
    let stands_out = |value: &&str| tally.stands_out(value, choices);
    let is_closed = !column.varies() || tally.is_mostly(stands_out);
    let mut divided = Divided::from_iter(values.iter().map(|_| Vec::new()));
    for alike in group_by(values.iter().map(|value| value.len())) {
        for (&number, digits) in alike.iter().zip(digits_of(&select(values, &alike), &column)) {
            let source = Source::Number { column: column.clone(), digits, in_calendar: None };
            divided[number].push(Segment::new(
                values[number],
                source,
                !is_closed && !stands_out(&values[number]),
            ));
        }
    }
    divided
}

/// For each of some numbers of one width, what each of its digits may become. It is empty if all are free.
fn digits_of(values: &[&str], column: &Numbers) -> Vec<Vec<Digit>> {
    let (width, mut all) = (values[0].len(), vec![Vec::new(); values.len()]);
    if width < SHORTEST_WITH_PLACES {
        return all;
    }
    let settled = settled_digits(column, width);
    for place in 0..width {
        let shown: Vec<char> = values.iter().map(|value| value.as_bytes()[place].into()).collect();
        // The range alone keeps the digits that it settles, and bounds the one after them.
        let free = if place > settled { Digit::AtMost(greatest_digit(&shown)) } else { ANY_DIGIT };
        for (digits, stays) in all.iter_mut().zip(characters_that_stay(&shown, 10.0)) {
            digits.push(if stays && place >= settled { Digit::Kept } else { free });
        }
    }
    all.iter_mut().filter(|digits| digits.iter().all(|&digit| digit == ANY_DIGIT)).for_each(Vec::clear);
    all
}

/// How many first digits are the same throughout the range at this width.
fn settled_digits(column: &Numbers, width: usize) -> usize {
    let range = column.of_width(width);
    let (low, high) = (format!("{:0width$}", range.start()), format!("{:0width$}", range.end()));
    low.bytes().zip(high.bytes()).take_while(|(low, high)| low == high).count()
}

/// The greatest digit shown at a place, unless that may well be chance.
fn greatest_digit(shown: &[char]) -> u8 {
    let greatest = shown.iter().max().map_or(b'9', |&digit| digit as u8);
    let chance = power(f64::from(greatest - b'0' + 1) / 10.0, shown.len());
    if chance < ACCIDENT { greatest } else { b'9' }
}

pub(super) struct Numbers {
    values: Vec<Box<str>>,
    pub low: u128,
    pub high: u128,
    /// They all differ by multiples of this.
    step: u128,
    /// Shorter numbers are padded to this.
    pub least_width: usize,
    greatest_width: usize,
    /// Whether some of them does.
    starts_with_zero: bool,
}

impl Numbers {
    pub fn new(values: &[&str]) -> Self {
        let numbers: Vec<u128> = values.iter().filter_map(|value| value.parse().ok()).collect();
        let (low, high) = numbers.iter().fold((u128::MAX, 0), |(low, high), &n| (low.min(n), high.max(n)));
        let step = numbers.iter().fold(0, |step: u128, number| step.gcd(&(number - low)));
        let shows_step = Tally::from_iter(&numbers).distinct() >= FEWEST_FOR_STEP;
        let widths = || values.iter().map(|value| value.len());
        let (shortest, greatest_width) = (widths().min().unwrap_or(0), widths().max().unwrap_or(0));
        let padded = values.iter().filter(|value| value.starts_with('0')).map(|value| value.len()).max();
        let least_width =
            if shortest == greatest_width { shortest } else { padded.unwrap_or(1).min(shortest) };
        let values = values.iter().map(|&value| value.into()).collect();
        Self {
            values,
            low,
            high,
            step: if shows_step { step } else { 1 },
            least_width,
            greatest_width,
            starts_with_zero: padded.is_some(),
        }
    }

    pub fn varies(&self) -> bool {
        self.low < self.high
    }

    pub fn any(&self, random: &mut Random) -> &str {
        &self.values[below(self.values.len(), random)]
    }

    /// The part of its range that is written at a width that occurs.
    pub fn of_width(&self, width: usize) -> RangeInclusive<u128> {
        let high = self.high.min(greatest_of_width(width));
        let least = if width > self.least_width { greatest_of_width(width - 1) + 1 } else { 0 };
        // A column with some padded numbers can have a wide one that is small.
        self.low.max(if least <= high { least } else { 0 })..=high
    }

    pub fn in_steps(&self, range: &RangeInclusive<u128>, random: &mut Random) -> u128 {
        let drawn = random.random_range(range.clone());
        if self.step == 1 {
            return drawn;
        }
        let in_step = drawn + (self.step - (drawn - self.low) % self.step) % self.step;
        if in_step > *range.end() { in_step - self.step } else { in_step }
    }

    /// Its range widened on both sides, without more digits.
    pub fn widened(&self, times: u32) -> RangeInclusive<u128> {
        let margin = (self.high - self.low + 1).saturating_mul((WIDENING.saturating_pow(times) / 2).into());
        let least = if self.starts_with_zero {
            0
        } else {
            (greatest_of_width(self.least_width - 1) + 1).min(self.low)
        };
        self.low.saturating_sub(margin).max(least)
            ..=self.high.saturating_add(margin).min(greatest_of_width(self.greatest_width))
    }

    pub fn can_widen(&self, times: u32) -> bool {
        self.widened(times) != self.widened(times - 1)
    }

    pub fn lengthened(&self, more_digits: u32) -> RangeInclusive<u128> {
        self.low..=greatest_of_width(self.greatest_width + more_digits as usize)
    }
}

fn greatest_of_width(width: usize) -> u128 {
    10u64.checked_pow(width as u32).map_or_else(|| 10u128.pow(width as u32), u128::from) - 1
}
