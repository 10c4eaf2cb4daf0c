//! From the text of a pattern to its expression: one parser, and a table of how engines differ.

mod advice;
mod class;
mod dialect;
mod engines;
mod escape;
mod group;
mod meanings;
mod parser;
mod property;
mod reference;
mod repeat;
mod respelling;

pub use dialect::Dialect;
pub use reference::{Macro, Meaning, Reference, references};

use crate::automaton::CharSet;
use crate::error::{Error, ErrorKind, Result};
use crate::expr::Pattern;
use crate::limits::Budget;
use parser::Parser;

pub const ONE_CLASS: &str = "an alphabet is one character class, such as [a-z0-9]";

/// How patterns are read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Syntax {
    /// A pattern describes the strings that contain a match, not just those that are one.
    pub search: bool,
    /// `\d`, `\w`, `\s` and `\b` go beyond ASCII. In a dialect, this is the engine's own switch for that.
    pub unicode: bool,
    /// The engine that the patterns were written for. Without one, a spelling on which engines
    /// differ is refused.
    pub dialect: Option<Dialect>,
}

/// `references` are in order of position. Without them `${name}` has no special meaning.
pub fn parse(text: &str, syntax: Syntax, references: &[Reference], budget: &Budget) -> Result<Pattern> {
    if syntax.unicode && syntax.dialect == Some(Dialect::JavaScript) {
        let message = r"JavaScript cannot widen \d and \w beyond ASCII; write \p{Nd} or \p{L} instead";
        return Err(Error::new(ErrorKind::Argument, message));
    }
    let rules = engines::of(syntax.dialect);
    let pattern =
        Parser::new(text, rules, rules.first_flags(syntax.unicode), references, budget).pattern()?;
    Ok(if syntax.search { pattern.searched_for() } else { pattern })
}

/// Reads a pattern of a grok file. Logstash compiles those in Ruby's dialect, with `.` matching any character.
pub fn parse_grok(text: &str, unicode: bool, references: &[Reference], budget: &Budget) -> Result<Macro> {
    let rules = engines::of(Some(Dialect::Ruby));
    let flags = dialect::Flags { dot_all: true, ..rules.first_flags(unicode) };
    let pattern = Parser::new(text, rules, flags, references, budget).pattern()?;
    Ok(Macro { text: text.into(), references: references.into(), flags, pattern: pattern.into() })
}

/// Reads an alphabet, which must be one class such as `[a-z]`.
pub fn parse_class(text: &str, syntax: Syntax, budget: &Budget) -> Result<CharSet> {
    let pattern = parse(text, Syntax { search: false, ..syntax }, &[], budget)?;
    pattern.expr.as_class().ok_or_else(|| Error::in_pattern(text, 0..text.len(), ONE_CLASS))
}
