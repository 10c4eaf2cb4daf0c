//! The closure over all the languages of one automatic entry.

use super::Automatic;
use super::tracks::{HowMany, Side};
use crate::error::Result;
use crate::family::kind::Narrowing;
use crate::language::Language;
use crate::limits::Budget;

struct EntryClosure {
    /// It has that one entry and nothing else.
    automatic: Automatic,
    /// The codes of the languages that fit.
    codes: Language,
}

impl Automatic {
    pub(in crate::family) fn into_closure(
        self,
        with_finite: bool,
        budget: &Budget,
    ) -> Result<Box<dyn Narrowing>> {
        let entry = &self.entries[0];
        let codes = if with_finite {
            entry.codes.clone()
        } else {
            self.tracks.project(&entry.pairs.inside, Side::String, HowMany::InfinitelyMany, budget)?
        };
        Ok(Box::new(EntryClosure { automatic: self, codes }))
    }
}

impl Narrowing for EntryClosure {
    fn narrow(&mut self, examples: &[&str], budget: &Budget) -> Result<Option<Language>> {
        let (automatic, entry) = (&self.automatic, &self.automatic.entries[0]);
        let examples = Language::of_strings(examples.iter().copied(), budget)?;
        self.codes = automatic.holding(entry, &self.codes, &examples, budget)?;
        if self.codes.is_empty(budget)? {
            return Ok(None);
        }
        let missed_by_some =
            automatic.partners(&entry.pairs.outside, Side::Code, &self.codes, HowMany::Some, budget)?;
        Ok(Some(!&missed_by_some))
    }
}
