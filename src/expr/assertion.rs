//! Anchors, word boundaries and look-around, all by one construction.
//!
//! An assertion is a DFA over strings with one marker, which accepts `u#v` if the assertion holds
//! between `u` and `v`. To resolve it, that DFA runs along with the pattern. Where the pattern
//! passes the assertion, a copy of the run reads the marker and becomes an *obligation*, which must
//! accept at the end of the string. Negation is complement, and nesting is recursion.

use regex_automata::util::look::{Look, LookMatcher};
use smallvec::SmallVec;

use crate::automaton::{Automaton, CharSet, Conjunction, Draft, START, State};
use crate::error::Result;
use crate::limits::Budget;

/// Set in the label of an edge that passes an assertion instead of reading a character.
pub const ASSERTION: u32 = 1 << 31;
/// The run of an assertion that can no longer hold anywhere.
const DEAD: State = State::MAX;

/// The DFA of an anchor or a word boundary, which depends only on the kind of character on each side.
pub fn of_look(look: Look, word: &CharSet, budget: &Budget) -> Result<Automaton> {
    #[derive(PartialEq, Eq, Hash)]
    enum Place {
        Before(Option<u8>),
        Marked(Option<u8>),
        Holds,
    }
    let other = word.or(&"\r\n".chars().collect()).complement();
    let kinds =
        [(word.clone(), b'a'), (CharSet::single('\n'), b'\n'), (CharSet::single('\r'), b'\r'), (other, b' ')];
    let matcher = LookMatcher::new();
    let holds = |before: Option<u8>, after: Option<u8>| {
        let sides: SmallVec<u8, 2> = before.into_iter().chain(after).collect();
        matcher.matches(look, &sides, usize::from(before.is_some()))
    };
    let draft = Draft::unfold(Place::Before(None), budget, |place, edges| {
        Ok(match *place {
            Place::Before(last) => {
                edges.extend(kinds.iter().map(|(set, kind)| (set.clone(), Place::Before(Some(*kind)))));
                edges.push((CharSet::MARKER, Place::Marked(last)));
                false
            }
            Place::Marked(last) => {
                let allowed = kinds.iter().filter(|(_, kind)| holds(last, Some(*kind)));
                edges.extend(allowed.map(|(set, _)| (set.clone(), Place::Holds)));
                holds(last, None)
            }
            Place::Holds => {
                edges.push((CharSet::ANY, Place::Holds));
                true
            }
        })
    })?;
    draft.minimize(budget)
}

/// The assertion that an NFA over marked strings describes, or its negation.
pub fn of_marked(marked: &Automaton, negated: bool, budget: &Budget) -> Result<Automaton> {
    if !negated {
        return marked.determinize(budget);
    }
    let one_marker = Draft::unfold(false, budget, |&seen, edges| {
        edges.push((CharSet::ANY, seen));
        if !seen {
            edges.push((CharSet::MARKER, true));
        }
        Ok(seen)
    })?;
    Conjunction::new(&[&one_marker.finish()], &[marked]).minimal(budget)
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Configuration {
    state: State,
    /// Pairs of an assertion's number and a state of its DFA. First comes one for each assertion: its
    /// run on the string so far, without a marker. The obligations follow, sorted.
    runs: SmallVec<(u32, State), 6>,
}

/// The NFA without assertions that has the same language.
pub fn resolve(nfa: &Draft, assertions: &[Automaton], budget: &Budget) -> Result<Draft> {
    let resolver = Resolver { nfa, assertions, budget };
    let start =
        Configuration { state: START, runs: (0..assertions.len() as u32).map(|n| (n, START)).collect() };
    let mut bytes = 0;
    Draft::unfold(start, budget, |from, edges| {
        bytes += 8 * from.runs.len();
        budget.check_memory(3 * bytes)?;
        let mut accepting = false;
        let mut reached: SmallVec<Configuration, 4> = SmallVec::from([from.clone()]);
        let mut done = 0;
        while let Some(here) = reached.get(done).cloned() {
            done += 1;
            let mut obligations = here.runs[assertions.len()..].iter();
            accepting |= nfa.accepts_at(here.state)
                && obligations.all(|&(n, state)| assertions[n as usize].accepts_at(state));
            for edge in nfa.edges(here.state) {
                let there = Configuration { state: edge.target, runs: here.runs.clone() };
                if edge.label & ASSERTION == 0 {
                    resolver.read(&nfa.labels[edge.label], there, edges)?;
                } else if let Some(passed) = resolver.pass(edge.label - ASSERTION, there) {
                    budget.spend(10 + reached.len() * (1 + passed.runs.len() / 8))?;
                    if !reached.contains(&passed) {
                        reached.push(passed);
                    }
                }
            }
        }
        Ok(accepting)
    })
}

struct Resolver<'a> {
    nfa: &'a Draft,
    assertions: &'a [Automaton],
    budget: &'a Budget,
}

impl Resolver<'_> {
    /// Takes on the obligation that assertion `number` holds here, unless it cannot.
    fn pass(&self, number: u32, mut configuration: Configuration) -> Option<Configuration> {
        let state = Some(configuration.runs[number as usize].1).filter(|&state| state != DEAD)?;
        let (_, marked) =
            self.assertions[number as usize].transitions(state).find(|(label, _)| label.has_marker())?;
        configuration.runs.push((number, marked));
        self.tidy(&mut configuration);
        Some(configuration)
    }

    /// Advances every run over `label`. The label is split wherever a run has several edges for it.
    fn read(
        &self,
        label: &CharSet,
        to: Configuration,
        edges: &mut Vec<(CharSet, Configuration)>,
    ) -> Result<()> {
        // This marker belongs to an enclosing look-around, so the assertions inside it skip it.
        if label.has_marker() {
            edges.push((label.clone(), to));
            return Ok(());
        }
        let mut pending: SmallVec<_, 4> = SmallVec::from([(label.clone(), to, 0)]);
        while let Some((label, mut to, run)) = pending.pop() {
            self.budget.spend(6 + to.runs.len() / 4 + 4 * label.weight())?;
            let Some(&(number, state)) = to.runs.get(run) else {
                self.tidy(&mut to);
                edges.push((label, to));
                self.budget.check_memory(self.nfa.bytes() + 256 * edges.len())?;
                continue;
            };
            let mut rest = label.clone();
            if state != DEAD {
                for (set, target) in
                    self.assertions[number as usize].transitions(state).filter(|(set, _)| set.meets(&label))
                {
                    to.runs[run].1 = target;
                    pending.push((label.and(set), to.clone(), run + 1));
                    rest = rest.minus(set);
                }
            }
            if run < self.assertions.len() && !rest.is_empty() {
                to.runs[run].1 = DEAD;
                pending.push((rest, to, run + 1));
            }
        }
        Ok(())
    }

    /// Drops duplicate obligations, and those that are met whatever follows.
    fn tidy(&self, configuration: &mut Configuration) {
        let is_met = |&(number, state): &(u32, State)| {
            let assertion = &self.assertions[number as usize];
            assertion.accepts_at(state) && assertion.transitions(state).next() == Some((&CharSet::ANY, state))
        };
        let mut open: SmallVec<_, 6> =
            configuration.runs.drain(self.assertions.len()..).filter(|run| !is_met(run)).collect();
        open.sort_unstable();
        open.dedup();
        configuration.runs.extend(open);
    }
}
