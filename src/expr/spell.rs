//! Classes and strings written as patterns.

use crate::automaton::{CharSet, character};

/// The characters that need a backslash outside a class.
pub const SPECIAL: &str = r"\.+*?()|[]{}^$";

/// A short pattern for exactly this class, in visible characters.
pub fn spell_class(set: &CharSet) -> String {
    let complement = set.complement();
    if set.len() == 1 {
        spell_char(character(set.least()), SPECIAL, for_rust)
    } else if complement == CharSet::single('\n') {
        ".".into()
    } else if complement.is_empty() {
        r"[\s\S]".into()
    } else if set.is_empty() {
        r"[^\s\S]".into()
    } else if complement.len() < set.len() {
        format!("[^{}]", spell_ranges(&complement, spell_member))
    } else {
        format!("[{}]", spell_ranges(set, spell_member))
    }
}

/// A character as it stands inside a class.
pub fn spell_member(c: char) -> String {
    spell_char(c, r"\[]^-&~", for_rust)
}

/// A pattern for exactly this string.
pub fn spell_literal(string: &str) -> String {
    string.chars().map(|c| spell_class(&CharSet::single(c))).collect()
}

/// What stands between the brackets of a class.
pub fn spell_ranges(set: &CharSet, spell: impl Fn(char) -> String) -> String {
    let end = |ordinal| spell(character(ordinal));
    let ranges = set.ranges().map(|(low, high)| match high - low {
        0 => end(low),
        1 => end(low) + &end(high),
        _ => format!("{}-{}", end(low), end(high)),
    });
    ranges.collect()
}

/// Engines agree on printable ASCII and the usual escapes. `other` spells the rest.
pub fn spell_char(c: char, special: &str, other: fn(char) -> String) -> String {
    match c {
        '\t' | '\n' | '\r' => c.escape_default().to_string(),
        _ if special.contains(c) => format!(r"\{c}"),
        ' '..='~' => c.into(),
        _ => other(c),
    }
}

fn for_rust(c: char) -> String {
    if c.is_alphanumeric() { c.into() } else { format!(r"\x{{{:X}}}", c as u32) }
}
