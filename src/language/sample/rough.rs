//! Counts that are rounded up, and exact random choices in proportion to them.
//!
//! The number of strings of length n has about n digits, which makes exact counts quadratic. These keep 32
//! bits, and a total is never below the sum of its parts. A choice that falls in that slack is *void*, and
//! the whole string is drawn again. Every string then has exactly the same chance.

use rand::{Rng, RngExt};

use super::Random;

/// The number `mantissa` · 2^`exponent`. It is exact if the exponent is 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Rough {
    mantissa: u32,
    exponent: u32,
}

/// Adds [`Rough`] numbers up.
#[derive(Clone, Copy, Default)]
pub(super) struct Sum {
    value: u64,
    exponent: u32,
}

/// A choice is made in units of this many bits below the last bit of the total.
const FINER_BITS: u32 = 31;

#[inline]
fn shift_up(value: u64, bits: u32) -> u64 {
    value.checked_sub(1).map_or(0, |less| less.unbounded_shr(bits) + 1)
}

impl Sum {
    #[inline]
    pub fn is_zero(self) -> bool {
        self.value == 0
    }

    /// `times` is at most the number of characters.
    #[inline]
    pub fn add(&mut self, term: Rough, times: u32) {
        let exponent = self.exponent.max(term.exponent);
        let value = shift_up(self.value, exponent - self.exponent)
            + shift_up(u64::from(term.mantissa) * u64::from(times), exponent - term.exponent);
        let spill = (value >> 62) as u32;
        *self = Self { value: shift_up(value, spill), exponent: exponent + spill };
    }

    #[inline]
    pub fn total(self) -> Rough {
        let excess = (u64::BITS - self.value.leading_zeros()).saturating_sub(31);
        let exponent = self.exponent + excess;
        // The extra unit leaves room for `choose` to round each part up.
        Rough { mantissa: shift_up(self.value, excess) as u32 + u32::from(exponent > 0), exponent }
    }
}

impl Rough {
    pub const ONE: Self = Self { mantissa: 1, exponent: 0 };

    pub fn exact(self) -> Option<usize> {
        (self.exponent == 0).then_some(self.mantissa as usize)
    }

    /// Chooses among the terms that it is the total of, each with its factor. `None` is a void choice.
    #[inline]
    pub fn choose<T>(self, terms: impl Iterator<Item = (Self, u32, T)>, random: &mut Random) -> Option<T> {
        let mut point = random.random_range(0..u64::from(self.mantissa) << FINER_BITS);
        for (term, times, option) in terms {
            let value = u64::from(term.mantissa) * u64::from(times);
            let lost_bits = self.exponent.saturating_sub(term.exponent + FINER_BITS);
            let units =
                shift_up(value, lost_bits) << (term.exponent + FINER_BITS).saturating_sub(self.exponent);
            if point < units {
                // Only a fraction of the last unit may belong to the term.
                let fraction = value - value.unbounded_shr(lost_bits).unbounded_shl(lost_bits);
                return (point > 0 || fraction == 0 || is_below(fraction, lost_bits, random))
                    .then_some(option);
            }
            point -= units;
        }
        None
    }
}

/// Whether a random number of so many bits is below `bound`.
#[cold]
fn is_below(bound: u64, bits: u32, random: &mut Random) -> bool {
    let low_bits = bits.min(u64::BITS);
    random.next_u64() >> (u64::BITS - low_bits) < bound && (low_bits..bits).all(|_| random.random())
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use rand::SeedableRng;

    use super::*;

    fn value(rough: Rough) -> BigUint {
        BigUint::from(rough.mantissa) << rough.exponent
    }

    #[test]
    fn a_total_is_a_little_above_its_terms_and_choices_follow_them() {
        let mut random = Random::seed_from_u64(0);
        let mut terms = vec![Rough::ONE];
        for _ in 0..2000 {
            let (mut sum, mut exact) = (Sum::default(), BigUint::ZERO);
            for _ in 0..3 {
                let (term, times) =
                    (terms[random.random_range(0..terms.len())], random.random_range(1..1 << 20));
                sum.add(term, times);
                exact += value(term) * times;
            }
            let total = value(sum.total());
            assert!(total >= exact && (&total - &exact) << 27 <= exact);
            terms.push(sum.total());
        }
        let (large, mut sum) = (terms[1999], Sum::default());
        let parts = [(large, 1, 0), (Rough::ONE, 1, 1), (large, 3, 2)];
        parts.iter().for_each(|&(term, times, _)| sum.add(term, times));
        let mut chosen = [0; 3];
        (0..4000).for_each(|_| chosen[sum.total().choose(parts.into_iter(), &mut random).unwrap()] += 1);
        assert!((900..1100).contains(&chosen[0]) && chosen[1] == 0, "{chosen:?}");
    }
}
