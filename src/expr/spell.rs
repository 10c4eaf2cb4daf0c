//! Classes and strings written as patterns.

use crate::automaton::{CharSet, character};

/// A short pattern for exactly this class, in visible characters.
pub fn spell_class(set: &CharSet) -> String {
    let complement = set.complement();
    if set.len() == 1 {
        spell_char(character(set.least()), r"\.+*?()|[]{}^$")
    } else if complement == CharSet::single('\n') {
        ".".into()
    } else if complement.is_empty() {
        r"[\s\S]".into()
    } else if set.is_empty() {
        r"[^\s\S]".into()
    } else if complement.len() < set.len() {
        format!("[^{}]", spell_ranges(&complement))
    } else {
        format!("[{}]", spell_ranges(set))
    }
}

/// A pattern for exactly this string.
pub fn spell_literal(string: &str) -> String {
    string.chars().map(|c| spell_class(&CharSet::single(c))).collect()
}

fn spell_ranges(set: &CharSet) -> String {
    let end = |ordinal| spell_char(character(ordinal), r"\[]^-&~");
    let ranges = set.ranges().map(|(low, high)| match high - low {
        0 => end(low),
        1 => end(low) + &end(high),
        _ => format!("{}-{}", end(low), end(high)),
    });
    ranges.collect()
}

fn spell_char(c: char, special: &str) -> String {
    match c {
        '\t' | '\n' | '\r' => c.escape_default().to_string(),
        _ if special.contains(c) => format!(r"\{c}"),
        ' '..='~' => c.into(),
        _ if c.is_alphanumeric() => c.into(),
        _ => format!(r"\x{{{:X}}}", c as u32),
    }
}
