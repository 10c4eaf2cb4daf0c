//! Checks that an entry's set is automatic in its parameter, and finds how to code the parameter.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use num_traits::{Signed, ToPrimitive};

use super::not_automatic;
use crate::automaton::{Automaton, CharSet, Draft, Finiteness, START};
use crate::error::Result;
use crate::expr::{Count, Ends, Expr};
use crate::family::template::{Entry, IntegerTable, Parameter};
use crate::language::{Language, Shortlex};
use crate::limits::Budget;

/// Codes are padded with this in front, and counts are written with it in unary.
const FILLER: char = '1';

pub(super) struct Shape {
    pub coding: Coding,
    pub codes: Language,
    /// The alternatives of each pattern that has the parameter, by the pattern's identity in the set.
    pub patterns: HashMap<usize, Vec<Alternative>>,
    /// Every set of characters that the entry tells apart in a string.
    pub classes: Vec<CharSet>,
}

pub(super) enum Alternative {
    Fixed(Automaton),
    /// `before`, which has one length, then `middle`, then `after`.
    Framed {
        before: Box<Automaton>,
        middle: Middle,
        after: Box<Automaton>,
    },
}

pub(super) enum Middle {
    /// The parameter itself.
    Text,
    /// As many characters of a class as the parameter says.
    Exactly(CharSet),
    AtMost(CharSet),
}

/// How a value is written on the parameter's track.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Coding {
    /// Fillers in front, so that the value stands beside the place where it is used. Without them
    /// the automaton would have to remember that many characters.
    shift: usize,
    unary: bool,
}

impl Coding {
    pub fn code(self, value: &str) -> String {
        let fillers = |count| FILLER.to_string().repeat(count);
        if self.unary {
            fillers(self.shift + value.parse().unwrap_or(0))
        } else {
            fillers(self.shift) + value
        }
    }

    pub fn value(self, code: &str) -> String {
        if self.unary { (code.len() - self.shift).to_string() } else { code[self.shift..].to_owned() }
    }
}

impl Shape {
    pub fn of(entry: &Entry, budget: &Budget) -> Result<Self> {
        let [parameter] = entry.parameters.as_slice() else {
            return Err(not_automatic("the entry has several parameters"));
        };
        let mut reader =
            Reader { parameter, budget, coding: None, patterns: HashMap::new(), classes: Vec::new() };
        reader.read_set(&entry.set)?;
        let coding = reader.coding.unwrap_or_default();
        let values = if coding.unary {
            Arc::new(counts_in_unary(parameter, budget)?)
        } else {
            parameter.range.dfa(budget)?
        };
        let shifted = Draft::unfold((coding.shift, START), budget, |&(fillers, state), edges| {
            if fillers > 0 {
                edges.push((CharSet::single(FILLER), (fillers - 1, START)));
                return Ok(false);
            }
            edges.extend(values.transitions(state).map(|(label, target)| (label.clone(), (0, target))));
            Ok(values.accepts_at(state))
        })?;
        let codes = Language::of_automaton(shifted.finish());
        Ok(Self { coding, codes, patterns: reader.patterns, classes: reader.classes })
    }
}

struct Reader<'a> {
    parameter: &'a Parameter,
    budget: &'a Budget,
    coding: Option<Coding>,
    patterns: HashMap<usize, Vec<Alternative>>,
    classes: Vec<CharSet>,
}

impl Reader<'_> {
    fn read_set(&mut self, set: &Language) -> Result<()> {
        match set.expr() {
            _ if !set.has_parameters() => self.classes.extend_from_slice(set.dfa(self.budget)?.labels()),
            Expr::Rule(pattern) => {
                let mut alternatives = Vec::new();
                self.read_pattern(&pattern.expr, &mut alternatives)?;
                self.patterns.insert(set.identity(), alternatives);
            }
            Expr::Bound(..) => {
                if !self.parameter.range.is_subset(&Language::canonical_integers(), self.budget)? {
                    return Err(not_automatic("a bound ranges over strings that are not canonical integers"));
                }
                self.code_as(Coding::default())?;
                self.classes.extend("-0123456789".chars().map(CharSet::single));
            }
            Expr::MultipleOf(_) => {
                return Err(not_automatic("a parameter as `multiple_of` is not automatic"));
            }
            _ => set.operands().try_for_each(|operand| self.read_set(operand))?,
        }
        Ok(())
    }

    fn read_pattern(&mut self, expr: &Expr, alternatives: &mut Vec<Alternative>) -> Result<()> {
        let mut parts = Vec::new();
        flatten(expr, &mut parts);
        parts
            .drain(..parts.iter().take_while(|part| part.holds_at(Ends { start: true, end: false })).count());
        while parts.pop_if(|part| part.holds_at(Ends { start: false, end: true })).is_some() {}
        match (parts.as_slice(), parts.iter().position(mentions_parameter)) {
            (_, None) => alternatives.push(Alternative::Fixed(self.compile(parts)?)),
            ([Expr::Either(options)], _) => {
                options.iter().try_for_each(|option| self.read_pattern(option, alternatives))?
            }
            (_, Some(place)) => {
                alternatives.push(self.frame(&parts[..place], &parts[place], &parts[place + 1..])?)
            }
        }
        Ok(())
    }

    fn frame(&mut self, before: &[Expr], usage: &Expr, after: &[Expr]) -> Result<Alternative> {
        let mut after = after.to_vec();
        let Some(middle) = middle(usage, &mut after).filter(|_| !after.iter().any(mentions_parameter)) else {
            return Err(not_automatic(
                "a pattern must use the parameter once, as text or as the count of one class",
            ));
        };
        let is_assertion = |part: &Expr| matches!(part, Expr::Look { .. } | Expr::Around { .. });
        if before.iter().chain(&after).any(|part| part.any(&is_assertion)) {
            return Err(not_automatic("a pattern with a parameter has an assertion in it"));
        }
        let (before, after) = (self.compile(before.to_vec())?, self.compile(after)?);
        if before.is_empty() {
            return Ok(Alternative::Fixed(before));
        }
        let lengths = before.reach(START);
        if lengths.shortest != lengths.longest {
            return Err(not_automatic(
                "what comes before the parameter must have one length only, which rules out `search`",
            ));
        }
        if let Middle::Exactly(class) | Middle::AtMost(class) = &middle {
            self.classes.push(class.clone());
        }
        self.code_as(Coding { shift: lengths.shortest as usize, unary: !matches!(middle, Middle::Text) })?;
        Ok(Alternative::Framed { before: Box::new(before), middle, after: Box::new(after) })
    }

    fn compile(&mut self, parts: Vec<Expr>) -> Result<Automaton> {
        let dfa = Expr::Concat(parts).compile(&[], self.budget)?.determinize(self.budget)?;
        self.classes.extend_from_slice(dfa.labels());
        Ok(dfa)
    }

    fn code_as(&mut self, coding: Coding) -> Result<()> {
        if *self.coding.get_or_insert(coding) != coding {
            return Err(not_automatic(
                "the entry uses its parameter in two ways, or at two distances from the start",
            ));
        }
        Ok(())
    }
}

/// `c{n,}` is read as `c{n}` with `c*` put in front of `after`.
fn middle(usage: &Expr, after: &mut Vec<Expr>) -> Option<Middle> {
    let (body, min, max) = match usage {
        Expr::Text { folding: None, .. } => return Some(Middle::Text),
        Expr::Repeat { body, min, max, .. } => (body, *min, *max),
        _ => return None,
    };
    match (min, max) {
        (Count::Parameter(_), Some(Count::Parameter(_))) => body.as_class().map(Middle::Exactly),
        (Count::Fixed(0), Some(Count::Parameter(_))) => body.as_class().map(Middle::AtMost),
        (Count::Parameter(_), None) => {
            after.insert(0, (**body).clone().repeated(0, None));
            body.as_class().map(Middle::Exactly)
        }
        _ => None,
    }
}

fn flatten(expr: &Expr, parts: &mut Vec<Expr>) {
    match expr {
        Expr::Concat(inner) => inner.iter().for_each(|part| flatten(part, parts)),
        other => parts.push(other.clone()),
    }
}

fn mentions_parameter(expr: &Expr) -> bool {
    expr.any(&|part| match part {
        Expr::Text { .. } => true,
        Expr::Repeat { min, max, .. } => {
            matches!(min, Count::Parameter(_)) || matches!(max, Some(Count::Parameter(_)))
        }
        _ => false,
    })
}

fn counts_in_unary(parameter: &Parameter, budget: &Budget) -> Result<Automaton> {
    if parameter.finiteness != Finiteness::Infinite {
        let counts = listed_counts(&parameter.range, budget)?;
        let last = counts.iter().copied().max().unwrap_or(0);
        return unary(|count| (count < last).then_some(count + 1), |count| counts.contains(&count), budget);
    }
    let table = parameter.integers.as_ref();
    let table = table
        .ok_or_else(|| not_automatic("a count must range over a finite set or a plain `integers` table"))?;
    let (first, step) =
        progression(table).ok_or_else(|| not_automatic("a count ranges over negative or huge numbers"))?;
    // The states count up to `first`, and then go round a cycle of `step`.
    let next = |count: u32| Some(if count >= first && count - first + 1 == step { first } else { count + 1 });
    unary(next, |count| count == first, budget)
}

/// The least number of an infinite table, and the step to each next one.
fn progression(table: &IntegerTable) -> Option<(u32, u32)> {
    let step = table.multiple_of.as_ref().map_or(Some(1), |step| step.abs().to_u32())?;
    Some((table.min.as_ref()?.to_u32()?.checked_next_multiple_of(step)?, step))
}

fn listed_counts(range: &Language, budget: &Budget) -> Result<HashSet<u32>> {
    let (mut counts, mut values) = (HashSet::new(), Shortlex::new(range, budget)?);
    while let Some(value) = values.next(budget)? {
        budget.explore(50, 16 * counts.len())?;
        let count = value.parse::<u32>().ok().filter(|count| count.to_string() == value);
        counts.insert(count.ok_or_else(|| not_automatic("a count is not a plain whole number"))?);
    }
    Ok(counts)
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
