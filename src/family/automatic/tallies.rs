//! Entries over the integers, with every integer written as a tally: 3 is `111`, and −2 is `-11`.
//!
//! Renaming the strings changes no verdict. Comparing four decimal parameters takes thousands of kinds of
//! column and as many sets of states, while tallies differ only in sign and length. They are canonical
//! integers in the same order, so an entry keeps its bounds, and only its fixed sets are rewritten. That
//! works for the sets that are periodic from some point on.

use num_bigint::BigInt;

use super::not_automatic;
use crate::automaton::{Automaton, CharSet, Draft};
use crate::error::Result;
use crate::expr::{Expr, IntegerTable, Number, Progression};
use crate::family::entry::{Entry, Parameter};
use crate::language::Language;
use crate::limits::Budget;

/// A fixed set must repeat from here on, in both directions.
const LONGEST_PREFIX: usize = 2500;
const LONGEST_PERIOD: usize = 100;

/// The entry's languages cut down to the integers, in tallies. The error is
/// [`Unsupported`](crate::ErrorKind::Unsupported) if the entry cannot be written so.
pub(super) fn in_tallies(entry: &Entry, budget: &Budget) -> Result<Entry> {
    let integers = Language::canonical_integers();
    let all_tallies = fixed_set(&integers, budget)?;
    let mut parameters = Vec::new();
    for parameter in &entry.parameters {
        if !parameter.outline.is_subset(&integers, budget)? {
            return Err(not_automatic("a parameter is no integer"));
        }
        let range = &all_tallies & &set(&parameter.range, budget)?;
        parameters.push(Parameter::new(&parameter.name, range, &parameters, budget)?);
    }
    Ok(Entry { parameters, set: &all_tallies & &set(&entry.set, budget)?, ..entry.clone() })
}

/// The integer that a tally stands for.
pub(super) fn in_decimal(tally: &str) -> String {
    format!("{}{}", if tally.starts_with('-') { "-" } else { "" }, tally.matches('1').count())
}

fn set(original: &Language, budget: &Budget) -> Result<Language> {
    original.replace_parts(&|original| part(original, budget))
}

fn part(original: &Language, budget: &Budget) -> Result<Language> {
    Ok(match original.expr() {
        _ if !original.has_parameters() => fixed_set(original, budget)?,
        Expr::Integers(table) => {
            let free =
                |bound: &Option<Number<BigInt>>| bound.clone().filter(|bound| bound.parameter().is_some());
            let fixed = Language::of_progression(table.fixed_part(), budget)?;
            &fixed_set(&fixed, budget)? & &between(free(&table.min), free(&table.max))
        }
        pattern => alternatives(pattern)?,
    })
}

/// A pattern must be a choice of whole parameters.
fn alternatives(pattern: &Expr) -> Result<Language> {
    match pattern {
        &Expr::Text { parameter, .. } => {
            Ok(between(Some(Number::Parameter(parameter)), Some(Number::Parameter(parameter))))
        }
        Expr::Rule(_) | Expr::Either(_) => {
            pattern.parts().iter().map(alternatives).collect::<Result<Vec<_>>>().map(Language::any)
        }
        _ => Err(not_automatic("a pattern looks at the digits")),
    }
}

fn between(min: Option<Number<BigInt>>, max: Option<Number<BigInt>>) -> Language {
    Language::of_table(IntegerTable { min, max, ..IntegerTable::default() })
}

fn fixed_set(original: &Language, budget: &Budget) -> Result<Language> {
    let original = original.minimal(budget)?;
    let sides = [Side::of(&original, 1, budget)?, Side::of(&original, -1, budget)?];
    let has_zero = original.contains("0", budget)?;
    tallies(&sides, has_zero, budget).map(Language::of_automaton)
}

/// The positive or the negative integers of a set.
struct Side {
    /// Whether it has the integer of magnitude 1, 2, and so on. After the end, the last `period` repeat.
    has: Vec<bool>,
    period: usize,
}

impl Side {
    /// Guesses the period from the first integers, and then proves it.
    fn of(set: &Language, sign: i32, budget: &Budget) -> Result<Self> {
        let number = |place: usize| BigInt::from(place + 1) * sign;
        let tested = LONGEST_PREFIX + 3 * LONGEST_PERIOD;
        budget.spend(20 * tested)?;
        let has = (1..=tested as i32).map(|magnitude| set.contains(&(sign * magnitude).to_string(), budget));
        let mut has = has.collect::<Result<Vec<bool>>>()?;
        let repeats_from = |period: usize| {
            (0..tested - period).rfind(|&at| has[at] != has[at + period]).map_or(0, |at| at + 1)
        };
        let guess = (1..=LONGEST_PERIOD)
            .map(|period| (repeats_from(period), period))
            .find(|&(from, _)| from <= LONGEST_PREFIX);
        let not_periodic = || not_automatic("a set is not periodic");
        let (from, period) = guess.ok_or_else(not_periodic)?;
        has.truncate(from + period);

        let tail = |class: Progression| {
            let (min, max) = if sign > 0 { (Some(number(from)), None) } else { (None, Some(number(from))) };
            Language::of_progression(class.between(min, max), budget)
        };
        for (place, &is_member) in has.iter().enumerate().skip(from) {
            let class = tail(Progression::class(&period.into(), &number(place)))?;
            if !class.is_subset(&if is_member { set.clone() } else { !set }, budget)? {
                return Err(not_periodic());
            }
        }
        Ok(Self { has, period })
    }
}

fn tallies(sides: &[Side; 2], has_zero: bool, budget: &Budget) -> Result<Automaton> {
    #[derive(Clone, Copy, PartialEq, Eq, Hash)]
    enum Place {
        Start,
        Zero,
        Minus,
        /// A side, and a place in its list.
        Tally(usize, usize),
    }
    let stroke = CharSet::single('1');
    let draft = Draft::unfold(Place::Start, budget, |&place, edges| {
        match place {
            Place::Start => edges.extend([
                (CharSet::single('0'), Place::Zero),
                (CharSet::single('-'), Place::Minus),
                (stroke.clone(), Place::Tally(0, 0)),
            ]),
            Place::Zero => return Ok(has_zero),
            Place::Minus => edges.push((stroke.clone(), Place::Tally(1, 0))),
            Place::Tally(side, at) => {
                let Side { has, period } = &sides[side];
                let next = if at + 1 < has.len() { at + 1 } else { has.len() - period };
                edges.push((stroke.clone(), Place::Tally(side, next)));
                return Ok(has[at]);
            }
        }
        Ok(false)
    })?;
    Ok(draft.finish())
}
