//! The verdicts on a whole family: can it be identified, and generated exhaustively?

use super::Verdict;
use super::checker::Checker;
use super::whole_family::WholeFamily;
use crate::error::{ErrorKind, Result};
use crate::family::Family;
use crate::family::automatic::Condition;
use crate::limits::allowance::{CHECK_EVIDENCE, CHECK_VERDICTS};

/// The verdicts on a whole family, with their evidence.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Learnability {
    /// Whether every language has a tell-tale (Angluin's condition).
    pub identifiable: Verdict,
    /// Whether every language has a weak tell-tale, so that exhaustive generation is possible.
    pub exhaustive: Verdict,
    /// Why `identifiable` is "no".
    pub no_tell_tale: Option<Lacking>,
    /// Why `exhaustive` is "no".
    pub no_weak_tell_tale: Option<Lacking>,
    /// Why the verdicts are "unknown".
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

/// The verdicts, and the automata behind them if the family is automatic. No prefix of an infinite
/// family can decide them, since every finite list is identifiable.
pub(super) fn decide(family: &Family, checker: &Checker) -> Result<(Learnability, Option<WholeFamily>)> {
    if family.len()?.is_some() {
        return Ok((Learnability::all(Verdict::Yes, None), None));
    }
    let reason = match checker.ask(CHECK_VERDICTS, |budget| WholeFamily::new(family, budget)) {
        Ok(Some(whole)) => return Ok((verdicts(&whole, checker)?, Some(whole))),
        Ok(None) => "deciding it passes the limits".to_owned(),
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

fn verdicts(whole: &WholeFamily, checker: &Checker) -> Result<Learnability> {
    let evidence = |condition| -> Result<Option<Lacking>> {
        let Some((name, language)) = whole.first_lacking(condition, &checker.account.budget())? else {
            return Ok(None);
        };
        let defeats = checker.ask(CHECK_EVIDENCE, |budget| whole.defeats(&language, condition, budget))?;
        Ok(Some(Lacking { language: name, defeats: defeats.unwrap_or_default() }))
    };
    let (no_tell_tale, no_weak_tell_tale) = (evidence(Condition::Angluin)?, evidence(Condition::Weak)?);
    let verdict = |lacking: &Option<Lacking>| if lacking.is_some() { Verdict::No } else { Verdict::Yes };
    Ok(Learnability {
        identifiable: verdict(&no_tell_tale),
        exhaustive: verdict(&no_weak_tell_tale),
        no_tell_tale,
        no_weak_tell_tale,
        reason: None,
    })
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
    /// The sub-language's name.
    pub by: String,
    /// The least string that it misses.
    pub misses: String,
}
