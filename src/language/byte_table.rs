//! A DFA as a table with an entry for each state and byte, so that ASCII takes one look-up a character.

use std::sync::Arc;

use crate::automaton::{Automaton, START, State};
use crate::error::Result;
use crate::limits::{Budget, Weigh};

/// Entries in a row. Each entry is the offset of the next row.
const ROW: usize = 256;
const DEAD: u32 = 0;
/// The row for strings that go beyond ASCII. Those are read again along the DFA's edges.
const NOT_ASCII: u32 = ROW as u32;
const FIRST_STATE_ROW: usize = 2;
const STEPS_PER_ROW: usize = 60;

#[derive(Clone, Debug)]
pub(crate) struct ByteTable {
    dfa: Arc<Automaton>,
    entries: Vec<u32>,
    /// By row.
    accepting: Vec<bool>,
}

fn row_of(state: State) -> u32 {
    ((FIRST_STATE_ROW + state as usize) * ROW) as u32
}

fn state_of(row: u32) -> State {
    row / ROW as u32 - FIRST_STATE_ROW as u32
}

impl ByteTable {
    pub fn new(dfa: Arc<Automaton>, budget: &Budget) -> Result<Self> {
        let rows = FIRST_STATE_ROW + dfa.len();
        budget.spend(STEPS_PER_ROW * dfa.len())?;
        // Offsets must fit in 32 bits too.
        budget.check_memory(u32::try_from(rows * ROW).map_or(usize::MAX, |entries| 4 * entries as usize))?;
        let mut entries = vec![DEAD; rows * ROW];
        entries[NOT_ASCII as usize..][..ROW].fill(NOT_ASCII);
        let mut accepting = vec![false; FIRST_STATE_ROW];
        for state in dfa.states() {
            accepting.push(dfa.accepts_at(state));
            let row = &mut entries[row_of(state) as usize..][..ROW];
            for (label, target) in dfa.transitions(state) {
                for (low, high) in label.ranges() {
                    if low >= 128 {
                        row[128..].fill(NOT_ASCII);
                        break;
                    }
                    row[low as usize..=high as usize].fill(row_of(target));
                }
            }
        }
        Ok(Self { dfa, entries, accepting })
    }

    /// Passes each state and byte on the way of an ASCII string that the DFA can read to `visit`.
    #[inline]
    pub fn trace(&self, ascii: &str, mut visit: impl FnMut(State, u8)) {
        let mut row = row_of(START);
        for byte in ascii.bytes() {
            visit(state_of(row), byte);
            row = self.entries[row as usize + byte as usize];
        }
    }

    /// Where the DFA goes on an ASCII character that it can read in `state`.
    #[inline]
    pub fn step(&self, state: State, ascii: u8) -> State {
        state_of(self.entries[row_of(state) as usize + ascii as usize])
    }

    #[inline]
    pub fn matches(&self, string: &str) -> bool {
        let row = string.bytes().fold(row_of(START), |row, byte| self.entries[row as usize + byte as usize]);
        self.verdict(row, string)
    }

    /// Reads strings of one length side by side. Each look-up in one string must wait for the last,
    /// but those of different strings can overlap.
    #[inline]
    pub fn matches_together<const N: usize>(&self, strings: [&str; N], length: usize) -> [bool; N] {
        let bytes = strings.map(|string| &string.as_bytes()[..length]);
        let mut rows = [row_of(START); N];
        for at in 0..length {
            for (row, bytes) in rows.iter_mut().zip(bytes) {
                *row = self.entries[*row as usize + bytes[at] as usize];
            }
        }
        std::array::from_fn(|lane| self.verdict(rows[lane], strings[lane]))
    }

    #[inline]
    fn verdict(&self, row: u32, string: &str) -> bool {
        if row == NOT_ASCII {
            self.dfa.walk(string).is_some_and(|end| self.dfa.accepts_at(end))
        } else {
            self.accepting[row as usize / ROW]
        }
    }
}

impl Weigh for ByteTable {
    fn bytes(&self) -> usize {
        4 * self.entries.len() + self.dfa.bytes()
    }
}
