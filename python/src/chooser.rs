//! What `limitgen.strategies` draws strings with.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

use crate::bridge::released;
use crate::language::Language;

/// Turns a length and some numbers into a string of a language. Smaller numbers give a smaller string.
#[pyclass(frozen, module = "limitgen._native")]
pub struct Chooser {
    inner: Mutex<limitgen::Chooser>,
    /// Lengths that the language has, ascending.
    #[pyo3(get)]
    lengths: Vec<usize>,
}

#[pymethods]
impl Chooser {
    #[new]
    fn new(#[pyo3(from_py_with = Language::from_argument)] language: Bound<Language>) -> PyResult<Self> {
        let own = language.get();
        let inner = released(language.py(), || own.inner.chooser(&own.limits))?;
        Ok(Self { lengths: inner.lengths().to_vec(), inner: Mutex::new(inner) })
    }

    fn string(&self, py: Python, length: usize, numbers: Vec<u32>) -> PyResult<Option<String>> {
        released(py, || self.inner.lock().unwrap_or_else(PoisonError::into_inner).string(length, &numbers))
    }
}
