//! Anchors, word boundaries and look-around, all by one construction.
//!
//! An assertion is an automaton over strings with one marker, which accepts `u#v` if the assertion holds
//! between `u` and `v`. Negation is complement, and nesting is recursion.

use std::sync::Arc;

use regex_automata::util::look::{Look, LookMatcher};
use smallvec::SmallVec;

use crate::automaton::{Assertion, Automaton, CharSet, Compiled, Conjunction, Draft};
use crate::error::Result;
use crate::limits::{Budget, allowance};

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

/// The assertion that a regex over marked strings describes, or its negation.
pub fn of_marked(marked: Compiled, negated: bool, budget: &Budget) -> Result<Assertion> {
    let dfa = budget.try_within(allowance::LOOK_AROUND_DFA, || match &marked {
        Compiled::Automaton(nfa) => dfa_of(nfa, negated, budget),
        Compiled::Machine(machine) => dfa_of(&machine.unfold(budget)?, negated, budget),
    })?;
    Ok(match dfa {
        Some(dfa) => Assertion::Dfa(Arc::new(dfa)),
        None => Assertion::OnDemand { marked: Arc::new(marked), negated },
    })
}

fn dfa_of(marked: &Automaton, negated: bool, budget: &Budget) -> Result<Automaton> {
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
