//! An entry of a family file: a set that may wait for the values of its parameters.

use num_bigint::BigInt;

use super::kind::Named;
use crate::automaton::{CharSet, Finiteness};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::{Expr, IntegerTable, integers};
use crate::language::Language;
use crate::limits::Budget;
use crate::pattern;
use crate::text::quoted;

/// A `[[language]]` of a family file.
#[derive(Clone)]
pub(crate) struct Entry {
    /// The file and line, for messages.
    pub origin: String,
    pub name_template: String,
    pub parameters: Vec<Parameter>,
    pub set: Language,
    /// The number of its languages, if that is finite only because parameters depend on each other.
    pub count: Option<usize>,
}

#[derive(Clone)]
pub(crate) struct Parameter {
    pub name: String,
    /// It may mention the parameters before this one.
    pub range: Language,
    /// A set without parameters that holds the range, whatever their values.
    pub outline: Language,
    /// That of the outline.
    pub finiteness: Finiteness,
    /// The table, if the range is a plain `integers` one.
    pub integers: Option<IntegerTable>,
}

impl Parameter {
    /// `range` may mention the `earlier` parameters.
    pub fn new(name: &str, range: Language, earlier: &[Self], budget: &Budget) -> Result<Self> {
        let outline = outline(&range, earlier, budget)?;
        Ok(Self {
            name: name.into(),
            finiteness: outline.finiteness(budget)?,
            range,
            outline,
            integers: None,
        })
    }
}

fn outline(set: &Language, earlier: &[Parameter], budget: &Budget) -> Result<Language> {
    let operands =
        || set.operands().map(|operand| outline(operand, earlier, budget)).collect::<Result<Vec<_>>>();
    Ok(match set.expr() {
        _ if !set.has_parameters() => set.clone(),
        Expr::All(_) => Language::all(operands()?),
        Expr::Any(_) => Language::any(operands()?),
        Expr::Not(_) => Language::all([]),
        Expr::Integers(table) => Language::of_progression(table.fixed_part(), budget)?,
        pattern => Language::star(characters(pattern, earlier, budget)?),
    })
}

/// All that a pattern can read.
fn characters(pattern: &Expr, earlier: &[Parameter], budget: &Budget) -> Result<CharSet> {
    budget.spend(1)?;
    Ok(match pattern {
        Expr::Chars(class) => class.clone(),
        Expr::Text { parameter, folding: None } => earlier[*parameter].outline.alphabet(budget)?,
        Expr::Text { .. } | Expr::Automaton(_) => CharSet::ANY,
        _ => {
            let parts = pattern.parts().iter().map(|part| characters(part, earlier, budget));
            CharSet::union(&parts.collect::<Result<Vec<_>>>()?)
        }
    })
}

impl Entry {
    pub fn is_finite(&self) -> bool {
        let any_range_is =
            |finiteness| self.parameters.iter().any(|parameter| parameter.finiteness == finiteness);
        self.count.is_some() || any_range_is(Finiteness::Empty) || !any_range_is(Finiteness::Infinite)
    }

    pub fn name(&self, values: &[String]) -> String {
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
}

/// The set with `values` in the place of its parameters.
pub(super) fn fill(set: &Language, values: &[String], budget: &Budget) -> Result<Language> {
    set.replace_parts(&|part| fill_part(part, values, budget))
}

fn fill_part(set: &Language, values: &[String], budget: &Budget) -> Result<Language> {
    Ok(match set.expr() {
        _ if !set.has_parameters() => set.clone(),
        Expr::Integers(table) => {
            let mut numbers = vec![None; values.len()];
            for parameter in table.parameters() {
                numbers[parameter] = Some(integer(&values[parameter], budget)?);
            }
            Language::of_progression(table.given(|parameter| numbers[parameter].clone()), budget)?
        }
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
