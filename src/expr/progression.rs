//! Arithmetic progressions of integers, and the `integers` tables that describe them.
//!
//! An automaton needs a state for each remainder. So whatever can be done by arithmetic is.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::Number;
use super::integers::{self, Comparison};
use crate::automaton::{Automaton, Conjunction};
use crate::error::Result;
use crate::limits::Budget;

/// Past this step, a progression's automaton is best not asked for.
const WIDE_STEP: u32 = 1000;

/// An `integers` table. Each of its numbers may be a parameter.
#[derive(Clone, Debug, Default)]
pub(crate) struct IntegerTable {
    pub min: Option<Number<BigInt>>,
    pub max: Option<Number<BigInt>>,
    pub multiple_of: Option<Number<BigInt>>,
    pub remainder: Option<Number<BigInt>>,
}

impl IntegerTable {
    pub fn numbers(&self) -> impl Iterator<Item = &Number<BigInt>> {
        [&self.min, &self.max, &self.multiple_of, &self.remainder].into_iter().flatten()
    }

    pub fn parameters(&self) -> impl Iterator<Item = usize> + '_ {
        self.numbers().filter_map(Number::parameter)
    }

    /// The bounds that are parameters.
    pub fn free_bounds(&self) -> impl Iterator<Item = (Comparison, usize)> + '_ {
        [(Comparison::AtLeast, &self.min), (Comparison::AtMost, &self.max)]
            .into_iter()
            .filter_map(|(side, bound)| Some((side, bound.as_ref()?.parameter()?)))
    }

    /// Whether `multiple_of` or `remainder` is a parameter.
    pub fn has_free_class(&self) -> bool {
        self.multiple_of.iter().chain(&self.remainder).any(|number| number.parameter().is_some())
    }

    /// Its integers for these values of the parameters. A condition that lacks a value is left out.
    pub fn given(&self, value_of: impl Fn(usize) -> Option<BigInt>) -> Progression {
        let value = |number: &Number<BigInt>| match number {
            Number::Fixed(fixed) => Some(fixed.clone()),
            Number::Parameter(parameter) => value_of(*parameter),
        };
        let remainder = self.remainder.as_ref().map_or(Some(BigInt::ZERO), value);
        let class = match (self.multiple_of.as_ref().and_then(value), remainder) {
            (Some(step), Some(remainder)) => Progression::class(&step, &remainder),
            _ => Progression::all(),
        };
        class.between(self.min.as_ref().and_then(value), self.max.as_ref().and_then(value))
    }

    /// The conditions that mention no parameter.
    pub fn fixed_part(&self) -> Progression {
        self.given(|_| None)
    }
}

/// The integers that leave one remainder, perhaps between bounds.
#[derive(Clone, Debug)]
pub(crate) struct Progression {
    /// At least 1.
    step: BigInt,
    /// From 0 to below the step.
    remainder: BigInt,
    /// Both leave that remainder. If they are the wrong way round, there are no members.
    min: Option<BigInt>,
    max: Option<BigInt>,
}

impl Progression {
    pub fn all() -> Self {
        Self { step: BigInt::one(), remainder: BigInt::ZERO, min: None, max: None }
    }

    /// The integers that differ from `member` by a multiple of `step`.
    pub fn class(step: &BigInt, member: &BigInt) -> Self {
        if step.is_zero() {
            return Self::all().between(Some(member.clone()), Some(member.clone()));
        }
        Self { step: step.abs(), remainder: member.mod_floor(&step.abs()), min: None, max: None }
    }

    /// Those of its members that are within these bounds.
    pub fn between(self, min: Option<BigInt>, max: Option<BigInt>) -> Self {
        let min = min.into_iter().chain(self.min).max();
        let max = max.into_iter().chain(self.max).min();
        Self {
            min: min.map(|min| (&self.remainder - &min).mod_floor(&self.step) + min),
            max: max.map(|max| &max - (&max - &self.remainder).mod_floor(&self.step)),
            ..self
        }
    }

    /// The intersection, by the Chinese remainder theorem.
    pub fn meet(&self, other: &Self) -> Self {
        let bezout = self.step.extended_gcd(&other.step);
        let (times, rest) = (&other.remainder - &self.remainder).div_rem(&bezout.gcd);
        if !rest.is_zero() {
            return Self::all().between(Some(BigInt::one()), Some(BigInt::ZERO));
        }
        Self::class(
            &(&self.step / &bezout.gcd * &other.step),
            &(&self.remainder + times * bezout.x * &self.step),
        )
        .between(self.min.clone(), self.max.clone())
        .between(other.min.clone(), other.max.clone())
    }

    pub fn step(&self) -> &BigInt {
        &self.step
    }

    /// Its last member towards the side that `side` bounds.
    pub fn bound(&self, side: Comparison) -> Option<&BigInt> {
        if side == Comparison::AtLeast { self.min.as_ref() } else { self.max.as_ref() }
    }

    pub fn is_infinite(&self) -> bool {
        self.min.is_none() || self.max.is_none()
    }

    pub fn is_wide(&self) -> bool {
        self.step > WIDE_STEP.into()
    }

    pub fn some_member(&self) -> Option<&BigInt> {
        let candidate = self.min.as_ref().or(self.max.as_ref()).unwrap_or(&self.remainder);
        self.is_within_bounds(candidate).then_some(candidate)
    }

    pub fn holds(&self, number: &BigInt) -> bool {
        self.is_within_bounds(number) && number.mod_floor(&self.step) == self.remainder
    }

    fn is_within_bounds(&self, number: &BigInt) -> bool {
        self.min.as_ref().is_none_or(|min| min <= number) && self.max.as_ref().is_none_or(|max| number <= max)
    }

    pub fn contains(&self, string: &str, budget: &Budget) -> Result<bool> {
        if !integers::leaves_remainder(string, self.step.magnitude(), self.remainder.magnitude(), budget)? {
            return Ok(false);
        }
        let is_unbounded = self.min.is_none() && self.max.is_none();
        Ok(is_unbounded
            || integers::canonical(string, budget)?.is_some_and(|number| self.is_within_bounds(&number)))
    }

    /// An automaton for each bound.
    pub fn bound_automata(&self, budget: &Budget) -> Result<Vec<Automaton>> {
        let sides = [Comparison::AtLeast, Comparison::AtMost].into_iter();
        sides.filter_map(|side| Some(integers::bounded(side, self.bound(side)?, budget))).collect()
    }

    pub fn automaton(&self, budget: &Budget) -> Result<Automaton> {
        // With fewer members than remainders, it is cheaper to write them out.
        if let (Some(min), Some(max)) = (&self.min, &self.max)
            && max - min < self.step.pow(2)
        {
            let (mut members, mut walk) = (Vec::new(), self.in_order());
            while let Some(member) = walk.next(budget)? {
                budget.check_memory(members.len() * (32 + member.len()))?;
                members.push(member);
            }
            return Automaton::of_strings(members.iter().map(String::as_str), budget);
        }
        let class = integers::with_remainder(self.step.magnitude(), self.remainder.magnitude(), budget)?;
        let bounds = self.bound_automata(budget)?;
        if bounds.is_empty() {
            return Ok(class);
        }
        Ok(Conjunction::new(&Vec::from_iter(bounds.iter().chain([&class])), &[]).product(budget)?.finish())
    }

    pub fn in_order(&self) -> InOrder {
        InOrder {
            rising: self.clone().between(Some(BigInt::ZERO), None),
            falling: self.clone().between(None, Some(-BigInt::one())),
        }
    }
}

/// The members of a progression in shortlex order.
pub(crate) struct InOrder {
    /// What is left of those from 0 up, and of the negative ones.
    rising: Progression,
    falling: Progression,
}

impl InOrder {
    pub fn next(&mut self, budget: &Budget) -> Result<Option<String>> {
        let spelled = |side: &Progression, bound| {
            side.bound(bound).filter(|&next| side.is_within_bounds(next)).map(BigInt::to_string)
        };
        let (up, down) =
            (spelled(&self.rising, Comparison::AtLeast), spelled(&self.falling, Comparison::AtMost));
        let digits = up.iter().chain(&down).map(String::len).sum();
        budget.spend(40 + 2 * digits + integers::conversion_steps(digits))?;
        // Of two strings of one length, that with the minus sign comes first.
        if down.as_ref().is_some_and(|down| up.as_ref().is_none_or(|up| down.len() <= up.len())) {
            self.falling.max = self.falling.max.take().map(|max| max - &self.falling.step);
            return Ok(down);
        }
        self.rising.min = self.rising.min.take().map(|min| min + &self.rising.step);
        Ok(up)
    }
}
