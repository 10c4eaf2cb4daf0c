//! Blind edits, for when no variation of the examples' parts is left in a set.

use rand::RngExt;

use crate::language::alphabet::{below, of_same_kind};
use crate::language::{Random, Seen};

/// An edit starts from one of this many latest examples or outputs. Reaching all over a huge file would
/// cost a cache miss each time, and give no better strings.
const NEARBY: usize = 1024;
const MOST_EDITS: usize = 4;

/// An example with one character changed, added or dropped. If it may `wander`, there are several such
/// edits, and they may start from an earlier output.
pub(super) fn edited(seen: &Seen, wander: bool, random: &mut Random) -> String {
    let from_output = wander && !seen.outputs.is_empty() && random.random_bool(0.5);
    let strings = if from_output { &seen.outputs } else { &seen.examples };
    let base = &strings[strings.len() - 1 - below(strings.len().min(NEARBY), random)];
    let mut chars: Vec<char> = base.chars().collect();
    let edits = if wander { 1 + below(MOST_EDITS, random) } else { 1 };
    if chars.is_empty() {
        return String::new();
    }
    for _ in 0..edits {
        let at = below(chars.len(), random);
        let similar = of_same_kind(chars[at], random);
        match below(4, random) {
            0 => chars.insert(at + 1, similar),
            1 if chars.len() > 1 => _ = chars.remove(at),
            _ => chars[at] = similar,
        }
    }
    String::from_iter(chars)
}
