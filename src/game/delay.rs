//! The adversary that keeps a generator in the dark for as long as it can.

use super::adversary::{Adversary, InOrder, View};
use crate::analysis::complexity;
use crate::error::{LimitReached, Result};
use crate::family::{Family, Member};
use crate::language::Language;
use crate::limits::Budget;
use crate::limits::allowance::{DELAY, DELAY_ONE_LANGUAGE};
use crate::text::{counted, spans};

/// Languages this far past the target are kept alive too, since they come into scope in time.
const LOOKAHEAD: usize = 20;

pub(super) struct Delay {
    first: InOrder,
    /// The last round in which `first` is shown.
    until: usize,
    rest: InOrder,
    remark: String,
    limits_reached: Vec<LimitReached>,
}

impl Delay {
    pub fn new(family: &Family, target: &Member, rounds: usize, budget: &Budget) -> Result<Self> {
        let mut core = None;
        if target.language.is_infinite(budget)? {
            core = budget.within(DELAY, || complexity(family, target.index, false, budget))?;
        }
        let core = core.unwrap_or_default();
        let (first, until, remark) = if core.others.is_empty() {
            let (shared, misleading) =
                budget.child_scope(DELAY.steps, || shared_with_wrong_ones(family, target, budget))?;
            let (until, misleading) = (rounds - rounds.div_ceil(3), counted(misleading, "language"));
            (
                shared,
                until,
                format!(
                    "Until round {until} the adversary withheld every string that would refute {misleading}."
                ),
            )
        } else {
            let parts = core.others.iter().chain([&target.index]).map(|&index| family.language(index));
            let remark = format!(
                "The adversary began with the target's largest finite intersection, of size {}, with language{} {}.",
                core.size.value,
                if core.others.len() == 1 { "" } else { "s" },
                spans(&core.others)
            );
            (Language::all(parts.collect::<Result<Vec<_>>>()?), usize::MAX, remark)
        };
        Ok(Self {
            first: InOrder::new(&first, budget)?,
            until,
            rest: InOrder::new(&target.language, budget)?,
            remark,
            limits_reached: budget.take_shortfalls(),
        })
    }
}

/// An infinite part of the target that lies in as many languages as a greedy choice finds, among
/// those that do not hold all of it; and their number.
fn shared_with_wrong_ones(family: &Family, target: &Member, budget: &Budget) -> Result<(Language, usize)> {
    let (mut shared, mut count) = (target.language.clone(), 0);
    for index in 1..=family.count_up_to(target.index + LOOKAHEAD)? {
        let narrow = || {
            let Some(Member { language, .. }) = family.build(index, budget)? else { return Ok(None) };
            let narrower = &shared & &language;
            if !narrower.is_infinite(budget)? || target.language.is_subset(&language, budget)? {
                return Ok(None);
            }
            narrower.minimal(budget).map(Some)
        };
        if let Some(narrower) = budget.within(DELAY_ONE_LANGUAGE, narrow)?.flatten() {
            (shared, count) = (narrower, count + 1);
        }
    }
    Ok((shared, count))
}

impl Adversary for Delay {
    fn next_input(&mut self, view: &View) -> Result<Option<String>> {
        if view.round <= self.until
            && let Some(string) = self.first.unshown(view)?
        {
            return Ok(Some(string));
        }
        self.rest.next_input(view)
    }

    fn remarks(&self) -> Vec<String> {
        vec![self.remark.clone()]
    }

    fn limits_reached(&self) -> &[LimitReached] {
        &self.limits_reached
    }
}
