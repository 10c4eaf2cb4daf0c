//! `Round`: what a player's `play` method sees, with an oracle that counts its questions.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use limitgen::oracle::{
    Cached, Calls, Exact, Inclusion, Intersection, Membership, Metered, Oracle, Seen, Selection,
};
use limitgen::{Budget, Family, Finiteness, Limits, generator};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::bridge::{InputError, released};
use crate::language::size_as_number;
use crate::strings::Text;

/// A player's oracle for one game. The session's own is only lent, and Python could keep hold of it.
#[derive(Clone)]
pub struct OwnOracle(Arc<Mutex<(Metered<Cached<Exact>>, Seen)>>);

impl OwnOracle {
    pub fn new(family: &Family) -> Self {
        Self(Arc::new(Mutex::new((Metered::new(Cached::new(Exact::new(family))), Seen::default()))))
    }

    fn lock(&self) -> MutexGuard<'_, (Metered<Cached<Exact>>, Seen)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn calls(&self) -> Calls {
        self.lock().0.calls()
    }

    /// It must be called without the GIL, which a question that holds the lock may be waiting for.
    pub fn begin(&self, round: &generator::Round) -> Round {
        let seen = &mut self.lock().1;
        for (own, all) in
            [(&mut seen.examples, &round.seen.examples), (&mut seen.outputs, &round.seen.outputs)]
        {
            all.since(own.len()).for_each(|string| _ = own.insert(string));
        }
        Round {
            number: round.number,
            input: round.input.unwrap_or_default().to_owned(),
            scope: round.scope,
            fitting: round.fitting.to_vec(),
            answers: round.answers.to_vec(),
            oracle: self.clone(),
            limits: round.budget.limits().clone(),
        }
    }
}

/// One round, as a player sees it. Languages go by their indices, and each question is counted.
#[pyclass(frozen, module = "limitgen")]
pub struct Round {
    /// From 1.
    #[pyo3(get)]
    number: usize,
    /// What the adversary has just shown.
    #[pyo3(get)]
    input: String,
    /// The player sees the languages up to this index.
    #[pyo3(get)]
    scope: usize,
    /// Those of them that fit the inputs and the answers.
    #[pyo3(get)]
    fitting: Vec<usize>,
    /// Its queries so far, with their answers.
    #[pyo3(get)]
    answers: Vec<(String, bool)>,
    oracle: OwnOracle,
    limits: Limits,
}

pub fn check_in_scope(indices: &[usize], scope: usize) -> PyResult<()> {
    match indices.iter().find(|index| !(1..=scope).contains(index)) {
        Some(index) => {
            Err(InputError::new_err(format!("language {index} is not in scope, which is 1 to {scope}")))
        }
        None => Ok(()),
    }
}

fn in_words(finiteness: Finiteness) -> &'static str {
    match finiteness {
        Finiteness::Empty => "empty",
        Finiteness::Finite => "finite",
        Finiteness::Infinite => "infinite",
    }
}

impl Round {
    fn ask<T: Send>(
        &self,
        py: Python,
        indices: &[usize],
        ask: impl FnOnce(&mut Metered<Cached<Exact>>, &Seen, &Budget) -> limitgen::Result<T> + Send,
    ) -> PyResult<T> {
        check_in_scope(indices, self.scope)?;
        released(py, || {
            let (oracle, seen) = &mut *self.oracle.lock();
            ask(oracle, seen, &self.limits.budget())
        })
    }
}

#[pymethods]
impl Round {
    /// The distinct inputs so far.
    #[getter]
    fn examples(&self, py: Python) -> PyResult<Vec<String>> {
        self.ask(py, &[], |_, seen, _| Ok(seen.examples.iter().map(str::to_owned).collect()))
    }

    /// Whether a language holds a string.
    fn contains(&self, index: usize, string: &Bound<PyString>) -> PyResult<bool> {
        let Text::Sound(text) = Text::of(string)? else { return Ok(false) };
        self.ask(string.py(), &[index], |oracle, _, budget| oracle.contains(index, text, budget))
    }

    /// Whether one language lies inside another.
    fn is_subset(&self, py: Python, inner: usize, outer: usize) -> PyResult<bool> {
        self.ask(py, &[inner, outer], |oracle, _, budget| oracle.is_subset(inner, outer, budget))
    }

    /// Whether what `first` has beyond `second` is "empty", "finite" or "infinite".
    fn difference(&self, py: Python, first: usize, second: usize) -> PyResult<&'static str> {
        self.ask(py, &[first, second], |oracle, _, budget| oracle.difference(first, second, budget))
            .map(in_words)
    }

    /// Whether what some languages share is "empty", "finite" or "infinite".
    fn intersection(&self, py: Python, indices: Vec<usize>) -> PyResult<&'static str> {
        self.ask(py, &indices, |oracle, _, budget| {
            Ok(in_words(oracle.extent(&indices, budget)?.finiteness()))
        })
    }

    /// How many strings some languages share.
    fn size<'py>(&self, py: Python<'py>, indices: Vec<usize>) -> PyResult<Bound<'py, PyAny>> {
        size_as_number(py, self.ask(py, &indices, |oracle, _, budget| oracle.size(&indices, budget))?)
    }

    /// A string that some languages share and that the player may write, if there is one.
    fn unused(&self, py: Python, indices: Vec<usize>) -> PyResult<Option<String>> {
        self.ask(py, &indices, |oracle, seen, budget| {
            oracle.unused(&Selection::of(indices.clone()), seen, budget)
        })
    }
}
