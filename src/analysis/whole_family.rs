//! Which languages of a whole infinite family have no tell-tale, and the evidence for that.
//!
//! A language has none exactly if one entry alone has sub-languages that hold every sample of it. An
//! automatic entry can be tested for that. A thin one never does, unless it has chains.

use super::sub_languages::{Holder, SubLanguages, first_two};
use super::tell_tale::TellTale;
use super::{Defeat, Verdict, every_regular};
use crate::automaton::CharSet;
use crate::error::{ErrorKind, Result};
use crate::family::automatic::{Automatic, Condition};
use crate::family::{Family, Named, Parts};
use crate::language::{Language, Shortlex};
use crate::limits::Budget;

const SAMPLE_SIZES: [usize; 3] = [4, 16, 64];
const LARGEST_SAMPLE: usize = 100_000;
/// Where no method covers all languages together, this many generated ones are tested one by one.
const TESTED_SINGLY: usize = 20;

pub(super) enum WholeFamily {
    EveryRegular(CharSet),
    Entries(Box<Entries>),
}

/// The arrays of two are indexed by [`Condition`].
pub(super) struct Entries {
    parts: Parts,
    /// For each plain language, whether it has no tell-tale.
    plain: Vec<[bool; 2]>,
    /// A language of the automatic entries that those leave without one.
    automatic: [Option<Named>; 2],
}

/// The outcome of looking for a language without a tell-tale.
pub(super) enum Finding {
    Lacks(Named),
    None,
    Unknown(String),
}

impl WholeFamily {
    /// The error is [`ErrorKind::Unsupported`] if nothing can be said.
    pub fn new(family: &Family, budget: &Budget) -> Result<Self> {
        if let Some(alphabet) = family.every_regular_over() {
            return Ok(Self::EveryRegular(alphabet.clone()));
        }
        let parts = Parts::of(family, budget)?;
        let plain =
            parts.plain.iter().map(|(_, language)| lacks(&parts, language, budget)).collect::<Result<_>>()?;
        let automatic = parts.automatic.first_lacking(budget)?;
        Ok(Self::Entries(Box::new(Entries { parts, plain, automatic })))
    }

    pub fn first_lacking(&self, family: &Family, condition: Condition, budget: &Budget) -> Result<Finding> {
        match self {
            Self::Entries(entries) => match entries.first_lacking(family, condition, budget) {
                Err(why) if why.kind() == ErrorKind::Unsupported => Ok(Finding::Unknown(why.to_string())),
                found => found,
            },
            Self::EveryRegular(alphabet) => {
                let all = Language::star(alphabet.clone());
                for member in family.build_each(usize::MAX, budget) {
                    let member = member?;
                    if all.is_subset(&member.language, budget)? {
                        return Ok(Finding::Lacks((member.name.to_string(), all)));
                    }
                }
                unreachable!("the family has every regular language")
            }
        }
    }

    /// Sub-languages that hold ever larger samples of what [`first_lacking`](Self::first_lacking) found.
    pub fn defeats(&self, language: &Language, condition: Condition, budget: &Budget) -> Result<Vec<Defeat>> {
        match self {
            Self::EveryRegular(alphabet) => defeats(
                language,
                |sample| every_regular::holder(alphabet, sample, budget).map(Holder::Found),
                budget,
            ),
            Self::Entries(entries) => {
                let below = SubLanguages::new(&entries.parts, language, condition, budget)?;
                defeats(language, |sample| below.holder(sample, budget), budget)
            }
        }
    }

    /// A true tell-tale of the family's language at `index`, or `None` if it has none or that is not known.
    pub fn tell_tale(
        &self,
        family: &Family,
        index: usize,
        condition: Condition,
        budget: &Budget,
    ) -> Result<Option<TellTale>> {
        let language = family.language(index)?;
        let found = match self {
            Self::EveryRegular(_) => every_regular::tell_tale(&language, condition, budget),
            Self::Entries(entries) => entries.tell_tale(family, &language, condition, budget),
        };
        match found {
            // The language tells too many characters apart to be put beside the entries.
            Err(why) if why.kind() == ErrorKind::Unsupported => Ok(None),
            found => found,
        }
    }

    /// Whether it has finite languages, and whether it has infinite ones.
    pub fn sizes(&self, budget: &Budget) -> Result<[Verdict; 2]> {
        let Self::Entries(entries) = self else { return Ok([Verdict::Yes; 2]) };
        let Parts { plain, automatic, thin, uncovered } = &entries.parts;
        let mut found = [false; 2];
        for (_, language) in plain {
            found[usize::from(language.is_infinite(budget)?)] = true;
        }
        for entry in &automatic.entries {
            found = [found[0] || entry.has_finite, found[1] || entry.has_infinite];
        }
        let otherwise = if thin.is_empty() && uncovered.is_none() { Verdict::No } else { Verdict::Unknown };
        Ok(found.map(|found| if found { Verdict::Yes } else { otherwise }))
    }
}

impl Entries {
    fn first_lacking(&self, family: &Family, condition: Condition, budget: &Budget) -> Result<Finding> {
        if let Some(first) = self.plain.iter().position(|lacks| lacks[condition as usize]) {
            return Ok(Finding::Lacks(self.parts.plain[first].clone()));
        }
        if let Some(named) = &self.automatic[condition as usize] {
            return Ok(Finding::Lacks(named.clone()));
        }
        let Some(gap) = self.gap() else { return Ok(Finding::None) };
        for index in 1..=TESTED_SINGLY {
            if let Some(member) = family.build(family.plain_count() + index, budget)?
                && lacks(&self.parts, &member.language, budget)?[condition as usize]
            {
                return Ok(Finding::Lacks((member.name.to_string(), member.language)));
            }
        }
        Ok(Finding::Unknown(gap))
    }

    fn tell_tale(
        &self,
        family: &Family,
        language: &Language,
        condition: Condition,
        budget: &Budget,
    ) -> Result<Option<TellTale>> {
        if self.parts.uncovered.is_some() {
            return Ok(None);
        }
        let language = language.minimal(budget)?;
        if self.some_may_lack(condition) && lacks(&self.parts, &language, budget)?[condition as usize] {
            return Ok(None);
        }
        SubLanguages::new(&self.parts, &language, condition, budget)?.tell_tale(family, budget).map(Some)
    }

    fn some_may_lack(&self, condition: Condition) -> bool {
        self.plain.iter().any(|lacks| lacks[condition as usize])
            || self.automatic[condition as usize].is_some()
            || self.gap().is_some()
    }

    /// Why some generated languages may lack a tell-tale, although none was found. The chains of a thin
    /// entry never defeat its own languages, which have the same kinds of bound.
    fn gap(&self) -> Option<String> {
        let Parts { automatic, thin, uncovered, .. } = &self.parts;
        let is_mixed = !thin.is_empty() && !automatic.entries.is_empty();
        let chains_meet_others = thin.len() > 1 && thin.iter().any(|entry| entry.has_chains());
        let reason = "its entries can each be decided alone, but not side by side";
        uncovered.clone().or((is_mixed || chains_meet_others).then(|| reason.into()))
    }
}

/// Whether the automatic and the thin entries leave a language without a tell-tale, and without a weak one.
fn lacks(parts: &Parts, language: &Language, budget: &Budget) -> Result<[bool; 2]> {
    let has_lowers = !parts.automatic.entries.is_empty() || !parts.thin.is_empty();
    // A finite language is its own tell-tale.
    if !has_lowers || !language.is_infinite(budget)? {
        return Ok([false; 2]);
    }
    let widened = parts.automatic.widened_for(language, budget)?;
    let mut found = widened.as_ref().unwrap_or(&parts.automatic).lacks(language, budget)?;
    for entry in parts.thin.iter().filter(|entry| entry.has_chains()) {
        let sample = first_two(language, budget)?;
        let chains = entry.chains(&Vec::from_iter(sample.iter().map(String::as_str)), budget)?;
        let more = Automatic::beside(chains, language, budget)?.lacks(language, budget)?;
        found = [found[0] || more[0], found[1] || more[1]];
    }
    Ok(found)
}

fn defeats(
    language: &Language,
    holder: impl Fn(&[String]) -> Result<Holder>,
    budget: &Budget,
) -> Result<Vec<Defeat>> {
    let (mut strings, mut sample) = (Shortlex::new(language, budget)?, Vec::new());
    let (mut defeats, mut least_size) = (Vec::new(), 0);
    for size in SAMPLE_SIZES {
        let size = size.max(least_size);
        while sample.len() < size
            && let Some(string) = strings.next_wanted(|_| true, budget)?
        {
            sample.push(string);
        }
        let Holder::Found((by, lower)) = holder(&sample)? else { break };
        let misses = (language - &lower).least(budget)?.unwrap_or_default().to_owned();
        // The next sample must take in what this one missed, or the same language would do again.
        least_size = language
            .rank(&misses, budget)?
            .and_then(|rank| usize::try_from(rank + 1u32).ok())
            .unwrap_or(usize::MAX);
        defeats.push(Defeat { sample: size, by, misses });
        if least_size > LARGEST_SAMPLE {
            break;
        }
    }
    Ok(defeats)
}
