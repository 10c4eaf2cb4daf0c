//! Entries of multiples and progressions. A divisor that fits divides the differences of the examples.

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::evidence::only_template;
use crate::error::Result;
use crate::expr::{Comparison, Expr, IntegerTable, Number, Progression, integers};
use crate::family::entry::{Entry, Parameter};
use crate::family::kind::Named;
use crate::language::{Language, Shortlex};
use crate::limits::Budget;

pub(crate) struct Arithmetic {
    entry: Arc<Entry>,
    table: IntegerTable,
    /// The parameter that is `multiple_of`, if that is not fixed.
    divisor: Option<usize>,
    /// The factors beside the table, which have no parameters.
    others: Vec<Language>,
}

/// All that matters about some examples.
struct Sample {
    least: BigInt,
    greatest: BigInt,
    /// The greatest divisor that can fit. It is 0 if every divisor can.
    gcd: BigInt,
}

/// The tightest language of one divisor that holds a sample.
struct Fit {
    values: Vec<BigInt>,
    members: Progression,
}

impl Arithmetic {
    /// Every parameter but the divisor must range over an interval, whose ends may be the divisor.
    pub fn of(entry: &Arc<Entry>) -> Option<Self> {
        let (Expr::Integers(table), others) = only_template(&entry.set)? else { return None };
        let divisor = table.multiple_of.as_ref()?.parameter();
        let is_simple = |(number, parameter): (usize, &Parameter)| match &parameter.integers {
            _ if Some(number) == divisor => !parameter.range.has_parameters(),
            Some(range) => {
                range.multiple_of.is_none() && range.parameters().all(|used| Some(used) == divisor)
            }
            None => false,
        };
        (table.has_free_class() && entry.parameters.iter().enumerate().all(is_simple)).then(|| Self {
            entry: entry.clone(),
            table: (**table).clone(),
            divisor,
            others,
        })
    }

    pub fn has_free_bound(&self) -> bool {
        self.table.free_bounds().any(|(_, parameter)| Some(parameter) != self.divisor)
    }

    pub fn closure(&self, examples: &[&str], with_finite: bool, budget: &Budget) -> Result<Option<Language>> {
        let Some(fits) = self.tightest(examples, with_finite, budget)? else {
            // Endlessly many divisors fit the one example, and share nothing else.
            return Language::of_strings(examples.iter().copied(), budget).map(Some);
        };
        let mut shared = Progression::all();
        for fit in &fits {
            budget.spend(50 + 4 * shared.step().bits() as usize)?;
            shared = shared.meet(&fit.members);
        }
        (!fits.is_empty()).then(|| self.language(shared, budget)).transpose()
    }

    pub fn tightest_named(
        &self,
        examples: &[&str],
        with_finite: bool,
        budget: &Budget,
    ) -> Result<Option<Vec<Named>>> {
        let build =
            |fit: Fit| self.entry.build(&Vec::from_iter(fit.values.iter().map(BigInt::to_string)), budget);
        self.tightest(examples, with_finite, budget)?
            .map(|fits| fits.into_iter().map(build).collect())
            .transpose()
    }

    /// For each divisor that fits, the entry with only its bounds left free.
    pub fn chains(&self, examples: &[&str], budget: &Budget) -> Result<Vec<Entry>> {
        let Some(sample) = self.sample(examples, budget)? else { return Ok(Vec::new()) };
        let mut chains = Vec::new();
        for divisor in self.divisors(&sample, budget)?.unwrap_or_default() {
            let Some(fit) = self.fit(&divisor, &sample, budget)? else { continue };
            let mut parameters = Vec::new();
            for (number, parameter) in self.entry.parameters.iter().enumerate() {
                let is_free =
                    Some(number) != self.divisor && self.table.free_bounds().any(|(_, used)| used == number);
                let values = if is_free {
                    self.values_that_fit(number, &divisor, &sample)
                } else {
                    Progression::class(&BigInt::ZERO, &fit.values[number])
                };
                parameters.push(Parameter::new(
                    &parameter.name,
                    Language::of_progression(values, budget)?,
                    &[],
                    budget,
                )?);
            }
            let bounds = IntegerTable { multiple_of: None, remainder: None, ..self.table.clone() };
            let class = self.language(Progression::class(&divisor, &sample.least), budget)?;
            let set = &class & &Language::of_table(bounds);
            chains.push(Entry { parameters, set, count: None, ..(*self.entry).clone() });
        }
        Ok(chains)
    }

    fn language(&self, members: Progression, budget: &Budget) -> Result<Language> {
        Ok(Language::all([Language::of_progression(members, budget)?].into_iter().chain(self.others.clone())))
    }

    /// `None` if there are no examples, or infinitely many divisors fit.
    fn tightest(&self, examples: &[&str], with_finite: bool, budget: &Budget) -> Result<Option<Vec<Fit>>> {
        if examples.is_empty() {
            return Ok(None);
        }
        let has_both_bounds = self.table.min.is_some() && self.table.max.is_some();
        let sample = self.sample(examples, budget)?.filter(|_| with_finite || !has_both_bounds);
        let Some(sample) = sample else { return Ok(Some(Vec::new())) };
        let counts = |fit: &Fit| -> Result<bool> {
            if with_finite || self.others.is_empty() {
                return Ok(with_finite || fit.members.is_infinite());
            }
            self.language(fit.members.clone(), budget)?.is_infinite(budget)
        };
        // Usually the greatest divisor settles it, and nothing has to be factored.
        if self.divisor.is_some()
            && let Some(fit) = self.fit(&sample.gcd, &sample, budget)?
            && self.has_tightest_bounds(&fit, &sample)
            && counts(&fit)?
        {
            return Ok(Some(vec![fit]));
        }
        let Some(divisors) = self.divisors(&sample, budget)? else { return Ok(None) };
        let mut fits = Vec::new();
        for divisor in divisors {
            if let Some(fit) = self.fit(&divisor, &sample, budget)?
                && counts(&fit)?
            {
                budget.check_memory(512 * fits.len())?;
                fits.push(fit);
            }
        }
        Ok(Some(fits))
    }

    /// `None` if some example is in none of the entry's languages, for a reason other than the table's numbers.
    fn sample(&self, examples: &[&str], budget: &Budget) -> Result<Option<Sample>> {
        let (mut numbers, others) = (Vec::new(), Language::all(self.others.clone()));
        for example in examples {
            match integers::canonical(example, budget)? {
                Some(number) if others.contains(example, budget)? => numbers.push(number),
                _ => return Ok(None),
            }
            budget.spend(20 + 8 * integers::conversion_steps(example.len()))?;
        }
        numbers.sort();
        let (Some(least), Some(greatest)) = (numbers.first(), numbers.last()) else { return Ok(None) };
        let member = match &self.table.remainder {
            Some(Number::Fixed(remainder)) => remainder,
            Some(Number::Parameter(parameter)) if Some(*parameter) != self.divisor => least,
            _ => &BigInt::ZERO,
        };
        let gcd = numbers.iter().fold(BigInt::ZERO, |gcd, number| gcd.gcd(&(number - member)));
        Ok(Some(Sample { least: least.clone(), greatest: greatest.clone(), gcd }))
    }

    /// Numbers among which are all the divisors that fit, or `None` if infinitely many do.
    fn divisors(&self, sample: &Sample, budget: &Budget) -> Result<Option<Vec<BigInt>>> {
        match (&self.table.multiple_of, self.divisor) {
            (Some(Number::Fixed(fixed)), _) => Ok(Some(vec![fixed.clone()])),
            (_, Some(divisor)) if sample.gcd.is_zero() => self.all_divisors(divisor, sample, budget),
            _ => Ok(Some(
                integers::divisors(&sample.gcd, budget)?.into_iter().flat_map(|d| [-&d, d]).collect(),
            )),
        }
    }

    /// Beyond twice every number in play, all divisors of one sign fit or none does.
    fn all_divisors(&self, divisor: usize, sample: &Sample, budget: &Budget) -> Result<Option<Vec<BigInt>>> {
        let tables = self.entry.parameters.iter().filter_map(|parameter| parameter.integers.as_ref());
        let fixed = tables.chain([&self.table]).flat_map(IntegerTable::numbers).filter_map(Number::fixed);
        let far: BigInt = 2 * fixed.chain([&sample.least]).map(Signed::abs).max().unwrap_or_default() + 2;
        let mut range = &self.entry.parameters[divisor].range & &Language::canonical_integers();
        for (min, max) in [(Some(far.clone()), None), (None, Some(-far))] {
            let beyond = &range & &Language::of_progression(Progression::all().between(min, max), budget)?;
            if beyond.is_infinite(budget)? {
                let one = integers::canonical(beyond.least(budget)?.unwrap_or_default(), budget)?;
                if self.fit(&one.unwrap_or_default(), sample, budget)?.is_some() {
                    return Ok(None);
                }
                range = &range - &beyond;
            }
        }
        let (mut divisors, mut walk) = (Vec::new(), Shortlex::new(&range, budget)?);
        while let Some(value) = walk.next(budget)? {
            budget.explore(50, (32 + value.len()) * divisors.len())?;
            divisors.extend(integers::canonical(value, budget)?);
        }
        Ok(Some(divisors))
    }

    fn fit(&self, divisor: &BigInt, sample: &Sample, budget: &Budget) -> Result<Option<Fit>> {
        budget.spend(100 * self.entry.parameters.len() + sample.greatest.bits() as usize)?;
        let mut values = Vec::new();
        for (number, parameter) in self.entry.parameters.iter().enumerate() {
            let value = if Some(number) == self.divisor {
                parameter.range.contains(&divisor.to_string(), budget)?.then(|| divisor.clone())
            } else {
                // The tightest lower bound is the greatest value, and any other parameter's is the least.
                let fitting = self.values_that_fit(number, divisor, sample);
                let is_min = self.table.min == Some(Number::Parameter(number));
                let tightest = if is_min { fitting.bound(Comparison::AtMost) } else { fitting.some_member() };
                tightest.filter(|value| fitting.holds(value)).cloned()
            };
            let Some(value) = value else { return Ok(None) };
            values.push(value);
        }
        let members = self.table.given(|parameter| Some(values[parameter].clone()));
        let holds_all = sample.gcd.is_multiple_of(divisor)
            && members.holds(&sample.least)
            && members.holds(&sample.greatest);
        Ok(holds_all.then_some(Fit { values, members }))
    }

    /// The values of a parameter other than the divisor that leave the sample inside.
    fn values_that_fit(&self, number: usize, divisor: &BigInt, sample: &Sample) -> Progression {
        let is_it = |usage: &Option<Number<BigInt>>| *usage == Some(Number::Parameter(number));
        let step = if is_it(&self.table.remainder) { divisor.clone() } else { BigInt::one() };
        let range = self.entry.parameters[number].integers.clone().unwrap_or_default();
        range.given(|_| Some(divisor.clone())).meet(&Progression::class(&step, &sample.least)).between(
            is_it(&self.table.max).then(|| sample.greatest.clone()),
            is_it(&self.table.min).then(|| sample.least.clone()),
        )
    }

    /// Whether no smaller divisor could have a bound that cuts into the greatest one's language.
    fn has_tightest_bounds(&self, fit: &Fit, sample: &Sample) -> bool {
        self.table.free_bounds().all(|(side, parameter)| match side {
            Comparison::AtLeast => {
                Some(parameter) == self.divisor || fit.members.bound(side) == Some(&sample.least)
            }
            Comparison::AtMost => fit.members.bound(side) == Some(&sample.greatest),
        })
    }
}
