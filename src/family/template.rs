//! Entries with `for`: a set that waits for the values of its parameters.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use num_bigint::BigInt;
use num_traits::Zero;

use super::automatic::Automatic;
use super::kind::{Kind, Listed, Named, Narrowing};
use super::tuples::Tuples;
use crate::automaton::{CharSet, Finiteness};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::{Expr, Number, integers};
use crate::language::Language;
use crate::limits::{Budget, Weigh};
use crate::pattern;
use crate::text::quoted;

/// An entry that is not automatic is still decided if it has at most this many languages.
const MOST_WRITTEN_OUT: usize = 1000;

/// A `[[language]]` of a family file.
pub(crate) struct Entry {
    /// The file and line, for messages.
    pub origin: String,
    pub name_template: String,
    pub parameters: Vec<Parameter>,
    pub set: Language,
}

pub(crate) struct Parameter {
    pub name: String,
    pub range: Language,
    pub finiteness: Finiteness,
    /// The table, if the range is a plain `integers` one.
    pub integers: Option<IntegerTable>,
}

pub(crate) struct IntegerTable {
    pub min: Option<BigInt>,
    pub multiple_of: Option<BigInt>,
}

impl Entry {
    pub fn is_finite(&self) -> bool {
        let any_range_is =
            |finiteness| self.parameters.iter().any(|parameter| parameter.finiteness == finiteness);
        any_range_is(Finiteness::Empty) || !any_range_is(Finiteness::Infinite)
    }

    fn name(&self, values: &[String]) -> String {
        let mut name = self.name_template.clone();
        for (span, reference) in pattern::references(&self.name_template).into_iter().rev() {
            if let Some(parameter) = self.parameters.iter().position(|parameter| parameter.name == reference)
            {
                name.replace_range(span, &values[parameter]);
            }
        }
        name
    }

    pub fn build(&self, values: &[String], budget: &Budget) -> Result<Named> {
        let name = self.name(values);
        let language = fill(&self.set, values, budget).map_err(|error| match error {
            // The budget may be that of a larger job, which names itself.
            Error::Limit(_) => error,
            _ => error.about(format!("{}, for {}", self.origin, quoted(&name))),
        })?;
        Ok((name, language))
    }

    /// All its languages, if there are few.
    pub(super) fn written_out(&self, budget: &Budget) -> Result<Option<Vec<Named>>> {
        if !self.is_finite() {
            return Ok(None);
        }
        let (mut tuples, mut count) = (self.tuples(), 0);
        while tuples.advance(budget)? {
            count += 1;
            budget.check_memory(tuples.bytes())?;
            if count > MOST_WRITTEN_OUT {
                return Ok(None);
            }
        }
        let (mut languages, mut alive) = (Vec::new(), budget.reservation());
        for number in 0..count {
            let (name, language) = self.build(&tuples.get(number), budget)?;
            alive.add(language.bytes())?;
            languages.push((name, language));
        }
        Ok(Some(languages))
    }

    fn tuples(&self) -> Tuples {
        Tuples::new(self.parameters.iter().map(|parameter| parameter.range.clone()))
    }
}

/// The set with `values` in the place of its parameters.
pub(super) fn fill(set: &Language, values: &[String], budget: &Budget) -> Result<Language> {
    if !set.has_parameters() {
        return Ok(set.clone());
    }
    let operands = || set.operands().map(|operand| fill(operand, values, budget)).collect::<Result<Vec<_>>>();
    Ok(match set.expr() {
        Expr::All(_) => Language::all(operands()?),
        Expr::Any(_) => Language::any(operands()?),
        Expr::Not(inner) => !&fill(inner, values, budget)?,
        Expr::Bound(side, parameter) => {
            Language::of_automaton(integers::bounded(*side, &integer(&values[*parameter], budget)?, budget)?)
        }
        Expr::MultipleOf(Number::Parameter(parameter)) => match integer(&values[*parameter], budget)? {
            zero if zero.is_zero() => Language::of_strings(["0"], budget)?,
            divisor => {
                Language::of_expr(Expr::MultipleOf(Number::Fixed(divisor.into_parts().1)), CharSet::EMPTY)
            }
        },
        regex => {
            let in_values: CharSet = values.iter().flat_map(|value| value.chars()).collect();
            Language::of_expr(Expr::Automaton(regex.compile(values, budget)?), set.named().or(&in_values))
        }
    })
}

fn integer(text: &str, budget: &Budget) -> Result<BigInt> {
    budget.spend(integers::conversion_steps(text.len()))?;
    text.parse().map_err(|_| Error::new(ErrorKind::Family, format!("{} is not an integer", quoted(text))))
}

/// An entry with parameters, as a kind of family.
pub(crate) struct Template {
    pub entry: Arc<Entry>,
    tuples: Mutex<Tuples>,
}

impl Template {
    pub fn new(entry: Entry) -> Self {
        Self { tuples: Mutex::new(entry.tuples()), entry: Arc::new(entry) }
    }

    pub fn values(&self, rank: usize) -> Vec<String> {
        self.tuples().get(rank)
    }

    fn tuples(&self) -> MutexGuard<'_, Tuples> {
        self.tuples.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kind for Template {
    fn is_finite(&self) -> bool {
        self.entry.is_finite()
    }

    fn advance(&self, budget: &Budget) -> Result<Option<usize>> {
        let mut tuples = self.tuples();
        let before = tuples.bytes();
        let found = tuples.advance(budget).map_err(|error| error.about(&self.entry.origin))?;
        Ok(found.then(|| tuples.bytes().saturating_sub(before)))
    }

    fn name(&self, rank: usize) -> Option<String> {
        Some(self.entry.name(&self.values(rank)))
    }

    fn build(&self, rank: usize, _: usize, budget: &Budget) -> Result<Named> {
        self.entry.build(&self.values(rank), budget)
    }

    fn closure(&self, with_finite: bool, budget: &Budget) -> Result<Box<dyn Narrowing>> {
        let automatic = Automatic::of_entries(Vec::new(), [&self.entry], budget)?;
        if automatic.entries.is_empty() {
            let written_out = automatic.plain.into_iter().map(|(_, language)| language);
            return Ok(Box::new(Listed::new(written_out, with_finite, budget)?));
        }
        automatic.into_closure(with_finite, budget)
    }

    fn bytes(&self) -> usize {
        self.entry.set.bytes()
    }

    fn as_template(&self) -> Result<&Template> {
        Ok(self)
    }
}
