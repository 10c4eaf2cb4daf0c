//! The verdicts on a whole family: can it be identified, and generated exhaustively?

use super::Verdict;
use super::checker::Checker;
use super::whole_family::{Finding, WholeFamily};
use crate::error::{ErrorKind, Result};
use crate::family::Family;
use crate::family::automatic::Condition;
use crate::limits::allowance::{CHECK_EVIDENCE, CHECK_VERDICTS};

const PAST_THE_LIMITS: &str = "deciding it passes the limits";

/// The verdicts on a whole family, with their evidence.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Learnability {
    /// Whether every language has a tell-tale (Angluin's condition).
    pub identifiable: Verdict,
    /// Whether every infinite language has a weak tell-tale, so that exhaustive generation is possible.
    pub exhaustive: Verdict,
    /// Why `identifiable` is "no".
    pub no_tell_tale: Option<Lacking>,
    /// Why `exhaustive` is "no".
    pub no_weak_tell_tale: Option<Lacking>,
    /// Why a verdict is "unknown".
    pub reason: Option<String>,
}

impl Learnability {
    pub(super) fn all(verdict: Verdict, reason: Option<String>) -> Self {
        Self {
            identifiable: verdict,
            exhaustive: verdict,
            no_tell_tale: None,
            no_weak_tell_tale: None,
            reason,
        }
    }
}

/// The verdicts, and what they were decided from. No prefix of an infinite
/// family can decide them, since every finite list is identifiable.
pub(super) fn decide(family: &Family, checker: &Checker) -> Result<(Learnability, Option<WholeFamily>)> {
    if family.len()?.is_some() {
        return Ok((Learnability::all(Verdict::Yes, None), None));
    }
    let reason = match checker.ask(CHECK_VERDICTS, |budget| WholeFamily::new(family, budget)) {
        Ok(Some(whole)) => return Ok((verdicts(family, &whole, checker)?, Some(whole))),
        Ok(None) => PAST_THE_LIMITS.to_owned(),
        Err(why) if why.kind() == ErrorKind::Unsupported => why.to_string(),
        Err(error) => return Err(error),
    };
    // However long a list is, it is identifiable.
    let found = if family.is_finite() {
        Learnability::all(Verdict::Yes, None)
    } else {
        Learnability::all(Verdict::Unknown, Some(reason))
    };
    Ok((found, None))
}

fn verdicts(family: &Family, whole: &WholeFamily, checker: &Checker) -> Result<Learnability> {
    if family.is_finite() {
        return Ok(Learnability::all(Verdict::Yes, None));
    }
    let mut reason = None;
    let mut verdict = |condition| -> Result<(Verdict, Option<Lacking>)> {
        let found = checker.ask(CHECK_EVIDENCE, |budget| whole.first_lacking(family, condition, budget))?;
        Ok(match found.unwrap_or(Finding::Unknown(PAST_THE_LIMITS.into())) {
            Finding::None => (Verdict::Yes, None),
            Finding::Unknown(why) => {
                reason = Some(why);
                (Verdict::Unknown, None)
            }
            Finding::Lacks((name, language)) => {
                let defeats =
                    checker.ask(CHECK_EVIDENCE, |budget| whole.defeats(&language, condition, budget))?;
                (Verdict::No, Some(Lacking { language: name, defeats: defeats.unwrap_or_default() }))
            }
        })
    };
    let (identifiable, no_tell_tale) = verdict(Condition::Angluin)?;
    let (exhaustive, no_weak_tell_tale) = verdict(Condition::Weak)?;
    Ok(Learnability { identifiable, exhaustive, no_tell_tale, no_weak_tell_tale, reason })
}

/// The evidence for a "no": a language that no finite sample tells from all its sub-languages.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Lacking {
    /// Its name.
    pub language: String,
    /// Sub-languages that defeat ever larger samples.
    pub defeats: Vec<Defeat>,
}

/// A sub-language that holds a sample.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Defeat {
    /// The sample is the larger language's first this many strings.
    pub sample: usize,
    /// The sub-language's name, or for `every = "regular"` a pattern.
    pub by: String,
    /// The least string that it misses.
    pub misses: String,
}
