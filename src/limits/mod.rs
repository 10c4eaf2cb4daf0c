//! Limits on work and memory, and the accounting that enforces them.
//!
//! [`Limits`] are what the user allows. A [`Budget`] counts what one question has used. Every part
//! of the limits that is set aside for one purpose is named in [`allowance`].

mod account;
pub(crate) mod allowance;
mod budget;
mod fair_share;
mod memo;
mod store;
mod tally;

use std::fmt;
use std::sync::Arc;

pub(crate) use account::Account;
pub use budget::Budget;
pub(crate) use fair_share::{ask_in_parallel, fair_share};
pub(crate) use memo::{Memo, Stored, StoredList};
pub(crate) use store::{Store, Weigh};
pub use tally::{Spent, Tally};

/// How much one question may cost. Work is counted in steps, not in time, so a refusal is the
/// same on every machine.
///
/// ```
/// use limitgen::{Language, Limits};
///
/// let limits = Limits { steps: 100_000, ..Limits::default() };
/// let wide = Language::new("[ab]*a[ab]{40}")?;
/// assert!(wide.dfa_states(&limits.budget()).unwrap_err().is_limit());
/// # Ok::<(), limitgen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Limits {
    /// Steps of work. The default is about ten seconds' worth.
    pub steps: u64,
    /// Bytes of automata, tables and caches together.
    pub memory: u64,
    /// Depth of groups, rules and sets. Each level takes stack: the default fits a 2 MiB thread.
    pub nesting: u32,
    /// Bytes in one pattern.
    pub pattern_length: u64,
    /// Bytes in one line of a file.
    pub line_length: u64,
    /// Asked now and then whether to stop.
    pub cancel: Option<Cancel>,
    /// If given, every question adds its cost here.
    pub tally: Option<Arc<Tally>>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            steps: 1_000_000_000,
            memory: 1 << 30,
            nesting: 250,
            pattern_length: 1 << 20,
            line_length: 16 << 20,
            cancel: None,
            tally: None,
        }
    }
}

impl Limits {
    /// A fresh budget for one question.
    pub fn budget(&self) -> Budget {
        Budget::new(Account::new(self), self.steps)
    }
}

/// A way to stop a question from outside, with [`Error::Cancelled`](crate::Error::Cancelled).
///
/// ```
/// use std::sync::{Arc, atomic::{AtomicBool, Ordering}};
/// use limitgen::{Cancel, Error, Language, Limits};
///
/// let flag = Arc::new(AtomicBool::new(true));
/// let cancel = Cancel::when(move || flag.load(Ordering::Relaxed));
/// let budget = Limits { cancel: Some(cancel), ..Limits::default() }.budget();
/// assert!(matches!(Language::new("a+")?.dfa_states(&budget), Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Cancel(Arc<dyn Fn() -> bool + Send + Sync>);

impl Cancel {
    /// Stops once `requested` returns true. It is called often, so it should be quick.
    pub fn when(requested: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(requested))
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cancel")
    }
}
