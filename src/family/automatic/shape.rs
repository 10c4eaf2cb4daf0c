//! Checks that an entry is automatic in its parameters, and finds how to code each.

use hashbrown::HashMap;

use super::coding::{COUNTS_ARE_PLAIN, Coding};
use super::not_automatic;
use crate::automaton::{Automaton, CharSet, START};
use crate::error::Result;
use crate::expr::{Count, Ends, Expr, IntegerTable};
use crate::family::entry::{Entry, Parameter};
use crate::language::Language;
use crate::limits::Budget;

const MOST_CHARACTERS: u32 = 160;
/// Each combination of the parameters' characters is a letter of the code. This allows three integers.
const MOST_COMBINATIONS: u64 = 2000;

pub(in crate::family) struct Shape {
    /// These three have an item for each parameter.
    pub(super) codings: Vec<Coding>,
    pub(super) values: Vec<Automaton>,
    pub(super) characters: Vec<CharSet>,
    /// The alternatives of each pattern that has a parameter, by the pattern's identity in the set.
    pub(super) patterns: HashMap<usize, Vec<Alternative>>,
    /// Every set of characters that the entry tells apart in a string.
    pub(super) classes: Vec<CharSet>,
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
    /// A parameter's value.
    Text(usize),
    /// Characters of a class, whose number parameters bound.
    Run { class: CharSet, at_least: Option<usize>, at_most: Option<usize> },
}

impl Shape {
    /// The error is [`Unsupported`](crate::ErrorKind::Unsupported), with the reason, if it is not automatic.
    pub fn of(entry: &Entry, budget: &Budget) -> Result<Self> {
        let parameters = &entry.parameters;
        let codings = vec![None; parameters.len()];
        let mut reader =
            Reader { parameters, budget, codings, patterns: HashMap::new(), classes: Vec::new() };
        reader.read_set(&entry.set)?;
        // A set may decide the codings of the parameters before it.
        (0..parameters.len()).rev().try_for_each(|parameter| reader.read_range(parameter))?;
        let codings: Vec<Coding> = reader.codings.into_iter().map(Option::unwrap_or_default).collect();
        let values =
            codings.iter().zip(parameters).map(|(coding, parameter)| coding.write_all(parameter, budget));
        let values = values.collect::<Result<Vec<_>>>()?;
        let characters: Vec<CharSet> = values.iter().map(Automaton::alphabet).collect();
        check_size(&characters)?;
        Ok(Self { codings, values, characters, patterns: reader.patterns, classes: reader.classes })
    }
}

fn check_size(characters: &[CharSet]) -> Result<()> {
    if CharSet::union(characters).len() > MOST_CHARACTERS {
        return Err(not_automatic(format!(
            "the parameters range over more than {MOST_CHARACTERS} characters; an `alphabet` would narrow them"
        )));
    }
    if characters.iter().map(|own| 1 + u64::from(own.len())).fold(1, u64::saturating_mul) > MOST_COMBINATIONS
    {
        return Err(not_automatic(format!(
            "the parameters' characters have more than {MOST_COMBINATIONS} combinations"
        )));
    }
    Ok(())
}

struct Reader<'a> {
    parameters: &'a [Parameter],
    budget: &'a Budget,
    codings: Vec<Option<Coding>>,
    patterns: HashMap<usize, Vec<Alternative>>,
    classes: Vec<CharSet>,
}

impl Reader<'_> {
    /// A parameter whose set mentions others is read as a string is. Counts are compared as they are coded.
    fn read_range(&mut self, number: usize) -> Result<()> {
        let parameter = &self.parameters[number];
        let mut bounds = parameter.integers.iter().flat_map(IntegerTable::parameters);
        let coding = self.codings[number].or_else(|| bounds.find_map(|bound| self.codings[bound]));
        match (coding, &parameter.integers) {
            _ if !parameter.range.has_parameters() => Ok(()),
            (Some(coding @ Coding { unary: true, .. }), Some(table)) if !table.has_free_class() => {
                table.parameters().chain([number]).try_for_each(|count| self.code_as(count, coding))
            }
            (Some(Coding { unary: true, .. }), _) => Err(not_automatic(COUNTS_ARE_PLAIN)),
            _ => {
                self.code_as(number, Coding::default())?;
                self.read_set(&parameter.range)
            }
        }
    }

    fn read_set(&mut self, set: &Language) -> Result<()> {
        match set.expr() {
            _ if !set.has_parameters() => self.classes.extend_from_slice(set.dfa(self.budget)?.labels()),
            Expr::Rule(pattern) => {
                let mut alternatives = Vec::new();
                self.read_pattern(&pattern.expr, &mut alternatives)?;
                self.patterns.insert(set.identity(), alternatives);
            }
            Expr::Integers(table) => self.read_table(table)?,
            _ => set.operands().try_for_each(|operand| self.read_set(operand))?,
        }
        Ok(())
    }

    fn read_table(&mut self, table: &IntegerTable) -> Result<()> {
        if table.has_free_class() {
            return Err(not_automatic(
                "with a parameter as `multiple_of` or `remainder`, no other set may have a parameter, \
                 and the other parameters must range over intervals",
            ));
        }
        for bound in table.parameters() {
            if !self.parameters[bound].outline.is_subset(&Language::canonical_integers(), self.budget)? {
                return Err(not_automatic("a bound ranges over strings that are not canonical integers"));
            }
            self.code_as(bound, Coding::default())?;
        }
        self.classes.extend("-0123456789".chars().map(CharSet::single));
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
        let Some(middle) = middle(usage).filter(|_| !after.iter().any(mentions_parameter)) else {
            return Err(not_automatic(
                "a pattern must use parameters in one place, as text or as the count of one class",
            ));
        };
        let is_assertion = |part: &Expr| matches!(part, Expr::Look { .. } | Expr::Around { .. });
        if before.iter().chain(after).any(|part| part.any(&is_assertion)) {
            return Err(not_automatic("a pattern with a parameter has an assertion in it"));
        }
        let (before, after) = (self.compile(before.to_vec())?, self.compile(after.to_vec())?);
        if before.is_empty() {
            return Ok(Alternative::Fixed(before));
        }
        let lengths = before.reach(START);
        if lengths.shortest != lengths.longest {
            return Err(not_automatic(
                "what comes before the parameter must have one length only, which rules out `search`",
            ));
        }
        let shift = lengths.shortest as usize;
        match &middle {
            &Middle::Text(parameter) => self.code_as(parameter, Coding { shift, unary: false })?,
            Middle::Run { class, at_least, at_most } => {
                self.classes.push(class.clone());
                for &count in at_least.iter().chain(at_most) {
                    self.code_as(count, Coding { shift, unary: true })?;
                }
            }
        }
        Ok(Alternative::Framed { before: Box::new(before), middle, after: Box::new(after) })
    }

    fn compile(&mut self, parts: Vec<Expr>) -> Result<Automaton> {
        let dfa = Expr::Concat(parts).compile(&[], self.budget)?.determinize(self.budget)?;
        self.classes.extend_from_slice(dfa.labels());
        Ok(dfa)
    }

    fn code_as(&mut self, parameter: usize, coding: Coding) -> Result<()> {
        if *self.codings[parameter].get_or_insert(coding) != coding {
            return Err(not_automatic(
                "the entry uses a parameter in two ways, or at two distances from the start",
            ));
        }
        Ok(())
    }
}

fn middle(usage: &Expr) -> Option<Middle> {
    match *usage {
        Expr::Text { parameter, folding: None } => Some(Middle::Text(parameter)),
        Expr::Repeat {
            ref body,
            min: min @ (Count::Fixed(0) | Count::Parameter(_)),
            max: max @ (None | Some(Count::Parameter(_))),
            ..
        } => Some(Middle::Run {
            class: body.as_class()?,
            at_least: min.parameter(),
            at_most: max.and_then(|max| max.parameter()),
        }),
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
