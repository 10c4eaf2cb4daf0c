//! What one pass over a regex tells, before anything is compiled.

use super::{Count, Ends, Expr};
use crate::automaton::Prefilter;

/// A repeat is written out if that takes at most this many positions. Otherwise it gets a counter.
const MOST_WRITTEN_OUT: usize = 128;
/// Copies of a body that may be empty each have edges to all the later ones.
const MOST_OPTIONAL_COPIES: usize = 8;

pub struct Survey {
    pub prefilter: Prefilter,
    /// Whether it has nothing but characters and the operators of a plain regex. Then it is empty, or
    /// finite, exactly if its prefilter says so.
    pub is_plain: bool,
    /// Bounds on the size of what it compiles to.
    pub positions: usize,
    pub edges: usize,
    /// How many positions can come first, and last.
    first: usize,
    last: usize,
}

impl Survey {
    const EMPTY_STRING: Self = Self {
        prefilter: Prefilter::EMPTY_STRING,
        is_plain: true,
        positions: 0,
        edges: 0,
        first: 0,
        last: 0,
    };

    pub fn of(expr: &Expr, ends: Ends) -> Self {
        let mut survey = Self::EMPTY_STRING;
        survey.append(expr, ends);
        survey
    }

    /// Whether it matches the empty string, wherever it stands.
    pub fn is_optional(&self) -> bool {
        self.is_plain && self.prefilter.reach.shortest == 0
    }

    /// Whether a repeat of it gets a counter.
    pub fn is_counted(&self, min: u32, max: Option<u32>) -> bool {
        let copies = max.unwrap_or(min) as usize;
        let is_large = copies > 2 && copies.saturating_mul(self.positions) > MOST_WRITTEN_OUT;
        is_large || (copies > MOST_OPTIONAL_COPIES && self.prefilter.reach.shortest == 0)
    }

    fn append(&mut self, expr: &Expr, ends: Ends) {
        match expr {
            Expr::Chars(set) => {
                self.first += usize::from(self.prefilter.reach.shortest == 0);
                self.edges = self.edges.saturating_add(std::mem::replace(&mut self.last, 1));
                self.positions = self.positions.saturating_add(1);
                self.prefilter.then_one_of(set);
            }
            _ if expr.holds_at(ends) => {}
            Expr::Concat(parts) => {
                let ends_at = ends.of_parts(parts);
                parts.iter().enumerate().for_each(|(at, part)| self.append(part, ends_at(at)));
            }
            Expr::Atomic(body) => self.append(body, ends),
            Expr::Rule(rule) => self.append(&rule.expr, ends),
            Expr::Either(options) => self.append_either(options, ends),
            &Expr::Repeat { ref body, min: Count::Fixed(min), max: None, .. } => {
                self.append_repeat(body, min, None, ends)
            }
            &Expr::Repeat { ref body, min: Count::Fixed(min), max: Some(Count::Fixed(max)), .. } => {
                self.append_repeat(body, min, Some(max), ends);
            }
            Expr::Look { .. } | Expr::Around { .. } => self.append_opaque(&Prefilter::EMPTY_STRING),
            Expr::Automaton(automaton) => self.append_opaque(automaton.prefilter()),
            _ => self.append_opaque(&Prefilter::ANYTHING),
        }
    }

    #[inline(never)]
    fn append_opaque(&mut self, prefilter: &Prefilter) {
        self.then(&Self {
            prefilter: prefilter.clone(),
            is_plain: false,
            positions: 1,
            ..Self::EMPTY_STRING
        });
    }

    #[inline(never)]
    fn append_either(&mut self, options: &[Expr], ends: Ends) {
        let mut all = Self { prefilter: Prefilter::NOTHING, ..Self::EMPTY_STRING };
        for option in options {
            let option = Self::of(option, ends);
            all.prefilter.or(&option.prefilter);
            all.first = all.first.saturating_add(option.first);
            all.last = all.last.saturating_add(option.last);
            all.add_sizes(&option);
        }
        self.then(&all);
    }

    #[inline(never)]
    fn append_repeat(&mut self, body: &Expr, min: u32, max: Option<u32>, ends: Ends) {
        let mut repeat = Self::of(body, ends.of_body(max));
        if repeat.is_counted(min, max) {
            repeat.positions = repeat.positions.saturating_add(2);
        } else {
            let copies = max.unwrap_or(min).max(1) as usize;
            // A copy is followed by the next one or, if that may be empty, by any later one.
            let spread = if repeat.prefilter.reach.shortest == 0 { copies } else { 1 };
            let between = repeat.first.saturating_mul(repeat.last).saturating_mul(spread);
            repeat.edges = repeat.edges.saturating_add(between).saturating_mul(copies);
            repeat.positions = repeat.positions.saturating_mul(copies);
            repeat.first = repeat.first.saturating_mul(spread);
            repeat.last = repeat.last.saturating_mul(spread.max(copies.saturating_sub(min as usize) + 1));
        }
        repeat.prefilter.repeat(min, max);
        self.then(&repeat);
    }

    #[inline]
    fn then(&mut self, next: &Self) {
        self.edges = self.edges.saturating_add(self.last.saturating_mul(next.first));
        if self.prefilter.reach.shortest == 0 {
            self.first = self.first.saturating_add(next.first);
        }
        self.last = next.last.saturating_add(if next.prefilter.reach.shortest == 0 { self.last } else { 0 });
        self.prefilter.then(&next.prefilter);
        self.add_sizes(next);
    }

    #[inline]
    fn add_sizes(&mut self, other: &Self) {
        self.positions = self.positions.saturating_add(other.positions);
        self.edges = self.edges.saturating_add(other.edges);
        self.is_plain &= other.is_plain;
    }
}
