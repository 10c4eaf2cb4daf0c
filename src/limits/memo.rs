//! Cached results whose cost is charged at every use. A question therefore passes or fails alike
//! with a warm cache and a cold one.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::store::{get_shared, insert_shared, remove_shared};
use super::{Budget, Weigh};
use crate::error::Result;

/// What computing a value costs.
#[derive(Debug, Default)]
struct Price {
    /// The steps, and the most bytes held at once.
    paid: OnceLock<(usize, usize)>,
    /// Attempts have shown that it takes at least this many steps.
    least_steps: AtomicU64,
}

impl Price {
    #[inline]
    fn charge_again(&self, budget: &Budget) -> Result<()> {
        let (steps, bytes) = self.paid.get().copied().unwrap_or_default();
        budget.cache_hits.set(budget.cache_hits.get() + 1);
        budget.spend(steps)?;
        budget.check_memory(bytes)
    }

    #[cold]
    fn measure<T>(&self, budget: &Budget, compute: impl FnOnce() -> Result<T>) -> Result<T> {
        let available = budget.steps_left();
        if available < self.least_steps.load(Ordering::Relaxed) {
            budget.spend(usize::MAX)?;
        }
        let reserved = budget.reserved.get();
        let earlier_peak = budget.peak_bytes.replace(reserved);
        let result = compute();
        let peak = budget.peak_bytes.get();
        budget.peak_bytes.set(peak.max(earlier_peak));
        if result.is_ok() {
            _ = self.paid.set(((available - budget.steps_left()) as usize, (peak - reserved) as usize));
        } else if budget.steps_left() == 0 {
            self.least_steps.fetch_max(available.saturating_add(1), Ordering::Relaxed);
        }
        result
    }
}

/// A small result, such as a witness or a number, which stays with its owner.
#[derive(Debug)]
pub(crate) struct Memo<T> {
    value: OnceLock<T>,
    price: Price,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), price: Price::default() }
    }
}

impl<T> Memo<T> {
    #[inline]
    pub fn get(&self, budget: &Budget, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
        if let Some(value) = self.value.get() {
            self.price.charge_again(budget)?;
            return Ok(value);
        }
        let value = self.price.measure(budget, compute)?;
        Ok(self.value.get_or_init(|| value))
    }
}

/// A large result, such as an automaton. It lives in the shared store, and is computed again if it
/// has been evicted.
#[derive(Debug)]
pub(crate) struct Stored<T> {
    owner: OnceLock<u64>,
    price: Price,
    value: PhantomData<fn() -> T>,
}

impl<T> Default for Stored<T> {
    fn default() -> Self {
        Self { owner: OnceLock::new(), price: Price::default(), value: PhantomData }
    }
}

impl<T: Weigh + Send + Sync + 'static> Stored<T> {
    pub fn get(&self, budget: &Budget, compute: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        if let Some(value) = self.look_up() {
            self.price.charge_again(budget)?;
            return Ok(value);
        }
        Ok(self.keep(self.price.measure(budget, compute)?, budget))
    }

    /// For a value that costs too little to charge for. If `compute` gives none, it is not run again.
    pub fn get_free(&self, budget: &Budget, compute: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        if self.price.least_steps.load(Ordering::Relaxed) == u64::MAX {
            return None;
        }
        let value = self.look_up().or_else(|| Some(self.keep(compute()?, budget)));
        if value.is_none() {
            self.price.least_steps.store(u64::MAX, Ordering::Relaxed);
        }
        value
    }

    fn look_up(&self) -> Option<Arc<T>> {
        get_shared((*self.owner.get()?, 0))
    }

    fn keep(&self, value: T, budget: &Budget) -> Arc<T> {
        let value = Arc::new(value);
        insert_shared((*self.owner.get_or_init(new_owner), 0), value.clone(), budget);
        value
    }
}

impl<T> Drop for Stored<T> {
    fn drop(&mut self) {
        if let Some(&owner) = self.owner.get() {
            remove_shared((owner, 0));
        }
    }
}

/// Like a list of [`Stored`] values, but a position takes no memory once its value is evicted.
pub(crate) struct StoredList<T> {
    owner: u64,
    len: AtomicUsize,
    values: PhantomData<fn() -> T>,
}

struct Priced<T>(T, Price);

impl<T: Weigh> Weigh for Priced<T> {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

impl<T> Default for StoredList<T> {
    fn default() -> Self {
        Self { owner: new_owner(), len: AtomicUsize::new(0), values: PhantomData }
    }
}

impl<T: Clone + Weigh + Send + Sync + 'static> StoredList<T> {
    pub fn get(
        &self,
        position: usize,
        budget: &Budget,
        compute: impl FnOnce(&Budget) -> Result<T>,
    ) -> Result<T> {
        if let Some(known) = get_shared::<Priced<T>>((self.owner, position)) {
            known.1.charge_again(budget)?;
            return Ok(known.0.clone());
        }
        let price = Price::default();
        let value = price.measure(budget, || compute(budget))?;
        self.len.fetch_max(position + 1, Ordering::Relaxed);
        insert_shared((self.owner, position), Arc::new(Priced(value.clone(), price)), budget);
        Ok(value)
    }

    /// The value, if it is in the store, without a charge.
    pub fn look_up(&self, position: usize) -> Option<T> {
        get_shared::<Priced<T>>((self.owner, position)).map(|known| known.0.clone())
    }
}

impl<T> Drop for StoredList<T> {
    fn drop(&mut self) {
        for position in 0..*self.len.get_mut() {
            remove_shared((self.owner, position));
        }
    }
}

fn new_owner() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
