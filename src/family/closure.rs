//! The closure of some examples: the strings that every language of the family that fits them holds.

use super::Family;
use super::kind::{Listed, Narrowing};
use crate::error::Result;
use crate::language::{Language, StringSet};
use crate::limits::{Budget, Weigh, allowance};

/// One example alone may leave far more languages than a few do.
const FIRST_BATCH: usize = 8;

/// Follows a growing set of examples. After an error it must be dropped.
pub(crate) struct FamilyClosure {
    /// The plain languages, and each kind.
    parts: Vec<Box<dyn Narrowing>>,
    examples_taken: usize,
    has_begun: bool,
    /// `None` if no language fits.
    strings: Option<Language>,
    /// See [`Narrowing::loosened`].
    pub loosened: Vec<Language>,
}

impl FamilyClosure {
    /// The error is [`Unsupported`](crate::ErrorKind::Unsupported) if some kind has no closure.
    pub fn new(family: &Family, with_finite: bool, budget: &Budget) -> Result<Self> {
        let kinds = family.kinds()?.iter().map(|kind| kind.closure(with_finite, budget));
        let mut parts = kinds.collect::<Result<Vec<_>>>()?;
        let plain = family.shared.plain.iter().flatten().map(|member| member.language.clone());
        parts.push(Box::new(Listed::new(plain, with_finite, budget)?));
        Ok(Self { parts, examples_taken: 0, has_begun: false, strings: None, loosened: Vec::new() })
    }

    /// `None` if no language holds all the examples.
    ///
    /// An example inside the closure rules out no language, and after the first few nearly all are
    /// inside. So the others are taken in batches that double, and the rest are only tested.
    pub fn of(&mut self, examples: &StringSet, budget: &Budget) -> Result<Option<Language>> {
        let (mut batch, mut batch_size) = (Vec::new(), FIRST_BATCH);
        // Each test is a question of its own, so that there may be any number of examples.
        let mut test = budget.account().budget();
        for example in examples.since(self.examples_taken) {
            test.next_question();
            let rules_out_some = match &self.strings {
                Some(closure) => !closure.contains(example, &test)?,
                None => !self.has_begun,
            };
            if rules_out_some {
                batch.push(example);
            }
            if batch.len() == batch_size {
                self.narrow(&batch, budget)?;
                batch.clear();
                batch_size *= 2;
            }
        }
        if !batch.is_empty() || !self.has_begun {
            self.narrow(&batch, budget)?;
        }
        self.examples_taken = examples.len();
        Ok(self.strings.clone())
    }

    fn narrow(&mut self, examples: &[&str], budget: &Budget) -> Result<()> {
        let (mut shared, mut alive) = (Vec::new(), budget.reservation());
        for part in &mut self.parts {
            if let Some(strings) = part.narrow(examples, budget)? {
                alive.add(strings.bytes())?;
                shared.push(strings);
            }
        }
        self.has_begun = true;
        self.strings = match shared.as_slice() {
            [] => None,
            [deferred] if deferred.is_deferred() => Some(deferred.clone()),
            _ => Some(minimal_if_cheap(Language::all(shared), budget)?),
        };
        self.loosened = self.parts.iter().flat_map(|part| part.loosened()).collect();
        Ok(())
    }
}

fn minimal_if_cheap(closure: Language, budget: &Budget) -> Result<Language> {
    if closure.wide_progression().is_some() {
        return Ok(closure);
    }
    Ok(budget.try_within(allowance::MINIMAL_FOR_REUSE, || closure.minimal(budget))?.unwrap_or(closure))
}
