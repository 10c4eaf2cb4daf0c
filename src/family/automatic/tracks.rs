//! Two strings side by side, a code and a string, read as one string of columns.
//!
//! The shorter is padded, and every automaton here ignores further columns of nothing but padding.

use std::ops::Range;

use super::not_automatic;
use super::shape::Shape;
use crate::automaton::{Automaton, CharSet, Draft, START, State, UNBOUNDED, character, split_regions};
use crate::error::Result;
use crate::language::Language;
use crate::limits::Budget;

/// A code's characters are compared with the string's, so each of them must be a letter of its own.
const MOST_CODE_CHARACTERS: u32 = 160;
const MOST_LETTERS: usize = 256;

pub(super) const PAD: usize = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Side {
    Code,
    String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HowMany {
    Some,
    InfinitelyMany,
}

/// A *letter* is a set of characters that nothing in the family tells apart. A column is a pair of
/// letters, numbered so that it can stand in a [`CharSet`].
pub(super) struct Tracks {
    /// The padding, then the characters of codes one by one, then the rest.
    pub letters: Vec<CharSet>,
    /// How many of the letters a code can have, the padding included.
    pub code_letters: usize,
}

impl Tracks {
    pub fn new<'a>(
        shapes: impl Iterator<Item = &'a Shape>,
        plain: impl Iterator<Item = &'a Language>,
        budget: &Budget,
    ) -> Result<Self> {
        let (mut in_codes, mut classes) = (CharSet::EMPTY, Vec::new());
        for shape in shapes {
            in_codes = in_codes.or(&shape.codes.nfa(budget)?.alphabet());
            classes.extend_from_slice(&shape.classes);
        }
        for language in plain {
            classes.extend_from_slice(language.dfa(budget)?.labels());
        }
        if in_codes.len() > MOST_CODE_CHARACTERS {
            return Err(not_automatic(format!(
                "the parameters range over more than {MOST_CODE_CHARACTERS} characters; an `alphabet` would narrow them"
            )));
        }
        let mut letters = vec![CharSet::EMPTY];
        letters.extend(in_codes.chars().map(CharSet::single));
        let code_letters = letters.len();
        letters.push(in_codes.complement());
        for class in &classes {
            budget.spend(split_regions(&mut letters, class))?;
            if letters.len() > MOST_LETTERS {
                return Err(not_automatic(format!(
                    "the family tells apart more than {MOST_LETTERS} kinds of character"
                )));
            }
        }
        Ok(Self { letters, code_letters })
    }

    pub fn column_count(&self) -> usize {
        self.code_letters * self.letters.len()
    }

    pub fn column(&self, code: usize, string: usize) -> usize {
        code * self.letters.len() + string
    }

    /// The columns whose letters, the code's and the string's, are `wanted`.
    pub fn columns(&self, wanted: impl Fn(usize, usize) -> bool) -> CharSet {
        let pairs =
            (0..self.code_letters).flat_map(|code| (0..self.letters.len()).map(move |string| (code, string)));
        symbols(
            pairs
                .filter(|&(code, string)| wanted(code, string))
                .map(|(code, string)| self.column(code, string)),
        )
    }

    /// The columns that have, on one side, a letter for which `wanted` holds.
    pub fn columns_with(&self, side: Side, wanted: impl Fn(usize) -> bool) -> CharSet {
        let wanted: Vec<bool> = (0..self.letters.len()).map(wanted).collect();
        self.columns(|code, string| wanted[if side == Side::Code { code } else { string }])
    }

    /// For each label of an automaton, the columns that have one of its characters on `side`.
    pub fn lift_labels(&self, automaton: &Automaton, side: Side, budget: &Budget) -> Result<Vec<CharSet>> {
        budget.spend(automaton.labels().len() * (20 + self.column_count() / 4))?;
        Ok(automaton
            .labels()
            .iter()
            .map(|label| self.columns_with(side, |letter| self.letters[letter].meets(label)))
            .collect())
    }

    /// The pairs that have a string of `automaton` on one side, and anything on the other.
    pub fn lift(&self, automaton: &Automaton, side: Side, budget: &Budget) -> Result<Automaton> {
        let (labels, padding) =
            (self.lift_labels(automaton, side, budget)?, self.columns_with(side, |letter| letter == PAD));
        let draft = Draft::unfold(Some(START), budget, |&state, edges| {
            let own = state.map_or(&[][..], |state| automaton.edges(state));
            edges.extend(own.iter().map(|edge| (labels[edge.label as usize].clone(), Some(edge.target))));
            let accepting = state.is_none_or(|state| automaton.accepts_at(state));
            if accepting {
                edges.push((padding.clone(), None));
            }
            Ok(accepting)
        })?;
        Ok(draft.finish())
    }

    /// The strings of the other side that have `how_many` partners on the side that is `dropped`.
    pub fn project(
        &self,
        relation: &Automaton,
        dropped: Side,
        how_many: HowMany,
        budget: &Budget,
    ) -> Result<Language> {
        let kept = if dropped == Side::Code { Side::String } else { Side::Code };
        let letter = |column: usize| {
            if kept == Side::Code { column / self.letters.len() } else { column % self.letters.len() }
        };
        let characters = |label: &CharSet| {
            let mut letters: Vec<usize> = members(label).map(letter).collect();
            letters.sort_unstable();
            letters.dedup();
            CharSet::union(letters.iter().map(|&letter| &self.letters[letter]))
        };
        let (ended, idle) =
            (self.columns_with(kept, |letter| letter == PAD), symbols([self.column(PAD, PAD)]));
        let accepting =
            continues(relation, &ended.minus(&idle), how_many, |state| relation.accepts_at(state));
        relabel(relation, characters, &accepting, budget).map(Language::of_automaton)
    }
}

/// A set of numbered symbols, ascending.
pub(super) fn symbols(numbers: impl IntoIterator<Item = usize>) -> CharSet {
    let mut runs: Vec<Range<u32>> = Vec::new();
    for number in numbers {
        match runs.last_mut() {
            Some(run) if run.end == number as u32 => run.end += 1,
            _ => runs.push(number as u32..number as u32 + 1),
        }
    }
    CharSet::from_ranges(runs.into_iter().map(|run| (character(run.start), character(run.end - 1))))
}

pub(super) fn members(symbols: &CharSet) -> impl Iterator<Item = usize> + '_ {
    symbols.ranges().flat_map(|(low, high)| low as usize..=high as usize)
}

/// For each state, whether `how_many` strings of `tail` columns lead from it to a `goal`. A track that
/// is projected away may be longer than the others, and `tail` are the columns in which only it goes on.
pub(super) fn continues(
    automaton: &Automaton,
    tail: &CharSet,
    how_many: HowMany,
    goal: impl Fn(State) -> bool,
) -> Vec<bool> {
    let in_tail: Vec<bool> = automaton.labels().iter().map(|label| label.meets(tail)).collect();
    let mut tails = Draft::default();
    for state in automaton.states() {
        for &edge in automaton.edges(state).iter().filter(|edge| in_tail[edge.label as usize]) {
            tails.add_numbered(edge);
        }
        tails.end_state(goal(state));
    }
    let reaches = tails.reaches().into_iter();
    reaches
        .map(|reach| reach.is_some_and(|reach| how_many == HowMany::Some || reach.longest == UNBOUNDED))
        .collect()
}

/// The same graph with other labels and other accepting states.
pub(super) fn relabel(
    automaton: &Automaton,
    label: impl Fn(&CharSet) -> CharSet,
    accepting: &[bool],
    budget: &Budget,
) -> Result<Automaton> {
    budget.spend(
        8 * automaton.size() + automaton.labels().iter().map(|old| 10 + old.len() as usize).sum::<usize>(),
    )?;
    budget.check_memory(Draft::BYTES_PER_STATE * automaton.size())?;
    let labels: Vec<CharSet> = automaton.labels().iter().map(label).collect();
    let mut draft = Draft::default();
    for state in automaton.states() {
        for edge in automaton.edges(state) {
            draft.add_edge(labels[edge.label as usize].clone(), edge.target);
        }
        draft.end_state(accepting[state as usize]);
    }
    Ok(draft.finish())
}
