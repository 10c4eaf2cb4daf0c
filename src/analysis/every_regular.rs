//! Tell-tales among all regular languages over an alphabet.
//!
//! An infinite language has none, not even a weak one: a sample with every other length of the rest is a
//! regular sub-language that misses infinitely much. A finite language's only tell-tale is all of it.

use super::tell_tale::TellTale;
use crate::automaton::CharSet;
use crate::error::Result;
use crate::expr::spell_class;
use crate::family::Named;
use crate::family::automatic::Condition;
use crate::language::{Language, Shortlex};
use crate::limits::Budget;

/// An infinite sub-language of all strings that holds the sample, and misses infinitely many.
pub(super) fn holder(alphabet: &CharSet, sample: &[String], budget: &Budget) -> Result<Named> {
    let longest = sample.iter().map(|string| string.chars().count()).max().unwrap_or(0);
    let letter = spell_class(alphabet);
    let pattern = format!("{letter}{{0,{longest}}}|({letter}{{2}})*");
    let language = Language::parse(&pattern, Default::default(), budget)?;
    Ok((pattern, language))
}

pub(super) fn tell_tale(
    language: &Language,
    condition: Condition,
    budget: &Budget,
) -> Result<Option<TellTale>> {
    if language.is_infinite(budget)? {
        return Ok(None);
    }
    let (mut strings, mut walk) = (Vec::new(), Shortlex::new(language, budget)?);
    while condition == Condition::Angluin
        && let Some(string) = walk.next(budget)?
    {
        budget.explore(20, (32 + string.len()) * strings.len())?;
        strings.push(string.to_owned());
    }
    Ok(Some(TellTale { strings, smallest: true }))
}
