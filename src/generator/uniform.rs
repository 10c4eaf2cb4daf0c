//! Li, Raman and Tewari 2024: draw from the closure, which is what all the languages of the whole
//! family that fit have in common. It is wrong only when that has no unused string.

use num_bigint::BigUint;

use super::{Algorithm, Generator, Manner, Move, Round, Stakes};
use crate::analysis::{closure_dimension, members_for_bounds, noisy_dimension};
use crate::error::{Error, ErrorKind, Result, Setting};
use crate::family::{Family, FamilyClosure};
use crate::limits::Budget;
use crate::oracle::{Closure, Oracle, Selection};

pub(super) struct Uniform {
    /// The family's length, if it is a list.
    length: Option<usize>,
}

impl Uniform {
    pub fn new(family: &Family, noise: usize, budget: &Budget) -> Result<Self> {
        let length =
            if noise > 0 { Some(family.list_length_for("`uniform` with noise")?) } else { family.len()? };
        if length.is_none() {
            FamilyClosure::new(family, false, budget).map_err(|error| match error {
                Error::Input(reason) if error.kind() == ErrorKind::Unsupported => {
                    needs_closure(reason.message())
                }
                other => other,
            })?;
        }
        Ok(Self { length })
    }
}

fn needs_closure(reason: &str) -> Error {
    Error::new(
        ErrorKind::Unsupported,
        format!("`uniform` needs a finite list, or a family whose closure is known ({reason})"),
    )
    .advise(Setting::First, "cuts a family to a list")
}

impl Generator for Uniform {
    fn name(&self) -> &str {
        Algorithm::Uniform.name()
    }

    fn manner(&self) -> Manner {
        Manner { whole_list: true, ..Manner::default() }
    }

    fn play(&mut self, round: &Round, oracle: &mut dyn Oracle) -> Result<Move> {
        if self.length.is_some() {
            return Ok(Move::from_all(round.fitting));
        }
        match oracle.closure(&round.seen.examples, false, round.budget)? {
            Closure::Strings(closure) => Ok(Move::from_closure(Selection::within(closure))),
            Closure::NothingFits => Ok(Move::nothing()),
            // The empty string alone may say too little.
            Closure::Unknown if round.seen.examples.iter().all(str::is_empty) => Ok(Move::nothing()),
            Closure::Unknown => Err(needs_closure("the oracle has no closure")),
        }
    }

    fn bound(&self, stakes: &Stakes, budget: &Budget) -> Result<Option<BigUint>> {
        let Some(length) = self.length else { return Ok(None) };
        let members = members_for_bounds(stakes.family, length, false, budget)?;
        let dimension = match stakes.noise {
            0 => Some(closure_dimension(&members, budget)?),
            noise => noisy_dimension(&members, noise, budget)?.if_exact(),
        };
        Ok(dimension.map(|dimension| stakes.beyond(dimension)))
    }
}
