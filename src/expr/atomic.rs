//! Atomic groups, rewritten with look-ahead.
//!
//! A backtracking engine matches X in the first way after which the rest K of the group can follow. Call
//! that way T(X, K). Each later choice is guarded by a negative look-ahead for the earlier ones:
//!
//! | X | T(X, K) |
//! |---|---|
//! | `YZ` | T(Y, ZK) T(Z, K) |
//! | `Y\|Z` | T(Y, K) \| `(?!YK)` T(Z, K) |
//! | `Y*` | T(Y, Y\*K)\* `(?!YY*K)` |
//! | `Y*?` | (`(?!K)` T(Y, Y\*?K))\* |
//!
//! The group is T(X, ε). It depends on nothing outside it, except on the text that it looks ahead at.

use super::{Around, Count, Expr};
use crate::error::{Error, ErrorKind, Resource, Result};
use crate::limits::Budget;

/// The one way in which an engine matches `body`. An error is about the group as a whole.
pub fn first_way(body: &Expr, budget: &Budget) -> Result<Expr> {
    let mut rewriter = Rewriter { budget, rest: Vec::new(), nodes: 0 };
    Ok(Expr::Atomic(Box::new(rewriter.way(body)?)))
}

/// The number of nodes of a regex with its rules written out, and its height.
pub fn measure(expr: &Expr) -> (u64, u32) {
    let parts = expr.parts().iter().map(measure);
    let (nodes, height) = parts.fold((0, 0), |(nodes, height), part| (nodes + part.0, part.1.max(height)));
    (nodes + 1, height + 1)
}

struct Rewriter<'a> {
    budget: &'a Budget,
    /// What must follow the current part, last first. It is empty if that can always match.
    rest: Vec<Expr>,
    nodes: u64,
}

impl Rewriter<'_> {
    fn way(&mut self, expr: &Expr) -> Result<Expr> {
        self.budget.spend(10)?;
        match expr {
            Expr::Concat(parts) => self.concat(parts),
            Expr::Either(options) if expr.as_class().is_none() => self.either(options),
            Expr::Rule(rule) => self.way(&rule.expr),
            Expr::Repeat { body, min, max, lazy } => {
                self.repeat(body, fixed(*min)?, max.map(fixed).transpose()?, *lazy)
            }
            Expr::Text { .. } => Err(has_parameter()),
            has_one_way => self.copy(has_one_way),
        }
    }

    /// T(`expr`, `next` K).
    fn way_before(&mut self, expr: &Expr, next: &Expr) -> Result<Expr> {
        let known = self.rest.len();
        self.push_rest(next)?;
        let way = self.way(expr);
        self.rest.truncate(known);
        way
    }

    fn push_rest(&mut self, next: &Expr) -> Result<()> {
        if !self.rest.is_empty() || !can_be_empty(next, false) {
            let next = self.copy(next)?;
            self.rest.push(next);
        }
        Ok(())
    }

    fn concat(&mut self, parts: &[Expr]) -> Result<Expr> {
        let (known, mut ways) = (self.rest.len(), Vec::with_capacity(parts.len()));
        for part in parts.iter().rev() {
            ways.push(self.way(part)?);
            self.push_rest(part)?;
        }
        self.rest.truncate(known);
        ways.reverse();
        Ok(Expr::Concat(ways))
    }

    fn either(&mut self, options: &[Expr]) -> Result<Expr> {
        let mut ways = Vec::with_capacity(options.len());
        for (place, option) in options.iter().enumerate() {
            let way = self.way(option)?;
            if place == 0 {
                ways.push(way);
                continue;
            }
            let earlier = options[..place].iter().map(|earlier| self.copy(earlier)).collect::<Result<_>>()?;
            ways.push(Expr::Concat(vec![self.unless(vec![Expr::Either(earlier)])?, way]));
        }
        Ok(Expr::Either(ways))
    }

    fn repeat(&mut self, body: &Expr, min: u32, max: Option<u32>, lazy: bool) -> Result<Expr> {
        if max.is_none_or(|max| max > 1) && can_be_empty(body, true) {
            let message = "engines differ on repeating what may be empty, and an atomic group or a possessive repeat can tell; make the repeated part match at least one character";
            return Err(Error::new(ErrorKind::Pattern, message));
        }
        let mut ways = Vec::new();
        if has_one_way(body) {
            ways.push(self.copy(body)?.repeated(min, Some(min)));
        } else {
            for done in 1..=min {
                let later = self.copy(body)?.repeated(min - done, max.map(|max| max - done));
                ways.push(self.way_before(body, &later)?);
            }
        }
        ways.push(match max.map(|max| max - min) {
            Some(0) => Expr::Concat(Vec::new()),
            _ if lazy && self.rest.is_empty() => Expr::Concat(Vec::new()),
            None => self.star(body, lazy)?,
            Some(most) if self.rest.is_empty() => self.as_many_as_possible(body, most)?,
            Some(most) => self.optional_rounds(body, most, lazy)?,
        });
        Ok(Expr::Concat(ways))
    }

    fn star(&mut self, body: &Expr, lazy: bool) -> Result<Expr> {
        let more = self.copy(body)?.repeated(0, None);
        let round = self.way_before(body, &more)?;
        if lazy {
            return Ok(Expr::Concat(vec![self.unless(Vec::new())?, round]).repeated(0, None));
        }
        let mut again = vec![self.copy(body)?];
        again.extend((!self.rest.is_empty()).then_some(more));
        Ok(Expr::Concat(vec![round.repeated(0, None), self.unless(again)?]))
    }

    /// Where nothing has to follow, all rounds are alike, so they need not be written out.
    fn as_many_as_possible(&mut self, body: &Expr, most: u32) -> Result<Expr> {
        let (round, again) = (self.way(body)?, self.copy(body)?);
        let fewer = vec![self.copy(&round)?.repeated(0, Some(most - 1)), self.unless(vec![again])?];
        Ok(Expr::Either(vec![round.repeated(most, Some(most)), Expr::Concat(fewer)]))
    }

    /// `Y{0,n}` is `YY{0,n-1}|`, and the lazy one has those options the other way round.
    fn optional_rounds(&mut self, body: &Expr, most: u32, lazy: bool) -> Result<Expr> {
        self.budget.check_nesting(most.saturating_mul(2))?;
        let mut way = Expr::Concat(Vec::new());
        for left in 0..most {
            let later = self.copy(body)?.repeated(0, Some(left));
            let mut rounds = vec![self.way_before(body, &later)?, way];
            let stop = if lazy {
                rounds.insert(0, self.unless(Vec::new())?);
                Expr::Concat(Vec::new())
            } else {
                let again = self.copy(body)?;
                self.unless(vec![again, later])?
            };
            way = Expr::Either(vec![Expr::Concat(rounds), stop]);
        }
        Ok(way)
    }

    /// `(?!` `parts` K `)`.
    fn unless(&mut self, mut parts: Vec<Expr>) -> Result<Expr> {
        self.charge(self.rest.iter().map(|part| measure(part).0).sum())?;
        parts.extend(self.rest.iter().rev().cloned());
        Ok(Expr::Around {
            body: Box::new(Expr::Concat(parts)),
            side: Around { behind: false, negated: true },
        })
    }

    fn copy(&mut self, expr: &Expr) -> Result<Expr> {
        self.charge(measure(expr).0).map(|()| expr.clone())
    }

    fn charge(&mut self, nodes: u64) -> Result<()> {
        self.nodes += nodes;
        let most = self.budget.limits().pattern_length;
        if self.nodes > most {
            return Err(Error::limit(Resource::PatternLength, most));
        }
        self.budget.spend(8 * nodes as usize)?;
        self.budget.check_memory(2 * size_of::<Expr>() * self.nodes as usize)
    }
}

fn fixed(count: Count) -> Result<u32> {
    match count {
        Count::Fixed(count) => Ok(count),
        Count::Parameter(_) => Err(has_parameter()),
    }
}

fn has_parameter() -> Error {
    Error::new(ErrorKind::Pattern, "a `for` parameter cannot stand in an atomic group or a possessive repeat")
}

/// Whether it leaves an engine nothing to choose.
fn has_one_way(expr: &Expr) -> bool {
    match expr {
        Expr::Concat(_) | Expr::Rule(_) => expr.parts().iter().all(has_one_way),
        Expr::Repeat { body, min: min @ Count::Fixed(_), max, .. } => Some(*min) == *max && has_one_way(body),
        Expr::Either(_) => expr.as_class().is_some(),
        Expr::Repeat { .. } | Expr::Text { .. } => false,
        _ => true,
    }
}

/// Whether it matches the empty string, if its assertions all hold or all fail.
fn can_be_empty(expr: &Expr, assertions_hold: bool) -> bool {
    let is_so = |part| can_be_empty(part, assertions_hold);
    match expr {
        Expr::Chars(_) => false,
        Expr::Look { .. } | Expr::Around { .. } | Expr::Text { .. } => assertions_hold,
        Expr::Repeat { min: Count::Fixed(0), .. } => true,
        Expr::Either(options) => options.iter().any(is_so),
        _ => expr.parts().iter().all(is_so),
    }
}
