//! `Family`.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use limitgen::{Definition, FamilyFile, FileFormat, Loading, Member, Syntax};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyKeyError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyMapping, PyString, PyTuple, PyType};

use crate::bridge::{self, InputError, Limits, call_back, keyword, plain, raise, released, watched};
use crate::language::Language;
use crate::pattern;
use crate::strings::iterate;

/// About what building one generated language costs, so that a search of an infinite family ends.
const STEPS_PER_MEMBER: usize = 2000;

/// Candidate languages, counted from 1. The source is a file, the name of a built-in family, a list of
/// patterns and `Language`s, a dict of those by name, or a function from index to pattern for an
/// infinite family.
#[pyclass(frozen, module = "limitgen")]
#[derive(Clone)]
pub struct Family {
    pub inner: limitgen::Family,
    source: Arc<Source>,
    pub loading: Loading,
    /// The argument of `first`, if it has been cut.
    cut: Option<usize>,
}

/// What a pickle holds. For a file that is its text, since the file may be gone or changed by then.
enum Source {
    File(FamilyFile),
    Named(Vec<(String, Py<PyAny>)>),
    Function(Py<PyAny>),
}

impl Source {
    /// `format` and `includes` are for a file.
    fn from_argument(
        source: &Bound<PyAny>,
        format: Option<FileFormat>,
        includes: &[PathBuf],
        loading: &Loading,
    ) -> PyResult<Self> {
        if let Ok(path) = source.extract::<PathBuf>() {
            let read = || FamilyFile::read_with(&path, format, includes, &loading.limits);
            return released(source.py(), read).map(Self::File);
        }
        if format.is_some() || !includes.is_empty() {
            return Err(InputError::new_err("format and include are for a family that is read from a file"));
        }
        if source.is_callable() {
            return Ok(Self::Function(source.clone().unbind()));
        }
        if let Ok(by_name) = source.cast::<PyMapping>() {
            return by_name.items()?.extract().map(Self::Named);
        }
        // A language is iterable too, and often without end.
        if source.is_instance_of::<Language>() || source.is_instance_of::<Family>() {
            return Err(PyTypeError::new_err("expected a list of languages"));
        }
        let mut named = Vec::new();
        for (index, item) in (1..).zip(iterate(source)?) {
            let item = item?;
            let name = match item.cast::<Language>() {
                Ok(language) => {
                    language.get().pattern(item.py())?.unwrap_or_else(|| format!("language {index}"))
                }
                Err(_) => pattern::text_and_syntax(&item, loading.syntax)?.0,
            };
            named.push((name, item.unbind()));
        }
        Ok(Self::Named(named))
    }
}

/// One entry of a list or a dict.
enum Item {
    Language(limitgen::Language),
    Pattern(String, Syntax),
}

impl Item {
    fn read(item: &Bound<PyAny>, syntax: Syntax) -> PyResult<Self> {
        match item.cast::<Language>() {
            Ok(language) => Ok(Self::Language(language.get().inner.clone())),
            Err(_) => {
                pattern::text_and_syntax(item, syntax).map(|(text, syntax)| Self::Pattern(text, syntax))
            }
        }
    }

    fn definition(&self) -> Definition<'_> {
        match self {
            Self::Language(language) => Definition::Language(language.clone()),
            Self::Pattern(text, Syntax { dialect: Some(dialect), .. }) => {
                Definition::InDialect(text, *dialect)
            }
            Self::Pattern(text, _) => Definition::Pattern(text),
        }
    }
}

impl Family {
    /// A `Family`, or the source of one.
    pub fn from_argument(argument: &Bound<PyAny>) -> PyResult<Self> {
        match argument.cast::<Self>() {
            Ok(family) => Ok(family.get().clone()),
            Err(_) => {
                let loading = Loading { limits: bridge::limits(None), ..Loading::default() };
                Self::load(argument.py(), Source::from_argument(argument, None, &[], &loading)?, loading)
            }
        }
    }

    fn load(py: Python, source: Source, loading: Loading) -> PyResult<Self> {
        let under = |limits| Loading { limits, ..loading.clone() };
        let inner = match &source {
            Source::File(file) => {
                watched(py, &loading.limits, |limits| limitgen::Family::from_file(file, &under(limits)))?
            }
            Source::Named(items) => {
                let read = |(_, item): &(String, Py<PyAny>)| Item::read(item.bind(py), loading.syntax);
                let read = items.iter().map(read).collect::<PyResult<Vec<_>>>()?;
                let names = items.iter().map(|(name, _)| name.clone());
                let definitions = names.zip(read.iter().map(Item::definition)).collect();
                watched(py, &loading.limits, |limits| {
                    limitgen::Family::from_named(definitions, &under(limits))
                })?
            }
            Source::Function(function) => {
                let function = function.clone_ref(py);
                limitgen::Family::from_fn(
                    move |index| call_back(|py| function.call1(py, (index,))?.extract(py)),
                    &loading,
                )
            }
        };
        Ok(Self { inner, source: Arc::new(source), loading, cut: None })
    }

    fn find(&self, name_or_index: &Bound<PyAny>) -> PyResult<Option<Member>> {
        let py = name_or_index.py();
        if let Ok(name) = name_or_index.cast::<PyString>() {
            let Ok(name) = name.to_str() else { return Ok(None) };
            return released(py, || self.inner.named(name));
        }
        match name_or_index.extract() {
            Ok(index) => released(py, || self.inner.get(index)),
            Err(_) if name_or_index.is_instance_of::<PyInt>() => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// What a page calls it.
    pub fn origin(&self) -> &str {
        self.files().next().unwrap_or("a family")
    }

    /// The names of the files that it was read from.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        let file = if let Source::File(file) = &*self.source { Some(file) } else { None };
        file.into_iter()
            .flat_map(|file| [file].into_iter().chain(&file.includes))
            .map(|file| file.origin.as_str())
    }

    pub fn member(&self, name_or_index: &Bound<PyAny>) -> PyResult<Member> {
        self.find(name_or_index)?.ok_or_else(|| PyKeyError::new_err(name_or_index.clone().unbind()))
    }

    fn language_of(this: &Bound<Self>, member: Member) -> PyResult<Language> {
        let recipe = ("member", this, member.index).into_pyobject(this.py())?;
        Ok(Language::wrap(member.language, &this.get().loading.limits, recipe))
    }
}

#[pymethods]
impl Family {
    #[new]
    #[pyo3(signature = (
        source, *, search=false, unicode=false, dialect=None, format=None, include=Vec::new(), depth=None,
        skip_invalid=false, limits=None
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        source: &Bound<PyAny>,
        search: bool,
        unicode: bool,
        dialect: Option<&str>,
        format: Option<&str>,
        include: Vec<PathBuf>,
        depth: Option<NonZeroU32>,
        skip_invalid: bool,
        limits: Option<&Limits>,
    ) -> PyResult<Self> {
        let (syntax, limits) = (pattern::syntax(search, unicode, dialect)?, bridge::limits(limits));
        let loading = Loading { syntax, skip_invalid, depth: depth.map(NonZeroU32::get), limits };
        let format = format.map(str::parse).transpose().map_err(raise)?;
        Self::load(source.py(), Source::from_argument(source, format, &include, &loading)?, loading)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (kind, source) = match &*self.source {
            Source::File(file) => ("file", plain(py, file)?),
            Source::Named(items) => ("named", items.into_bound_py_any(py)?),
            Source::Function(function) => ("function", function.bind(py).clone()),
        };
        let Loading { syntax, skip_invalid, depth, limits } = self.loading.clone();
        let arguments = (kind, source, plain(py, &(syntax, skip_invalid, depth))?, Limits(limits), self.cut);
        (py.get_type::<Self>().getattr("_unpickle")?, arguments).into_pyobject(py)
    }

    #[classmethod]
    fn _unpickle(
        class: &Bound<PyType>,
        kind: &str,
        source: Bound<PyAny>,
        options: Bound<PyAny>,
        limits: &Limits,
        cut: Option<usize>,
    ) -> PyResult<Self> {
        let source = match kind {
            "file" => Source::File(pythonize::depythonize(&source)?),
            "named" => Source::Named(source.extract()?),
            _ => Source::Function(source.unbind()),
        };
        let (syntax, skip_invalid, depth) = pythonize::depythonize(&options)?;
        let loading = Loading { syntax, skip_invalid, depth, limits: limits.0.clone() };
        let family = Self::load(class.py(), source, loading)?;
        Ok(match cut {
            Some(count) => family.first(count),
            None => family,
        })
    }

    /// A family never changes, so it is its own copy.
    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }

    fn __getitem__(this: &Bound<Self>, name_or_index: &Bound<PyAny>) -> PyResult<Language> {
        Self::language_of(this, this.get().member(name_or_index)?)
    }

    /// Whether it has a language of this name, at this index, or equal to this one.
    fn __contains__(&self, wanted: &Bound<PyAny>) -> PyResult<bool> {
        let Ok(language) = wanted.cast::<Language>() else { return Ok(self.find(wanted)?.is_some()) };
        let language = &language.get().inner;
        released(wanted.py(), || {
            let budget = self.loading.limits.budget();
            for member in self.inner.members(usize::MAX) {
                budget.spend(STEPS_PER_MEMBER)?;
                if member?.language.equals(language, &budget)? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    fn __iter__(this: Py<Self>) -> LanguageIterator {
        LanguageIterator { family: this, last: AtomicUsize::new(0) }
    }

    fn __repr__(&self) -> String {
        format!("<{:?}>", self.inner)
    }

    /// The number of languages, or `None` for an infinite family.
    #[getter]
    fn size(&self, py: Python) -> PyResult<Option<usize>> {
        released(py, || self.inner.len())
    }

    /// Why languages were skipped, and remarks on patterns that match nothing.
    #[getter]
    fn notes(&self) -> Vec<String> {
        self.inner
            .skipped()
            .iter()
            .map(|fault| fault.describe(keyword))
            .chain(self.inner.notes().iter().cloned())
            .collect()
    }

    /// The family cut to its first `n` languages.
    fn first(&self, n: usize) -> Self {
        Self { inner: self.inner.first(n), cut: Some(self.cut.map_or(n, |cut| cut.min(n))), ..self.clone() }
    }

    /// The names of the first `n` languages, or of all in a finite list.
    #[pyo3(signature = (n=None))]
    fn names(&self, py: Python, n: Option<usize>) -> PyResult<Vec<String>> {
        released(py, || {
            let last = n.or(self.inner.len()?).ok_or_else(|| {
                limitgen::Error::input("the family is infinite, so say how many names to give")
            })?;
            self.inner.members(last).map(|member| Ok(member?.name.to_string())).collect()
        })
    }
}

#[pyclass(frozen, module = "limitgen")]
struct LanguageIterator {
    family: Py<Family>,
    last: AtomicUsize,
}

#[pymethods]
impl LanguageIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&self, py: Python) -> PyResult<Option<Language>> {
        let family = &self.family.get().inner;
        let member = released(py, || {
            loop {
                let index = 1 + self.last.fetch_add(1, Ordering::Relaxed);
                let member = family.get(index)?;
                if member.is_some() || family.count_up_to(index)? < index {
                    return Ok(member);
                }
            }
        })?;
        member.map(|member| Family::language_of(self.family.bind(py), member)).transpose()
    }
}
