//! An entry's parameters and a string side by side, each on a track, read as one string of columns.
//!
//! The shorter ones are padded, and every automaton here ignores further columns of nothing but padding.

use std::ops::Range;

use super::not_automatic;
use super::shape::Shape;
use crate::automaton::{
    Automaton, CharSet, Draft, START, State, UNBOUNDED, character, ordinal, split_regions,
};
use crate::error::Result;
use crate::language::Language;
use crate::limits::Budget;

const MOST_LETTERS: usize = 256;

/// The letter of a track that has ended.
pub(super) const PAD: usize = 0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Track {
    /// One parameter's.
    Value(usize),
    /// All parameters' together.
    Code,
    String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum HowMany {
    Some,
    InfinitelyMany,
}

/// A *letter* is a set of characters that nothing in the family tells apart. The padding comes first. The
/// characters of values are compared with the string's, so each of them is a letter of its own.
pub(super) fn letters<'a>(
    shapes: &[&Shape],
    plain: impl Iterator<Item = &'a Language>,
    budget: &Budget,
) -> Result<Vec<CharSet>> {
    let in_values = CharSet::union(shapes.iter().flat_map(|shape| &shape.characters));
    let mut classes: Vec<CharSet> = shapes.iter().flat_map(|shape| shape.classes.clone()).collect();
    for language in plain {
        classes.extend_from_slice(language.dfa(budget)?.labels());
    }
    let mut letters = vec![CharSet::EMPTY];
    letters.extend(in_values.chars().map(CharSet::single));
    letters.push(in_values.complement());
    for class in classes.iter().chain([&CharSet::ANY]) {
        budget.spend(split_regions(&mut letters, class))?;
        if letters.len() > MOST_LETTERS {
            return Err(not_automatic(format!(
                "the family tells apart more than {MOST_LETTERS} kinds of character"
            )));
        }
    }
    Ok(letters)
}

/// The columns of one entry. A column is a letter of the code and one of the string, numbered so that it
/// can stand in a [`CharSet`].
pub(super) struct Tracks {
    pub letters: Vec<CharSet>,
    /// The letters of codes, each a tuple of a letter for each parameter. In a code they stand by their numbers.
    tuples: Vec<Vec<usize>>,
}

impl Tracks {
    /// Each parameter's values are written with one set of `characters`.
    pub fn new(letters: &[CharSet], characters: &[CharSet]) -> Self {
        let mut tuples = vec![Vec::new()];
        for own in characters {
            let usable = (0..letters.len()).filter(|&letter| letter == PAD || letters[letter].meets(own));
            let longer = |tuple: &Vec<usize>| {
                Vec::from_iter(usable.clone().map(|letter| [tuple, &[letter][..]].concat()))
            };
            tuples = tuples.iter().flat_map(longer).collect();
        }
        Self { letters: letters.to_vec(), tuples }
    }

    pub fn code_letters(&self) -> usize {
        self.tuples.len()
    }

    pub fn column_count(&self) -> usize {
        self.code_letters() * self.letters.len()
    }

    pub fn column(&self, code: usize, string: usize) -> usize {
        code * self.letters.len() + string
    }

    pub fn letter(&self, column: usize, track: Track) -> usize {
        let (code, string) = (column / self.letters.len(), column % self.letters.len());
        match track {
            Track::Value(parameter) => self.tuples[code][parameter],
            Track::Code => code,
            Track::String => string,
        }
    }

    /// What a code has on one parameter's track.
    pub fn split(&self, code: &str, parameter: usize) -> String {
        code.chars().flat_map(|c| self.letters[self.tuples[ordinal(c) as usize][parameter]].chars()).collect()
    }

    pub fn columns(&self, wanted: impl Fn(usize) -> bool) -> CharSet {
        symbols((0..self.column_count()).filter(|&column| wanted(column)))
    }

    /// The columns in which a track has ended.
    pub fn ended(&self, track: Track) -> CharSet {
        self.columns(|column| self.letter(column, track) == PAD)
    }

    /// The columns that have one of these characters on a track.
    pub fn reading(&self, track: Track, characters: &CharSet) -> CharSet {
        let wanted: Vec<bool> = match track {
            Track::Code => (0..self.code_letters())
                .map(|code| code != PAD && characters.contains(character(code as u32)))
                .collect(),
            _ => self.letters.iter().map(|letter| letter.meets(characters)).collect(),
        };
        self.columns(|column| wanted[self.letter(column, track)])
    }

    /// For each label of an automaton, the columns that have one of its characters on `track`.
    pub fn lift_labels(&self, automaton: &Automaton, track: Track, budget: &Budget) -> Result<Vec<CharSet>> {
        budget.spend(automaton.labels().len() * (20 + self.column_count() / 2))?;
        Ok(automaton.labels().iter().map(|label| self.reading(track, label)).collect())
    }

    /// The columns that spell a string of `automaton` on one track, and anything on the others.
    pub fn lift(&self, automaton: &Automaton, track: Track, budget: &Budget) -> Result<Automaton> {
        let (labels, padding) = (self.lift_labels(automaton, track, budget)?, self.ended(track));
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

    /// The codes that have `how_many` strings in a relation, or the strings that have as many codes.
    pub fn project(
        &self,
        relation: &Automaton,
        kept: Track,
        how_many: HowMany,
        budget: &Budget,
    ) -> Result<Language> {
        let characters = |label: &CharSet| {
            let letters = distinct_letters(members(label).map(|column| self.letter(column, kept)));
            match kept {
                Track::Code => symbols(letters),
                _ => CharSet::union(letters.iter().map(|&letter| &self.letters[letter])),
            }
        };
        let tail = self.ended(kept).minus(&symbols([self.column(PAD, PAD)]));
        let accepting = continues(relation, &tail, how_many, |state| relation.accepts_at(state));
        relabel(relation, characters, &accepting, budget).map(Language::of_automaton)
    }
}

/// Ascending, and without the padding.
pub(super) fn distinct_letters(letters: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut letters: Vec<usize> = letters.filter(|&letter| letter != PAD).collect();
    letters.sort_unstable();
    letters.dedup();
    letters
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
