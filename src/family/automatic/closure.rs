//! The closure over all the languages of one automatic entry.

use super::tracks::{HowMany, Track};
use super::{Automatic, CodedEntry};
use crate::error::Result;
use crate::family::kind::Narrowing;
use crate::language::Language;
use crate::limits::Budget;

struct EntryClosure {
    entry: CodedEntry,
    /// The codes of the languages that fit.
    codes: Language,
}

impl Automatic {
    /// That of its first entry.
    pub(in crate::family) fn into_closure(mut self, with_finite: bool) -> Box<dyn Narrowing> {
        let entry = self.entries.swap_remove(0);
        Box::new(EntryClosure { codes: entry.codes(with_finite).clone(), entry })
    }
}

impl Narrowing for EntryClosure {
    fn narrow(&mut self, examples: &[&str], budget: &Budget) -> Result<Option<Language>> {
        let examples = Language::of_strings(examples.iter().copied(), budget)?;
        self.codes = self.entry.holding(&self.codes, &examples, budget)?;
        if self.codes.is_empty(budget)? {
            return Ok(None);
        }
        let pairs = &self.entry.pairs;
        let missed_by_some =
            pairs.partners(&pairs.outside, (Track::Code, &self.codes), HowMany::Some, budget)?;
        Ok(Some(!&missed_by_some))
    }
}
