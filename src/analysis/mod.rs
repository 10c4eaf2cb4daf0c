//! Facts about a family as a whole: how many examples it needs, whether it can be learnt, which of
//! its rules are dead; and how well some other generator did.

mod atoms;
mod audit;
mod bounds;
mod breadth;
mod check;
mod checker;
mod complexity;
mod every_regular;
mod feedback;
mod fitting;
mod learnability;
mod listing;
mod noisy;
mod pareto;
mod report;
mod score;
mod sub_languages;
mod tell_tale;
mod text_index;
mod whole_family;

use std::fmt;

use num_bigint::BigUint;

pub use audit::{Finding, Pair, Rule, audit, audit_pairs};
pub use breadth::Breadth;
pub use check::{check, check_with_progress};
pub(crate) use complexity::{closure_dimension, complexity, members_for_bounds};
pub(crate) use feedback::{FeedbackGame, feedback_dimension};
pub use fitting::fitting;
pub(crate) use fitting::{Fit, Fitting, count_misses};
pub use learnability::{Defeat, Lacking, Learnability};
pub use listing::{Listed, RoughSize, list};
pub(crate) use noisy::noisy_dimension;
pub(crate) use pareto::ParetoOrder;
pub use report::{LanguageReport, Oracles, Report, Verdict};
pub use score::{Invalid, Score, Scorer};
pub(crate) use tell_tale::{TellTales, is_below};

/// A number that may be only a lower bound, because a budget ran out or only a prefix of the family
/// was seen. It displays, and serialises, as `100` or `>=100`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Quantity {
    /// The number, or the best lower bound found.
    pub value: BigUint,
    /// Whether it is the number itself.
    pub exact: bool,
}

impl Quantity {
    pub(crate) fn exactly(value: impl Into<BigUint>) -> Self {
        Self { value: value.into(), exact: true }
    }

    pub(crate) fn is_exactly_zero(&self) -> bool {
        self.exact && self.value == BigUint::ZERO
    }

    pub(crate) fn if_exact(self) -> Option<BigUint> {
        self.exact.then_some(self.value)
    }

    /// The larger of two, which is exact only if both are.
    pub(crate) fn max(self, other: &Self) -> Self {
        Self { value: self.value.max(other.value.clone()), exact: self.exact && other.exact }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.exact { "" } else { ">=" }, self.value)
    }
}

impl serde::Serialize for Quantity {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
