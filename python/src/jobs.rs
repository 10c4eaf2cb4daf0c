//! `generate`, `infer`, `play`, `check` and `score`.

use limitgen::analysis::Scorer;
use limitgen::game::{Adversary, Game, Rules, Strategy, View};
use limitgen::generator::{Groups, Move, Output, Round};
use limitgen::oracle::Oracle;
use limitgen::{Algorithm, Generator, Options, Sampling, Session, StringSet};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyString, PyTuple};

use crate::bridge::{self, InputError, Limits, call_back, keyword, plain, raise, released, watched};
use crate::family::Family;
use crate::language::Language;
use crate::strings::{Text, in_chunks, iterate};

/// The keywords that `generate` and `play` share.
struct Keywords<'a, 'py> {
    pick: Option<&'a str>,
    horizon: Option<usize>,
    noise: u32,
    seed: u64,
    groups: Vec<Bound<'py, PyAny>>,
    tolerance: Option<&'a Bound<'py, PyAny>>,
}

impl Keywords<'_, '_> {
    fn options(self, py: Python, family: &Family) -> PyResult<Options> {
        let limits = family.loading.limits.clone();
        let mut groups = Vec::new();
        for group in &self.groups {
            groups.push((group.str()?.to_string(), Language::from_argument(group)?.get().inner.clone()));
        }
        let tolerance = match self.tolerance {
            Some(given) => given.str()?.to_str()?.parse().map_err(raise)?,
            None => Groups::USUAL_TOLERANCE,
        };
        Ok(Options {
            pick: self.pick.map(str::parse).transpose().map_err(raise)?,
            horizon: self.horizon,
            noise: self.noise as usize,
            seed: self.seed,
            groups: released(py, || Groups::if_any(&groups, tolerance, &limits.budget()))?,
            limits,
            ..Options::default()
        })
    }
}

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

fn with_text(result: Bound<PyAny>, text: String) -> PyResult<Bound<PyAny>> {
    result.set_item("text", text).map(|()| result)
}

/// A Python object as a generator. It gets the inputs so far and returns a string or `None`.
struct Guest {
    name: String,
    function: Py<PyAny>,
    inputs: Py<PyList>,
}

impl Generator for Guest {
    fn name(&self) -> &str {
        &self.name
    }

    fn play(&mut self, round: &Round, _: &mut dyn Oracle) -> limitgen::Result<Move> {
        call_back(|py| {
            let inputs = self.inputs.bind(py);
            inputs.append(round.input)?;
            let output: Option<Bound<PyString>> =
                self.function.call1(py, (inputs.get_slice(0, inputs.len()),))?.extract(py)?;
            let output = match output.as_ref().map(Text::of).transpose()? {
                None => Output::Pass,
                Some(Text::Sound(string)) => Output::String(string.to_owned()),
                Some(Text::Damaged(damaged)) => Output::Invalid(damaged.shown()),
            };
            Ok(output.into())
        })
    }
}

enum Player {
    BuiltIn(Algorithm),
    Guest(Guest),
}

impl Player {
    fn new(player: &Bound<PyAny>) -> PyResult<Self> {
        if let Ok(name) = player.cast::<PyString>() {
            return name.to_str()?.parse().map(Self::BuiltIn).map_err(raise);
        }
        let function = player.getattr_opt("generate")?.unwrap_or_else(|| player.clone());
        if !function.is_callable() {
            return Err(PyTypeError::new_err(
                "a player is an algorithm's name, a function, or an object with a `generate` method",
            ));
        }
        let name = player
            .getattr_opt("__name__")?
            .map_or_else(|| player.get_type().name(), |name| name.str())?
            .to_string();
        Ok(Self::Guest(Guest {
            name,
            function: function.unbind(),
            inputs: PyList::empty(player.py()).unbind(),
        }))
    }
}

/// A Python iterator as an adversary. It may be endless.
struct Given(Py<PyIterator>);

impl Adversary for Given {
    fn next_input(&mut self, _: &View) -> limitgen::Result<Option<String>> {
        call_back(|py| match self.0.bind(py).clone().next() {
            Some(input) => Ok(Some(Text::of(input?.cast()?)?.required("input")?.to_owned())),
            None => Ok(None),
        })
    }
}

/// Plays the game and referees it. A player is the name of an algorithm, or any function or object
/// with a `generate` method that takes the inputs so far and returns a string.
#[pyfunction]
#[pyo3(signature = (
    family, target, *players, adversary="shortlex", inputs=None, rounds=None, no_repeat=false,
    pick=None, horizon=None, noise=0, seed=0, groups=Vec::new(), tolerance=None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
pub fn play<'py>(
    #[pyo3(from_py_with = Family::from_argument)] family: Family,
    target: &Bound<'py, PyAny>,
    players: &Bound<PyTuple>,
    adversary: &str,
    inputs: Option<&Bound<PyAny>>,
    rounds: Option<usize>,
    no_repeat: bool,
    pick: Option<&str>,
    horizon: Option<usize>,
    noise: u32,
    seed: u64,
    groups: Vec<Bound<'py, PyAny>>,
    tolerance: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = target.py();
    let options = Keywords { pick, horizon, noise, seed, groups, tolerance }.options(py, &family)?;
    let target = family.member(target)?;
    let mut players = players.iter().map(|player| Player::new(&player)).collect::<PyResult<Vec<_>>>()?;
    if players.is_empty() {
        players.push(Player::BuiltIn(Algorithm::default()));
    }
    let given = inputs.map(|inputs| iterate(inputs).map(|iterator| Given(iterator.unbind()))).transpose()?;
    let rounds = rounds.unwrap_or(if given.is_some() { usize::MAX } else { Game::USUAL_ROUNDS });
    let (turns, results, remarks) = released(py, || {
        let mut game = Game::new(&family.inner, &target, &Rules { options, no_repeat })?;
        players.into_iter().try_for_each(|player| match player {
            Player::BuiltIn(algorithm) => game.add_algorithm(algorithm),
            Player::Guest(guest) => game.add_generator(Box::new(guest)),
        })?;
        let mut adversary = match given {
            Some(given) => Box::new(given),
            None => adversary.parse::<Strategy>()?.build(&game, rounds)?,
        };
        let turns = (0..rounds)
            .map_while(|_| game.round(adversary.as_mut()).transpose())
            .collect::<limitgen::Result<Vec<_>>>()?;
        let mut remarks = adversary.remarks();
        remarks.extend(adversary.limits_reached().iter().map(|limit| limit.as_note(keyword)));
        Ok((turns.concat(), game.results()?, remarks))
    })?;
    let game = PyDict::new(py);
    game.set_item("turns", plain(py, &turns)?)?;
    game.set_item("results", plain(py, &results)?)?;
    game.set_item("remarks", remarks)?;
    Ok(game)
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
