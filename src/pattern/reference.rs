//! Names inside a pattern, which stand for other patterns or for parameters.

use std::ops::Range;
use std::sync::Arc;

use super::dialect::Flags;
use crate::expr::Pattern;

/// What a name stands for.
#[derive(Clone, Debug)]
pub enum Meaning {
    /// A pattern with flags of its own.
    Rule(Arc<Pattern>),
    Macro(Arc<Macro>),
    Parameter(usize),
}

/// A pattern that is pasted in as text, as in grok, so that the flags around it apply to it.
#[derive(Debug)]
pub struct Macro {
    pub(super) text: String,
    pub(super) references: Vec<Reference>,
    pub(super) flags: Flags,
    /// What it means under those flags.
    pub pattern: Arc<Pattern>,
}

/// A name in a pattern's text.
#[derive(Clone, Debug)]
pub struct Reference {
    pub span: Range<usize>,
    pub meaning: Meaning,
}

impl Meaning {
    /// How many bytes it adds when it is written out.
    pub(super) fn length(&self) -> u64 {
        match self {
            Self::Rule(rule) => rule.length,
            Self::Macro(pasted) => pasted.pattern.length,
            Self::Parameter(_) => 0,
        }
    }
}

/// The `${name}`s in `text`, with their spans. `\${` is not one.
pub fn references(text: &str) -> Vec<(Range<usize>, &str)> {
    let mut found = Vec::new();
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        if c == '\\' {
            chars.next();
        } else if let Some(rest) = text[at..].strip_prefix("${") {
            let name =
                rest.split(|c: char| !(c.is_alphanumeric() || "_-".contains(c))).next().unwrap_or_default();
            if rest[name.len()..].starts_with('}') {
                found.push((at..at + name.len() + 3, name));
            }
        }
    }
    found
}
