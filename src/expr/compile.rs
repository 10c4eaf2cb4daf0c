//! From an [`Expr`] to an ε-free NFA, or to a machine with counters and assertions.

use std::sync::Arc;

use hashbrown::HashMap;
use regex_automata::util::look::Look;
use regex_syntax::hir::{Hir, Repetition};

use super::splice::splice;
use super::survey::Survey;
use super::unicode::NamedSet;
use super::{Around, Count, Ends, Expr, Folding, assertion, thompson};
use crate::automaton::{Action, Assertion, Automaton, CharSet, Compiled, Counter, Labels, Machine, START};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{Budget, allowance};
use crate::text::quoted;

/// What one position of a pattern costs.
const BYTES_PER_POSITION: usize = 160;
const STEPS_PER_POSITION: usize = 25;

impl Expr {
    /// The NFA of a regex. `values` are those of the parameters, if it has any.
    pub fn compile(&self, values: &[String], budget: &Budget) -> Result<Arc<Automaton>> {
        self.compile_compactly(values, budget)?.into_automaton(budget)
    }

    /// The NFA where that is small, and otherwise a machine. `(\w{1,255}/){1,255}` then has five
    /// states, not 65,000.
    pub fn compile_compactly(&self, values: &[String], budget: &Budget) -> Result<Compiled> {
        let mut coder = Coder::new(values, budget);
        let hir = coder.hir(self, Ends::BOTH)?;
        coder.finish(hir)
    }
}

struct Coder<'a> {
    values: &'a [String],
    budget: &'a Budget,
    labels: Labels,
    assertions: Vec<Assertion>,
    dfa_numbers: HashMap<Arc<Automaton>, u32>,
    counters: Vec<Counter>,
    /// The body of each counter, after its code.
    bodies: Vec<Hir>,
    looks: Vec<(Look, &'static NamedSet, u32)>,
    parts: Vec<Arc<Automaton>>,
    /// How many times the repeats around the current part will copy it.
    copies: usize,
    positions: usize,
    /// The same two, if counters were written out too.
    rounds: usize,
    written_out: usize,
}

impl<'a> Coder<'a> {
    fn new(values: &'a [String], budget: &'a Budget) -> Self {
        Self {
            values,
            budget,
            labels: Labels::default(),
            assertions: Vec::new(),
            dfa_numbers: HashMap::new(),
            counters: Vec::new(),
            bodies: Vec::new(),
            looks: Vec::new(),
            parts: Vec::new(),
            copies: 1,
            positions: 0,
            rounds: 1,
            written_out: 0,
        }
    }

    fn hir(&mut self, expr: &Expr, ends: Ends) -> Result<Hir> {
        match expr {
            _ if expr.holds_at(ends) => self.charge().map(|()| Hir::empty()),
            Expr::Concat(parts) => self.concat(parts, ends),
            Expr::Either(options) => self.either(options, ends),
            Expr::Repeat { body, min, max, .. } => self.repeat(body, *min, *max, ends),
            Expr::Atomic(body) => self.hir(body, ends),
            Expr::Automaton(automaton) => self.part(automaton),
            Expr::Rule(rule) => self.hir(&rule.expr, ends),
            Expr::Around { body, side } => self.around(body, *side, ends),
            Expr::Look { look, word } => self.look(*look, word),
            Expr::Chars(set) => self.literal([set.clone()]),
            Expr::Text { parameter, folding } => self.text(*parameter, *folding),
            _ => Err(Error::new(ErrorKind::Unsupported, "a set cannot be a part of a regex")),
        }
    }

    #[inline(never)]
    fn text(&mut self, parameter: usize, folding: Option<Folding>) -> Result<Hir> {
        let chars = self.values[parameter].chars().map(CharSet::single);
        let Some(folding) = folding else { return self.literal(chars) };
        let folded = chars.map(|set| folding.apply(&set, self.budget)).collect::<Result<Vec<_>>>()?;
        self.literal(folded)
    }

    /// `a|b|cd` is `[ab]|cd`, which takes one edge less in every copy that a repeat makes.
    fn either(&mut self, options: &[Expr], ends: Ends) -> Result<Hir> {
        let (mut hirs, mut classes) = (Vec::with_capacity(options.len()), Vec::new());
        for option in options {
            match option {
                Expr::Chars(class) => classes.push(class),
                _ => hirs.push(self.hir(option, ends)?),
            }
        }
        if !classes.is_empty() {
            hirs.push(self.literal([CharSet::union(classes)])?);
        }
        Ok(Hir::alternation(hirs))
    }

    fn concat(&mut self, parts: &[Expr], ends: Ends) -> Result<Hir> {
        let ends_at = ends.of_parts(parts);
        self.charge()?;
        let (mut hirs, mut at) = (Vec::with_capacity(parts.len()), 0);
        for run in parts.chunk_by(|a, b| matches!((a, b), (Expr::Chars(_), Expr::Chars(_)))) {
            hirs.push(match run {
                [one] => self.hir(one, ends_at(at))?,
                classes => self.literal(classes.iter().filter_map(Expr::as_class))?,
            });
            at += run.len();
        }
        Ok(Hir::concat(hirs))
    }

    fn repeat(&mut self, body: &Expr, min: Count, max: Option<Count>, ends: Ends) -> Result<Hir> {
        let (min, max) = (self.count(min)?, max.map(|max| self.count(max)).transpose()?);
        if max.is_some_and(|max| max < min) {
            return Ok(Hir::fail());
        }
        let copies = max.unwrap_or(min).max(1) as usize;
        let counter = self.counter(body, min, max)?;
        let outer = (self.copies, self.rounds);
        self.rounds = self.rounds.saturating_mul(copies);
        // The body of a counter is compiled once, however often the counter is copied.
        self.copies = if counter.is_some() { 1 } else { self.copies.saturating_mul(copies) };
        self.charge()?;
        let sub = self.hir(body, ends.of_body(max))?;
        (self.copies, self.rounds) = outer;
        match counter {
            Some(counter) => self.add_counter(counter, sub),
            None => Ok(Hir::repetition(Repetition { min, max, greedy: true, sub: Box::new(sub) })),
        }
    }

    /// The counter of a repeat that is too large to write out.
    #[inline(never)]
    fn counter(&self, body: &Expr, min: u32, max: Option<u32>) -> Result<Option<Counter>> {
        if max.unwrap_or(min) <= 2 {
            return Ok(None);
        }
        let survey = Survey::of(body, Ends::NEITHER);
        self.budget.spend(4 * survey.positions)?;
        let round = survey.prefilter.reach;
        Ok(survey.is_counted(min, max).then_some(Counter {
            min: if survey.is_optional() { 0 } else { min },
            max,
            round,
        }))
    }

    #[inline(never)]
    fn add_counter(&mut self, counter: Counter, body: Hir) -> Result<Hir> {
        let number = self.counters.len() as u32;
        self.counters.push(counter);
        let body = Hir::concat(vec![self.coded(Action::Body(number))?, body]);
        self.bodies.push(body);
        self.coded(Action::Count(number))
    }

    fn count(&self, count: Count) -> Result<u32> {
        match count {
            Count::Fixed(n) => Ok(n),
            Count::Parameter(parameter) => {
                let value = &self.values[parameter];
                let message = || {
                    format!(
                        "{} cannot be a count, which is a whole number from 0 to {}",
                        quoted(value),
                        u32::MAX
                    )
                };
                value.parse().map_err(|_| Error::new(ErrorKind::Family, message()))
            }
        }
    }

    #[inline(never)]
    fn look(&mut self, look: Look, word: &'static NamedSet) -> Result<Hir> {
        let known = self.looks.iter().find(|known| known.0 == look && std::ptr::eq(known.1, word));
        let number = match known {
            Some(&(_, _, number)) => number,
            None => {
                let number = self.number_assertion(Assertion::Dfa(
                    assertion::of_look(look, word.chars(), self.budget)?.into(),
                ));
                self.looks.push((look, word, number));
                number
            }
        };
        self.coded(Action::Assert(number))
    }

    /// Each assertion runs beside the whole pattern, so equal ones share a number.
    fn number_assertion(&mut self, assertion: Assertion) -> u32 {
        let next = self.assertions.len() as u32;
        let number = match &assertion {
            Assertion::Dfa(dfa) => *self.dfa_numbers.entry(dfa.clone()).or_insert(next),
            Assertion::OnDemand { .. } => next,
        };
        if number == next {
            self.assertions.push(assertion);
        }
        number
    }

    /// Its code stands for its strings but the empty one.
    #[inline(never)]
    fn part(&mut self, automaton: &Arc<Automaton>) -> Result<Hir> {
        self.parts.push(automaton.clone());
        let sub = Box::new(self.coded(Action::Splice(self.parts.len() as u32 - 1))?);
        let min = u32::from(!automaton.accepts_at(START));
        Ok(Hir::repetition(Repetition { min, max: Some(1), greedy: true, sub }))
    }

    /// Compiles the body with a marker at the position that it speaks of.
    #[inline(never)]
    fn around(&mut self, body: &Expr, side: Around, ends: Ends) -> Result<Hir> {
        let mut inner = Box::new(Coder::new(self.values, self.budget));
        let body =
            inner.hir(body, Ends { start: ends.start && !side.behind, end: ends.end && side.behind })?;
        self.add_around(*inner, body, side)
    }

    #[inline(never)]
    fn add_around(&mut self, mut inner: Coder, body: Hir, side: Around) -> Result<Hir> {
        let mut parts = vec![inner.anything()?, inner.literal([CharSet::MARKER])?, body, inner.anything()?];
        if side.behind {
            parts.swap(1, 2);
        }
        let marked = inner.finish(Hir::concat(parts))?;
        let number = self.number_assertion(assertion::of_marked(marked, side.negated, self.budget)?);
        self.coded(Action::Assert(number))
    }

    fn anything(&mut self) -> Result<Hir> {
        self.hir(&Expr::anything(), Ends::NEITHER)
    }

    #[inline(never)]
    fn literal(&mut self, classes: impl IntoIterator<Item = CharSet>) -> Result<Hir> {
        let mut bytes = smallvec::SmallVec::<u8, 24>::new();
        for class in classes {
            if class.is_empty() {
                return Ok(Hir::fail());
            }
            self.budget.spend(class.weight())?;
            let action = Action::Read(self.labels.number(class));
            self.encode(action, &mut bytes)?;
        }
        Ok(Hir::literal(bytes.as_slice()))
    }

    fn coded(&mut self, action: Action) -> Result<Hir> {
        let mut bytes = Vec::new();
        self.encode(action, &mut bytes)?;
        Ok(Hir::literal(bytes))
    }

    fn encode(&mut self, action: Action, bytes: &mut impl Extend<u8>) -> Result<()> {
        thompson::encode(action, bytes)?;
        self.charge()
    }

    /// Pays for one position before it is built, so that a huge repeat is refused at once.
    fn charge(&mut self) -> Result<()> {
        self.positions = self.positions.saturating_add(self.copies);
        self.written_out = self.written_out.saturating_add(self.rounds);
        self.budget.check_memory(self.positions.saturating_mul(BYTES_PER_POSITION))?;
        self.budget.spend(self.copies.saturating_mul(STEPS_PER_POSITION).saturating_add(20))
    }

    fn finish(mut self, hir: Hir) -> Result<Compiled> {
        let hir = if self.bodies.is_empty() {
            hir
        } else {
            self.bodies.push(hir);
            Hir::alternation(self.bodies)
        };
        let mut draft = thompson::compile(&hir, self.positions, self.budget)?;
        draft.labels = self.labels;
        if !self.parts.is_empty() {
            draft = splice(draft, &self.parts, self.budget)?;
        }
        if self.assertions.is_empty() && self.counters.is_empty() {
            return Ok(Compiled::Automaton(draft.finish().into()));
        }
        let machine = Machine::new(draft, self.counters, self.assertions, self.written_out);
        if !machine.is_compact()
            && let Some(automaton) = self
                .budget
                .try_within(allowance::resolved_assertions(self.positions), || machine.unfold(self.budget))?
        {
            return Ok(Compiled::Automaton(automaton.into()));
        }
        Ok(Compiled::Machine(machine.into()))
    }
}
