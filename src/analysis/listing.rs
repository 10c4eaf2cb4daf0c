//! The languages of a family with their sizes.

use std::fmt;
use std::sync::Arc;

use crate::automaton::Finiteness;
use crate::error::{Error, LimitReached, Result};
use crate::family::{Family, Member};
use crate::language::{Language, Size};
use crate::limits::{Budget, Limits, allowance, fair_share};

/// This many languages are held at a time, and share one allowance.
const BATCH: usize = 2000;

/// A size, as far as a budget allowed. It displays, and serialises, as the size, `finite` or `unknown`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RoughSize {
    /// It is known.
    Exact(Size),
    /// It is finite and not 0, but counting costs too much.
    Finite,
    /// Not even that could be decided.
    Unknown,
}

impl RoughSize {
    /// The size of an intersection. A limit is recorded as a shortfall of `purpose`.
    pub(crate) fn of(parts: &[&Language], purpose: &str, budget: &Budget) -> Result<Self> {
        let count = || Language::all(parts.iter().map(|&part| part.clone())).finite_size(budget);
        Ok(match budget.unless_limit(purpose, Language::finiteness_of(parts.iter().copied(), budget))? {
            None => Self::Unknown,
            Some(Finiteness::Empty) => Self::Exact(0.into()),
            Some(Finiteness::Infinite) => Self::Exact(Size::Infinite),
            Some(Finiteness::Finite) => {
                budget.unless_limit(purpose, count())?.map_or(Self::Finite, Self::Exact)
            }
        })
    }

    pub(crate) fn is_exact(&self) -> bool {
        matches!(self, Self::Exact(_))
    }
}

impl fmt::Display for RoughSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(size) => size.fmt(f),
            Self::Finite => f.pad("finite"),
            Self::Unknown => f.pad("unknown"),
        }
    }
}

impl serde::Serialize for RoughSize {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One row of [`list`].
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Listed {
    /// The language's place in its family, from 1.
    pub index: usize,
    /// Its name.
    pub name: Arc<str>,
    /// How many strings it has.
    pub size: RoughSize,
    /// Why the size is not exact.
    #[serde(skip)]
    pub limits_reached: Vec<LimitReached>,
}

/// Passes each of some `members` of a family to `deliver`, with its size. One that is too costly to
/// count does not stop the rest.
///
/// # Errors
/// Those among `members`, and those of `deliver`.
pub fn list<E: From<Error>>(
    family: &Family,
    members: impl Iterator<Item = Result<Member>>,
    limits: &Limits,
    mut deliver: impl FnMut(Listed) -> Result<(), E>,
) -> Result<(), E> {
    let account = family.account(limits)?;
    let mut members = members.peekable();
    while members.peek().is_some() {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for member in members.by_ref().take(BATCH) {
            let member = member?;
            bytes += family.bytes_of(&member)?;
            batch.push(member);
            if bytes > account.bytes_for(allowance::KEPT_RESULTS) {
                break;
            }
        }
        let size = |member: &Member, budget: &Budget| {
            RoughSize::of(&[&member.language], allowance::LIST.purpose, budget)
        };
        let sizes = fair_share(&batch, &account.less(bytes)?, allowance::LIST, size)?;
        for (Member { index, name, .. }, answer) in batch.into_iter().zip(sizes) {
            let size = answer.value.unwrap_or(RoughSize::Unknown);
            deliver(Listed { index, name, size, limits_reached: answer.shortfalls })?;
        }
    }
    Ok(())
}
