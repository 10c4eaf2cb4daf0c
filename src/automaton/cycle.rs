//! Is a product empty, finite or infinite? It is infinite exactly if some cycle can reach
//! acceptance, so a depth-first search can stop at the first such cycle.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::Range;

use bit_set::BitSet;
use petgraph::visit::{DfsPostOrder, GraphBase, IntoNeighbors, VisitMap};

use super::antichain::Antichain;
use super::product::Product;
use super::{START, State};
use crate::error::{Error, Result};
use crate::limits::Budget;

/// How many strings a language has, roughly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finiteness {
    /// None.
    Empty,
    /// At least one, and finitely many.
    Finite,
    /// Infinitely many.
    Infinite,
}

impl Finiteness {
    pub(crate) fn of(is_empty: bool, is_finite: bool) -> Self {
        match (is_empty, is_finite) {
            (true, _) => Self::Empty,
            (false, true) => Self::Finite,
            (false, false) => Self::Infinite,
        }
    }
}

/// [`Finiteness`] with its evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Extent {
    /// No string.
    Empty,
    /// Finitely many strings, and one of them.
    Finite(String),
    /// Infinitely many strings, and a way to write infinitely many of them.
    Infinite(Pump),
}

impl Extent {
    /// For a question that wants no evidence.
    #[inline]
    pub(crate) fn blank(finiteness: Finiteness) -> Self {
        match finiteness {
            Finiteness::Empty => Self::Empty,
            Finiteness::Finite => Self::Finite(String::new()),
            Finiteness::Infinite => {
                Self::Infinite(Pump { u: String::new(), v: String::new(), w: String::new() })
            }
        }
    }

    /// One of the strings.
    pub(crate) fn into_string(self) -> Option<String> {
        match self {
            Self::Empty => None,
            Self::Finite(string) => Some(string),
            Self::Infinite(pump) => Some(pump.string(0)),
        }
    }

    /// The verdict without its evidence.
    pub fn finiteness(&self) -> Finiteness {
        match self {
            Self::Empty => Finiteness::Empty,
            Self::Finite(_) => Finiteness::Finite,
            Self::Infinite(_) => Finiteness::Infinite,
        }
    }
}

/// The proof that a language is infinite: it holds `u vⁿ w` for every n, and `v` is not empty.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Pump {
    /// Leads to the cycle.
    pub u: String,
    /// Goes round it.
    pub v: String,
    /// Leads on to acceptance.
    pub w: String,
}

impl Pump {
    /// The string `u vⁿ w`.
    pub fn string(&self, n: usize) -> String {
        [self.u.as_str(), &self.v.repeat(n), &self.w].concat()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    AnyString,
    LiveCycle,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    /// It is on the current path.
    open: bool,
    finished: bool,
    /// Acceptance is known to be reachable from here.
    live: bool,
    on_cycle: bool,
    /// Its place on the path, while it is open.
    depth: u32,
}

/// A state on the path from the start to where the search stands.
struct Step {
    state: State,
    /// A state on a cycle that has a path to this one.
    after_cycle: Option<State>,
    /// The depth of the nearest live state on the path, this one included.
    live_depth: Option<u32>,
}

pub(super) struct CycleSearch<'a> {
    product: Product<'a>,
    budget: &'a Budget,
    goal: Goal,
    antichain: Antichain,
    marks: Vec<Marks>,
    path: Vec<Step>,
    successors: Vec<State>,
    any_string: bool,
    /// A state that is live and on a cycle.
    pivot: Option<State>,
    failure: Option<Error>,
}

impl<'a> CycleSearch<'a> {
    pub fn run(product: Product<'a>, goal: Goal, budget: &'a Budget) -> Result<Self> {
        let graph = Graph(RefCell::new(Self {
            product,
            budget,
            goal,
            antichain: Antichain::default(),
            marks: Vec::with_capacity(64),
            path: Vec::with_capacity(32),
            successors: Vec::with_capacity(16),
            any_string: false,
            pivot: None,
            failure: None,
        }));
        // Unlike petgraph's other searches this one does not recurse, so depth is no danger.
        let mut dfs = DfsPostOrder {
            stack: Vec::with_capacity(64),
            discovered: Visited::new(),
            finished: Visited::new(),
        };
        dfs.move_to(START);
        while dfs.next(&graph).is_some() {
            let mut search = graph.0.borrow_mut();
            if !search.is_over() {
                search.leave();
            }
            if search.is_over() {
                break;
            }
        }
        let mut search = graph.0.into_inner();
        search.failure.take().map_or(Ok(search), Err)
    }

    pub fn finiteness(&self) -> Finiteness {
        match (self.pivot, self.any_string) {
            (Some(_), _) => Finiteness::Infinite,
            (None, true) => Finiteness::Finite,
            (None, false) => Finiteness::Empty,
        }
    }

    pub fn evidence(mut self) -> Result<Extent> {
        let accepting = |product: &Product, state| product.accepts_at(state);
        Ok(match self.pivot {
            Some(pivot) => Extent::Infinite(Pump {
                u: self.string_between(START, false, |_, state| state == pivot)?,
                v: self.string_between(pivot, true, |_, state| state == pivot)?,
                w: self.string_between(pivot, false, accepting)?,
            }),
            None if self.any_string => Extent::Finite(self.string_between(START, false, accepting)?),
            None => Extent::Empty,
        })
    }

    fn is_over(&self) -> bool {
        self.pivot.is_some() || self.failure.is_some() || (self.any_string && self.goal == Goal::AnyString)
    }

    /// Expands a state into `successors`, and looks for edges back to the path, which close a cycle.
    ///
    /// Every state on the path can reach this one. So a cycle is live if it comes before a live state
    /// on the path (`after_cycle`), or closes at or before one (`live_depth`).
    fn enter(&mut self, state: State) -> Result<()> {
        let Self { product, marks, path, successors, .. } = self;
        let mut live = product.accepts_at(state);
        let wanted =
            self.goal == Goal::LiveCycle || (!live && self.antichain.admit(product, state, self.budget)?);
        if wanted {
            product.search_bytes = 16 * marks.len() + 32 * path.len();
            product.successors(state, |_, target| successors.push(target))?;
        }
        marks.resize(product.tuples.len(), Marks::default());
        let depth = path.len() as u32;
        marks[state as usize] = Marks { open: true, depth, ..Marks::default() };
        let (mut after_cycle, mut live_depth) =
            path.last().map_or((None, None), |step| (step.after_cycle, step.live_depth));
        for &target in successors.iter() {
            let seen = &mut marks[target as usize];
            live |= seen.finished && seen.live;
            if seen.open {
                seen.on_cycle = true;
                after_cycle = Some(target);
                if live_depth.is_some_and(|live| seen.depth <= live) {
                    self.pivot = Some(target);
                }
            }
        }
        if live {
            marks[state as usize].live = true;
            live_depth = Some(depth);
            self.any_string = true;
            self.pivot = self.pivot.or(after_cycle);
        }
        path.push(Step { state, after_cycle, live_depth });
        Ok(())
    }

    /// Takes the finished state off the path. If it is live, so is the one before it.
    fn leave(&mut self) {
        let Some(Step { state, .. }) = self.path.pop() else { return };
        let marks = &mut self.marks[state as usize];
        (marks.open, marks.finished) = (false, true);
        if !marks.live {
            return;
        }
        if marks.on_cycle {
            self.pivot = Some(state);
        }
        let depth = self.path.len() as u32;
        if let Some(parent) = self.path.last_mut() {
            parent.live_depth = Some(depth - 1);
            self.marks[parent.state as usize].live = true;
        }
    }

    /// A shortest string from `from` to a `wanted` state, through visited states only.
    fn string_between(
        &mut self,
        from: State,
        nonempty: bool,
        wanted: impl Fn(&Product, State) -> bool,
    ) -> Result<String> {
        if !nonempty && wanted(&self.product, from) {
            return Ok(String::new());
        }
        let mut came_from: Vec<Option<(State, char)>> = vec![None; self.marks.len()];
        self.product.search_bytes = 24 * self.marks.len();
        let mut queue = VecDeque::from([from]);
        let mut edges = Vec::new();
        while let Some(state) = queue.pop_front() {
            self.product.successors(state, |label, target| edges.push((label.representative(), target)))?;
            for (c, target) in edges.drain(..) {
                if wanted(&self.product, target) {
                    let (mut backwards, mut at) = (vec![c], state);
                    while let Some((before, c)) = came_from[at as usize] {
                        backwards.push(c);
                        at = before;
                    }
                    return Ok(backwards.iter().rev().collect());
                }
                let visited =
                    self.marks.get(target as usize).is_some_and(|marks| marks.open || marks.finished);
                if visited && target != from && came_from[target as usize].is_none() {
                    came_from[target as usize] = Some((state, c));
                    queue.push_back(target);
                }
            }
        }
        unreachable!("the search saw a path")
    }
}

/// The product as petgraph sees it: asking for a state's neighbours is what creates them.
struct Graph<'a>(RefCell<CycleSearch<'a>>);

impl GraphBase for Graph<'_> {
    type NodeId = State;
    type EdgeId = ();
}

impl<'g, 'a> IntoNeighbors for &'g Graph<'a> {
    type Neighbors = Successors<'g, 'a>;

    fn neighbors(self, state: State) -> Self::Neighbors {
        let mut search = self.0.borrow_mut();
        search.successors.clear();
        search.failure = search.enter(state).err();
        // Once the search is over, giving no neighbours makes petgraph return at once.
        let left = 0..if search.is_over() { 0 } else { search.successors.len() };
        Successors { search, left }
    }
}

/// Yields the most promising successor last, since the search takes them off a stack.
struct Successors<'g, 'a> {
    search: std::cell::RefMut<'g, CycleSearch<'a>>,
    left: Range<usize>,
}

impl Iterator for Successors<'_, '_> {
    type Item = State;

    fn next(&mut self) -> Option<State> {
        self.left.next_back().map(|i| self.search.successors[i])
    }
}

/// A set of states that grows with the product.
struct Visited(BitSet<u64>);

impl Visited {
    fn new() -> Self {
        Self(BitSet::with_capacity_general(256))
    }
}

impl VisitMap<State> for Visited {
    fn visit(&mut self, state: State) -> bool {
        let state = state as usize;
        if state >= self.0.get_ref().len() {
            self.0.get_mut().grow(state + 1, false);
        }
        self.0.insert(state)
    }

    fn is_visited(&self, state: &State) -> bool {
        self.0.contains(*state as usize)
    }

    fn unvisit(&mut self, state: State) -> bool {
        self.0.remove(state as usize)
    }
}
