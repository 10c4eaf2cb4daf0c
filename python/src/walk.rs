//! Handing a language's strings to Python. They are found in batches, without the GIL.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use limitgen::{Error, Strings};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyList, PyString};

use crate::bridge::{raise, released};
use crate::strings::CHUNK;

/// A batch ends once it has this many bytes.
const BATCH_BYTES: usize = 1 << 20;

#[derive(Default)]
struct Batch {
    text: String,
    /// The end of each string that has not been taken, and the start of the first.
    ends: VecDeque<usize>,
    start: usize,
}

impl Batch {
    /// Replaces an empty batch by up to `most` strings of a source that lends them.
    fn fill<S>(
        &mut self,
        source: &mut S,
        most: usize,
        next: impl Fn(&mut S) -> limitgen::Result<Option<&str>>,
    ) -> limitgen::Result<()> {
        self.text.clear();
        self.start = 0;
        while self.ends.len() < most
            && self.text.len() < BATCH_BYTES
            && let Some(string) = next(source)?
        {
            self.text.push_str(string);
            self.ends.push_back(self.text.len());
        }
        Ok(())
    }

    #[inline]
    fn take<'py>(&mut self, py: Python<'py>) -> Option<Bound<'py, PyString>> {
        let end = self.ends.pop_front()?;
        Some(PyString::new(py, &self.text[std::mem::replace(&mut self.start, end)..end]))
    }
}

/// Up to `count` strings of a source that lends them.
pub fn collect<S: Send>(
    py: Python<'_>,
    mut source: S,
    count: usize,
    next: impl Fn(&mut S) -> limitgen::Result<Option<&str>> + Sync,
) -> PyResult<Bound<'_, PyList>> {
    let (list, mut batch) = (PyList::empty(py), Batch::default());
    loop {
        let most = CHUNK.min(count - list.len());
        released(py, || batch.fill(&mut source, most, &next))?;
        if batch.ends.is_empty() {
            return Ok(list);
        }
        while let Some(string) = batch.take(py) {
            list.append(string)?;
        }
        py.check_signals()?;
    }
}

#[pyclass(frozen, module = "limitgen")]
pub struct StringIterator(Mutex<Walk>);

struct Walk {
    strings: Strings,
    batch: Batch,
    /// Batches double, so that the work done ahead is about what was asked for.
    batch_size: usize,
    /// A limit that was reached ahead, to be raised in its turn.
    limit: Option<Error>,
}

impl StringIterator {
    pub fn new(strings: Strings) -> Self {
        Self(Mutex::new(Walk { strings, batch: Batch::default(), batch_size: 1, limit: None }))
    }
}

#[pymethods]
impl StringIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyString>>> {
        let mut walk = self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        let Walk { strings, batch, batch_size, limit } = &mut *walk;
        if batch.ends.is_empty() && limit.is_none() {
            match py.detach(|| batch.fill(strings, *batch_size, Strings::next_str)) {
                Ok(()) => *batch_size = CHUNK.min(2 * *batch_size),
                Err(error) if error.is_limit() => *limit = Some(error),
                Err(error) => return Err(raise(error)),
            }
        }
        match batch.take(py) {
            None => limit.take().map_or(Ok(None), |limit| Err(raise(limit))),
            string => Ok(string),
        }
    }
}
