//! The minimal DFA as a Graphviz file.

use super::Language;
use crate::automaton::{Automaton, CharSet, Extent, START, State};
use crate::error::Result;
use crate::expr::spell_class;
use crate::limits::Budget;
use crate::text::abridge;

const LONGEST_LABEL: usize = 48;
const ON_CYCLE: &str = r##", color="#d55e00", fontcolor="#d55e00", penwidth=2"##;

impl Language {
    /// Its minimal DFA in the DOT language, without the dead state. If the language is infinite,
    /// one cycle that makes it so is marked.
    ///
    /// # Errors
    /// A limit.
    pub fn to_dot(&self, budget: &Budget) -> Result<String> {
        let minimal = self.minimal(budget)?;
        let dfa = minimal.nfa(budget)?;
        budget.spend(40 * dfa.size())?;
        budget.check_memory(160 * dfa.size())?;
        let (caption, cycle) = match minimal.extent(budget)? {
            Extent::Empty => ("no strings", Vec::new()),
            Extent::Finite(_) => ("finite: no cycle", Vec::new()),
            Extent::Infinite(pump) => ("infinite: the bold cycle can repeat", cycle(&dfa, &pump.u, &pump.v)),
        };
        let labels: Vec<String> = dfa.labels().iter().map(label).collect();
        let mut dot = format!("digraph language {{\n  rankdir=LR;\n  label=\"{caption}\";\n");
        dot += "  node [shape=circle];\n  edge [fontname=\"monospace\"];\n  start [shape=point];\n  start -> 0;\n";
        for state in dfa.states() {
            if dfa.accepts_at(state) {
                dot += &format!("  {state} [shape=doublecircle];\n");
            }
            for edge in dfa.edges(state) {
                let style = if cycle.binary_search(&(state, edge.target)).is_ok() { ON_CYCLE } else { "" };
                dot += &format!(
                    "  {state} -> {} [label=\"{}\"{style}];\n",
                    edge.target, labels[edge.label as usize]
                );
            }
        }
        Ok(dot + "}\n")
    }
}

/// The edges that the DFA takes on `round` after it has read `lead`, sorted.
fn cycle(dfa: &Automaton, lead: &str, round: &str) -> Vec<(State, State)> {
    let mut state = dfa.walk(lead).unwrap_or(START);
    let mut edges = Vec::new();
    for c in round.chars() {
        let next = dfa.step(state, c).unwrap_or(state);
        edges.push((state, next));
        state = next;
    }
    edges.sort_unstable();
    edges
}

/// Graphviz reads backslash escapes and HTML entities even in a quoted label.
fn label(set: &CharSet) -> String {
    let spelled = if *set == CharSet::single(' ') { "[ ]".into() } else { spell_class(set) };
    let mut text = abridge(&spelled, LONGEST_LABEL);
    if text != spelled {
        text += &format!(" ({} characters)", set.len());
    }
    text.replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;")
}
