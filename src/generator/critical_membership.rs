//! Kleinberg and Mullainathan 2024, with membership alone. Inclusion is judged on the first c
//! strings of all. The cutoff c passes every input, then moves on until the last critical language
//! holds the string at it, which is the output.

use bit_set::BitSet;
use hashbrown::HashMap;

use super::{Algorithm, MembershipGenerator, Move, Round};
use crate::error::{Error, Result};
use crate::family::Family;
use crate::language::{Language, Shortlex, StringSet};
use crate::limits::{Budget, Weigh};
use crate::oracle::Membership;
use crate::text::quoted;

const STEPS_PER_STRING: usize = 30;

pub(super) struct CriticalMembership {
    universe: Language,
    walk: Shortlex,
    /// The strings up to the cutoff.
    listed: StringSet,
    answers: HashMap<usize, Answers>,
    inputs_passed: usize,
}

/// What is known of one language.
#[derive(Default)]
struct Answers {
    /// It has been asked about this many of the listed strings.
    asked: usize,
    /// The positions of those that it holds.
    holds: BitSet<u64>,
}

impl Answers {
    fn catch_up(
        &mut self,
        language: usize,
        listed: &StringSet,
        oracle: &mut dyn Membership,
        budget: &Budget,
    ) -> Result<()> {
        for string in listed.since(self.asked) {
            if oracle.contains(language, string, budget)? {
                self.holds.insert(self.asked);
            }
            self.asked += 1;
        }
        Ok(())
    }
}

impl CriticalMembership {
    pub fn new(family: &Family, budget: &Budget) -> Result<Self> {
        let universe = Language::star(family.characters(budget)?);
        Ok(Self {
            walk: Shortlex::new(&universe, budget)?,
            universe,
            listed: StringSet::default(),
            answers: HashMap::new(),
            inputs_passed: 0,
        })
    }

    fn advance(&mut self, budget: &Budget) -> Result<()> {
        budget.spend(STEPS_PER_STRING)?;
        budget.check_memory(2 * self.listed.bytes() + self.answers.len() * self.listed.len() / 8)?;
        if let Some(string) = self.walk.next(budget)? {
            self.listed.insert(string);
        }
        Ok(())
    }

    /// Moves the cutoff past an input. Ranks are exponential in length, so one that is out of reach is refused before the walk.
    fn pass(&mut self, input: &str, budget: &Budget) -> Result<()> {
        let Some(rank) = self.universe.rank(input, budget)? else { return Ok(()) };
        let rank = usize::try_from(rank).unwrap_or(usize::MAX);
        let ahead = rank.saturating_sub(self.listed.len());
        budget.spend(ahead.saturating_mul(STEPS_PER_STRING))?;
        while self.listed.len() <= rank {
            self.advance(budget)?;
        }
        Ok(())
    }

    /// For each language that fits, whether it lies inside all earlier ones as far as the listed strings show.
    fn critical_up_to_cutoff(&mut self, round: &Round, oracle: &mut dyn Membership) -> Result<Vec<bool>> {
        let mut critical = Vec::new();
        let mut in_all_earlier: Option<BitSet<u64>> = None;
        for &language in round.fitting {
            let answers = self.answers.entry(language).or_default();
            answers.catch_up(language, &self.listed, oracle, round.budget)?;
            round.budget.spend(self.listed.len() / 256)?;
            let shared = in_all_earlier.get_or_insert_with(|| answers.holds.clone());
            critical.push(answers.holds.is_subset(shared));
            shared.intersect_with(&answers.holds);
        }
        Ok(critical)
    }

    fn decide(&mut self, round: &Round, oracle: &mut dyn Membership) -> Result<Move> {
        let budget = round.budget;
        for input in round.seen.examples.since(self.inputs_passed) {
            let subject =
                |error: Error| error.about(format!("asking about every string up to {}", quoted(input)));
            self.pass(input, budget).map_err(subject)?;
            self.inputs_passed += 1;
        }
        self.answers.retain(|language, _| round.fitting.binary_search(language).is_ok());
        let mut critical = self.critical_up_to_cutoff(round, oracle)?;
        while critical.contains(&true) {
            self.advance(budget)?;
            let cutoff = self.listed.len() - 1;
            let (mut in_all_earlier, mut guess) = (true, None);
            for (&language, is_critical) in round.fitting.iter().zip(&mut critical) {
                let answers = self.answers.entry(language).or_default();
                answers.catch_up(language, &self.listed, oracle, budget)?;
                let is_inside = answers.holds.contains(cutoff);
                *is_critical &= in_all_earlier || !is_inside;
                in_all_earlier &= is_inside;
                if *is_critical {
                    guess = is_inside.then_some(language);
                }
            }
            if guess.is_some() {
                return Ok(Move { guess, ..Move::string(&self.listed[cutoff]) });
            }
        }
        Ok(Move::nothing())
    }
}

impl MembershipGenerator for CriticalMembership {
    fn name(&self) -> &str {
        Algorithm::CriticalMembership.name()
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Membership) -> Result<Move> {
        self.decide(round, oracle)
            .map_err(|error| error.about("asking about every string up to the next output"))
    }
}
