//! The memory that is left for a job's questions.

use super::allowance::{self, Allowance, MemoryShare};
use super::{Budget, Limits};
use crate::error::{Error, Resource, Result};

/// The limits, less the memory that a job holds from one question to the next. A job that asks many
/// questions sets that memory aside here, and opens a budget for each question.
#[derive(Clone, Debug)]
pub(crate) struct Account {
    pub limits: Limits,
    pub(super) memory: u64,
}

impl Account {
    pub fn new(limits: &Limits) -> Self {
        Self { limits: limits.clone(), memory: limits.memory - limits.memory / allowance::SHARED_STORE.0 }
    }

    /// What is left once `bytes` are set aside.
    pub fn less(&self, bytes: usize) -> Result<Self> {
        let memory = self.memory.checked_sub(bytes as u64).ok_or_else(|| self.out_of_memory())?;
        Ok(Self { memory, ..self.clone() })
    }

    /// An equal part of the memory, for one of several jobs that are alive together.
    pub fn one_of(&self, jobs: usize) -> Self {
        Self { memory: self.memory / jobs.max(1) as u64, ..self.clone() }
    }

    pub fn bytes_for(&self, share: MemoryShare) -> usize {
        usize::try_from(self.memory / share.0).unwrap_or(usize::MAX)
    }

    /// A budget for one question, with all the steps of the limits.
    pub fn budget(&self) -> Budget {
        Budget::new(self.clone(), self.limits.steps)
    }

    /// The steps of an allowance that is not inside any other scope.
    pub fn steps_for(&self, allowance: Allowance) -> u64 {
        allowance.steps.of(self.limits.steps, self.limits.steps)
    }

    /// A budget for a job of its own that gets only a part of the steps.
    pub fn budget_for(&self, allowance: Allowance) -> Budget {
        Budget::new(self.clone(), self.steps_for(allowance))
    }

    /// Tries a shortcut that no question is charged for. `None` means that it needed more.
    pub fn try_within<T>(&self, steps: u64, work: impl FnOnce(&Budget) -> Result<T>) -> Result<Option<T>> {
        match work(&Budget::new(self.clone(), steps.min(self.limits.steps))) {
            Err(Error::Limit(_)) => Ok(None),
            result => result.map(Some),
        }
    }

    #[cold]
    pub fn out_of_memory(&self) -> Error {
        Error::limit(Resource::Memory, self.limits.memory)
    }
}
