//! What the examples show at one place, and drawing more of the same.

use std::ops::RangeInclusive;

use hashbrown::{HashMap, HashSet};
use num_integer::Integer;
use rand::RngExt;

use super::segment::WIDENING;
use crate::language::Random;
use crate::language::alphabet::below;
use crate::shape::tally::Tally;

/// Longer runs of digits are read as codes. This leaves room to widen and lengthen them in 128 bits.
pub(super) const LONGEST_NUMBER: usize = 24;
/// A common step is believed once this many different numbers show it.
const FEWEST_FOR_STEP: usize = 5;
/// How often a letter of a new word ignores the one before it.
const FREE_LETTER: f64 = 0.25;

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

    /// How many values its range has at a width that occurs.
    pub fn choices(&self, width: usize) -> f64 {
        let range = self.of_width(width);
        ((range.end() - range.start()) / self.step + 1) as f64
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
        let margin = (self.high - self.low + 1).saturating_mul(WIDENING.saturating_pow(times) / 2);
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
    10u128.pow(width as u32) - 1
}

/// One position of a code.
pub(super) struct Place {
    shown: Vec<char>,
    /// What else could stand there.
    alphabet: Vec<char>,
    novelty: f64,
    varies: bool,
}

impl Place {
    pub fn new(shown: Vec<char>, alphabet: Vec<char>) -> Self {
        let novelty = Tally::from_iter(&shown).novelty();
        Self { varies: shown.iter().any(|&c| c != shown[0]), shown, alphabet, novelty }
    }

    pub fn varies(&self) -> bool {
        self.varies
    }

    pub fn any(&self, random: &mut Random) -> char {
        self.shown[below(self.shown.len(), random)]
    }

    pub fn fresh(&self, is_bold: bool, random: &mut Random) -> char {
        if is_bold || random.random_bool(self.novelty) {
            self.alphabet[below(self.alphabet.len(), random)]
        } else {
            self.any(random)
        }
    }
}

pub(super) struct Words {
    values: Vec<Box<str>>,
    /// With repeats: the letters that are capitals or not, and that follow a letter, or any.
    letters: HashMap<(bool, After), Vec<char>>,
    varies: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum After {
    Anything,
    Start,
    Letter(char),
}

impl Words {
    pub fn new(values: &[&str]) -> Self {
        let (mut letters, mut known) = (HashMap::<_, Vec<char>>::new(), HashSet::new());
        for value in values.iter().filter(|value| known.insert(**value)) {
            let mut after = After::Start;
            for c in value.chars().filter(|c| !c.is_ascii_digit()) {
                for context in [after, After::Anything] {
                    letters.entry((c.is_uppercase(), context)).or_default().push(c);
                }
                after = After::Letter(c);
            }
        }
        Self { values: values.iter().map(|&value| value.into()).collect(), letters, varies: known.len() > 1 }
    }

    pub fn varies(&self) -> bool {
        self.varies
    }

    pub fn any(&self, random: &mut Random) -> &str {
        &self.values[below(self.values.len(), random)]
    }

    /// A word with the length, the capitals, the digits and the first `kept` characters of `model`.
    pub fn invent(&self, model: &str, kept: usize, random: &mut Random, out: &mut String) {
        let mut after = After::Start;
        for (position, own) in model.chars().enumerate() {
            let letters = |context| self.letters.get(&(own.is_uppercase(), context));
            let choices = letters(after)
                .filter(|_| !random.random_bool(FREE_LETTER))
                .or_else(|| letters(After::Anything));
            let c = match choices {
                Some(choices) if position >= kept && !own.is_ascii_digit() => {
                    choices[below(choices.len(), random)]
                }
                _ => own,
            };
            out.push(c);
            after = After::Letter(c);
        }
    }
}
