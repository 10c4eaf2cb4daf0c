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

/// The digits without their sign, if the string is a canonical integer.
fn magnitude(string: &str) -> Option<&str> {
    let digits = string.strip_prefix('-').unwrap_or(string);
    let is_canonical = string == "0"
        || (digits.starts_with(|c| matches!(c, '1'..='9'))
            && digits.bytes().all(|byte| byte.is_ascii_digit()));
    is_canonical.then_some(digits)
}

pub(crate) fn canonical(string: &str, budget: &Budget) -> Result<Option<BigInt>> {
    if magnitude(string).is_none() {
        return Ok(None);
    }
    budget.spend(conversion_steps(string.len()))?;
    Ok(string.parse().ok())
}

/// Whether the string is a canonical integer that leaves `remainder`, which is below `divisor`. It takes
/// linear time, which converting the string does not.
pub(super) fn leaves_remainder(
    string: &str,
    divisor: &BigUint,
    remainder: &BigUint,
    budget: &Budget,
) -> Result<bool> {
    let Some(magnitude) = magnitude(string) else { return Ok(false) };
    let digits = magnitude.bytes().map(|digit| digit - b'0');
    budget.spend(string.len().saturating_mul(2 + divisor.bits() as usize / 16))?;
    let is_negative = magnitude.len() < string.len();
    if let (Some(divisor), Some(remainder)) = (divisor.to_u32().map(u64::from), remainder.to_u64()) {
        let rest = digits.fold(0, |rest, digit| (10 * rest + u64::from(digit)) % divisor);
        return Ok(if is_negative { (rest + remainder) % divisor == 0 } else { rest == remainder });
    }
    let rest = digits.fold(BigUint::ZERO, |rest, digit| (rest * 10u32 + digit) % divisor);
    Ok(if is_negative { ((rest + remainder) % divisor).is_zero() } else { rest == *remainder })
}

/// The positive divisors of a positive number, by trial division.
pub(crate) fn divisors(number: &BigInt, budget: &Budget) -> Result<Vec<BigInt>> {
    let (mut divisors, mut rest, mut factor) = (vec![BigInt::from(1)], number.magnitude().clone(), 2u64);
    let mut root = rest.sqrt();
    while root >= factor.into() {
        budget.spend(8 + rest.bits() as usize / 16)?;
        let coprime = divisors.len();
        while (&rest % factor).is_zero() {
            budget.explore(20 * coprime, (48 + number.bits() as usize / 8) * (divisors.len() + coprime))?;
            divisors.extend(Vec::from_iter(
                divisors[divisors.len() - coprime..].iter().map(|known| known * factor),
            ));
            rest /= factor;
            root = rest.sqrt();
        }
        factor += 1;
    }
    if rest > 1u32.into() {
        divisors.extend(Vec::from_iter(divisors.iter().map(|known| known * BigInt::from(rest.clone()))));
    }
    Ok(divisors)
}

/// A DFA with a state for each remainder.
pub(super) fn with_remainder(divisor: &BigUint, remainder: &BigUint, budget: &Budget) -> Result<Automaton> {
    const SIGNED: State = 1;
    const ZERO: State = 2;
    const REMAINDERS: State = 3;
    let [divisor, remainder] = [divisor, remainder].map(|number| number.to_usize().unwrap_or(usize::MAX));
    // After a minus sign the digits must leave another remainder, and then need states of their own.
    let of_negative = (divisor - remainder) % divisor;
    let wanted = if of_negative == remainder { vec![remainder] } else { vec![remainder, of_negative] };
    let states = divisor.saturating_mul(wanted.len());
    budget.check_memory(states.saturating_mul(Draft::BYTES_PER_STATE + 10 * Draft::BYTES_PER_EDGE))?;
    budget.spend(states.saturating_mul(60))?;
    let mut draft = Draft::default();
    let labels: Vec<u32> = ('0'..='9').map(|digit| draft.labels.number(CharSet::single(digit))).collect();
    let add_digits = |draft: &mut Draft, sign: usize, rest: usize, least: usize, accepting: bool| {
        for (digit, &label) in labels.iter().enumerate().skip(least) {
            let target = REMAINDERS + (sign * divisor + (10 * rest + digit) % divisor) as State;
            draft.add_numbered(Edge { label, target });
        }
        draft.end_state(accepting);
    };
    draft.add_edge(CharSet::single('-'), SIGNED);
    draft.add_edge(CharSet::single('0'), ZERO);
    add_digits(&mut draft, 0, 0, 1, false);
    add_digits(&mut draft, wanted.len() - 1, 0, 1, false);
    draft.end_state(remainder == 0);
    for (sign, &wanted) in wanted.iter().enumerate() {
        (0..divisor).for_each(|rest| add_digits(&mut draft, sign, rest, 0, rest == wanted));
    }
    Ok(draft.finish())
}
