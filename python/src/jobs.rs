//! `generate`, `infer`, `check` and `score`.

use limitgen::analysis::Scorer;
use limitgen::{Options, Sampling, Session, StringSet};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::bridge::{self, InputError, Limits, keyword, plain, released, watched, with_text};
use crate::family::Family;
use crate::keywords::Keywords;
use crate::language::Language;
use crate::strings::{Text, in_chunks, iterate};

/// Up to `n` new strings of the unknown language that the examples come from. There are fewer if
/// they run out, and none if no language fits; the summary says why.
#[pyfunction]
#[pyo3(signature = (
    family, examples, n=10, *, algorithm="cautious", certain=false, matching=None, excluding=None,
    pick=None, horizon=None, noise=0, seed=0, groups=Vec::new(), tolerance=None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
pub fn generate<'py>(
    #[pyo3(from_py_with = Family::from_argument)] family: Family,
    examples: &Bound<'py, PyAny>,
    n: usize,
    algorithm: &str,
    certain: bool,
    matching: Option<&Bound<'py, PyAny>>,
    excluding: Option<&Bound<'py, PyAny>>,
    pick: Option<&str>,
    horizon: Option<usize>,
    noise: u32,
    seed: u64,
    groups: Vec<Bound<'py, PyAny>>,
    tolerance: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = examples.py();
    let keywords = Keywords { pick, horizon, noise, seed, groups, tolerance };
    let language = |given| PyResult::Ok(Language::from_argument(given)?.get().inner.clone());
    let mut wanted = Vec::from_iter(matching.map(language).transpose()?);
    wanted.extend(excluding.map(language).transpose()?.map(|excluded| !&excluded));
    let matching = (!wanted.is_empty()).then(|| limitgen::Language::all(wanted));
    let options = Options { certain_only: certain, matching, ..keywords.options(py, &family)? };
    let shown = read_examples(examples)?;
    let (written, summary) = released(py, || {
        let mut session = Session::new(&family.inner, algorithm.parse()?, &options)?;
        shown.iter().for_each(|example| session.observe(example));
        let written =
            (0..n).map_while(|_| session.generate().transpose()).collect::<limitgen::Result<Vec<_>>>()?;
        Ok((written, session.summary()?))
    })?;
    let result = PyDict::new(py);
    result.set_item("strings", PyList::new(py, written.iter().map(|new| &new.string))?)?;
    result.set_item("certain", PyList::new(py, written.iter().map(|new| new.certain))?)?;
    result.set_item("summary", with_text(plain(py, &summary)?, summary.describe(keyword))?)?;
    Ok(result)
}

/// One readable pattern that holds every example, with notes on what a pattern cannot say.
#[pyfunction]
#[pyo3(signature = (examples, *, limits=None))]
pub fn infer<'py>(examples: &Bound<'py, PyAny>, limits: Option<&Limits>) -> PyResult<Bound<'py, PyAny>> {
    let (py, shown, limits) = (examples.py(), read_examples(examples)?, bridge::limits(limits));
    plain(py, &released(py, || limitgen::infer(&shown.iter().collect(), &limits))?)
}

fn read_examples(examples: &Bound<PyAny>) -> PyResult<Vec<String>> {
    let mut shown = Vec::new();
    for example in iterate(examples)? {
        shown.push(Text::of(example?.cast()?)?.required("example")?.to_owned());
        examples.py().check_signals()?;
    }
    if shown.is_empty() { Err(InputError::new_err("there are no examples")) } else { Ok(shown) }
}

/// The family's assumptions, bounds and learnability.
#[pyfunction]
#[pyo3(signature = (family, *, noise=1))]
pub fn check(
    py: Python,
    #[pyo3(from_py_with = Family::from_argument)] family: Family,
    noise: u32,
) -> PyResult<Bound<PyAny>> {
    let report = watched(py, &family.loading.limits, |limits| {
        limitgen::analysis::check(&family.inner, noise as usize, &limits)
    })?;
    with_text(plain(py, &report)?, report.answer())
}

/// Judges another generator's outputs against a target: validity, novelty and breadth.
#[pyfunction]
#[pyo3(signature = (target, outputs, examples=None, *, seed=0))]
pub fn score<'py>(
    #[pyo3(from_py_with = Language::from_argument)] target: Bound<'py, Language>,
    outputs: &Bound<'py, PyAny>,
    examples: Option<&Bound<PyAny>>,
    seed: u64,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, target, mut shown) = (outputs.py(), target.get(), StringSet::default());
    if let Some(examples) = examples {
        in_chunks(examples, |chunk| {
            for example in chunk {
                if let Text::Sound(example) = example {
                    shown.insert(example);
                }
            }
            Ok(())
        })?;
    }
    let (mut scorer, mut lines) = (released(py, || Scorer::new(&target.inner, shown, &target.limits))?, 1..);
    in_chunks(outputs, |chunk| {
        chunk.iter().zip(&mut lines).try_for_each(|(output, line)| match output {
            Text::Sound(output) => scorer.add(line, output),
            Text::Damaged(damaged) => scorer.add_invalid(line, &damaged.before, &damaged.rest),
        })
    })?;
    plain(py, &released(py, || scorer.finish(Sampling { seed, ..Sampling::default() }))?)
}
