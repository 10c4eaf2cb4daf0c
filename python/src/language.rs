//! `Language`.

use std::sync::OnceLock;

use limitgen::{BigUint, Budget, Dialect, Matcher, Sampling, Size, Strings, Syntax};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::pyclass::CompareOp;
use pyo3::types::{PyInt, PyList, PyString, PyTuple};

use crate::bridge::{self, Limits, plain, raise, released};
use crate::pattern;
use crate::strings::{Text, in_chunks};
use crate::walk::{StringIterator, collect};

/// Most membership tests cost less than releasing the GIL would, so each gets this many steps with it.
const STEPS_WITH_GIL: u64 = 10_000;

/// A regular set of strings, with the operators of a set. Iteration and indexing are in shortlex
/// order: by length, then by code point.
#[pyclass(frozen, module = "limitgen")]
pub struct Language {
    pub inner: limitgen::Language,
    pub limits: limitgen::Limits,
    matcher: OnceLock<Matcher>,
    /// How it was made, as `limitgen._recipes` describes.
    recipe: Py<PyTuple>,
}

impl Language {
    pub fn wrap(inner: limitgen::Language, limits: &limitgen::Limits, recipe: Bound<PyTuple>) -> Self {
        Self { inner, limits: limits.clone(), matcher: OnceLock::new(), recipe: recipe.unbind() }
    }

    /// A `Language`, or a pattern.
    pub fn from_argument<'py>(argument: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Self>> {
        match argument.cast::<Self>() {
            Ok(language) => Ok(language.clone()),
            Err(_) => Bound::new(argument.py(), Self::new(argument, false, false, None, None)?),
        }
    }

    pub fn parse(pattern: &Bound<PyAny>, syntax: Syntax, limits: &limitgen::Limits) -> PyResult<Self> {
        let (py, (text, syntax)) = (pattern.py(), pattern::text_and_syntax(pattern, syntax)?);
        let inner = released(py, || limitgen::Language::parse(&text, syntax, &limits.budget()))?;
        let dialect = Dialect::ALL.iter().find(|named| Some(named.1) == syntax.dialect).map(|named| named.0);
        let recipe = ("pattern", text, syntax.search, syntax.unicode, dialect, Limits(limits.clone()));
        Ok(Self::wrap(inner, limits, recipe.into_pyobject(py)?))
    }

    /// Its pattern, if it was made from one.
    pub fn pattern(&self, py: Python) -> PyResult<Option<String>> {
        let recipe = self.recipe.bind(py);
        if recipe.get_item(0)?.eq("pattern")? { recipe.get_item(1)?.extract() } else { Ok(None) }
    }

    fn combined(
        &self,
        py: Python,
        operator: &str,
        other: &Self,
        result: limitgen::Language,
    ) -> PyResult<Self> {
        Ok(Self::wrap(result, &self.limits, (operator, &self.recipe, &other.recipe).into_pyobject(py)?))
    }

    fn ask<T: Send>(
        &self,
        py: Python,
        question: impl FnOnce(&limitgen::Language, &Budget) -> limitgen::Result<T> + Send,
    ) -> PyResult<T> {
        released(py, || question(&self.inner, &self.limits.budget()))
    }
}

/// Integers of any size cross as bytes.
fn to_big(number: &Bound<PyAny>) -> PyResult<BigUint> {
    let length = number.call_method0("bit_length")?.extract::<usize>()?.div_ceil(8);
    Ok(BigUint::from_bytes_le(number.call_method1("to_bytes", (length, "little"))?.extract()?))
}

fn from_big<'py>(py: Python<'py>, number: &BigUint) -> PyResult<Bound<'py, PyAny>> {
    py.get_type::<PyInt>().call_method1("from_bytes", (number.to_bytes_le(), "little"))
}

#[pymethods]
impl Language {
    #[new]
    #[pyo3(signature = (pattern, *, search=false, unicode=false, dialect=None, limits=None))]
    fn new(
        pattern: &Bound<PyAny>,
        search: bool,
        unicode: bool,
        dialect: Option<&str>,
        limits: Option<&Limits>,
    ) -> PyResult<Self> {
        Self::parse(pattern, pattern::syntax(search, unicode, dialect)?, &bridge::limits(limits))
    }

    fn __and__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, "&", other, &self.inner & &other.inner)
    }

    fn __or__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, "|", other, &self.inner | &other.inner)
    }

    fn __sub__(&self, py: Python, other: &Self) -> PyResult<Self> {
        self.combined(py, "-", other, &self.inner - &other.inner)
    }

    fn __invert__(&self, py: Python) -> PyResult<Self> {
        Ok(Self::wrap(!&self.inner, &self.limits, ("~", &self.recipe).into_pyobject(py)?))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let recipes = py.import("limitgen._recipes")?;
        (recipes.getattr("rebuild")?, (recipes.call_method1("flatten", (&self.recipe,))?,)).into_pyobject(py)
    }

    /// A language never changes, so it is its own copy.
    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }

    fn __richcmp__(&self, py: Python, other: &Self, operator: CompareOp) -> PyResult<bool> {
        self.ask(py, |own, budget| {
            let (below, above) =
                (|| own.is_subset(&other.inner, budget), || other.inner.is_subset(own, budget));
            Ok(match operator {
                CompareOp::Le => below()?,
                CompareOp::Ge => above()?,
                CompareOp::Lt => below()? && !above()?,
                CompareOp::Gt => above()? && !below()?,
                CompareOp::Eq => own.equals(&other.inner, budget)?,
                CompareOp::Ne => !own.equals(&other.inner, budget)?,
            })
        })
    }

    fn __bool__(&self, py: Python) -> PyResult<bool> {
        self.ask(py, |own, budget| Ok(!own.is_empty(budget)?))
    }

    fn __contains__(&self, string: &Bound<PyString>) -> PyResult<bool> {
        let Text::Sound(text) = Text::of(string)? else { return Ok(false) };
        let brief = limitgen::Limits { steps: self.limits.steps.min(STEPS_WITH_GIL), ..self.limits.clone() };
        match self.inner.contains(text, &brief.budget()) {
            Err(error) if error.is_limit() => self.ask(string.py(), |own, budget| own.contains(text, budget)),
            verdict => verdict.map_err(raise),
        }
    }

    fn __iter__(&self, py: Python) -> PyResult<StringIterator> {
        released(py, || self.inner.strings(&self.limits)).map(StringIterator::new)
    }

    /// A negative rank counts from the end of a finite language.
    fn __getitem__(&self, rank: &Bound<PyInt>) -> PyResult<String> {
        let rank = if rank.lt(0)? { rank.add(self.size(rank.py())?)? } else { rank.clone().into_any() };
        let mut string = None;
        if rank.is_instance_of::<PyInt>() && rank.ge(0)? {
            let place = to_big(&rank)?;
            string = self.ask(rank.py(), |own, budget| own.unrank(&place, budget))?;
        }
        string.ok_or_else(|| PyIndexError::new_err("the language has no string of this rank"))
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.inner)
    }

    /// The number of strings: an int, or `math.inf`.
    #[getter]
    fn size<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        size_as_number(py, self.ask(py, limitgen::Language::size)?)
    }

    /// The number of states of the minimal DFA, without the dead one.
    #[getter]
    fn dfa_states(&self, py: Python) -> PyResult<usize> {
        self.ask(py, limitgen::Language::dfa_states)
    }

    /// The rank of a string: how many come before it.
    fn index<'py>(&self, py: Python<'py>, string: &str) -> PyResult<Bound<'py, PyAny>> {
        let rank = self.ask(py, |own, budget| own.rank(string, budget))?;
        from_big(py, &rank.ok_or_else(|| PyValueError::new_err("the string is not in the language"))?)
    }

    /// The first `n` strings after `skip`, or as many as there are.
    #[pyo3(signature = (n, *, skip=BigUint::ZERO))]
    fn first<'py>(
        &self,
        py: Python<'py>,
        n: usize,
        #[pyo3(from_py_with = to_big)] skip: BigUint,
    ) -> PyResult<Bound<'py, PyList>> {
        collect(py, released(py, || self.inner.strings_from(&skip, &self.limits))?, n, Strings::next_str)
    }

    /// `n` distinct random strings, or all if there are fewer. Lengths are equally likely, or with
    /// `uniform` strings are. Readable strings come first, unless `any_characters`. `cover` takes the
    /// alternatives and optional parts in turn, and `outside` gives strings that miss the language by one edit.
    #[pyo3(signature = (n, *, seed=0, uniform=false, any_characters=false, cover=false, outside=false))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn sample<'py>(
        &self,
        py: Python<'py>,
        n: usize,
        seed: u64,
        uniform: bool,
        any_characters: bool,
        cover: bool,
        outside: bool,
    ) -> PyResult<Bound<'py, PyList>> {
        let mut samples = self.inner.samples(Sampling { seed, uniform, any_characters }, &self.limits);
        if cover {
            samples = samples.covering();
        }
        if outside {
            samples = samples.outside();
        }
        collect(py, samples, n, limitgen::Samples::next_str)
    }

    /// For each of many strings, whether it is in the language.
    fn matches(&self, strings: &Bound<PyAny>) -> PyResult<Vec<bool>> {
        let matcher = match self.matcher.get() {
            Some(matcher) => matcher,
            None => released(strings.py(), || self.inner.matcher(&self.limits))
                .map(|built| self.matcher.get_or_init(|| built))?,
        };
        let mut verdicts = Vec::new();
        in_chunks(strings, |chunk| {
            let found = matcher.matches_each(chunk)?;
            verdicts.extend(
                chunk.iter().zip(found).map(|(text, verdict)| verdict && matches!(text, Text::Sound(_))),
            );
            Ok(())
        })?;
        Ok(verdicts)
    }

    /// How the two languages lie to each other, with least witnesses.
    fn compare<'py>(&self, py: Python<'py>, other: &Self) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.ask(py, |own, budget| own.compare(&other.inner, budget))?)
    }

    /// One plain regex for exactly its strings, which means the same in Python, Rust and JavaScript.
    fn to_pattern(&self, py: Python) -> PyResult<String> {
        self.ask(py, limitgen::Language::to_pattern)
    }

    /// The minimal DFA, for Graphviz.
    fn to_dot(&self, py: Python) -> PyResult<String> {
        self.ask(py, limitgen::Language::to_dot)
    }
}

/// An `int`, or `math.inf`.
pub fn size_as_number(py: Python, size: Size) -> PyResult<Bound<PyAny>> {
    match size {
        Size::Finite(size) => from_big(py, &size),
        Size::Infinite => f64::INFINITY.into_bound_py_any(py),
    }
}
