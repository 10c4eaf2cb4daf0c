//! Strings that take a pattern's alternatives and optional parts in turn.
//!
//! A *variant* of a pattern has one option chosen at each choice. The parts of a sequence go through
//! their variants side by side, so there are only as many as the part with the most has. The operands of a
//! set operator go one after another, since variants of two could exclude each other.

use std::collections::VecDeque;

use super::{Random, Sampler, Sampling};
use crate::error::Result;
use crate::expr::{Count, Expr};
use crate::language::{Language, StringSet};
use crate::limits::{Budget, Weigh};

pub(super) struct Cover {
    language: Language,
    sampling: Sampling,
    /// The variants not yet begun, once they have been counted.
    waiting: Option<std::ops::Range<usize>>,
    /// Those that have strings left, each with its bytes.
    turns: VecDeque<(Sampler, usize)>,
    bytes: usize,
    /// Variants do not mix all options, so the whole language follows them.
    rest: Sampler,
    drawn: StringSet,
}

impl Cover {
    pub fn new(language: &Language, sampling: Sampling) -> Self {
        let rest = Sampler::of(language, sampling);
        Self {
            language: language.clone(),
            sampling,
            waiting: None,
            turns: VecDeque::new(),
            bytes: 0,
            rest,
            drawn: StringSet::default(),
        }
    }

    pub fn next(&mut self, random: &mut Random, budget: &Budget) -> Result<Option<&str>> {
        budget.check_nesting(self.language.depth())?;
        let waiting = self.waiting.get_or_insert_with(|| 0..count_of_language(&self.language));
        loop {
            let mut sampler = if let Some(turn) = waiting.next() {
                budget.spend(self.language.bytes() / 8)?;
                Sampler::of(&variant_of_language(&self.language, turn, budget)?, self.sampling)
            } else if let Some((sampler, bytes)) = self.turns.pop_front() {
                self.bytes -= bytes;
                sampler
            } else {
                return self
                    .rest
                    .next_new(&mut self.drawn, random, budget)
                    .map(|found| found.map(|at| &self.drawn[at]));
            };
            if let Some(position) = sampler.next_new(&mut self.drawn, random, budget)? {
                let bytes = sampler.working_bytes();
                self.bytes += bytes;
                self.turns.push_back((sampler, bytes));
                budget.check_memory(self.bytes)?;
                return Ok(Some(&self.drawn[position]));
            }
        }
    }
}

/// Which of some options a turn falls to, and the turn within that option.
fn option_of<'a, T>(
    options: impl Iterator<Item = &'a T>,
    mut turn: usize,
    count: impl Fn(&T) -> usize,
) -> Option<(&'a T, usize)> {
    for option in options {
        match turn.checked_sub(count(option)) {
            Some(later) => turn = later,
            None => return Some((option, turn)),
        }
    }
    None
}

fn count_of_language(language: &Language) -> usize {
    match language.expr() {
        Expr::Regex(regex) => count(&regex.expr),
        Expr::All(_) => language.operands().map(count_of_factor).fold(0, usize::saturating_add).max(1),
        Expr::Any(_) => language.operands().map(count_of_language).fold(0, usize::saturating_add).max(1),
        _ => 1,
    }
}

/// A factor without choices takes no turn.
fn count_of_factor(factor: &Language) -> usize {
    Some(count_of_language(factor)).filter(|&count| count > 1).unwrap_or(0)
}

/// A part of the language.
fn variant_of_language(language: &Language, turn: usize, budget: &Budget) -> Result<Language> {
    match language.expr() {
        Expr::Regex(regex) => {
            Language::of_regex(variant(&regex.expr, turn), language.named().clone(), budget)
        }
        Expr::All(_) if let Some((factor, turn)) = option_of(language.operands(), turn, count_of_factor) => {
            let others = language.operands().filter(|other| other.identity() != factor.identity()).cloned();
            Ok(Language::all([variant_of_language(factor, turn, budget)?].into_iter().chain(others)))
        }
        Expr::Any(_)
            if let Some((option, turn)) = option_of(language.operands(), turn, count_of_language) =>
        {
            variant_of_language(option, turn, budget)
        }
        _ => Ok(language.clone()),
    }
}

/// `.*` and `.{0,99}` stand for any text, not for a part that may be left out.
fn is_filler(body: &Expr) -> bool {
    const MOST_LINE_BREAKS: u32 = 5;
    matches!(body, Expr::Chars(set) if set.complement().len() <= MOST_LINE_BREAKS)
}

fn count(expr: &Expr) -> usize {
    let of_parts = expr.parts().iter().map(count);
    match expr {
        _ if expr.is_assertion() => 1,
        Expr::Either(_) => of_parts.sum(),
        Expr::Repeat { max: Some(Count::Fixed(0)), .. } => 1,
        Expr::Repeat { body, min: Count::Fixed(0), .. } if !is_filler(body) => 1 + count(body),
        _ => of_parts.max().unwrap_or(1),
    }
}

fn variant(expr: &Expr, turn: usize) -> Expr {
    let variants = count(expr);
    let turn = turn % variants;
    match expr {
        _ if variants == 1 => expr.clone(),
        Expr::Concat(parts) => Expr::Concat(parts.iter().map(|part| variant(part, turn)).collect()),
        Expr::Either(options) if let Some((option, turn)) = option_of(options.iter(), turn, count) => {
            variant(option, turn)
        }
        Expr::Rule(rule) => variant(&rule.expr, turn),
        Expr::Atomic(body) => variant(body, turn),
        Expr::Repeat { min: Count::Fixed(0), .. } if turn == 0 => Expr::Concat(Vec::new()),
        // The first round takes the turn, and the others are free.
        &Expr::Repeat { ref body, min: Count::Fixed(min), max, .. } => {
            let fewer = max.map(|max| if let Count::Fixed(max) = max { max - 1 } else { u32::MAX });
            let others = Expr::clone(body).repeated(min.saturating_sub(1), fewer);
            Expr::Concat(vec![variant(body, turn - usize::from(min == 0)), others])
        }
        _ => expr.clone(),
    }
}
