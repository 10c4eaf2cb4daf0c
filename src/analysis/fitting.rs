//! Which languages fit the examples. They only ever drop out, so each pair is tested once.

use crate::error::Result;
use crate::family::{Family, Member};
use crate::language::StringSet;
use crate::limits::{Budget, Limits, allowance};
use crate::oracle::{Exact, Membership};

/// The indices, up to `last`, of the languages that miss at most `noise` of the examples.
///
/// # Errors
/// A limit, or the error of building a language.
pub fn fitting(
    family: &Family,
    last: usize,
    examples: &StringSet,
    noise: usize,
    limits: &Limits,
) -> Result<Vec<usize>> {
    let (mut fitting, mut oracle) = (Fitting::new(family, noise)?, Exact::new(family));
    let budget = family.account(limits)?.budget();
    let widened = fitting.widen(last, |_| Ok(true), examples, &mut oracle, &budget);
    widened.map_err(|error| error.about(allowance::SCOPE.purpose))?;
    Ok(fitting.indices)
}

pub(crate) struct Fitting {
    family: Family,
    is_list: bool,
    noise: usize,
    fits: Vec<Fit>,
    /// The index of each of `fits`.
    indices: Vec<usize>,
    /// The bytes of all `fits`.
    bytes: usize,
    /// The languages up to this index have been tested, on this many examples.
    scope: usize,
    examples_taken: usize,
    /// The queries of a game so far, with their answers.
    pub answers: Vec<(String, bool)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Fit {
    pub index: usize,
    pub misses: usize,
    bytes: usize,
}

impl Fitting {
    pub fn new(family: &Family, noise: usize) -> Result<Self> {
        Ok(Self {
            family: family.clone(),
            is_list: family.len()?.is_some(),
            noise,
            fits: Vec::new(),
            indices: Vec::new(),
            bytes: 0,
            scope: 0,
            examples_taken: 0,
            answers: Vec::new(),
        })
    }

    pub fn indices(&self) -> &[usize] {
        &self.indices
    }

    pub fn fits(&self) -> &[Fit] {
        &self.fits
    }

    pub fn scope(&self) -> usize {
        self.scope
    }

    /// Tests the new examples on the languages that fit. Each test is a question of its own, so that
    /// there may be any number of examples.
    pub fn take_examples(
        &mut self,
        examples: &StringSet,
        oracle: &mut dyn Membership,
        budget: &Budget,
    ) -> Result<()> {
        if self.examples_taken == examples.len() {
            return Ok(());
        }
        let mut test = budget.account().budget();
        // Nothing changes until all tests are done, so an error loses no count.
        let mut new_misses = Vec::new();
        for (position, fit) in self.fits.iter().enumerate() {
            let (new, most) = (examples.since(self.examples_taken), self.noise - fit.misses);
            let misses = count_misses_separately(fit.index, new, most, oracle, &mut test)?;
            if misses > 0 {
                new_misses.push((position, misses));
            }
        }
        self.examples_taken = examples.len();
        if !new_misses.is_empty() {
            for (position, misses) in new_misses {
                self.fits[position].misses += misses;
            }
            let noise = self.noise;
            self.retain(|fit| fit.misses <= noise);
        }
        Ok(())
    }

    /// Tests the languages up to index `last` that are `wanted`, on examples that have all been taken.
    ///
    /// On an infinite family the scope grows with the examples, so the tests are quadratic in their number.
    /// There they are charged to `budget`, as building the languages always is.
    pub fn widen(
        &mut self,
        last: usize,
        wanted: impl Fn(&Member) -> Result<bool>,
        examples: &StringSet,
        oracle: &mut dyn Membership,
        budget: &Budget,
    ) -> Result<()> {
        while self.scope < last && self.family.count_up_to(self.scope + 1)? > self.scope {
            if let Some(member) = self.family.build(self.scope + 1, budget)?
                && wanted(&member)?
                && agrees(member.index, &self.answers, oracle, budget)?
            {
                self.test_new(&member, examples, oracle, budget)?;
            }
            self.scope += 1;
        }
        Ok(())
    }

    fn test_new(
        &mut self,
        member: &Member,
        examples: &StringSet,
        oracle: &mut dyn Membership,
        budget: &Budget,
    ) -> Result<()> {
        let index = member.index;
        let misses = if self.is_list || index <= self.family.plain_count() {
            count_misses_separately(
                index,
                examples.iter(),
                self.noise,
                oracle,
                &mut budget.account().budget(),
            )?
        } else {
            count_misses(index, examples.iter(), self.noise, oracle, budget)?
        };
        if misses <= self.noise {
            let bytes = self.family.bytes_of(member)?;
            budget.check_share(allowance::FITTING_LANGUAGES, self.bytes + bytes)?;
            self.bytes += bytes;
            self.fits.push(Fit { index, misses, bytes });
            self.indices.push(index);
        }
        Ok(())
    }

    /// Takes the answer to a query. Answers are never noise.
    pub fn take_answer(
        &mut self,
        query: String,
        answer: bool,
        oracle: &mut dyn Membership,
        budget: &Budget,
    ) -> Result<()> {
        let mut refuted = Vec::new();
        for &index in &self.indices {
            if oracle.contains(index, &query, budget)? != answer {
                refuted.push(index);
            }
        }
        self.answers.push((query, answer));
        self.retain(|fit| refuted.binary_search(&fit.index).is_err());
        Ok(())
    }

    fn retain(&mut self, keep: impl Fn(&Fit) -> bool) {
        self.fits.retain(keep);
        self.indices = self.fits.iter().map(|fit| fit.index).collect();
        self.bytes = self.fits.iter().map(|fit| fit.bytes).sum();
    }
}

fn agrees(
    index: usize,
    answers: &[(String, bool)],
    oracle: &mut dyn Membership,
    budget: &Budget,
) -> Result<bool> {
    for (query, answer) in answers {
        if oracle.contains(index, query, budget)? != *answer {
            return Ok(false);
        }
    }
    Ok(true)
}

/// How many examples a language misses, with every test charged to `budget`. The count stops once it is
/// past `most`.
pub(crate) fn count_misses<'a>(
    index: usize,
    examples: impl Iterator<Item = &'a str>,
    most: usize,
    oracle: &mut dyn Membership,
    budget: &Budget,
) -> Result<usize> {
    count_rejected(examples, most, |example| {
        budget.spend(1)?;
        oracle.contains(index, example, budget)
    })
}

/// The same, with each test a question of its own.
#[inline]
fn count_misses_separately<'a>(
    index: usize,
    examples: impl Iterator<Item = &'a str>,
    most: usize,
    oracle: &mut dyn Membership,
    test: &mut Budget,
) -> Result<usize> {
    count_rejected(examples, most, |example| {
        test.next_question();
        oracle.contains(index, example, test)
    })
}

#[inline]
fn count_rejected<'a>(
    examples: impl Iterator<Item = &'a str>,
    most: usize,
    mut contains: impl FnMut(&str) -> Result<bool>,
) -> Result<usize> {
    let mut misses = 0;
    for example in examples {
        misses += usize::from(!contains(example)?);
        if misses > most {
            break;
        }
    }
    Ok(misses)
}
