//! A look-ahead at the start of a pattern is an intersection: `(?=A)B` has the strings of B that start
//! with a match of A. Read so, a policy with many look-aheads needs no automaton of them all.

use std::sync::Arc;

use super::Language;
use crate::automaton::CharSet;
use crate::error::Result;
use crate::expr::{Around, Ends, Expr, Regex};
use crate::limits::Budget;

/// Look-aheads that nest deeper than this stay assertions, so that the set operators stay shallow.
const MOST_LEVELS: u32 = 8;
const AT_START: Ends = Ends { start: true, end: false };

pub(super) struct Splitter<'a> {
    /// What the whole pattern names.
    pub named: &'a CharSet,
    pub budget: &'a Budget,
}

impl Splitter<'_> {
    pub fn language(&self, expr: Expr, level: u32) -> Result<Language> {
        if level >= MOST_LEVELS.min(self.budget.limits().nesting / 4) || !starts_with_look_ahead(&expr) {
            let regex = Regex::new(expr, self.budget)?;
            return Ok(Language::of_expr(Expr::Regex(Arc::new(regex)), self.named.clone()));
        }
        match expr {
            Expr::Either(options) => self.union(options, level + 1),
            Expr::Concat(parts) => self.intersection(parts, level + 1),
            Expr::Rule(rule) => self.language(rule.expr.clone(), level),
            look_ahead => self.intersection(vec![look_ahead], level + 1),
        }
    }

    fn union(&self, options: Vec<Expr>, level: u32) -> Result<Language> {
        let (mut looking, plain): (Vec<_>, Vec<_>) = options.into_iter().partition(starts_with_look_ahead);
        if !plain.is_empty() {
            looking.insert(0, Expr::Either(plain));
        }
        let mut parts = Vec::with_capacity(looking.len());
        for option in looking {
            parts.push(self.language(option, level)?);
        }
        parts.retain(|part| !part.prefilter().is_some_and(|prefilter| prefilter.is_empty()));
        Ok(Language::any(parts))
    }

    fn intersection(&self, mut parts: Vec<Expr>, level: u32) -> Result<Language> {
        // The next part is the last of these.
        parts.reverse();
        let (mut factors, mut rest) = (Vec::new(), Vec::new());
        while let Some(part) = parts.pop_if(|part| part.is_assertion() || starts_with_look_ahead(part)) {
            match part {
                _ if part.holds_at(AT_START) => {}
                Expr::Around { body, side: Around { behind: false, negated } } => {
                    let ahead = self.language(body.then_anything(), level)?;
                    factors.push(if negated { !&ahead } else { ahead });
                }
                Expr::Concat(inner) => parts.extend(inner.into_iter().rev()),
                Expr::Rule(rule) => parts.push(rule.expr.clone()),
                // What follows a choice goes into each option, if it is too small to matter.
                Expr::Either(options)
                    if rest.is_empty() && parts.len() <= 2 && parts.iter().all(is_filler) =>
                {
                    let followed = |option| {
                        Expr::Concat([option].into_iter().chain(parts.iter().rev().cloned()).collect())
                    };
                    factors.push(self.union(options.into_iter().map(followed).collect(), level)?);
                    return Ok(Language::all(factors));
                }
                Expr::Either(options) if options.iter().all(Expr::is_assertion) => {
                    factors.push(self.union(options.into_iter().map(Expr::then_anything).collect(), level)?);
                }
                _ if part.is_assertion() => rest.push(part),
                _ => {
                    rest.push(part);
                    break;
                }
            }
        }
        rest.extend(parts.into_iter().rev());
        if !matches!(&rest[..], [only] if only.is_anything()) {
            // It comes first, since a search follows its first factor.
            factors.insert(0, self.language(Expr::Concat(rest), MOST_LEVELS)?);
        }
        Ok(Language::all(factors))
    }
}

fn is_filler(expr: &Expr) -> bool {
    matches!(expr, Expr::Look { .. }) || expr.is_anything()
}

fn starts_with_look_ahead(expr: &Expr) -> bool {
    match expr {
        Expr::Around { side, .. } => !side.behind,
        _ if expr.holds_at(AT_START) => false,
        Expr::Either(options) => options.iter().any(starts_with_look_ahead),
        Expr::Concat(parts) => {
            let mut first =
                parts.iter().filter(|part| !matches!(part, Expr::Look { .. }) && !part.holds_at(AT_START));
            first.next().is_some_and(starts_with_look_ahead)
        }
        Expr::Rule(rule) => starts_with_look_ahead(&rule.expr),
        _ => false,
    }
}
