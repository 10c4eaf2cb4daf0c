//! Tables that give numbers to labels and to lists of states.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use smallvec::SmallVec;

use super::CharSet;

/// Numbers the distinct labels of one automaton.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    sets: Vec<CharSet>,
    numbers: HashTable<u32>,
    hasher: DefaultHashBuilder,
    bytes: usize,
}

impl Labels {
    pub fn number(&mut self, set: CharSet) -> u32 {
        let Self { sets, numbers, hasher, bytes } = self;
        if sets.is_empty() {
            sets.reserve(24);
            *numbers = HashTable::with_capacity(24);
        }
        let rehash = |&n: &u32| hasher.hash_one(&sets[n as usize]);
        match numbers.entry(hasher.hash_one(&set), |&n| sets[n as usize] == set, rehash) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(slot) => {
                *bytes += set.bytes() + 8;
                sets.push(set);
                *slot.insert(sets.len() as u32 - 1).get()
            }
        }
    }

    pub fn sets(&self) -> &[CharSet] {
        &self.sets
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

impl std::ops::Index<u32> for Labels {
    type Output = CharSet;

    #[inline]
    fn index(&self, number: u32) -> &CharSet {
        &self.sets[number as usize]
    }
}

/// Numbers distinct lists, such as subsets or tuples of states, from 0 in order of arrival.
#[derive(Clone, Debug)]
pub struct Lists {
    items: Vec<u32>,
    starts: Vec<usize>,
    /// Each list's hash and number. With the hash at hand, growing never reads a list.
    numbers: HashTable<(u32, u32)>,
    /// A cell for every possible tuple within `bounds`, holding its number plus one, or 0. This replaces
    /// the hash table once enough of the possible tuples occur.
    grid: Vec<u32>,
    bounds: SmallVec<u32, 4>,
    cells: usize,
}

impl Default for Lists {
    fn default() -> Self {
        let mut starts = Vec::with_capacity(56);
        starts.push(0);
        Self {
            items: Vec::with_capacity(128),
            starts,
            numbers: HashTable::new(),
            grid: Vec::new(),
            bounds: SmallVec::new(),
            cells: usize::MAX,
        }
    }
}

impl Lists {
    const CELLS_PER_TUPLE: usize = 32;
    const FREE_CELLS: usize = 4096;

    /// For tuples whose items are below these bounds.
    pub fn of_tuples(bounds: impl IntoIterator<Item = u32>) -> Self {
        let bounds: SmallVec<_, 4> = bounds.into_iter().collect();
        let cells = bounds.iter().fold(1, |cells: usize, &bound| cells.saturating_mul(bound as usize));
        Self { bounds, cells, ..Self::default() }
    }

    /// The list's number, which is the old [`len`](Self::len) if the list is new.
    #[inline(always)]
    pub fn number(&mut self, list: &[u32]) -> u32 {
        if self.grid.is_empty() {
            if self.cells > Self::FREE_CELLS + Self::CELLS_PER_TUPLE * self.len() {
                return self.number_by_hash(list);
            }
            self.lay_grid();
        }
        let cell = self.cell(list);
        if self.grid[cell] == 0 {
            self.items.extend(list.iter().copied());
            self.starts.push(self.items.len());
            self.grid[cell] = self.len() as u32;
        }
        self.grid[cell] - 1
    }

    #[inline]
    fn cell(&self, tuple: &[u32]) -> usize {
        tuple.iter().zip(&self.bounds).fold(0, |cell, (&item, &bound)| cell * bound as usize + item as usize)
    }

    #[cold]
    fn lay_grid(&mut self) {
        (self.grid, self.numbers) = (vec![0; self.cells], HashTable::new());
        for number in 0..self.len() as u32 {
            let cell = self.cell(&self[number]);
            self.grid[cell] = number + 1;
        }
    }

    #[inline]
    fn number_by_hash(&mut self, list: &[u32]) -> u32 {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        // Each multiplication waits for the one before, so it takes in two items at once.
        let mix = |hash: u64, word: u64| (hash.rotate_left(26) ^ word).wrapping_mul(ODD);
        let (pairs, last) = list.as_chunks::<2>();
        let first = last.first().map_or(ODD, |&item| mix(ODD, item.into()));
        let hash =
            pairs.iter().fold(first, |hash, &[low, high]| mix(hash, u64::from(high) << 32 | u64::from(low)));
        let hash = (mix(hash, hash >> 32) >> 32) as u32;
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let Self { items, starts, numbers, .. } = self;
        if numbers.capacity() == 0 {
            *numbers = HashTable::with_capacity(56);
        }
        let same = |&(known, n): &(u32, u32)| {
            known == hash && items[starts[n as usize]..starts[n as usize + 1]] == *list
        };
        match numbers.entry(widen(hash), same, |&(hash, _)| widen(hash)) {
            Entry::Occupied(known) => known.get().1,
            Entry::Vacant(slot) => {
                items.extend_from_slice(list);
                starts.push(items.len());
                slot.insert((hash, starts.len() as u32 - 2)).get().1
            }
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    #[inline]
    pub fn bytes(&self) -> usize {
        4 * (self.items.len() + self.grid.len()) + 8 * self.starts.len() + 24 * self.numbers.len()
    }
}

impl std::ops::Index<u32> for Lists {
    type Output = [u32];

    #[inline]
    fn index(&self, number: u32) -> &[u32] {
        &self.items[self.starts[number as usize]..self.starts[number as usize + 1]]
    }
}
