//! Entries with `for`, as a kind of family.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::automatic::{self, Automatic};
use super::entry::Entry;
use super::kind::{Form, Kind, Listed, Named, Narrowing};
use super::tuples::Tuples;
use super::whole::{Method, count_if_few};
use crate::automaton::Finiteness;
use crate::error::{ErrorKind, Result};
use crate::limits::{Budget, Weigh};

pub(crate) struct Template {
    pub entry: Arc<Entry>,
    tuples: Mutex<Tuples>,
}

impl Template {
    pub fn new(mut entry: Entry, budget: &Budget) -> Result<Self> {
        if !entry.is_finite() && entry.parameters.iter().any(|parameter| parameter.range.has_parameters()) {
            entry.count = count_dependent(&entry, budget).map_err(|error| error.about(&entry.origin))?;
        }
        Ok(Self { tuples: Mutex::new(Tuples::new(&entry)), entry: Arc::new(entry) })
    }

    fn values(&self, rank: usize) -> Vec<String> {
        self.tuples().get(rank)
    }

    fn tuples(&self) -> MutexGuard<'_, Tuples> {
        self.tuples.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Parameters that depend on each other may have finitely many values together, though not each alone.
fn count_dependent(entry: &Entry, budget: &Budget) -> Result<Option<usize>> {
    match automatic::count_values(entry, budget) {
        Ok(size) => Ok(size.finite().map(|count| usize::try_from(count).unwrap_or(usize::MAX))),
        Err(why) if why.kind() == ErrorKind::Unsupported => {
            let mut independent =
                entry.parameters.iter().filter(|parameter| !parameter.range.has_parameters());
            let is_endless = independent.any(|parameter| parameter.finiteness == Finiteness::Infinite);
            if is_endless { Ok(None) } else { count_if_few(&mut Tuples::new(entry), budget) }
        }
        Err(error) => Err(error),
    }
}

impl Kind for Template {
    fn is_finite(&self) -> bool {
        self.entry.is_finite()
    }

    fn advance(&self, budget: &Budget) -> Result<Option<usize>> {
        let mut tuples = self.tuples();
        let before = tuples.bytes();
        let found = tuples.advance(budget).map_err(|error| error.about(&self.entry.origin))?;
        Ok(found.then(|| tuples.bytes().saturating_sub(before)))
    }

    fn name(&self, rank: usize) -> Option<String> {
        Some(self.entry.name(&self.values(rank)))
    }

    fn build(&self, rank: usize, _: usize, budget: &Budget) -> Result<Named> {
        self.entry.build(&self.values(rank), budget)
    }

    fn closure(&self, with_finite: bool, budget: &Budget) -> Result<Box<dyn Narrowing>> {
        match Method::for_entry(&self.entry, budget)? {
            Method::Automatic(shape) => {
                Ok(Automatic::new(vec![(self.entry.clone(), shape)], [], budget)?.into_closure(with_finite))
            }
            Method::WrittenOut(named) => {
                let languages = named.into_iter().map(|(_, language)| language);
                Ok(Box::new(Listed::new(languages, with_finite, budget)?))
            }
            Method::Thin(thin) => Ok(thin.into_closure(with_finite)),
        }
    }

    fn bytes(&self) -> usize {
        self.entry.set.bytes()
    }

    fn form(&self) -> Result<Form<'_>> {
        Ok(Form::Template(self))
    }
}
