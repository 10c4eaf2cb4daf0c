//! Strings that are not in a language, but one edit away from it.

use super::{Random, Sampler, Sampling, Stream};
use crate::automaton::{CharSet, character};
use crate::error::Result;
use crate::expr::Expr;
use crate::language::alphabet::below;
use crate::language::{Language, StringSet, Tester};
use crate::limits::{Budget, allowance};

/// Random edits of one string: first with readable characters, then with those that are likeliest to be
/// all that a pattern leaves out.
const READABLE_EDITS: usize = 60;
const ALL_EDITS: usize = 100;
const ODD_CHARACTERS: &str = "\0\t\n\ré😀";
/// If so many strings in a row give nothing, near misses are too rare to be found by chance.
const MOST_FRUITLESS: usize = 3;

pub(super) struct NearMisses {
    tester: Tester,
    language: Language,
    sampling: Sampling,
    members: Stream,
    /// Those that have been drawn, to be edited again once there are no others.
    used: StringSet,
    /// Of all near misses, once edits have failed.
    exact: Option<Sampler>,
    drawn: StringSet,
}

impl NearMisses {
    pub fn new(language: &Language, sampling: Sampling, members: Stream) -> Self {
        let (used, drawn) = Default::default();
        Self {
            tester: Tester::new(language.clone()),
            language: language.clone(),
            sampling,
            members,
            used,
            exact: None,
            drawn,
        }
    }

    pub fn next(&mut self, random: &mut Random, budget: &Budget) -> Result<Option<&str>> {
        if self.exact.is_none() {
            for _ in 0..MOST_FRUITLESS {
                if self.edit_a_member(random, budget)? {
                    return Ok(self.drawn.iter().next_back());
                }
            }
            let near = Expr::Automaton(self.language.nfa(budget)?.within_one_edit(budget)?.into());
            let near = Language::of_expr(near, self.language.named().clone());
            self.exact = Some(Sampler::of(&(&near - &self.language), self.sampling));
        }
        let found = self.exact.as_mut().map(|exact| exact.next_new(&mut self.drawn, random, budget));
        Ok(found.transpose()?.flatten().map(|position| &self.drawn[position]))
    }

    /// Says whether it has added a string.
    fn edit_a_member(&mut self, random: &mut Random, budget: &Budget) -> Result<bool> {
        let position = match self.members.next(random, budget)? {
            Some(member) => self.used.insert_full(member),
            None if self.used.is_empty() => return Ok(false),
            None => below(self.used.len(), random),
        };
        let (readable, odd) = (self.language.readable(), ODD_CHARACTERS.chars().collect());
        for tries in 0..ALL_EDITS {
            if self.tester.is_due_for_speed_up() {
                self.tester.speed_up(budget.bytes_for(allowance::LOOKUP_TABLES), budget)?;
            }
            let edited =
                edited(&self.used[position], if tries < READABLE_EDITS { &readable } else { &odd }, random);
            budget.spend(10 + edited.len() / 4)?;
            if !self.tester.contains(&edited, budget)? && self.drawn.insert(&edited) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// With a character inserted, replaced or deleted. At the very end a deletion changes nothing.
fn edited(string: &str, characters: &CharSet, random: &mut Random) -> String {
    let (before, after) = string.split_at(string.floor_char_boundary(below(string.len() + 1, random)));
    let new = character(characters.nth(below(characters.len() as usize, random) as u32));
    let rest = &after[after.ceil_char_boundary(1)..];
    match below(3, random) {
        0 => format!("{before}{new}{after}"),
        1 => format!("{before}{new}{rest}"),
        _ => format!("{before}{rest}"),
    }
}
