//! Mode collapse: how much of the target's automaton some outputs use, and how evenly.

use std::collections::BTreeMap;

use rand::SeedableRng;

use crate::automaton::{Automaton, CharSet, START, State, character};
use crate::error::Result;
use crate::language::{ByteTable, Language, Paths, Random, Sampling, StringSet};
use crate::limits::{Budget, Weigh};

const UNREACHED_SHOWN: usize = 5;
const ASCII: usize = 128;
/// What the three counts and the list of transitions take for one slot.
const BYTES_PER_SLOT: usize = 48;

/// How the valid outputs spread over the transitions of the target's minimal DFA, beside uniform
/// samples of the same number and lengths.
///
/// A transition is a state and an ASCII character, or an edge's other characters together. As in
/// sampling, only readable characters count, and those that the outputs use.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Breadth {
    /// How many transitions there are.
    pub transitions: usize,
    /// The share of them that the outputs use.
    pub coverage: f64,
    /// The share that the uniform samples use.
    pub uniform_coverage: f64,
    /// The total variation distance, from 0 to 1, between how often the outputs take each transition
    /// and how often uniform sampling does on average.
    pub distance: f64,
    /// The same for the uniform samples: the part that chance accounts for.
    pub uniform_distance: f64,
    /// Strings of the target that take transitions which no output does, the likeliest first.
    pub unreached: Vec<String>,
}

/// How often each transition is taken. Each state has a *slot* for each ASCII character, and after
/// those each edge has one slot for all its other characters.
struct Usage<'a> {
    dfa: &'a Automaton,
    table: &'a ByteTable,
    times: Vec<f64>,
}

/// The slot of a transition that exists, and its target.
fn follow(dfa: &Automaton, table: &ByteTable, state: State, c: char) -> (usize, State) {
    if c.is_ascii() {
        return (state as usize * ASCII + c as usize, table.step(state, c as u8));
    }
    let mut edges = dfa.edge_numbers(state).zip(dfa.transitions(state));
    let edge = edges.find(|(_, (label, _))| label.contains(c));
    edge.map_or((0, START), |(edge, (_, target))| (dfa.len() * ASCII + edge, target))
}

impl<'a> Usage<'a> {
    fn new(dfa: &'a Automaton, table: &'a ByteTable) -> Self {
        Self { dfa, table, times: vec![0.0; dfa.len() * ASCII + dfa.size()] }
    }

    #[inline]
    fn add(&mut self, string: &str, times: f64) {
        if string.is_ascii() {
            return self
                .table
                .trace(string, |state, byte| self.times[state as usize * ASCII + byte as usize] += times);
        }
        let mut state = START;
        for c in string.chars() {
            let (slot, next) = follow(self.dfa, self.table, state, c);
            self.times[slot] += times;
            state = next;
        }
    }

    /// Spreads `times` evenly over the transitions of an inclusive range of ordinals.
    fn add_range(&mut self, state: State, (low, high): (u32, u32), times: f64) {
        let (first, _) = follow(self.dfa, self.table, state, character(low));
        let count = if (low as usize) < ASCII { (high - low + 1) as usize } else { 1 };
        self.times[first..first + count].iter_mut().for_each(|slot| *slot += times / count as f64);
    }

    fn used(&self) -> usize {
        self.times.iter().filter(|&&times| times > 0.0).count()
    }

    fn distance(&self, other: &Self) -> f64 {
        let total: f64 = self.times.iter().sum();
        self.times.iter().zip(&other.times).map(|(a, b)| (a - b).abs()).sum::<f64>() / (2.0 * total).max(1.0)
    }
}

/// `counts` says how often each of `outputs` came.
pub(super) fn breadth(
    target: &Language,
    outputs: &StringSet,
    counts: &[u64],
    sampling: Sampling,
    budget: &Budget,
) -> Result<Breadth> {
    let written: CharSet = outputs.iter().flat_map(str::chars).collect();
    let characters = if sampling.any_characters { CharSet::ANY } else { target.readable().or(&written) };
    let dfa = &(target & &Language::star(characters)).dfa(budget)?;
    let mut alive = budget.reservation();
    alive.add(dfa.len() * ASCII * BYTES_PER_SLOT)?;
    let table = &ByteTable::new(dfa.clone(), budget)?;
    alive.add(table.bytes())?;

    let mut actual = Usage::new(dfa, table);
    let mut lengths = BTreeMap::new();
    for (output, &count) in outputs.iter().zip(counts) {
        actual.add(output, count as f64);
        *lengths.entry(output.chars().count()).or_default() += count;
    }
    let mut paths = Paths::new(dfa.clone());
    let mut expected = Usage::new(dfa, table);
    paths.expected_use(&lengths, budget, |state, range, mean| expected.add_range(state, range, mean))?;
    let mut uniform = Usage::new(dfa, table);
    let mut random = Random::seed_from_u64(sampling.seed);
    // There are as many samples as outputs, so each batch is a question of its own.
    let mut batch = budget.account().budget();
    for (&length, &count) in &lengths {
        let mut left = count as usize;
        while left > 0 {
            batch.next_question();
            left -= paths.draw(length, left, &mut random, &batch, |sample| uniform.add(sample, 1.0))?;
        }
    }

    let transitions = transitions(dfa, table);
    let share = |usage: &Usage| {
        if transitions.is_empty() { 1.0 } else { usage.used() as f64 / transitions.len() as f64 }
    };
    let mut missed: Vec<_> = transitions.iter().filter(|&&(slot, ..)| actual.times[slot] == 0.0).collect();
    missed.sort_by(|a, b| expected.times[b.0].total_cmp(&expected.times[a.0]));
    let mut states = hashbrown::HashSet::new();
    missed.retain(|&&(_, state, _)| states.insert(state));
    let unreached: StringSet =
        missed.iter().take(UNREACHED_SHOWN).map(|&&(_, state, c)| through(dfa, state, c)).collect();
    Ok(Breadth {
        transitions: transitions.len(),
        coverage: share(&actual),
        uniform_coverage: share(&uniform),
        distance: actual.distance(&expected),
        uniform_distance: uniform.distance(&expected),
        unreached: unreached.iter().map(str::to_owned).collect(),
    })
}

/// Each transition's slot, its state, and one of its characters.
fn transitions(dfa: &Automaton, table: &ByteTable) -> Vec<(usize, State, char)> {
    let mut transitions = Vec::new();
    for state in dfa.states() {
        for c in dfa
            .transitions(state)
            .flat_map(|(label, _)| label.chars().take(label.ascii_mask().count_ones() as usize + 1))
        {
            transitions.push((follow(dfa, table, state, c).0, state, c));
        }
    }
    transitions
}

/// A shortest string that reads `c` in `state`. States are numbered breadth-first, so a state's
/// first predecessor is nearer to the start, and its first edge leads nearer to acceptance.
fn through(dfa: &Automaton, state: State, c: char) -> String {
    let mut arrivals = vec![(START, c); dfa.len()];
    for source in dfa.states().rev() {
        dfa.transitions(source)
            .for_each(|(label, target)| arrivals[target as usize] = (source, label.representative()));
    }
    let (mut chars, mut at) = (vec![c], state);
    while at != START {
        chars.push(arrivals[at as usize].1);
        at = arrivals[at as usize].0;
    }
    chars.reverse();
    at = dfa.step(state, c).unwrap_or(START);
    while let Some((label, target)) = dfa.transitions(at).next().filter(|_| !dfa.accepts_at(at)) {
        chars.push(label.representative());
        at = target;
    }
    chars.into_iter().collect()
}
