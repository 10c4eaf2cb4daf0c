//! `play` and `sweep`.

use std::fs::OpenOptions;
use std::path::{Path, PathBuf};

use limitgen::game::{Adversary, Game, GameResult, Rules, Strategy, Sweep, Turn, View};
use limitgen::pictures::{GamePage, sweep_page};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyString, PyTuple};

use crate::bridge::{InputError, call_back, keyword, plain, raise, released, with_text};
use crate::family::Family;
use crate::guest::entrants;
use crate::keywords::Keywords;
use crate::strings::{Text, iterate};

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

/// A model's games take long, so a page that cannot be written must show before they begin.
fn check_report(path: Option<&Path>, family: &Family) -> PyResult<()> {
    let Some(path) = path else { return Ok(()) };
    if family.files().any(|file| same_file::is_same_file(file, path).unwrap_or(false)) {
        return Err(InputError::new_err(format!(
            "{}: the family is in that file, so it will not be written over",
            path.display()
        )));
    }
    OpenOptions::new().append(true).create(true).open(path)?;
    Ok(())
}

/// Plays one game and referees it. A player is the name of an algorithm, a function or a `generate` method
/// that takes the inputs so far, or an object whose `play` method takes a `Round`.
#[pyfunction]
#[pyo3(signature = (
    family, target, *players, adversary="shortlex", inputs=None, rounds=None, no_repeat=false, report=None,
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
    report: Option<PathBuf>,
    pick: Option<&str>,
    horizon: Option<usize>,
    noise: u32,
    seed: u64,
    groups: Vec<Bound<'py, PyAny>>,
    tolerance: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyDict>> {
    let py = target.py();
    let options = Keywords { pick, horizon, noise, seed, groups, tolerance }.options(py, &family)?;
    let (target, entrants) = (family.member(target)?, entrants(players, &family.inner)?);
    check_report(report.as_deref(), &family)?;
    let given = inputs.map(|inputs| iterate(inputs).map(|iterator| Given(iterator.unbind()))).transpose()?;
    let rounds = rounds.unwrap_or(if given.is_some() { usize::MAX } else { Game::USUAL_ROUNDS });
    let (turns, results, remarks): (Vec<Turn>, Vec<GameResult>, _) = released(py, || {
        let mut game = Game::new(&family.inner, &target, &Rules { options, no_repeat })?;
        entrants.iter().try_for_each(|entrant| entrant.join(&mut game))?;
        let mut adversary = match given {
            Some(given) => Box::new(given),
            None => adversary.parse::<Strategy>()?.build(&game, rounds)?,
        };
        let mut turns = Vec::new();
        for round in (0..rounds).map_while(|_| game.round(adversary.as_mut()).transpose()) {
            turns.extend(round?);
        }
        let mut remarks = adversary.remarks();
        remarks.extend(adversary.limits_reached().iter().map(|limit| limit.as_note(keyword)));
        Ok((turns, game.results()?, remarks))
    })?;
    if let Some(path) = report {
        py.detach(|| {
            let mut page = GamePage::new(family.origin(), &family.inner, &target);
            turns.iter().for_each(|turn| page.add(turn));
            std::fs::write(path, page.finish(&results, &remarks))
        })?;
    }
    let described = results.iter().map(|result| with_text(plain(py, result)?, result.conclusion()));
    let game = PyDict::new(py);
    game.set_item("turns", plain(py, &turns)?)?;
    game.set_item("results", described.collect::<PyResult<Vec<_>>>()?)?;
    game.set_item("remarks", remarks)?;
    Ok(game)
}

/// Plays each player on each target with each seed, and sums up. `targets` is a list, or "all".
#[pyfunction]
#[pyo3(signature = (
    family, targets, *players, seeds=1, adversary="shortlex", rounds=None, no_repeat=false, report=None,
    pick=None, horizon=None, noise=0, seed=0, groups=Vec::new(), tolerance=None,
))]
#[expect(clippy::too_many_arguments, reason = "they are Python's keyword arguments")]
pub fn sweep<'py>(
    #[pyo3(from_py_with = Family::from_argument)] family: Family,
    targets: &Bound<'py, PyAny>,
    players: &Bound<PyTuple>,
    seeds: usize,
    adversary: &str,
    rounds: Option<usize>,
    no_repeat: bool,
    report: Option<PathBuf>,
    pick: Option<&str>,
    horizon: Option<usize>,
    noise: u32,
    seed: u64,
    groups: Vec<Bound<'py, PyAny>>,
    tolerance: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = targets.py();
    let options = Keywords { pick, horizon, noise, seed, groups, tolerance }.options(py, &family)?;
    let targets = match targets.cast::<PyString>() {
        Ok(word) if word == "all" => released(py, || Sweep::all_targets(&family.inner, &options.limits))?,
        Ok(_) => return Err(InputError::new_err("`targets` is a list of names or indices, or \"all\"")),
        Err(_) => targets.try_iter()?.map(|target| family.member(&target?)).collect::<PyResult<_>>()?,
    };
    let sweep = Sweep {
        family: family.inner.clone(),
        targets,
        seeds,
        rounds: rounds.unwrap_or(Game::USUAL_ROUNDS),
        strategy: adversary.parse().map_err(raise)?,
        rules: Rules { options, no_repeat },
    };
    let entrants = entrants(players, &family.inner)?;
    check_report(report.as_deref(), &family)?;
    let result = released(py, || sweep.play(&entrants, || ()))?;
    if let Some(path) = report {
        std::fs::write(path, sweep_page(family.origin(), &sweep, &result))?;
    }
    plain(py, &result)
}
