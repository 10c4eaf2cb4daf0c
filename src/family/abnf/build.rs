//! The automaton of each rule, callees first. Each is minimised before it is used, or a grammar would
//! grow exponentially as it is written out.

use std::sync::Arc;

use hashbrown::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::Dfs;

use super::linear::{Linear, Side};
use super::rules::{Call, Rule};
use super::syntax::Node;
use crate::automaton::{Automaton, CharSet, State};
use crate::error::{Error, Result, Setting};
use crate::expr::{Expr, network};
use crate::limits::{Budget, Weigh, allowance};

pub(super) type Built = Result<Arc<Automaton>>;

pub(super) struct Builder<'a> {
    rules: &'a [Rule<'a>],
    depth: Option<u32>,
    budget: Budget,
    /// By the number of the rule.
    pub built: HashMap<usize, Built>,
    /// The rules that `depth` has cut short.
    pub nesting: Vec<usize>,
    bytes: usize,
}

/// The rules of a circle that nests, and how many times each is open.
struct Unfolding<'a> {
    circle: &'a [usize],
    depth: u32,
    open: Vec<u32>,
    /// By the place of a rule in the circle, and what was open when it was called.
    known: HashMap<(usize, Vec<u32>), Arc<Automaton>>,
    bytes: usize,
}

impl<'a> Builder<'a> {
    pub fn new(rules: &'a [Rule<'a>], depth: Option<u32>, budget: Budget) -> Self {
        Self { rules, depth, budget, built: HashMap::new(), nesting: Vec::new(), bytes: 0 }
    }

    /// Builds these rules and all that they call. Each circle of rules has a budget of its own.
    pub fn build(&mut self, wanted: impl Iterator<Item = usize>) -> Result<()> {
        for circle in self.circles(wanted) {
            self.budget.next_question();
            let first = &self.rules[circle[0]];
            match self.circle(&circle).map_err(|error| error.about(first.source.place(first.name_span.start)))
            {
                Ok(automata) => {
                    self.bytes += automata.iter().map(|automaton| automaton.bytes()).sum::<usize>();
                    self.budget.check_memory(self.bytes)?;
                    self.built.extend(circle.into_iter().zip(automata.into_iter().map(Ok)));
                }
                Err(fault) => self.built.extend(circle.into_iter().map(|rule| (rule, Err(fault.clone())))),
            }
        }
        Ok(())
    }

    /// The sets of rules that call each other, callees first. Most have one rule.
    fn circles(&self, wanted: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let root = self.rules.len();
        let calls = (0..root)
            .flat_map(|caller| self.rules[caller].calls().into_iter().map(move |call| (caller, call.rule)));
        let edges = calls.chain(wanted.chain([root]).map(|rule| (root, rule)));
        let graph = DiGraph::<(), (), usize>::from_edges(edges);
        let mut search = Dfs::new(&graph, NodeIndex::new(root));
        while search.next(&graph).is_some() {}
        let is_needed = |circle: &Vec<NodeIndex<usize>>| {
            circle[0].index() != root && search.discovered[circle[0].index()]
        };
        let ascending = |circle: Vec<NodeIndex<usize>>| {
            let mut rules: Vec<usize> = circle.into_iter().map(NodeIndex::index).collect();
            rules.sort_unstable();
            rules
        };
        kosaraju_scc(&graph).into_iter().filter(is_needed).map(ascending).collect()
    }

    fn circle(&mut self, circle: &[usize]) -> Result<Vec<Arc<Automaton>>> {
        let bodies = circle.iter().map(|&rule| self.body(rule)).collect::<Result<Vec<_>>>()?;
        let calls = || {
            circle.iter().flat_map(|&rule| self.rules[rule].calls().into_iter().map(move |call| (rule, call)))
        };
        let Some((caller, call)) = calls().find(|(_, call)| circle.binary_search(&call.rule).is_ok()) else {
            return Ok(vec![self.compile(std::slice::from_ref(bodies[0]), &HashMap::new())?]);
        };
        if let Some(linear) = Linear::of(circle, &bodies) {
            return self.linear(&linear);
        }
        let Some(depth) = self.depth else { return Err(self.nests(caller, call)) };
        let mut unfolding =
            Unfolding { circle, depth, open: vec![0; circle.len()], known: HashMap::new(), bytes: 0 };
        let automata =
            (0..circle.len()).map(|place| self.unfold(place, &mut unfolding)).collect::<Result<_>>()?;
        self.nesting.extend(circle);
        Ok(automata)
    }

    fn body(&self, rule: usize) -> Result<&'a Node<Call>> {
        self.rules[rule].body.as_ref().map_err(Error::clone)
    }

    fn nests(&self, caller: usize, call: &Call) -> Error {
        let (name, callee) = (self.rules[caller].name(), self.rules[call.rule].name());
        let through = if caller == call.rule { String::new() } else { format!(" through `{callee}`") };
        let message =
            format!("`{name}` nests inside itself{through}, and an automaton cannot count without end");
        self.rules[caller]
            .source
            .error(call.span.clone(), message)
            .advise(Setting::Depth, "lets a rule be open N times at once")
    }

    fn linear(&self, linear: &Linear) -> Result<Vec<Arc<Automaton>>> {
        let (mut edges, mut alive) = (Vec::new(), self.budget.reservation());
        for &(caller, label, callee) in &linear.edges {
            let (label, (from, to)) =
                (self.compile(label, &HashMap::new())?, in_reading_order(linear, caller, callee));
            alive.add(label.bytes())?;
            edges.push((from, label, to));
        }
        let of_rule = |rule: State| {
            let (start, end) = in_reading_order(linear, rule, linear.exit);
            let automaton =
                self.smallest(network(&edges, linear.states, start, end, &self.budget)?.into())?;
            alive.add(automaton.bytes()).map(|()| automaton)
        };
        (0..linear.exit).map(of_rule).collect()
    }

    /// The rule at `place` of the circle, as it is called while some rules are open.
    fn unfold(&self, place: usize, unfolding: &mut Unfolding) -> Built {
        self.budget.spend(10 + unfolding.open.len())?;
        if unfolding.open[place] == unfolding.depth {
            return Expr::Chars(CharSet::EMPTY).compile(&[], &self.budget);
        }
        let key = (place, unfolding.open.clone());
        if let Some(known) = unfolding.known.get(&key) {
            return Ok(known.clone());
        }
        unfolding.open[place] += 1;
        self.budget.check_nesting(unfolding.open.iter().sum())?;
        let (body, mut inner) = (self.body(unfolding.circle[place])?, HashMap::new());
        for call in body.calls() {
            if let Ok(callee) = unfolding.circle.binary_search(&call.rule) {
                inner.insert(call.rule, self.unfold(callee, unfolding)?);
            }
        }
        unfolding.open[place] -= 1;
        let automaton = self.compile(std::slice::from_ref(body), &inner)?;
        unfolding.bytes += automaton.bytes() + size_of_val(key.1.as_slice());
        self.budget.check_memory(self.bytes + unfolding.bytes)?;
        unfolding.known.insert(key, automaton.clone());
        Ok(automaton)
    }

    /// A sequence. `inner` has the callees that are not among those built.
    #[inline(never)]
    fn compile(&self, parts: &[Node<Call>], inner: &HashMap<usize, Arc<Automaton>>) -> Built {
        let callee = |call: &Call| {
            inner.get(&call.rule).map_or_else(|| self.built[&call.rule].clone(), |found| Ok(found.clone()))
        };
        if let [Node::Call(call)] = parts {
            return callee(call);
        }
        self.smallest(Expr::Concat(exprs(parts, &callee)?).compile(&[], &self.budget)?)
    }

    fn smallest(&self, nfa: Arc<Automaton>) -> Built {
        let dfa =
            self.budget.try_within(allowance::rule_dfa(nfa.size()), || nfa.determinize(&self.budget))?;
        Ok(dfa.map_or(nfa, Arc::new))
    }
}

fn in_reading_order(linear: &Linear, caller: State, callee: State) -> (State, State) {
    if linear.side == Side::Last { (caller, callee) } else { (callee, caller) }
}

fn exprs(nodes: &[Node<Call>], callee: &impl Fn(&Call) -> Built) -> Result<Vec<Expr>> {
    nodes.iter().map(|node| expr(node, callee)).collect()
}

fn expr(node: &Node<Call>, callee: &impl Fn(&Call) -> Built) -> Result<Expr> {
    Ok(match node {
        Node::Chars(set) => Expr::Chars(set.clone()),
        Node::Concat(parts) => Expr::Concat(exprs(parts, callee)?),
        Node::Either(options) => Expr::Either(exprs(options, callee)?),
        Node::Repeat { body, min, max } => expr(body, callee)?.repeated(*min, *max),
        Node::Call(call) => Expr::Automaton(callee(call)?),
    })
}
