//! The values of an entry's parameters, by the sum of their ranks and then by the first rank.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::entry::{Entry, fill};
use crate::automaton::Finiteness;
use crate::error::Result;
use crate::language::{Language, Shortlex, StringSet};
use crate::limits::{Budget, Weigh};

pub(super) struct Tuples {
    /// First each parameter's set as it is written, and then those that earlier values were filled into.
    sets: Vec<Values>,
    parameters: usize,
    /// The tuples, whole or begun, that may come next.
    waiting: BinaryHeap<Reverse<Begun>>,
    /// The choices of all tuples so far, one after another.
    history: Vec<Choice>,
    /// How many are still to come, where the sets alone do not show the end.
    left: Option<usize>,
    bytes: usize,
}

/// Values for the first parameters, of which the last has just been raised and may turn out not to exist.
/// The other parameters will take their first values.
///
/// Each tuple comes from the one in which its last raised rank is one less. Of those that come from one
/// tuple only the earliest waits, and it brings in the next.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Begun {
    sum_of_ranks: usize,
    choices: Vec<Choice>,
    /// The last parameter that was raised in the tuple that it comes from.
    raised_before: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Choice {
    rank: u32,
    /// Its place in `sets`.
    set: u32,
}

/// One set's values so far, and the walk that gives more.
struct Values {
    range: Language,
    known: StringSet,
    walk: Option<Shortlex>,
}

impl Values {
    fn new(range: Language) -> Self {
        Self { range, known: StringSet::default(), walk: None }
    }

    fn reaches(&mut self, rank: usize, budget: &Budget) -> Result<bool> {
        // A walk that fails is not put back. The next one starts over, and meets the known values again.
        let mut walk = self.walk.take().map_or_else(|| Shortlex::new(&self.range, budget), Ok)?;
        while self.known.len() <= rank {
            let Some(value) = walk.next(budget)? else { break };
            budget.spend(5 + value.len() / 8)?;
            self.known.insert(value);
        }
        self.walk = Some(walk);
        Ok(rank < self.known.len())
    }
}

impl Weigh for Values {
    fn bytes(&self) -> usize {
        self.range.bytes() + self.known.bytes() + self.walk.as_ref().map_or(0, Weigh::bytes)
    }
}

impl Tuples {
    pub fn new(entry: &Entry) -> Self {
        let first = Begun { sum_of_ranks: 0, choices: vec![Choice { rank: 0, set: 0 }], raised_before: 0 };
        let has_any = entry.parameters.iter().all(|parameter| parameter.finiteness != Finiteness::Empty);
        let sets: Vec<Values> =
            entry.parameters.iter().map(|parameter| Values::new(parameter.range.clone())).collect();
        Self {
            parameters: sets.len(),
            bytes: sets.iter().map(Weigh::bytes).sum(),
            sets,
            waiting: has_any.then_some(Reverse(first)).into_iter().collect(),
            history: Vec::new(),
            left: entry.count,
        }
    }

    /// The tuple with this number, which [`advance`](Self::advance) has reached.
    pub fn get(&self, number: usize) -> Vec<String> {
        self.values(&self.history[number * self.parameters..][..self.parameters])
    }

    fn values(&self, choices: &[Choice]) -> Vec<String> {
        choices
            .iter()
            .map(|choice| self.sets[choice.set as usize].known[choice.rank as usize].to_owned())
            .collect()
    }

    /// Finds the next tuple, and says whether there is one. After an error it can be asked again.
    pub fn advance(&mut self, budget: &Budget) -> Result<bool> {
        while let Some(Reverse(begun)) = self.waiting.peek().filter(|_| self.left != Some(0)).cloned() {
            budget.spend(3 + self.parameters)?;
            budget.check_memory(self.bytes())?;
            let (raised, completed) = (begun.choices.len() - 1, self.complete(&begun.choices, budget)?);
            self.waiting.pop();
            if raised > begun.raised_before {
                self.wait(&begun.choices[..raised], begun.sum_of_ranks, begun.raised_before);
            }
            if completed.len() > raised {
                self.wait(&completed, begun.sum_of_ranks + 1, raised);
            }
            if completed.len() == self.parameters {
                self.history.extend(completed);
                self.left = self.left.map(|left| left - 1);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Lets these choices wait, with the last one raised.
    fn wait(&mut self, choices: &[Choice], sum_of_ranks: usize, raised_before: usize) {
        let mut choices = choices.to_vec();
        choices.last_mut().into_iter().for_each(|last| last.rank += 1);
        self.waiting.push(Reverse(Begun { sum_of_ranks, choices, raised_before }));
    }

    /// The choices and then the first value of each later parameter, as far as those exist.
    fn complete(&mut self, choices: &[Choice], budget: &Budget) -> Result<Vec<Choice>> {
        let mut completed = choices.to_vec();
        let mut next = completed.pop();
        while let Some(choice) = next
            && self.exists(choice, budget)?
        {
            completed.push(choice);
            next = self.first_choice_after(&completed, budget)?;
        }
        Ok(completed)
    }

    fn exists(&mut self, choice: Choice, budget: &Budget) -> Result<bool> {
        let values = &mut self.sets[choice.set as usize];
        self.bytes -= values.bytes();
        let exists = values.reaches(choice.rank as usize, budget);
        self.bytes += values.bytes();
        exists
    }

    /// The first value of the next parameter, if there is a next parameter.
    fn first_choice_after(&mut self, choices: &[Choice], budget: &Budget) -> Result<Option<Choice>> {
        let mut set = choices.len();
        if set == self.parameters {
            return Ok(None);
        }
        if self.sets[set].range.has_parameters() {
            let filled = Values::new(fill(&self.sets[set].range, &self.values(choices), budget)?);
            self.bytes += filled.bytes();
            set = self.sets.len();
            self.sets.push(filled);
        }
        Ok(Some(Choice { rank: 0, set: set as u32 }))
    }
}

impl Weigh for Tuples {
    fn bytes(&self) -> usize {
        let one_waiting = size_of::<Begun>() + self.parameters * size_of::<Choice>();
        self.bytes + size_of_val(self.history.as_slice()) + self.waiting.len() * one_waiting
    }
}
