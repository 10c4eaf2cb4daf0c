//! Python's functions and objects as players.

use std::sync::Arc;

use limitgen::game::Entrant;
use limitgen::generator::{Manner, Move, Output, Round};
use limitgen::oracle::{Calls, Oracle, Selection};
use limitgen::{Family, Generator};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyList, PyString, PyTuple};

use crate::bridge::{call_back, raise};
use crate::language::Language;
use crate::round::{OwnOracle, check_in_scope};
use crate::strings::Text;

/// With no players, the default algorithm plays.
pub fn entrants(players: &Bound<PyTuple>, family: &Family) -> PyResult<Vec<Entrant>> {
    if players.is_empty() {
        return Ok(vec![Entrant::BuiltIn(limitgen::Algorithm::default())]);
    }
    players.iter().map(|player| entrant(&player, family)).collect()
}

fn entrant(player: &Bound<PyAny>, family: &Family) -> PyResult<Entrant> {
    if let Ok(name) = player.cast::<PyString>() {
        return name.to_str()?.parse().map(Entrant::BuiltIn).map_err(raise);
    }
    let generate = player.getattr_opt("generate")?;
    let play = if generate.is_none() { player.getattr_opt("play")? } else { None };
    let sees_round = play.is_some();
    let function = generate.or(play).unwrap_or_else(|| player.clone());
    if !function.is_callable() {
        return Err(PyTypeError::new_err(
            "a player is an algorithm's name, a function, or an object with a `generate` or a `play` method",
        ));
    }
    let flag = |name: &str| {
        PyResult::Ok(sees_round && player.getattr_opt(name)?.map_or(Ok(false), |flag| flag.is_truthy())?)
    };
    let description = Arc::new(Description {
        name: player
            .getattr_opt("__name__")?
            .map_or_else(|| player.get_type().name(), |name| name.str())?
            .to_string(),
        manner: Manner {
            ignores_family: !sees_round,
            with_finite: flag("with_finite")?,
            whole_list: flag("whole_list")?,
            in_order: flag("in_order")?,
            exhaustive: flag("exhaustive")?,
            identifies: flag("identifies")?,
            ..Manner::default()
        },
        function: function.unbind(),
        query: player.getattr_opt("query")?.filter(|_| sees_round).map(Bound::unbind),
    });
    let family = family.clone();
    Ok(Entrant::Own(Box::new(move || {
        Box::new(Guest { player: description.clone(), inputs: None, oracle: OwnOracle::new(&family) })
    })))
}

struct Description {
    name: String,
    manner: Manner,
    /// It takes the inputs so far if it ignores the family, and otherwise a `Round`.
    function: Py<PyAny>,
    query: Option<Py<PyAny>>,
}

/// A player in one game.
struct Guest {
    player: Arc<Description>,
    inputs: Option<Py<PyList>>,
    oracle: OwnOracle,
}

impl Generator for Guest {
    fn name(&self) -> &str {
        &self.player.name
    }

    fn manner(&self) -> Manner {
        self.player.manner
    }

    fn query(&mut self, round: &Round, _: &mut dyn Oracle) -> limitgen::Result<Option<String>> {
        let Some(query) = &self.player.query else { return Ok(None) };
        let view = self.oracle.begin(round);
        call_back(|py| {
            let asked: Option<Bound<PyString>> = query.call1(py, (view,))?.extract(py)?;
            asked.map(|asked| Ok(Text::of(&asked)?.required("query")?.to_owned())).transpose()
        })
    }

    fn play(&mut self, round: &Round, _: &mut dyn Oracle) -> limitgen::Result<Move> {
        let view = (!self.player.manner.ignores_family).then(|| self.oracle.begin(round));
        call_back(|py| {
            let function = self.player.function.bind(py);
            let Some(view) = view else {
                let inputs = self.inputs.get_or_insert_with(|| PyList::empty(py).unbind()).bind(py);
                inputs.append(round.input)?;
                return as_move(&function.call1((inputs.get_slice(0, inputs.len()),))?, None);
            };
            as_move(&function.call1((view,))?, Some(round.scope))
        })
    }

    fn own_calls(&self) -> Calls {
        self.oracle.calls()
    }
}

/// Only a player with a `scope` may name languages by their indices.
fn as_move(returned: &Bound<PyAny>, scope: Option<usize>) -> PyResult<Move> {
    if returned.is_none() {
        return Ok(Output::Pass.into());
    }
    if let Ok(string) = returned.cast::<PyString>() {
        return Ok(match Text::of(string)? {
            Text::Sound(string) => Move::string(string),
            Text::Damaged(damaged) => Output::Invalid(damaged.shown()).into(),
        });
    }
    if let Ok(language) = returned.cast::<Language>() {
        return Ok(Move::draw(Selection::within(language.get().inner.clone())));
    }
    let is_guess = returned.is_instance_of::<PyInt>();
    let indices =
        if is_guess { returned.extract().map(|guess| vec![guess]) } else { returned.extract::<Vec<usize>>() };
    let (Some(scope), Ok(mut indices)) = (scope, indices) else {
        return Err(PyTypeError::new_err(format!(
            "a player returns a string, a Language or None, and `play` also an index or a list of them, not {}",
            returned.get_type().name()?
        )));
    };
    check_in_scope(&indices, scope)?;
    indices.sort_unstable();
    indices.dedup();
    Ok(match indices.first() {
        None => Move::nothing(),
        Some(&guess) if is_guess => Move::guessing(Some(guess)),
        Some(_) => Move::draw(Selection::of(indices)),
    })
}
