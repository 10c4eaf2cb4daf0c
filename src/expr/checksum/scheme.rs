//! The few kinds of arithmetic behind all check digits. Each reads a number from the left, and
//! remembers two small values.

use super::iban;

pub(super) type Sums = (u32, u32);

#[derive(Debug)]
pub(super) enum Scheme {
    /// Every second character from the right counts as `alternate` says, and the sum ends in 0.
    Alternating {
        /// Digits that count as if they stood in front.
        prefix: &'static str,
        alternate: fn(u32) -> u32,
        letters: Letters,
    },
    /// The remainder of a weighted sum chooses the character at `check_at`.
    Weighted {
        weights: &'static [u32],
        value: fn(char) -> Option<u32>,
        check_at: usize,
        /// The check character for each remainder, or `?` where there is none.
        checks: &'static str,
    },
    /// One value that each character changes, given its position.
    Running {
        start: u32,
        next: fn(u32, char, usize) -> Option<u32>,
        is_valid: fn(u32) -> bool,
    },
    Iban,
}

/// What a capital letter, worth 10 to 35, is to an alternating scheme.
#[derive(Debug, PartialEq)]
pub(super) enum Letters {
    Refused,
    OnePlace,
    TwoPlaces,
}

/// Stands for the check character of a weighted sum until that is read.
const NO_CHECK: u32 = 0;

impl Scheme {
    pub fn start(&self) -> Sums {
        match self {
            Self::Alternating { prefix, alternate, .. } => {
                prefix.chars().filter_map(digit).fold((0, 0), |sums, value| add(sums, value, *alternate))
            }
            Self::Weighted { .. } => (0, NO_CHECK),
            Self::Running { start, .. } => (*start, 0),
            Self::Iban => (0, 0),
        }
    }

    /// `None` if no valid number goes on like this.
    #[inline]
    pub fn step(&self, sums: Sums, c: char, position: usize) -> Option<Sums> {
        match self {
            Self::Alternating { alternate, letters, .. } => match (digit_or_capital(c)?, letters) {
                (10.., Letters::Refused) => None,
                (value @ 10.., Letters::TwoPlaces) => {
                    Some(add(add(sums, value / 10, *alternate), value % 10, *alternate))
                }
                (value, _) => Some(add(sums, value, *alternate)),
            },
            Self::Weighted { check_at, checks, .. } if position == *check_at => {
                (c != '?' && checks.contains(c)).then_some((sums.0, c.into()))
            }
            Self::Weighted { weights, value, checks, .. } => {
                let weight = weights.get(position).unwrap_or(&0);
                Some(((sums.0 + weight * value(c)?) % checks.len() as u32, sums.1))
            }
            Self::Running { next, .. } => Some((next(sums.0, c, position)?, 0)),
            Self::Iban => iban::step(sums, c, position),
        }
    }

    pub fn accepts(&self, sums: Sums, length: usize) -> bool {
        match self {
            Self::Alternating { .. } => sums.0 == 0,
            Self::Weighted { checks, .. } => u32::from(checks.as_bytes()[sums.0 as usize]) == sums.1,
            Self::Running { is_valid, .. } => is_valid(sums.0),
            Self::Iban => iban::accepts(sums, length),
        }
    }
}

/// The length is not known yet, so there is a sum for if this place is plain, and one for if it is not.
fn add((plain, alternated): Sums, value: u32, alternate: fn(u32) -> u32) -> Sums {
    ((alternated + digit_sum(value)) % 10, (plain + alternate(value)) % 10)
}

pub(super) fn digit_sum(value: u32) -> u32 {
    value / 10 + value % 10
}

pub(super) fn digit(c: char) -> Option<u32> {
    c.to_digit(10)
}

pub(super) fn digit_or_capital(c: char) -> Option<u32> {
    c.to_digit(36).filter(|_| !c.is_ascii_lowercase())
}

/// The remainder by 97 once `c` is appended, a letter as its two digits.
pub(super) fn append_mod_97(remainder: u32, c: char) -> Option<u32> {
    let value = digit_or_capital(c)?;
    Some((remainder * if value < 10 { 10 } else { 100 } + value) % 97)
}
