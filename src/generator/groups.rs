//! The groups whose shares a representative generator keeps.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use num_integer::Integer;
use num_rational::Ratio;

use crate::error::{Error, Result};
use crate::language::{Language, StringSet};
use crate::limits::Budget;
use crate::text::quoted;

/// An exact share or chance. It displays, and serialises, as `2/3`; it parses from that, `0.25` or `1e-9`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fraction(pub(crate) Ratio<u64>);

impl Fraction {
    /// `numerator / denominator`, in lowest terms. The denominator must not be 0.
    pub fn new(numerator: u64, denominator: u64) -> Self {
        Self(Ratio::new(numerator, denominator))
    }

    /// The numerator and the denominator.
    pub fn parts(self) -> (u64, u64) {
        self.0.into_raw()
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Fraction {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let ratio = if text.contains('/') { text.parse().ok() } else { parse_decimal(text) };
        ratio
            .map(Self)
            .ok_or_else(|| Error::input(format!("{} is not a fraction such as 0.1 or 1/3", quoted(text))))
    }
}

/// It is rounded up to eighteen decimals, so that the denominator fits.
fn parse_decimal(text: &str) -> Option<Ratio<u64>> {
    const MOST_DECIMALS: i64 = 18;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: BigUint = [whole, fraction].concat().parse().ok()?;
    let decimals = fraction.len() as i64 - i64::from(exponent.parse::<i16>().ok()?);
    let kept = decimals.clamp(0, MOST_DECIMALS);
    let shift = BigUint::from(10u32).pow(u32::try_from(decimals.abs_diff(kept)).ok()?);
    let numerator = if decimals > kept { digits.div_ceil(&shift) } else { digits * shift };
    Some(Ratio::new(numerator.try_into().ok()?, 10u64.pow(kept as u32)))
}

impl serde::Serialize for Fraction {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Languages that do not overlap, and how far the output's share of each may lie from the examples'.
/// The strings in none of them form one more group.
#[derive(Clone, Debug)]
pub struct Groups {
    pub(crate) languages: Vec<Language>,
    pub(crate) tolerance: Fraction,
}

impl Groups {
    /// The tolerance where none is given.
    pub const USUAL_TOLERANCE: Fraction = Fraction(Ratio::new_raw(1, 10));

    /// Each group has a name, for messages.
    ///
    /// # Errors
    /// [`ErrorKind::Argument`](crate::ErrorKind::Argument) if two groups overlap, or `tolerance` is not
    /// above 0 and at most 1; or a limit.
    pub fn new(groups: &[(String, Language)], tolerance: Fraction, budget: &Budget) -> Result<Self> {
        if tolerance == Fraction::default() || tolerance > Fraction::new(1, 1) {
            return Err(Error::input(format!(
                "the tolerance must be above 0 and at most 1, not {tolerance}"
            )));
        }
        for (position, (name, language)) in groups.iter().enumerate() {
            for (earlier_name, earlier) in &groups[..position] {
                if let Some(shared) = (earlier & language).least(budget)? {
                    let (first, second) = (quoted(earlier_name), quoted(name));
                    return Err(Error::input(format!(
                        "groups must not overlap, but {first} and {second} share {}",
                        quoted(shared)
                    )));
                }
            }
        }
        let mut languages: Vec<Language> = groups.iter().map(|(_, language)| language.clone()).collect();
        languages.push(!&Language::any(languages.clone()));
        Ok(Self { languages, tolerance })
    }

    /// Like [`new`](Self::new), but `None` if there are no groups, as [`Options`](super::Options) wants it.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn if_any(
        groups: &[(String, Language)],
        tolerance: Fraction,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        if groups.is_empty() { Ok(None) } else { Self::new(groups, tolerance, budget).map(Some) }
    }

    /// The group that holds a string.
    pub(crate) fn of(&self, string: &str, budget: &Budget) -> Result<usize> {
        let rest = self.languages.len() - 1;
        for (group, language) in self.languages[..rest].iter().enumerate() {
            if language.contains(string, budget)? {
                return Ok(group);
            }
        }
        Ok(rest)
    }

    /// Brings `counts`, the number of examples in each group, up to date.
    pub(crate) fn count(&self, examples: &StringSet, counts: &mut Vec<u64>, budget: &Budget) -> Result<()> {
        counts.resize(self.languages.len(), 0);
        for example in examples.since(counts.iter().sum::<u64>() as usize) {
            counts[self.of(example, budget)?] += 1;
        }
        Ok(())
    }
}
