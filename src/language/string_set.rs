//! A set of strings in one buffer.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::limits::Weigh;

/// Distinct strings in order of arrival. Each takes about twenty bytes beyond its text, where a
/// `HashSet<String>` takes fifty and an allocation.
#[derive(Clone, Debug, Default)]
pub struct StringSet {
    text: String,
    ends: Vec<usize>,
    /// Each string's hash and position. With the hash at hand, growing never reads a string.
    settled: HashTable<(u32, u32)>,
    /// The same for the latest strings, which move to `settled` in batches. Writes to a large table miss
    /// the processor's cache, and only in a batch can those misses overlap.
    recent: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
}

/// A smaller table stays in the processor's cache, so batches would only add work.
const FEWEST_SETTLED: usize = 110_000;
const MOST_RECENT: usize = 3500;

fn widen(&(hash, _): &(u32, u32)) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn string_at<'a>(text: &'a str, ends: &[usize], position: usize) -> &'a str {
    &text[position.checked_sub(1).map_or(0, |before| ends[before])..ends[position]]
}

impl StringSet {
    /// Adds a string, and says whether it is new.
    #[inline]
    pub fn insert(&mut self, string: &str) -> bool {
        self.len() == self.insert_full(string)
    }

    /// Adds a string unless it is there, and returns its position.
    #[inline]
    pub(crate) fn insert_full(&mut self, string: &str) -> usize {
        let entry = (self.hasher.hash_one(string) as u32, self.len() as u32);
        let Self { text, ends, settled, recent, .. } = self;
        if settled.is_empty() {
            if recent.len() == FEWEST_SETTLED {
                std::mem::swap(settled, recent);
            } else if recent.len() == recent.capacity() {
                // Growing fourfold moves each entry a third as often.
                recent.reserve((3 * recent.len()).min(FEWEST_SETTLED - recent.len()), widen);
            }
        } else if recent.len() == MOST_RECENT {
            recent.drain().for_each(|entry| _ = settled.insert_unique(widen(&entry), entry, widen));
        }
        let same =
            |&(known, at): &(u32, u32)| known == entry.0 && string_at(text, ends, at as usize) == string;
        if let Some(&(_, at)) = settled.find(widen(&entry), same) {
            return at as usize;
        }
        let at = recent.entry(widen(&entry), same, widen).or_insert(entry).get().1;
        if at == entry.1 {
            text.push_str(string);
            ends.push(text.len());
        }
        at as usize
    }

    /// How many distinct strings arrived before this one, if it is there.
    #[inline]
    pub fn position(&self, string: &str) -> Option<usize> {
        self.find(self.hasher.hash_one(string) as u32, string)
    }

    #[inline]
    fn find(&self, hash: u32, string: &str) -> Option<usize> {
        let same = |&(known, at): &(u32, u32)| known == hash && &self[at as usize] == string;
        let found =
            self.recent.find(widen(&(hash, 0)), same).or_else(|| self.settled.find(widen(&(hash, 0)), same));
        found.map(|&(_, at)| at as usize)
    }

    /// Whether the string is there.
    #[inline]
    pub fn contains(&self, string: &str) -> bool {
        self.position(string).is_some()
    }

    /// The number of strings.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The strings, in order of arrival.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        self.since(0)
    }

    /// The strings that arrived after the first `count`.
    pub fn since(&self, count: usize) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator + Clone {
        (count..self.len()).map(|position| &self[position])
    }
}

impl Weigh for StringSet {
    fn bytes(&self) -> usize {
        self.text.len() + 24 * self.len()
    }
}

impl std::ops::Index<usize> for StringSet {
    type Output = str;

    #[inline]
    fn index(&self, position: usize) -> &str {
        string_at(&self.text, &self.ends, position)
    }
}

impl<S: AsRef<str>> FromIterator<S> for StringSet {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut set = Self::default();
        strings.into_iter().for_each(|string| _ = set.insert(string.as_ref()));
        set
    }
}
