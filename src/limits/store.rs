//! Caches that are bounded in bytes. quick_cache chooses what to evict.
//!
//! The *shared* store holds values whose loss nobody can observe, since each use is charged alike
//! with or without them. A private [`Store`] holds what does change later costs, such as the progress
//! of a search. One thread uses it, so it evicts the same values on every run.

use std::any::Any;
use std::hash::Hash;
use std::sync::{Arc, LazyLock};

use quick_cache::{DefaultHashBuilder, Lifecycle, OptionsBuilder, Weighter, sync, unsync};

use super::Budget;
use super::allowance::{self, MemoryShare};
use crate::error::Result;

/// What a cache's own tables take for each entry.
const ENTRY_BYTES: u64 = 128;
/// A cache starts with this. Its real capacity comes from the budget of whoever inserts.
const FIRST_CAPACITY: u64 = 1 << 28;

/// A value that knows how much memory it keeps alive.
pub(crate) trait Weigh {
    fn bytes(&self) -> usize;
}

/// Keys that are numbers hold nothing.
impl Weigh for usize {
    fn bytes(&self) -> usize {
        0
    }
}

impl Weigh for Key {
    fn bytes(&self) -> usize {
        0
    }
}

#[derive(Clone)]
struct ByBytes;

impl<K: Weigh, V: Weigh> Weighter<K, V> for ByBytes {
    #[inline]
    fn weight(&self, key: &K, value: &V) -> u64 {
        ENTRY_BYTES.saturating_add(key.bytes().saturating_add(value.bytes()) as u64)
    }
}

pub(crate) struct Store<K, V> {
    cache: unsync::Cache<K, V, ByBytes>,
    share: MemoryShare,
    /// The value last given out by [`entry`](Self::entry). It may grow, so it is weighed when it goes back.
    in_use: Option<(K, V)>,
}

impl<K: Clone + Eq + Hash + Weigh, V: Weigh> Store<K, V> {
    pub fn new(share: MemoryShare) -> Self {
        Self { cache: unsync::Cache::with_weighter(FIRST_CAPACITY, ByBytes), share, in_use: None }
    }

    /// The value for `key`, to be changed. It is made anew if it is not there, or has been evicted.
    #[inline]
    pub fn entry(&mut self, key: &K, budget: &Budget, make: impl FnOnce() -> Result<V>) -> Result<&mut V> {
        if self.in_use.as_ref().is_none_or(|(known, _)| known != key) {
            let value = self.take(key).map_or_else(make, Ok)?;
            if let Some((key, value)) = self.in_use.replace((key.clone(), value)) {
                self.insert(key, value, budget);
            }
        }
        Ok(&mut self.in_use.as_mut().expect("it was just filled").1)
    }

    /// For a store that is filled by [`insert`](Self::insert).
    #[inline]
    pub fn get(&self, key: &K) -> Option<&V> {
        self.cache.get(key)
    }

    pub fn take(&mut self, key: &K) -> Option<V> {
        self.cache.remove(key).map(|(_, value)| value)
    }

    pub fn insert(&mut self, key: K, value: V, budget: &Budget) {
        let capacity = budget.bytes_for(self.share) as u64;
        if capacity != self.cache.capacity() {
            self.cache.set_capacity(capacity);
        }
        self.cache.insert(key, value);
    }
}

/// The number of an owner, and a position among that owner's values.
pub(super) type Key = (u64, usize);

#[derive(Clone)]
struct SharedValue {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

impl Weigh for SharedValue {
    fn bytes(&self) -> usize {
        self.bytes
    }
}

/// A value may own further entries, which it removes as it drops. So it must drop outside the lock.
#[derive(Clone)]
struct DropOutsideLock;

impl Lifecycle<Key, SharedValue> for DropOutsideLock {
    type RequestState = Vec<SharedValue>;

    fn on_evict(&self, evicted: &mut Vec<SharedValue>, _: Key, value: SharedValue) {
        evicted.push(value);
    }
}

type SharedStore = sync::Cache<Key, SharedValue, ByBytes, DefaultHashBuilder, DropOutsideLock>;

static SHARED: LazyLock<SharedStore> = LazyLock::new(|| {
    // With one shard, a single large automaton can use the whole capacity.
    let mut options = OptionsBuilder::new();
    options.shards(1).weight_capacity(FIRST_CAPACITY);
    let options = options.build().expect("the capacity is given");
    sync::Cache::with_options(options, ByBytes, DefaultHashBuilder::default(), DropOutsideLock)
});

pub(super) fn get_shared<T: Send + Sync + 'static>(key: Key) -> Option<Arc<T>> {
    SHARED.get(&key)?.value.downcast().ok()
}

pub(super) fn insert_shared<T: Weigh + Send + Sync + 'static>(key: Key, value: Arc<T>, budget: &Budget) {
    let capacity = budget.limits().memory / allowance::SHARED_STORE.0;
    if capacity != SHARED.capacity() {
        SHARED.set_capacity(capacity);
    }
    // Two threads may have computed the same value. The one that is replaced must not drop in the lock.
    let _replaced = SHARED.peek(&key);
    SHARED.insert(key, SharedValue { bytes: value.bytes(), value });
}

pub(super) fn remove_shared(key: Key) {
    SHARED.remove(&key);
}
