//! All regular languages over an alphabet, each once, by the size of its minimal complete DFA.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::kind::{Form, Kind, Named, Narrowing};
use crate::automaton::{Automaton, CharSet, Draft};
use crate::error::{Error, ErrorKind, Result};
use crate::language::Language;
use crate::limits::Budget;

pub(super) struct Regular {
    alphabet: CharSet,
    /// The minimal DFAs so far.
    tables: Mutex<Vec<Table>>,
}

impl Regular {
    pub fn new(alphabet: CharSet) -> Self {
        Self { alphabet, tables: Mutex::default() }
    }

    fn tables(&self) -> MutexGuard<'_, Vec<Table>> {
        self.tables.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Kind for Regular {
    fn is_finite(&self) -> bool {
        false
    }

    fn advance(&self, budget: &Budget) -> Result<Option<usize>> {
        let mut tables = self.tables();
        let mut table = tables.last().cloned().unwrap_or_default();
        loop {
            table.advance(self.alphabet.len() as usize);
            if complete_size(&table.minimal(&self.alphabet, budget)?, &self.alphabet) == table.states as usize
            {
                let bytes = size_of::<Table>() + 4 * table.targets.len();
                tables.push(table);
                return Ok(Some(bytes));
            }
        }
    }

    fn name(&self, rank: usize) -> Option<String> {
        Some(self.tables()[rank].name())
    }

    fn build(&self, rank: usize, _: usize, budget: &Budget) -> Result<Named> {
        let table = self.tables()[rank].clone();
        Ok((table.name(), Language::of_automaton(table.minimal(&self.alphabet, budget)?)))
    }

    fn closure(&self, _: bool, _: &Budget) -> Result<Box<dyn Narrowing>> {
        Err(Error::new(ErrorKind::Unsupported, "among all regular languages, no new string is ever certain"))
    }

    fn form(&self) -> Result<Form<'_>> {
        Ok(Form::EveryRegular(&self.alphabet))
    }
}

/// A complete DFA whose states are numbered in order of first mention, which makes it the only one
/// of its shape.
#[derive(Clone, Default)]
struct Table {
    states: u32,
    /// A row for each state, with a target for each letter.
    targets: Vec<u32>,
    /// A bit for each state.
    accepting: u64,
}

/// An automaton here has no dead state, but a complete one counts it.
fn complete_size(dfa: &Automaton, alphabet: &CharSet) -> usize {
    let is_partial = |state| CharSet::union(dfa.transitions(state).map(|(label, _)| label)) != *alphabet;
    dfa.len() + usize::from(!dfa.is_empty() && dfa.states().any(is_partial))
}

impl Table {
    /// The next table. The accepting set changes fastest, then the targets, then the number of states.
    fn advance(&mut self, letters: usize) {
        self.accepting += 1;
        if self.accepting < 1 << self.states {
            return;
        }
        self.accepting = 0;
        while let Some(target) = self.targets.pop() {
            if target + 1 < self.states && target <= self.highest() {
                self.targets.push(target + 1);
                return self.complete(letters);
            }
        }
        self.states += 1;
        self.complete(letters);
    }

    /// Fills the table in the least way in which each state is mentioned before its own row.
    fn complete(&mut self, letters: usize) {
        let mut highest = self.highest();
        while self.targets.len() < self.states as usize * letters {
            let last_chance =
                self.targets.len() + 1 == (highest as usize + 1) * letters && highest + 1 < self.states;
            highest += u32::from(last_chance);
            self.targets.push(if last_chance { highest } else { 0 });
        }
    }

    fn highest(&self) -> u32 {
        self.targets.iter().copied().max().unwrap_or(0)
    }

    fn minimal(&self, alphabet: &CharSet, budget: &Budget) -> Result<Automaton> {
        budget.spend(100 + 40 * self.targets.len())?;
        budget.check_memory(32 * self.targets.len())?;
        let mut draft = Draft::default();
        for (state, row) in self.rows().enumerate() {
            for target in 0..self.states {
                let letters = alphabet.chars().zip(row).filter(|&(_, &own)| own == target);
                draft.add_edge(letters.map(|(letter, _)| letter).collect(), target);
            }
            draft.end_state(self.accepting >> state & 1 == 1);
        }
        draft.finish().determinize(budget)
    }

    /// Such as `DFA 0,1/1,0 accepting {1}`: each state's targets, in the order of the letters.
    fn name(&self) -> String {
        let list = |numbers: &[u32]| {
            let with_commas: String = numbers.iter().map(|number| format!("{number},")).collect();
            with_commas.trim_end_matches(',').to_owned()
        };
        let accepting: Vec<u32> = (0..self.states).filter(|state| self.accepting >> state & 1 == 1).collect();
        format!(
            "DFA {} accepting {{{}}}",
            self.rows().map(list).collect::<Vec<_>>().join("/"),
            list(&accepting)
        )
    }

    fn rows(&self) -> impl Iterator<Item = &[u32]> {
        self.targets.chunks(self.targets.len() / self.states as usize)
    }
}
