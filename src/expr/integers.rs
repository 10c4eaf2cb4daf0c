//! Sets of canonical decimal integers: `0`, `17` and `-4`, but not `007` or `-0`.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::{ToPrimitive, Zero};

use crate::automaton::{Automaton, CharSet, Draft, Edge, State};
use crate::error::Result;
use crate::limits::Budget;

/// Which side of a bound is meant, the bound included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    AtLeast,
    AtMost,
}

impl Comparison {
    /// `ordering` is that of the integer against the bound.
    pub fn allows(self, ordering: Ordering) -> bool {
        if self == Self::AtLeast { ordering.is_ge() } else { ordering.is_le() }
    }
}

/// Converting between digits and a number takes the square of the number of digits.
pub(crate) fn conversion_steps(digits: usize) -> usize {
    digits.saturating_pow(2) / 256
}

/// The integers on one side of `bound`.
pub(crate) fn bounded(side: Comparison, bound: &BigInt, budget: &Budget) -> Result<Automaton> {
    #[derive(PartialEq, Eq, Hash)]
    enum Place {
        Start,
        Zero,
        /// The sign; the number of digits read, up to one more than the bound has; and how those
        /// compare with the bound's first digits.
        Digits(Sign, usize, Ordering),
    }
    let digits: Vec<char> = bound.magnitude().to_string().chars().collect();
    let draft = Draft::unfold(Place::Start, budget, |place, edges| {
        let (sign, read, so_far) = match *place {
            Place::Zero => return Ok(side.allows(Sign::NoSign.cmp(&bound.sign()))),
            Place::Digits(sign, read, so_far) => (sign, read, so_far),
            Place::Start => {
                edges.push((CharSet::single('0'), Place::Zero));
                edges.push((CharSet::single('-'), Place::Digits(Sign::Minus, 0, Ordering::Equal)));
                (Sign::Plus, 0, Ordering::Equal)
            }
        };
        let allowed = CharSet::range(if read == 0 { '1' } else { '0' }, '9');
        match digits.get(read).filter(|_| sign == bound.sign()) {
            Some(&own) if so_far.is_eq() => {
                let (up_to, from) = (CharSet::range('0', own), CharSet::range(own, '9'));
                let parts = [
                    (allowed.minus(&from), Ordering::Less),
                    (allowed.and(&CharSet::single(own)), so_far),
                    (allowed.minus(&up_to), Ordering::Greater),
                ];
                edges.extend(parts.map(|(set, ordering)| (set, Place::Digits(sign, read + 1, ordering))));
            }
            Some(_) => edges.push((allowed, Place::Digits(sign, read + 1, so_far))),
            None => edges.push((allowed, Place::Digits(sign, digits.len() + 1, Ordering::Equal))),
        }
        let magnitude = read.cmp(&digits.len()).then(so_far);
        let value = if sign == Sign::Minus { magnitude.reverse() } else { magnitude };
        Ok(read > 0 && side.allows(sign.cmp(&bound.sign()).then(value)))
    })?;
    Ok(draft.finish())
}

pub(crate) fn is_multiple(string: &str, divisor: &BigUint, budget: &Budget) -> Result<bool> {
    let magnitude = string.strip_prefix('-').unwrap_or(string);
    let is_canonical = string == "0"
        || (magnitude.starts_with(|c| matches!(c, '1'..='9'))
            && magnitude.bytes().all(|byte| byte.is_ascii_digit()));
    if !is_canonical {
        return Ok(false);
    }
    let digits = magnitude.bytes().map(|digit| digit - b'0');
    budget.spend(string.len().saturating_mul(2 + divisor.bits() as usize / 16))?;
    Ok(match divisor.to_u32() {
        Some(small) => digits.fold(0, |rest, digit| (10 * rest + u64::from(digit)) % u64::from(small)) == 0,
        None => digits.fold(BigUint::ZERO, |rest, digit| (rest * 10u32 + digit) % divisor).is_zero(),
    })
}

/// A DFA with a state for each remainder.
pub(crate) fn multiples(divisor: &BigUint, budget: &Budget) -> Result<Automaton> {
    const SIGNED: State = 1;
    const ZERO: State = 2;
    const REMAINDERS: State = 3;
    let divisor = divisor.to_usize().unwrap_or(usize::MAX);
    budget.check_memory(divisor.saturating_mul(Draft::BYTES_PER_STATE + 10 * Draft::BYTES_PER_EDGE))?;
    budget.spend(divisor.saturating_mul(60))?;
    let mut draft = Draft::default();
    let labels: Vec<u32> = ('0'..='9').map(|digit| draft.labels.number(CharSet::single(digit))).collect();
    let add_digits = |draft: &mut Draft, rest: usize, least: usize, accepting: bool| {
        for (digit, &label) in labels.iter().enumerate().skip(least) {
            draft.add_numbered(Edge { label, target: REMAINDERS + ((10 * rest + digit) % divisor) as State });
        }
        draft.end_state(accepting);
    };
    draft.add_edge(CharSet::single('-'), SIGNED);
    draft.add_edge(CharSet::single('0'), ZERO);
    add_digits(&mut draft, 0, 1, false);
    add_digits(&mut draft, 0, 1, false);
    draft.end_state(true);
    (0..divisor).for_each(|rest| add_digits(&mut draft, rest, 0, rest == 0));
    Ok(draft.finish())
}
