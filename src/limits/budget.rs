//! The running count of one question's steps and memory.

use std::cell::{Cell, RefCell};

use super::allowance::{Allowance, MemoryShare, Steps};
use super::{Account, Limits, Spent};
use crate::error::{Error, LimitReached, Resource, Result};

const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;
/// A construction larger than this misses the processor's caches, which makes each step slower.
const BEYOND_CPU_CACHES: usize = 32 << 20;

/// What one question has used of its [`Limits`]. Calls that share a budget share its steps.
#[derive(Debug)]
pub struct Budget {
    account: Account,
    spent: Cell<u64>,
    /// The steps at which the innermost scope ends.
    step_ceiling: Cell<u64>,
    /// Below this many steps, neither the ceiling nor the cancel hook needs a look.
    next_check: Cell<u64>,
    /// The account's memory, or less while other threads work on the same job.
    memory_ceiling: u64,
    needs_more_memory: Cell<bool>,
    /// The bytes of all live [`Reservation`]s.
    pub(super) reserved: Cell<u64>,
    pub(super) peak_bytes: Cell<u64>,
    pub(super) cache_hits: Cell<u64>,
    products: Cell<u64>,
    states: Cell<u64>,
    /// The limits that left a part of the answer open, without ending the question.
    shortfalls: RefCell<Vec<LimitReached>>,
}

impl Default for Budget {
    fn default() -> Self {
        Limits::default().budget()
    }
}

impl Drop for Budget {
    fn drop(&mut self) {
        self.next_question();
    }
}

impl Budget {
    pub(crate) fn new(account: Account, steps: u64) -> Self {
        Self {
            memory_ceiling: account.memory,
            account,
            spent: Cell::new(0),
            step_ceiling: Cell::new(steps),
            next_check: Cell::new(0),
            needs_more_memory: Cell::new(false),
            reserved: Cell::new(0),
            peak_bytes: Cell::new(0),
            cache_hits: Cell::new(0),
            products: Cell::new(0),
            states: Cell::new(0),
            shortfalls: RefCell::default(),
        }
    }

    /// The limits that this budget enforces.
    pub fn limits(&self) -> &Limits {
        &self.account.limits
    }

    /// Steps spent so far.
    pub fn steps(&self) -> u64 {
        self.spent.get()
    }

    pub(super) fn steps_left(&self) -> u64 {
        self.step_ceiling.get() - self.spent.get()
    }

    /// Charges `steps` of work, each about ten nanoseconds' worth.
    ///
    /// # Errors
    /// [`Error::Limit`] once the steps run out, and [`Error::Cancelled`] if the cancel hook asks.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<()> {
        let spent = self.spent.get().saturating_add(steps as u64);
        self.spent.set(spent);
        if spent < self.next_check.get() { Ok(()) } else { self.check_steps() }
    }

    fn check_steps(&self) -> Result<()> {
        let (spent, ceiling) = (self.spent.get(), self.step_ceiling.get());
        if spent > ceiling {
            self.spent.set(ceiling);
            return Err(Error::limit(Resource::Steps, self.limits().steps));
        }
        if self.limits().cancel.as_ref().is_some_and(|cancel| cancel.0()) {
            return Err(Error::Cancelled);
        }
        self.next_check.set(ceiling.min(spent.saturating_add(STEPS_BETWEEN_CHECKS)));
        Ok(())
    }

    /// Charges for one explored state of a construction that now holds `bytes`.
    #[inline(always)]
    pub(crate) fn explore(&self, steps: usize, bytes: usize) -> Result<()> {
        self.states.set(self.states.get() + 1);
        self.check_memory(bytes)?;
        self.spend(if bytes > BEYOND_CPU_CACHES { 4 * steps } else { steps })
    }

    /// Charges for setting up a product.
    pub(crate) fn begin_product(&self, steps: usize) -> Result<()> {
        self.products.set(self.products.get() + 1);
        self.spend(steps)
    }

    pub(crate) fn check_nesting(&self, depth: u32) -> Result<()> {
        if depth > self.limits().nesting {
            return Err(Error::limit(Resource::Nesting, self.limits().nesting.into()));
        }
        Ok(())
    }

    /// Ends one question of a stream, and starts the next with all its steps.
    #[inline]
    pub(crate) fn next_question(&mut self) {
        let steps = self.spent.take();
        self.next_check.set(0);
        if let Some(tally) = &self.account.limits.tally {
            tally.add(Spent {
                steps,
                products: self.products.take(),
                states: self.states.take(),
                cache_hits: self.cache_hits.take(),
                peak_bytes: self.peak_bytes.get(),
            });
        }
    }
}

/// Memory.
impl Budget {
    /// Checks that a construction of `bytes` fits beside all that is reserved.
    #[inline]
    pub(crate) fn check_memory(&self, bytes: usize) -> Result<()> {
        let total = self.reserved.get().saturating_add(bytes as u64);
        if total > self.memory_ceiling {
            return Err(self.out_of_memory(total));
        }
        self.peak_bytes.set(self.peak_bytes.get().max(total));
        Ok(())
    }

    #[cold]
    fn out_of_memory(&self, total: u64) -> Error {
        if total > self.account.memory {
            return self.account.out_of_memory();
        }
        // Only the other threads are in the way. No caller works around a cancellation, so the
        // question unwinds, and `ask_in_parallel` asks it again alone.
        self.needs_more_memory.set(true);
        Error::Cancelled
    }

    /// Starts a reservation, for values that stay alive while other constructions run.
    #[inline]
    pub(crate) fn reservation(&self) -> Reservation<'_> {
        Reservation { budget: self, bytes: 0 }
    }

    /// The memory that is not reserved, for further questions that are asked during this one.
    pub(crate) fn account(&self) -> Account {
        Account { memory: self.account.memory - self.reserved.get(), ..self.account.clone() }
    }

    pub(crate) fn bytes_for(&self, share: MemoryShare) -> usize {
        self.account.bytes_for(share)
    }

    /// Checks that `bytes` fit in a share of the memory.
    pub(crate) fn check_share(&self, share: MemoryShare, bytes: usize) -> Result<()> {
        if bytes > self.bytes_for(share) { Err(self.account.out_of_memory()) } else { Ok(()) }
    }

    pub(super) fn beside_other_threads(mut self, threads: usize) -> Self {
        self.memory_ceiling /= threads as u64;
        self
    }

    pub(super) fn needs_more_memory(&self) -> bool {
        self.needs_more_memory.get()
    }
}

/// Memory that counts against every check of its budget, until this is dropped.
pub(crate) struct Reservation<'b> {
    budget: &'b Budget,
    bytes: u64,
}

impl Reservation<'_> {
    #[inline]
    pub fn add(&mut self, bytes: usize) -> Result<()> {
        self.budget.check_memory(bytes)?;
        self.budget.reserved.set(self.budget.reserved.get() + bytes as u64);
        self.bytes += bytes as u64;
        Ok(())
    }
}

impl Drop for Reservation<'_> {
    #[inline]
    fn drop(&mut self) {
        self.budget.reserved.set(self.budget.reserved.get() - self.bytes);
    }
}

/// Child scopes. What a child spends, its parent has spent too.
impl Budget {
    /// Runs `work` in a child scope that has at most `steps`.
    pub(crate) fn child_scope<T>(&self, steps: Steps, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let parent_ceiling = self.step_ceiling.get();
        let allowed = steps.of(self.limits().steps, self.steps_left());
        let child_ceiling = parent_ceiling.min(self.spent.get().saturating_add(allowed));
        self.step_ceiling.set(child_ceiling);
        self.next_check.set(self.next_check.get().min(child_ceiling));
        let result = work();
        self.step_ceiling.set(parent_ceiling);
        result
    }

    /// Tries a shortcut in a child scope. `None` means that the caller must take its other way to
    /// the same answer, so nothing is reported.
    pub(crate) fn try_within<T>(&self, steps: Steps, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        match self.child_scope(steps, work) {
            Err(Error::Limit(_)) if self.steps_left() > 0 => Ok(None),
            result => result.map(Some),
        }
    }

    /// Runs an optional part of an answer in a child scope. `None` means that the answer goes without
    /// it, and the limit is recorded as a shortfall.
    pub(crate) fn within<T>(
        &self,
        allowance: Allowance,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Option<T>> {
        self.unless_limit(allowance.purpose, self.child_scope(allowance.steps, work))
    }

    /// Turns a limit into `None` and records it as a shortfall. This is the only way in which a limit
    /// may become part of an answer.
    pub(crate) fn unless_limit<T>(&self, purpose: &str, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Error::Limit(limit)) => {
                let shortfall = limit.as_shortfall_of(purpose);
                let mut shortfalls = self.shortfalls.borrow_mut();
                if !shortfalls.contains(&shortfall) {
                    shortfalls.push(shortfall);
                }
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// The shortfalls since the last call. Whoever opens a budget passes them on with the answer.
    #[inline]
    pub(crate) fn take_shortfalls(&self) -> Vec<LimitReached> {
        self.shortfalls.take()
    }
}
