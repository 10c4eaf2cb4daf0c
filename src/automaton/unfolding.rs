//! The states of a [`Machine`], made on demand. Each is a place in the machine, with the counts of the
//! repeats around it and the runs of its assertions.
//!
//! Every assertion's DFA runs along with the machine. Where the machine passes the assertion, a copy of
//! that run reads the marker and becomes an *obligation*, which must accept at the end of the string.

use std::borrow::Cow;
use std::ops::Range;

use indexmap::IndexSet;
use smallvec::SmallVec;

use super::machine::{Action, Counter, Machine};
use super::watcher::{FAILED, MET, Watcher};
use super::{CharSet, Draft, Edge, Labels, Reach, START, State};
use crate::error::Result;
use crate::limits::Budget;

/// A counted repeat that is under way.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frame {
    counter: u32,
    /// The rounds begun. Without an upper bound, it stops at the lower one.
    rounds: u32,
    /// Where the machine goes on afterwards.
    exit: State,
    /// The number of the frame around it, or [`OUTERMOST`].
    outer: u32,
}

const OUTERMOST: u32 = u32::MAX;
/// With the room that growing tables keep spare.
const BYTES_PER_STATE: usize = 120;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Configuration {
    state: State,
    /// The innermost repeat.
    frame: Option<Frame>,
    /// The number of its [`Runs`], if the machine has assertions.
    runs: u32,
}

/// Pairs of an assertion's number and a state of its DFA. First comes one for each assertion: its run on
/// the string so far, without a marker. The obligations follow, sorted.
type Runs = SmallVec<(u32, State), 6>;
type Configurations = SmallVec<Configuration, 6>;
type Numbered<T> = IndexSet<T, hashbrown::DefaultHashBuilder>;

pub struct Unfolding<'a> {
    machine: &'a Machine,
    watchers: Vec<Watcher<'a>>,
    /// The machine's own, and the parts that assertions cut them into.
    labels: Cow<'a, Labels>,
    states: Numbered<Configuration>,
    outer_frames: Numbered<Frame>,
    runs: Numbered<Runs>,
    /// By state. The shortest length is 0 exactly if the state accepts.
    reach: Vec<Reach>,
    /// Each state's place in `edges`, once it has been expanded.
    expanded: Vec<Option<Range<u32>>>,
    edges: Vec<Edge>,
    state_bytes: usize,
}

impl<'a> Unfolding<'a> {
    pub(super) fn new(machine: &'a Machine, budget: &Budget) -> Result<Self> {
        const ROOM: usize = 28;
        let mut unfolding = Self {
            machine,
            watchers: machine
                .assertions
                .iter()
                .map(|assertion| Watcher::new(assertion, budget))
                .collect::<Result<_>>()?,
            labels: Cow::Borrowed(&machine.draft.labels),
            states: IndexSet::with_capacity_and_hasher(ROOM, Default::default()),
            outer_frames: Numbered::default(),
            runs: Numbered::default(),
            reach: Vec::with_capacity(ROOM),
            expanded: Vec::with_capacity(ROOM),
            edges: Vec::with_capacity(2 * ROOM),
            state_bytes: 0,
        };
        if !machine.assertions.is_empty() {
            unfolding
                .number_runs((0..machine.assertions.len() as u32).map(|number| (number, START)).collect());
        }
        budget.spend(30)?;
        unfolding.number(Configuration { state: START, frame: None, runs: 0 }, budget)?;
        Ok(unfolding)
    }

    #[inline]
    pub(super) fn edges(&self, state: State) -> &[Edge] {
        let run = self.expanded[state as usize].clone().unwrap_or_default();
        &self.edges[run.start as usize..run.end as usize]
    }

    #[inline]
    pub(super) fn labels(&self) -> &[CharSet] {
        self.labels.sets()
    }

    #[inline]
    pub(super) fn reach(&self, state: State) -> Reach {
        self.reach[state as usize]
    }

    pub(super) fn bytes(&self) -> usize {
        let watchers: usize = self.watchers.iter().map(Watcher::bytes).sum();
        self.state_bytes
            + 64 * self.outer_frames.len()
            + 16 * self.edges.len()
            + self.labels.bytes()
            + watchers
    }

    pub(super) fn may_cover(&self) -> bool {
        self.machine.counters.iter().any(|counter| counter.max != Some(counter.min))
    }

    pub(super) fn covers(&self, wide: State, narrow: State) -> bool {
        self.has_more_room(&self.states[wide as usize], &self.states[narrow as usize])
    }

    /// Whether the two differ only in counts that leave the first one every choice of the second.
    #[inline]
    fn has_more_room(&self, wide: &Configuration, narrow: &Configuration) -> bool {
        if (wide.state, wide.runs) != (narrow.state, narrow.runs) {
            return false;
        }
        let (mut wide, mut narrow) = (wide.frame, narrow.frame);
        while let (Some(own), Some(other)) = (wide, narrow) {
            let Counter { min, max, .. } = self.machine.counters[own.counter as usize];
            let has_room = match max {
                None => own.rounds >= other.rounds,
                Some(_) => own.rounds == other.rounds || (min..other.rounds).contains(&own.rounds),
            };
            if !has_room || (own.counter, own.exit) != (other.counter, other.exit) {
                return false;
            }
            (wide, narrow) = (self.around(own), self.around(other));
        }
        wide == narrow
    }

    #[inline]
    fn around(&self, frame: Frame) -> Option<Frame> {
        self.outer_frames.get_index(frame.outer as usize).copied()
    }

    #[inline]
    pub(super) fn expand(&mut self, state: State, budget: &Budget) -> Result<()> {
        if self.expanded[state as usize].is_some() { Ok(()) } else { self.make_edges(state, budget) }
    }

    fn make_edges(&mut self, state: State, budget: &Budget) -> Result<()> {
        let (machine, first) = (self.machine, self.edges.len());
        for here in self.without_reading(self.states[state as usize], budget)? {
            for edge in machine.draft.edges(here.state) {
                if let Action::Read(label) = Action::of(edge) {
                    self.read(label, Configuration { state: edge.target, ..here }, budget)?;
                }
            }
        }
        self.edges[first..].sort_by_key(|edge| self.reach[edge.target as usize].shortest);
        self.expanded[state as usize] = Some(first as u32..self.edges.len() as u32);
        budget.explore(6 + self.watchers.len(), self.bytes())
    }

    /// Every state, as a draft.
    pub(super) fn into_draft(mut self, budget: &Budget) -> Result<Draft> {
        let mut draft = Draft::default();
        while draft.len() < self.states.len() {
            let state = draft.len() as State;
            self.make_edges(state, budget)?;
            self.edges.drain(..).for_each(|edge| draft.add_numbered(edge));
            draft.end_state(self.reach(state).shortest == 0);
            budget.check_memory(self.bytes() + draft.bytes())?;
        }
        draft.labels = self.labels.into_owned();
        budget.spend(4 * draft.size())?;
        Ok(draft)
    }

    /// The configurations that assertions and counters lead to, itself included. One that has less room
    /// than another is left out, which keeps a body that may be empty from going round for nothing.
    fn without_reading(&mut self, from: Configuration, budget: &Budget) -> Result<Configurations> {
        let machine = self.machine;
        let (mut reached, mut next, mut done) = (Configurations::from([from]), Configurations::new(), 0);
        while let Some(&here) = reached.get(done) {
            done += 1;
            if machine.draft.accepts_at(here.state) {
                self.end_round(here, &mut next);
            }
            for edge in machine.draft.edges(here.state) {
                match Action::of(edge) {
                    Action::Assert(number) => {
                        self.pass(number, Configuration { state: edge.target, ..here }, &mut next, budget)?
                    }
                    Action::Count(counter) => self.enter(counter, edge.target, here, &mut next),
                    _ => {}
                }
            }
            while let Some(there) = next.pop() {
                budget.spend(2 + reached.len())?;
                if !reached.iter().any(|known| self.has_more_room(known, &there)) {
                    reached.push(there);
                }
            }
        }
        Ok(reached)
    }

    #[inline]
    fn enter(&mut self, counter: u32, exit: State, here: Configuration, next: &mut Configurations) {
        if self.machine.counters[counter as usize].min == 0 {
            next.push(Configuration { state: exit, ..here });
        }
        let outer = here.frame.map_or(OUTERMOST, |frame| self.outer_frames.insert_full(frame).0 as u32);
        let frame = Some(Frame { counter, rounds: 1, exit, outer });
        next.push(Configuration { state: self.machine.bodies[counter as usize], frame, ..here });
    }

    #[inline]
    fn end_round(&self, here: Configuration, next: &mut Configurations) {
        let Some(frame) = here.frame else { return };
        let Counter { min, max, .. } = self.machine.counters[frame.counter as usize];
        if max.is_none_or(|max| frame.rounds < max) {
            let again =
                Frame { rounds: frame.rounds.saturating_add(1).min(max.unwrap_or(min.max(1))), ..frame };
            next.push(Configuration {
                state: self.machine.bodies[frame.counter as usize],
                frame: Some(again),
                ..here
            });
        }
        if frame.rounds >= min {
            next.push(Configuration { state: frame.exit, frame: self.around(frame), ..here });
        }
    }

    /// Takes on the obligation that an assertion holds here, unless it cannot.
    fn pass(
        &mut self,
        number: u32,
        there: Configuration,
        next: &mut Configurations,
        budget: &Budget,
    ) -> Result<()> {
        let obligations = match self.runs[there.runs as usize][number as usize].1 {
            FAILED => return Ok(()),
            MET => SmallVec::from([MET]),
            run => self.watchers[number as usize].mark(run, budget)?,
        };
        for obligation in obligations {
            let mut runs = self.runs[there.runs as usize].clone();
            budget.spend(6 + runs.len())?;
            runs.push((number, obligation));
            next.push(Configuration { runs: self.number_runs(runs), ..there });
        }
        Ok(())
    }

    /// Adds the edges that read a label. It is split wherever a run has several edges for it.
    fn read(&mut self, label: u32, to: Configuration, budget: &Budget) -> Result<()> {
        let set = &self.machine.draft.labels[label];
        // A marker belongs to an enclosing look-around, so the assertions inside it skip it.
        if self.watchers.is_empty() || set.has_marker() {
            return self.add_edge(label, to, budget);
        }
        let mut pending: SmallVec<_, 4> =
            SmallVec::from([(set.clone(), self.runs[to.runs as usize].clone(), 0)]);
        while let Some((mut rest, mut runs, run)) = pending.pop() {
            budget.spend(6 + runs.len() / 2 + 4 * rest.weight())?;
            let Some(&(number, state)) = runs.get(run) else {
                let (label, runs) = (self.labels.to_mut().number(rest), self.number_runs(runs));
                self.add_edge(label, Configuration { runs, ..to }, budget)?;
                budget.check_memory(self.state_bytes + 16 * self.edges.len())?;
                continue;
            };
            if state == MET {
                pending.push((rest, runs, run + 1));
                continue;
            }
            let is_obligation = run >= self.watchers.len();
            if state != FAILED {
                let watcher = &mut self.watchers[number as usize];
                let moves = if is_obligation {
                    watcher.obligation_moves(state, &rest, budget)
                } else {
                    watcher.moves(state, &rest, budget)
                };
                for (part, target) in moves? {
                    if target != FAILED {
                        rest = rest.minus(&part);
                        runs[run].1 = target;
                        pending.push((part, runs.clone(), run + 1));
                    }
                }
            }
            if !is_obligation && !rest.is_empty() {
                runs[run].1 = FAILED;
                pending.push((rest, runs, run + 1));
            }
        }
        Ok(())
    }

    /// First drops duplicate obligations, and those that are met whatever follows.
    fn number_runs(&mut self, mut runs: Runs) -> u32 {
        let mut open: Runs = runs.drain(self.watchers.len()..).filter(|&(_, state)| state != MET).collect();
        open.sort_unstable();
        open.dedup();
        runs.extend(open);
        let bytes = 3 * size_of::<Runs>() + 16 * runs.len();
        let (number, is_new) = self.runs.insert_full(runs);
        self.state_bytes += if is_new { bytes } else { 0 };
        number as u32
    }

    #[inline]
    fn add_edge(&mut self, label: u32, to: Configuration, budget: &Budget) -> Result<()> {
        budget.spend(8)?;
        let target = self.number(to, budget)?;
        if !self.reach(target).is_empty() {
            self.edges.push(Edge { label, target });
        }
        Ok(())
    }

    fn number(&mut self, configuration: Configuration, budget: &Budget) -> Result<State> {
        let (state, is_new) = self.states.insert_full(configuration);
        if is_new {
            self.state_bytes += BYTES_PER_STATE;
            let mut reach = self.bounds(&self.states[state]);
            if reach.shortest == 0 && !self.watchers.is_empty() && !self.accepts(state, budget)? {
                reach.shortest = 1;
            }
            self.reach.push(reach);
            self.expanded.push(None);
        }
        Ok(state as State)
    }

    fn accepts(&mut self, state: usize, budget: &Budget) -> Result<bool> {
        let reached = self.without_reading(self.states[state], budget)?;
        let is_at_end =
            |here: &&Configuration| here.frame.is_none() && self.machine.draft.accepts_at(here.state);
        Ok(reached.iter().filter(is_at_end).any(|here| self.bounds(here).shortest == 0))
    }

    /// Without assertions, these are the true lengths.
    fn bounds(&self, configuration: &Configuration) -> Reach {
        let mut reach = self.machine.reach[configuration.state as usize];
        for Frame { counter, rounds, exit, .. } in
            std::iter::successors(configuration.frame, |&frame| self.around(frame))
        {
            let Counter { min, max, round } = self.machine.counters[counter as usize];
            let rest = round.repeated(min.saturating_sub(rounds), max.map(|max| max - rounds));
            reach = reach.then(rest).then(self.machine.reach[exit as usize]);
        }
        for &(number, state) in self
            .runs
            .get_index(configuration.runs as usize)
            .map_or(&[][..], |runs| &runs[self.watchers.len()..])
        {
            reach.shortest = reach.shortest.max(self.watchers[number as usize].shortest(state));
        }
        reach
    }
}
