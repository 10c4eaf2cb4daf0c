//! Whole automata as parts of a regex, so that a grammar's rule is minimised once and not written out
//! at each use.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::automaton::{Action, Automaton, Draft, Edge, START, State};
use crate::error::Result;
use crate::limits::Budget;

/// Replaces each [`Action::Splice`] by a copy of its automaton, less the empty string. The copies follow the states of `outer`.
pub fn splice(mut outer: Draft, parts: &[Arc<Automaton>], budget: &Budget) -> Result<Draft> {
    let states = 0..outer.len() as State;
    let calls = states
        .clone()
        .flat_map(|state| outer.edges(state))
        .filter(|edge| matches!(Action::of(edge), Action::Splice(_)));
    let calls: IndexSet<Edge, hashbrown::DefaultHashBuilder> = calls.copied().collect();
    let part_of = |call: &Edge| &*parts[Action::of(call).kind_and_number().1 as usize];
    let mut offsets = vec![outer.len()];
    for call in &calls {
        offsets.push(offsets[offsets.len() - 1] + part_of(call).len());
    }
    budget.check_memory(offsets[calls.len()].saturating_mul(Draft::BYTES_PER_STATE))?;

    let mut draft = Draft::default();
    draft.labels = std::mem::take(&mut outer.labels);
    let add_outer_edges = |draft: &mut Draft, state: State| {
        for edge in outer.edges(state) {
            match calls.get_index_of(edge) {
                Some(call) => draft.copy_edges(part_of(edge), START, offsets[call] as State),
                None => draft.add_numbered(*edge),
            }
        }
    };
    let mut paid = 0;
    let mut end_state = |draft: &mut Draft, accepting: bool| {
        draft.end_state(accepting);
        budget.spend(8 * (draft.size() - std::mem::replace(&mut paid, draft.size())))?;
        budget.check_memory(draft.bytes())
    };
    for state in states {
        add_outer_edges(&mut draft, state);
        end_state(&mut draft, outer.accepts_at(state))?;
    }
    for (call, &offset) in calls.iter().zip(&offsets) {
        let part = part_of(call);
        for state in part.states() {
            draft.copy_edges(part, state, offset as State);
            if part.accepts_at(state) {
                add_outer_edges(&mut draft, call.target);
            }
            end_state(&mut draft, part.accepts_at(state) && outer.accepts_at(call.target))?;
        }
    }
    Ok(draft)
}

/// The automaton of the paths from `start` to `end`, in a graph whose edges are whole automata.
pub fn network(
    edges: &[(State, Arc<Automaton>, State)],
    states: State,
    start: State,
    end: State,
    budget: &Budget,
) -> Result<Automaton> {
    let mut leaving = vec![Vec::new(); states as usize];
    for (number, (from, part, to)) in (0..).zip(edges) {
        leaving[*from as usize].push((number, part, *to));
    }
    // State 0 is a copy of `start`, and the graph's own states follow.
    let mut outer = Draft::default();
    for state in std::iter::once(start).chain(0..states) {
        let mut without_reading = IndexSet::<State, hashbrown::DefaultHashBuilder>::from_iter([state]);
        let mut done = 0;
        while let Some(&reached) = without_reading.get_index(done) {
            done += 1;
            budget.spend(4 + 8 * leaving[reached as usize].len())?;
            for &(number, part, to) in &leaving[reached as usize] {
                outer.add_numbered(Edge { label: Action::Splice(number).label(), target: to + 1 });
                without_reading.extend(part.accepts_at(START).then_some(to));
            }
        }
        outer.end_state(without_reading.contains(&end));
        budget.check_memory(outer.bytes())?;
    }
    let parts: Vec<_> = edges.iter().map(|(_, part, _)| part.clone()).collect();
    Ok(splice(outer, &parts, budget)?.finish())
}
