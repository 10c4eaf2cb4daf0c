//! From the text of a pattern to its expression, through regex-syntax.

mod classes;
mod parse;
mod translate;

use std::sync::Arc;

pub use parse::references;

use crate::automaton::CharSet;
use crate::error::{Error, Resource, Result};
use crate::expr::Pattern;
use crate::limits::Budget;

pub const ONE_CLASS: &str = "an alphabet is one character class, such as [a-z0-9]";

/// How patterns are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Syntax {
    /// A pattern describes the strings that contain a match, not just those that are one.
    pub search: bool,
    /// `\d`, `\w`, `\s` and `\b` go beyond ASCII.
    pub unicode: bool,
}

/// What a `${name}` stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    Rule(Arc<Pattern>),
    Parameter(usize),
}

/// A `${name}` in a pattern's text.
pub struct Reference {
    pub span: std::ops::Range<usize>,
    pub meaning: Meaning,
}

/// `references` are in order of position. Without them `${name}` has no special meaning.
pub fn parse(text: &str, syntax: Syntax, references: &[Reference], budget: &Budget) -> Result<Pattern> {
    let mut length = text.len() as u64;
    for reference in references {
        if let Meaning::Rule(rule) = &reference.meaning {
            length = length.saturating_add(rule.length);
        }
    }
    if length > budget.limits().pattern_length {
        return Err(Error::limit(Resource::PatternLength, budget.limits().pattern_length));
    }
    let parsed = parse::parse(text, references, budget)?;
    Ok(Pattern { length, ..translate::translate(&parsed, syntax, budget)? })
}

/// Reads an alphabet, which must be one class such as `[a-z]`.
pub fn parse_class(text: &str, unicode: bool, budget: &Budget) -> Result<CharSet> {
    let pattern = parse(text, Syntax { search: false, unicode }, &[], budget)?;
    pattern.expr.as_class().ok_or_else(|| Error::in_pattern(text, 0..text.len(), ONE_CLASS))
}
