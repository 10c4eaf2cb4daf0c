//! A few facts about each automaton that settle most intersections without a product.

use super::{Automaton, CharSet, Reach, START, UNBOUNDED};

/// Each field is a mask of ASCII characters. Bit 0 stands for NUL and for all that is not ASCII.
#[derive(Debug)]
pub(super) struct Prefilter {
    /// Characters that can come first, second and third.
    opening: [u128; 3],
    /// Characters that can come last.
    last: u128,
    /// Characters that occur at all.
    used: u128,
    /// Single characters that every string holds.
    needed: u128,
    /// Characters that may be on a cycle.
    repeated: u128,
}

const NOT_ASCII: u128 = 1;

fn mask_of(set: &CharSet) -> u128 {
    set.ascii_mask() | if *set == CharSet::from_mask(set.ascii_mask()) { 0 } else { NOT_ASCII }
}

impl Prefilter {
    fn new(automaton: &Automaton) -> Self {
        let masks: Vec<u128> = automaton.labels().iter().map(mask_of).collect();
        let mut prefilter = Self { opening: [0; 3], last: 0, used: 0, needed: 0, repeated: 0 };
        let mut layer = vec![START];
        for opening in &mut prefilter.opening {
            let edges = || layer.iter().flat_map(|&state| automaton.edges(state));
            *opening = edges().fold(0, |mask, edge| mask | masks[edge.label as usize]);
            layer = edges().map(|edge| edge.target).collect();
            layer.sort_unstable();
            layer.dedup();
        }
        for edge in &automaton.edges {
            let (mask, reach) = (masks[edge.label as usize], automaton.reach(edge.target));
            prefilter.used |= mask;
            prefilter.last |= if reach.shortest == 0 { mask } else { 0 };
            prefilter.repeated |= if reach.longest == UNBOUNDED { mask } else { 0 };
        }
        prefilter.needed = needed(automaton, &masks);
        prefilter
    }
}

/// The characters on every path to acceptance, as a greatest fixed point. Each state's set can
/// shrink at most 128 times.
fn needed(automaton: &Automaton, masks: &[u128]) -> u128 {
    let mut on_the_way = vec![None; automaton.len()];
    on_the_way[START as usize] = Some(0u128);
    let mut changed = std::collections::VecDeque::from([START]);
    while let Some(state) = changed.pop_front() {
        let before = on_the_way[state as usize].unwrap_or_default();
        for edge in automaton.edges(state) {
            let mask = masks[edge.label as usize];
            let after = before | if mask.is_power_of_two() { mask } else { 0 };
            let known = &mut on_the_way[edge.target as usize];
            if known.is_none_or(|known| known & !after != 0) {
                *known = Some(known.map_or(after, |known| known & after));
                changed.push_back(edge.target);
            }
        }
    }
    let ends = automaton.states().filter(|&state| automaton.accepts_at(state));
    ends.filter_map(|state| on_the_way[state as usize]).fold(u128::MAX, |all, one| all & one)
}

impl Automaton {
    #[inline]
    fn prefilter(&self) -> &Prefilter {
        self.prefilter.get_or_init(|| Box::new(Prefilter::new(self)))
    }

    /// If this is false, some string of this automaton is not in `other`.
    #[inline]
    pub fn may_lie_inside(&self, other: &Self) -> bool {
        let (inner, outer) = (self.prefilter(), other.prefilter());
        let (low, high) = (self.reach(START), other.reach(START));
        let mut beyond = (inner.last & !outer.last) | (inner.used & !outer.used);
        for (own, allowed) in inner.opening.iter().zip(outer.opening) {
            beyond |= own & !allowed;
        }
        let lacking = outer.needed & !inner.needed & !NOT_ASCII;
        self.is_empty()
            || (low.shortest >= high.shortest && low.longest <= high.longest && beyond | lacking == 0)
    }
}

/// What the prefilters prove about an intersection.
#[derive(PartialEq)]
pub(super) enum Prefiltered {
    Empty,
    AtMostFinite,
    Undecided,
}

#[inline]
pub(super) fn prefilter(automata: &[&Automaton]) -> Prefiltered {
    let all = u128::MAX;
    let mut common = Prefilter { opening: [all; 3], last: all, used: all, needed: 0, repeated: all };
    let mut reach = Reach { shortest: 0, longest: UNBOUNDED };
    for automaton in automata {
        let own = automaton.prefilter();
        common.opening.iter_mut().zip(own.opening).for_each(|(mask, own)| *mask &= own);
        common.last &= own.last;
        common.used &= own.used;
        common.needed |= own.needed;
        common.repeated &= own.repeated;
        reach = reach.and(automaton.reach(START));
    }
    let blocked = common.opening.iter().take(reach.shortest as usize).any(|&mask| mask == 0);
    if reach.is_empty()
        || blocked
        || (reach.shortest > 0 && common.last == 0)
        || common.needed & !common.used != 0
    {
        Prefiltered::Empty
    } else if common.repeated == 0 {
        Prefiltered::AtMostFinite
    } else {
        Prefiltered::Undecided
    }
}
