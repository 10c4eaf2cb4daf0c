//! Sets that test a string directly, and build an automaton only for a question that needs one.

use super::Language;
use crate::automaton::Automaton;
use crate::error::Result;
use crate::limits::{Budget, Weigh};

pub(crate) trait Deferred: Weigh + Send + Sync {
    fn contains(&self, string: &str, budget: &Budget) -> Result<bool>;

    /// An automaton of exactly the strings that it contains.
    fn automaton(&self, budget: &Budget) -> Result<Automaton>;

    /// If it is the strings that contain a string of some language, that language.
    fn searched_for(&self) -> Option<&Language> {
        None
    }
}

impl std::fmt::Debug for dyn Deferred {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Deferred")
    }
}
