//! Telling the values that a column keeps to from those that it only happens to show.

use std::hash::Hash;

use hashbrown::HashMap;

/// Where this share of a column stands out, its rare values are taken to be from the same short list.
const MOSTLY: f64 = 0.6;

/// How often each value occurs.
pub(super) struct Tally<T> {
    counts: HashMap<T, usize>,
    pub total: usize,
}

impl<T: Hash + Eq> FromIterator<T> for Tally<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut tally = Self { counts: HashMap::new(), total: 0 };
        for value in values {
            *tally.counts.entry(value).or_default() += 1;
            tally.total += 1;
        }
        tally
    }
}

impl<T: Hash + Eq> Tally<T> {
    pub fn distinct(&self) -> usize {
        self.counts.len()
    }

    pub fn count(&self, value: &T) -> usize {
        self.counts.get(value).copied().unwrap_or(0)
    }

    /// The share of values that occur once. By Good and Turing, that is the chance that the next is new.
    pub fn novelty(&self) -> f64 {
        self.share_of_rarer_than(2)
    }

    pub fn share_of_rarer_than(&self, times: usize) -> f64 {
        self.share_where(|_, count| count < times)
    }

    fn share_where(&self, test: impl Fn(&T, usize) -> bool) -> f64 {
        let passing = self.counts.iter().filter(|&(value, &count)| test(value, count));
        passing.map(|(_, count)| count).sum::<usize>() as f64 / self.total as f64
    }

    /// Whether a value occurs more often than it would among this many equally likely ones.
    pub fn stands_out(&self, value: &T, choices: f64) -> bool {
        is_excess(self.count(value).saturating_sub(1), (self.total - 1) as f64 / choices)
    }

    /// How many pairs of values are equal.
    pub fn equal_pairs(&self) -> usize {
        self.counts.values().map(|&count| pairs(count)).sum()
    }

    /// Whether values repeat more than they would among this many equally likely ones.
    pub fn repeats(&self, choices: f64) -> bool {
        is_excess(self.equal_pairs(), pairs(self.total) as f64 / choices)
    }

    /// Whether most of the column is values of which `stands_out` is true.
    pub fn is_mostly(&self, stands_out: impl Fn(&T) -> bool) -> bool {
        self.share_where(|value, _| stands_out(value)) >= MOSTLY
    }
}

fn pairs(count: usize) -> usize {
    count * (count - 1) / 2
}

/// Twice what was expected, and two standard deviations more.
fn is_excess(found: usize, expected: f64) -> bool {
    found as f64 > 2.0 * (expected + expected.sqrt())
}

/// By multiplying alone, which gives the same on every platform.
pub(super) fn power(base: f64, exponent: usize) -> f64 {
    (0..exponent.min(64)).fold(1.0, |product, _| product * base)
}
