//! Which of the languages that fit contain no other.

use crate::error::Result;
use crate::expr::Expr;
use crate::family::Member;
use crate::language::Language;
use crate::limits::allowance::{TIGHTEST, TIGHTEST_ONE_PAIR};
use crate::limits::{Budget, Weigh};

/// Up to `most` of them. If an inclusion is too costly to decide, a shortfall says so.
pub(super) fn tightest(mut left: Vec<Member>, most: usize, budget: &Budget) -> Result<Vec<Member>> {
    let is_inside = |inner: &Language, outer: &Language| -> Result<bool> {
        let verdict = budget.within(TIGHTEST_ONE_PAIR, || inner.is_subset(outer, budget))?;
        Ok(verdict == Some(true))
    };
    let mut pinned_bytes = budget.reservation();
    budget.child_scope(TIGHTEST.steps, || {
        // Otherwise each comparison would be charged for writing long repeats out.
        if left.len() > 2 {
            for member in
                left.iter_mut().filter(|member| matches!(member.language.expr(), Expr::LongRepeats(_)))
            {
                budget.within(TIGHTEST_ONE_PAIR, || {
                    let pinned = member.language.pinned(budget)?;
                    pinned_bytes.add(pinned.bytes())?;
                    member.language = pinned;
                    Ok(())
                })?;
            }
        }
        let mut found = Vec::new();
        while found.len() < most && !left.is_empty() {
            // One pass ends on a minimal language, since a tighter one would have replaced it.
            let mut least = left[0].clone();
            for other in &left[1..] {
                if is_inside(&other.language, &least.language)?
                    && !is_inside(&least.language, &other.language)?
                {
                    least = other.clone();
                }
            }
            let mut not_wider = Vec::new();
            for other in left {
                if other.index != least.index && !is_inside(&least.language, &other.language)? {
                    not_wider.push(other);
                }
            }
            left = not_wider;
            found.push(least);
        }
        Ok(found)
    })
}
