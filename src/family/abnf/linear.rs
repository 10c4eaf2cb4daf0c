//! Rules that call each other only last, or only first. Those are regular: each rule is a state, and what
//! it reads beside the call is an edge.

use super::rules::Call;
use super::syntax::Node;
use crate::automaton::State;

/// Where the calls stand.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Last,
    First,
}

/// State `i` is the `i`-th rule of the circle, and the state after those is [`exit`](Self::exit). Edges
/// point from a caller to its callee, which for [`Side::First`] is against the direction of reading.
pub(super) struct Linear<'a> {
    pub side: Side,
    pub exit: State,
    pub states: State,
    /// Each label is a sequence.
    pub edges: Vec<(State, &'a [Node<Call>], State)>,
    /// The numbers of the circle's rules, ascending.
    circle: &'a [usize],
}

impl<'a> Linear<'a> {
    /// `None` if the rules of the circle, which have these bodies, truly nest.
    pub fn of(circle: &'a [usize], bodies: &[&'a Node<Call>]) -> Option<Self> {
        [Side::Last, Side::First].into_iter().find_map(|side| {
            let exit = circle.len() as State;
            let mut linear = Self { side, exit, states: exit + 1, edges: Vec::new(), circle };
            (0..).zip(bodies).all(|(state, body)| linear.add(state, body)).then_some(linear)
        })
    }

    /// Adds the paths of `node` from a state. Returns whether all its calls are on the right side.
    fn add(&mut self, from: State, node: &'a Node<Call>) -> bool {
        if !self.calls_circle(node) {
            self.edges.push((from, std::slice::from_ref(node), self.exit));
            return true;
        }
        match node {
            Node::Call(call) => {
                self.edges.push((from, &[], self.circle.partition_point(|&rule| rule < call.rule) as State));
                true
            }
            Node::Either(options) => options.iter().all(|option| self.add(from, option)),
            Node::Repeat { body, min, max: Some(1) } => {
                self.edges.extend((*min == 0).then_some((from, &[][..], self.exit)));
                self.add(from, body)
            }
            Node::Concat(parts) => {
                let split = if self.side == Side::Last { parts.split_last() } else { parts.split_first() };
                let Some((calling, others)) = split else { return false };
                let between = self.states;
                self.states += 1;
                self.edges.push((from, others, between));
                !others.iter().any(|other| self.calls_circle(other)) && self.add(between, calling)
            }
            _ => false,
        }
    }

    fn calls_circle(&self, node: &Node<Call>) -> bool {
        node.calls().iter().any(|call| self.circle.binary_search(&call.rule).is_ok())
    }
}
