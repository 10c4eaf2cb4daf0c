//! How a parameter's values are written on its track.

use std::sync::Arc;

use hashbrown::HashSet;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::not_automatic;
use crate::automaton::{Automaton, CharSet, Draft, Finiteness, START};
use crate::error::Result;
use crate::expr::{Comparison, IntegerTable, Progression};
use crate::family::entry::Parameter;
use crate::language::{Language, Shortlex};
use crate::limits::Budget;

/// Values are padded with this in front, and counts are written with it in unary.
const FILLER: char = '1';

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Coding {
    /// Fillers in front, so that the value stands beside the place where it is used. Without them
    /// the automaton would have to remember that many characters.
    pub shift: usize,
    pub unary: bool,
}

impl Coding {
    pub fn read(self, track: &str) -> String {
        if self.unary { (track.len() - self.shift).to_string() } else { track[self.shift..].to_owned() }
    }

    /// All that a parameter's track can hold, whatever the other parameters are.
    pub fn write_all(self, parameter: &Parameter, budget: &Budget) -> Result<Automaton> {
        let values = if self.unary {
            Arc::new(counts_in_unary(parameter, budget)?)
        } else {
            parameter.outline.dfa(budget)?
        };
        let shifted = Draft::unfold((self.shift, START), budget, |&(fillers, state), edges| {
            if fillers > 0 {
                edges.push((CharSet::single(FILLER), (fillers - 1, START)));
                return Ok(false);
            }
            edges.extend(values.transitions(state).map(|(label, target)| (label.clone(), (0, target))));
            Ok(values.accepts_at(state))
        })?;
        Ok(shifted.finish())
    }
}

fn counts_in_unary(parameter: &Parameter, budget: &Budget) -> Result<Automaton> {
    if parameter.finiteness != Finiteness::Infinite {
        return listed_in_unary(&parameter.outline, budget);
    }
    let table = parameter.integers.as_ref();
    let counts = counts_of(table.ok_or_else(|| not_automatic(COUNTS_ARE_PLAIN))?);
    let first = counts.bound(Comparison::AtLeast).and_then(BigInt::to_u32);
    let (Some(first), Some(step)) = (first, counts.step().to_u32()) else {
        return Err(not_automatic("a count ranges over negative or huge numbers"));
    };
    if !counts.is_infinite() {
        return listed_in_unary(&Language::of_progression(counts, budget)?, budget);
    }
    // The states count up to `first`, and then go round a cycle of `step`.
    let next = |count: u32| Some(if count >= first && count - first + 1 == step { first } else { count + 1 });
    unary(next, |count| count == first, budget)
}

pub(super) const COUNTS_ARE_PLAIN: &str = "a count must range over a finite set or a plain `integers` table";

/// A lower bound that is a parameter is a count too, and so not negative.
fn counts_of(table: &IntegerTable) -> Progression {
    let has_free_min = table.free_bounds().any(|(side, _)| side == Comparison::AtLeast);
    table.fixed_part().between(has_free_min.then_some(BigInt::ZERO), None)
}

fn listed_in_unary(range: &Language, budget: &Budget) -> Result<Automaton> {
    let (mut counts, mut values) = (HashSet::new(), Shortlex::new(range, budget)?);
    while let Some(value) = values.next(budget)? {
        budget.explore(50, 16 * counts.len())?;
        let count = value.parse::<u32>().ok().filter(|count| count.to_string() == value);
        counts.insert(count.ok_or_else(|| not_automatic("a count is not a plain whole number"))?);
    }
    let last = counts.iter().copied().max().unwrap_or(0);
    unary(|count| (count < last).then_some(count + 1), |count| counts.contains(&count), budget)
}

fn unary(
    next: impl Fn(u32) -> Option<u32>,
    accepts: impl Fn(u32) -> bool,
    budget: &Budget,
) -> Result<Automaton> {
    let draft = Draft::unfold(0, budget, |&count, edges| {
        if let Some(next) = next(count) {
            edges.push((CharSet::single(FILLER), next));
        }
        Ok(accepts(count))
    })?;
    Ok(draft.finish())
}
