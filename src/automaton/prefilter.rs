//! A few facts about a set of strings that settle most questions without a product. They can be read
//! off an automaton, or put together along a regex.

use super::{Automaton, CharSet, Reach, START, UNBOUNDED};

/// Each mask has a bit for each ASCII character. Bit 0 stands for NUL and for all that is not ASCII.
#[derive(Clone, Debug)]
pub struct Prefilter {
    pub reach: Reach,
    /// Characters that may come first, second and third.
    opening: [u128; 3],
    /// Characters that may come last.
    last: u128,
    /// Characters that may occur at all.
    used: u128,
    /// Single characters that every string holds.
    needed: u128,
    /// Characters that may be on a cycle.
    repeated: u128,
}

const NOT_ASCII: u128 = 1;

#[inline]
fn mask_of(set: &CharSet) -> u128 {
    set.ascii_mask() | if *set == CharSet::from_mask(set.ascii_mask()) { 0 } else { NOT_ASCII }
}

#[inline]
fn if_single(mask: u128) -> u128 {
    if mask & mask.wrapping_sub(1) == 0 { mask } else { 0 }
}

impl Prefilter {
    pub const EMPTY_STRING: Self =
        Self { reach: Reach::exactly(0), opening: [0; 3], last: 0, used: 0, needed: 0, repeated: 0 };
    pub const NOTHING: Self = Self { reach: Reach::NONE, needed: u128::MAX, ..Self::EMPTY_STRING };
    pub const ANYTHING: Self = Self {
        reach: Reach::ALL,
        opening: [u128::MAX; 3],
        last: u128::MAX,
        used: u128::MAX,
        needed: 0,
        repeated: u128::MAX,
    };

    fn of_automaton(automaton: &Automaton) -> Self {
        let masks: Vec<u128> = automaton.labels().iter().map(mask_of).collect();
        let mut prefilter = Self { reach: automaton.reach(START), ..Self::EMPTY_STRING };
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

    /// Appends one character of `set` to each string.
    #[inline]
    pub fn then_one_of(&mut self, set: &CharSet) {
        let mask = mask_of(set);
        if mask == 0 || self.reach.is_empty() {
            *self = Self::NOTHING;
            return;
        }
        for position in self.reach.shortest..self.reach.longest.saturating_add(1).min(3) {
            self.opening[position as usize] |= mask;
        }
        self.reach = self.reach.then(Reach::exactly(1));
        self.last = mask;
        self.used |= mask;
        self.needed |= if_single(mask);
    }

    /// Appends one of the other's strings to each string.
    #[inline]
    pub fn then(&mut self, other: &Self) {
        if self.reach.is_empty() || other.reach.is_empty() {
            *self = Self::NOTHING;
            return;
        }
        for length in self.reach.shortest..self.reach.longest.saturating_add(1).min(3) {
            self.opening[length as usize..]
                .iter_mut()
                .zip(other.opening)
                .for_each(|(own, next)| *own |= next);
        }
        self.reach = self.reach.then(other.reach);
        self.last = other.last | if other.reach.shortest == 0 { self.last } else { 0 };
        self.used |= other.used;
        self.needed |= other.needed;
        self.repeated |= other.repeated;
    }

    #[inline]
    pub fn or(&mut self, other: &Self) {
        self.reach = self.reach.or(other.reach);
        self.opening.iter_mut().zip(other.opening).for_each(|(own, other)| *own |= other);
        self.last |= other.last;
        self.used |= other.used;
        self.needed &= other.needed;
        self.repeated |= other.repeated;
    }

    #[inline]
    pub fn and(&mut self, other: &Self) {
        self.reach = self.reach.and(other.reach);
        self.opening.iter_mut().zip(other.opening).for_each(|(own, other)| *own &= other);
        self.last &= other.last;
        self.used &= other.used;
        self.needed |= other.needed;
        self.repeated &= other.repeated;
    }

    #[inline]
    pub fn repeat(&mut self, min: u32, max: Option<u32>) {
        if max.is_some_and(|max| max < min) {
            *self = Self::NOTHING;
        } else if max == Some(0) || (min == 0 && self.reach.is_empty()) {
            *self = Self::EMPTY_STRING;
        } else {
            if max != Some(1) {
                let used = self.used;
                self.opening
                    .iter_mut()
                    .skip(self.reach.shortest.max(1) as usize)
                    .for_each(|mask| *mask = used);
            }
            self.reach = self.reach.repeated(min, max);
            self.needed = if min == 0 { 0 } else { self.needed };
            self.repeated = if max.is_none() { self.used } else { self.repeated };
        }
    }

    /// A proof that there is no string.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.reach.is_empty()
            || self.opening.iter().take(self.reach.shortest as usize).any(|&mask| mask == 0)
            || (self.reach.shortest > 0 && self.last == 0)
            || self.needed & !self.used != 0
    }

    /// A proof that there are finitely many.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.repeated == 0 || self.reach.longest != UNBOUNDED
    }

    /// If this is false, the string is not one of them. It looks only at the length and the two ends.
    #[inline]
    pub fn may_hold(&self, string: &str) -> bool {
        let bit = |byte: &u8| if byte.is_ascii() { 1 << byte } else { NOT_ASCII };
        let bytes = string.as_bytes();
        // A character has up to four bytes, and bytes are positions only up to the first that is not ASCII.
        let most_bytes =
            (self.reach.longest as usize).saturating_mul(if self.used & NOT_ASCII == 0 { 1 } else { 4 });
        let mut opening = bytes.iter().zip(self.opening);
        bytes.len() >= self.reach.shortest as usize
            && (bytes.len() <= most_bytes || self.reach.longest == UNBOUNDED)
            && bytes.last().is_none_or(|byte| self.last & bit(byte) != 0)
            && opening
                .find(|&(byte, mask)| mask & bit(byte) == 0 || !byte.is_ascii())
                .is_none_or(|(byte, mask)| mask & bit(byte) != 0)
    }

    /// The same, by the characters that the string has.
    #[inline]
    pub fn may_hold_characters(&self, string: &str) -> bool {
        let present =
            string.bytes().fold(0, |mask, byte| mask | if byte.is_ascii() { 1 << byte } else { NOT_ASCII });
        (present & !self.used) | (self.needed & !present) == 0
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
            let after = before | if_single(masks[edge.label as usize]);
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
    pub fn prefilter(&self) -> &Prefilter {
        self.prefilter.get_or_init(|| Box::new(Prefilter::of_automaton(self)))
    }

    /// If this is false, some string of this automaton is not among those that `outer` describes.
    #[inline]
    pub fn may_lie_inside(&self, outer: &Prefilter) -> bool {
        let inner = self.prefilter();
        let mut beyond = (inner.last & !outer.last) | (inner.used & !outer.used);
        for (own, allowed) in inner.opening.iter().zip(outer.opening) {
            beyond |= own & !allowed;
        }
        let lacking = outer.needed & !inner.needed & !NOT_ASCII;
        self.is_empty() || (inner.reach.and(outer.reach) == inner.reach && beyond | lacking == 0)
    }
}
