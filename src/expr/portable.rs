//! Pattern text that means the same in Rust, Python and JavaScript.

use super::{SPECIAL, spell_char, spell_ranges};
use crate::automaton::{CharSet, character};

pub fn literal(text: &str) -> String {
    text.chars().map(|c| spell_char(c, SPECIAL, for_all_three)).collect()
}

pub fn class(set: &CharSet) -> String {
    if set.len() == 1 {
        return literal(&character(set.least()).to_string());
    }
    let members = |set: &CharSet| spell_ranges(set, |c| spell_char(c, r"\[]^-", for_all_three));
    match set.complement() {
        others if others.is_empty() => r"[\s\S]".into(),
        _ if set.is_empty() => r"[^\s\S]".into(),
        others if set.contains(char::MAX) => format!("[^{}]", members(&others)),
        _ => format!("[{}]", members(set)),
    }
}

/// They have no common escape past U+FFFF, so those characters stand as they are.
fn for_all_three(c: char) -> String {
    let is_visible = c.escape_debug().len() == 1 && !c.is_whitespace();
    if is_visible || c > '\u{FFFF}' { c.into() } else { format!(r"\u{:04X}", c as u32) }
}

/// One class or character, repeated.
pub fn repeated(unit: &str, least: usize, most: Option<usize>) -> String {
    match (least, most) {
        (1, Some(1)) => unit.into(),
        (0, Some(1)) => format!("{unit}?"),
        (0, None) => format!("{unit}*"),
        (1, None) => format!("{unit}+"),
        (_, None) => format!("{unit}{{{least},}}"),
        (_, Some(most)) if most == least => format!("{unit}{{{least}}}"),
        (_, Some(most)) => format!("{unit}{{{least},{most}}}"),
    }
}

pub fn either(mut options: Vec<String>) -> String {
    let mut known = hashbrown::HashSet::new();
    options.retain(|option| known.insert(option.clone()));
    if options.len() == 1 { options.remove(0) } else { format!("({})", options.join("|")) }
}

pub fn optional(pattern: &str) -> String {
    if let Some(unit) = pattern.strip_suffix('+').filter(|unit| is_one_group(unit)) {
        return repeated(unit, 0, None);
    }
    let is_one_character = pattern.strip_prefix('\\').unwrap_or(pattern).chars().count() == 1;
    if is_one_character || is_one_group(pattern) { format!("{pattern}?") } else { format!("({pattern})?") }
}

/// Whether the bracket that it starts with closes at its end.
fn is_one_group(pattern: &str) -> bool {
    let (mut depth, mut in_class, mut chars) = (0, false, pattern.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => _ = chars.next(),
            '[' | ']' => in_class = c == '[',
            '(' if !in_class => depth += 1,
            ')' if !in_class => depth -= 1,
            _ => {}
        }
        if depth == 0 && !in_class {
            return chars.next().is_none() && matches!(c, ')' | ']');
        }
    }
    false
}
