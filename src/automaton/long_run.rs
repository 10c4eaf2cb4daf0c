//! Reading a long string on an NFA or a machine. Most of it repeats a few sets of states, so the moves
//! between those are kept.

use super::{Operand, START, State, Subsets};
use crate::error::Result;
use crate::limits::Budget;

/// From this many bytes on, a string is long.
pub const LONG_STRING: usize = 1024;
/// It gives up if, past the first few, more than one character in this many leads to a new set.
const CHARACTERS_PER_SET: usize = 32;
const FREE_SETS: usize = 200;
const UNKNOWN: State = State::MAX;

impl Operand<'_> {
    /// Whether it accepts the string. `None` if the sets of states hardly repeat.
    pub(super) fn accepts_by_subsets(&mut self, string: &str, budget: &Budget) -> Result<Option<bool>> {
        budget.spend(string.len() / 3)?;
        let (mut subsets, mut subset, mut sets) = (Subsets::new(true), START, 0);
        let mut ascii_moves = vec![[UNKNOWN; 128]];
        for (position, c) in string.char_indices() {
            if let Some(&known) =
                ascii_moves[subset as usize].get(c as usize).filter(|&&known| known != UNKNOWN)
            {
                subset = known;
                continue;
            }
            sets += usize::from(!subsets.is_expanded(subset));
            if sets > FREE_SETS + position / CHARACTERS_PER_SET {
                return Ok(None);
            }
            subsets.expand(self, subset, budget)?;
            let edges = subsets.edges(subset);
            let edge = edges.iter().find(|edge| subsets.labels()[edge.label as usize].contains(c));
            let target = edge.expect("complete subsets have an edge for every character").target;
            if subsets.members(target).is_empty() {
                return Ok(Some(false));
            }
            ascii_moves.resize(ascii_moves.len().max(target as usize + 1), [UNKNOWN; 128]);
            if let Some(known) = ascii_moves[subset as usize].get_mut(c as usize) {
                *known = target;
            }
            budget.spend(2 + edges.len() / 4)?;
            budget.check_memory(2 * size_of_val(ascii_moves.as_slice()) + subsets.bytes())?;
            subset = target;
        }
        Ok(Some(subsets.accepts_at(self, subset)))
    }
}
