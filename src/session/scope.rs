//! The languages that a generator sees, kept up to date as examples arrive.

use crate::analysis::Fitting;
use crate::error::Result;
use crate::family::Family;
use crate::language::StringSet;
use crate::limits::{Budget, allowance};
use crate::oracle::Membership;

pub(super) struct Scope {
    /// All that fit, finite or not.
    pub fitting: Fitting,
    /// Those of them that the generator is shown.
    pub shown: Vec<usize>,
    shows_finite: bool,
    /// The last index that has been considered for `shown`, and how many up to it fitted then.
    considered: usize,
    fitted: usize,
    growth: Growth,
}

/// What happens when generated languages cost too much to bring into scope.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Growth {
    /// That is an error, since a proof rests on the scope.
    Required,
    /// The scope stops growing, and the limit is recorded.
    WhileAffordable,
    Stopped,
}

impl Scope {
    pub fn new(family: &Family, noise: usize, shows_finite: bool, growth: Growth) -> Result<Self> {
        Ok(Self {
            fitting: Fitting::new(family, noise)?,
            shown: Vec::new(),
            shows_finite,
            considered: 0,
            fitted: 0,
            growth,
        })
    }

    /// The last index in scope.
    pub fn last(&self) -> usize {
        self.fitting.scope()
    }

    /// Tests the new examples, and brings the languages up to index `last` into scope.
    pub fn catch_up(
        &mut self,
        family: &Family,
        last: usize,
        examples: &StringSet,
        oracle: &mut dyn Membership,
        budget: &Budget,
    ) -> Result<()> {
        self.fitting.take_examples(examples, oracle, budget)?;
        if self.last() < last {
            let mut widen = |last| self.fitting.widen(last, |_| Ok(true), examples, oracle, budget);
            widen(last.min(family.plain_count()))?;
            match self.growth {
                Growth::Required => widen(last).map_err(|error| error.about(allowance::SCOPE.purpose))?,
                Growth::WhileAffordable => {
                    if budget.within(allowance::SCOPE, || widen(last))?.is_none() {
                        self.growth = Growth::Stopped;
                    }
                }
                Growth::Stopped => {}
            }
        }
        self.update_shown(family, budget)
    }

    fn update_shown(&mut self, family: &Family, budget: &Budget) -> Result<()> {
        let fitting = self.fitting.indices();
        let still_fitting = fitting.partition_point(|&index| index <= self.considered);
        if still_fitting < self.fitted {
            self.shown.retain(|index| fitting.binary_search(index).is_ok());
            self.fitted = still_fitting;
        }
        for &index in &fitting[still_fitting..] {
            if self.shows_finite || family.language(index)?.is_infinite(budget)? {
                self.shown.push(index);
            }
            (self.considered, self.fitted) = (index, self.fitted + 1);
        }
        Ok(())
    }

    /// How many finite languages fit but are hidden from the generator.
    pub fn passed_over(&self) -> usize {
        self.fitting.indices().len() - self.shown.len()
    }
}
