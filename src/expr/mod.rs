//! The expression tree that describes every set of strings, and its compilation to automata.
//!
//! Patterns, family files and the operators of [`Language`] all build this one tree. Its regex
//! operators hold their parts inline, and compile to one NFA together. Its set operators hold
//! [`Language`]s, which are shared and keep their own automata.

mod assertion;
pub(crate) mod atomic;
mod case;
mod checksum;
mod compile;
mod deferred;
mod ends;
pub(crate) mod integers;
mod language;
mod literals;
pub(crate) mod portable;
pub(crate) mod progression;
mod regex;
mod spell;
mod splice;
mod survey;
mod thompson;
pub(crate) mod unicode;

use std::sync::Arc;

use regex_automata::util::look::Look;

pub(crate) use case::Folding;
pub(crate) use checksum::{CHECKSUMS, COUNTED, Checksum, Progress, SEPARATORS};
pub(crate) use deferred::Deferred;
pub(crate) use ends::Ends;
pub(crate) use integers::Comparison;
pub use language::Language;
pub(crate) use literals::Case;
pub(crate) use progression::{IntegerTable, Progression};
pub(crate) use regex::Regex;
pub(crate) use spell::{SPECIAL, spell_char, spell_class, spell_literal, spell_member, spell_ranges};
pub(crate) use splice::network;

use crate::automaton::{Automaton, CharSet};
use unicode::NamedSet;

#[derive(Clone, Debug)]
pub(crate) enum Expr {
    // Regex operators.
    Chars(CharSet),
    Concat(Vec<Expr>),
    Either(Vec<Expr>),
    Repeat {
        body: Box<Expr>,
        min: Count,
        max: Option<Count>,
        /// Whether an engine tries fewer rounds first. Only an atomic group can tell.
        lazy: bool,
    },
    /// An anchor or a word boundary, with the characters that words are made of.
    Look {
        look: Look,
        word: &'static NamedSet,
    },
    Around {
        body: Box<Expr>,
        side: Around,
    },
    /// An atomic group, already rewritten so that it matches in one way only.
    Atomic(Box<Expr>),
    /// A whole pattern: a named rule, or a template that waits for its parameters.
    Rule(Arc<Pattern>),
    /// A parameter's value as literal text.
    Text {
        parameter: usize,
        /// How case is ignored, if it is.
        folding: Option<Folding>,
    },

    // Set operators.
    All(Vec<Language>),
    Any(Vec<Language>),
    Not(Language),

    // Machines. Only the first may be a part of a regex.
    Automaton(Arc<Automaton>),
    Regex(Arc<Regex>),
    /// A table that mentions a parameter.
    Integers(Box<IntegerTable>),
    /// Membership needs no automaton.
    Progression(Arc<Progression>),
    Checksum(&'static Checksum),
    Deferred(Arc<dyn Deferred>),
}

/// A number that is written out, or that a parameter gives. Parameters are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number<T> {
    Fixed(T),
    Parameter(usize),
}

impl<T> Number<T> {
    pub fn fixed(&self) -> Option<&T> {
        if let Self::Fixed(number) = self { Some(number) } else { None }
    }

    pub fn parameter(&self) -> Option<usize> {
        if let Self::Parameter(parameter) = self { Some(*parameter) } else { None }
    }
}

pub(crate) type Count = Number<u32>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Around {
    pub behind: bool,
    pub negated: bool,
}

/// A parsed regex.
#[derive(Debug)]
pub(crate) struct Pattern {
    pub expr: Expr,
    /// The characters that it names outright: not through `.`, negation, `\s` or case folding.
    pub named: CharSet,
    /// Whether it mentions a parameter.
    pub is_template: bool,
    pub depth: u32,
    /// Its length with its rules written out, which can be exponential in the file's.
    pub length: u64,
}

impl Pattern {
    /// A pattern that is nothing but a use of another.
    pub fn of_rule(rule: Arc<Self>) -> Self {
        Self { named: rule.named.clone(), expr: Expr::Rule(rule.clone()), ..*rule }
    }

    /// The strings that contain a match.
    pub fn searched_for(self) -> Self {
        Self { expr: self.expr.anywhere(), ..self }
    }
}

impl Expr {
    /// All strings.
    pub fn anything() -> Self {
        Self::Chars(CharSet::ANY).repeated(0, None)
    }

    /// Whether it is spelled as [`anything`](Self::anything) is.
    pub fn is_anything(&self) -> bool {
        matches!(self, Self::Repeat { body, min: Count::Fixed(0), max: None, .. } if matches!(&**body, Self::Chars(set) if *set == CharSet::ANY))
    }

    /// What the tree of a regex takes. Rules are shared, and do not count.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Chars(set) => size_of::<Self>() + 16 * set.weight(),
            Self::Rule(_) => size_of::<Self>(),
            _ => size_of::<Self>() + self.parts().iter().map(Self::bytes).sum::<usize>(),
        }
    }

    /// It, at least `min` and at most `max` times.
    pub fn repeated(self, min: u32, max: Option<u32>) -> Self {
        Self::Repeat { body: Box::new(self), min: Count::Fixed(min), max: max.map(Count::Fixed), lazy: false }
    }

    /// The parts of a regex operator. That of a rule is its pattern.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Concat(parts) | Self::Either(parts) => parts,
            Self::Repeat { body, .. } | Self::Around { body, .. } | Self::Atomic(body) => {
                std::slice::from_ref(body)
            }
            Self::Rule(rule) => std::slice::from_ref(&rule.expr),
            _ => &[],
        }
    }

    /// Whether it only looks, and reads no character.
    pub fn is_assertion(&self) -> bool {
        match self {
            Self::Look { .. } | Self::Around { .. } => true,
            Self::Concat(parts) | Self::Either(parts) => parts.iter().all(Self::is_assertion),
            _ => false,
        }
    }

    /// Whether `test` holds of it or of any part, those of rules included.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || self.parts().iter().any(|part| part.any(test))
            || self.operands().iter().any(|operand| operand.expr().any(test))
    }

    /// The operands, if it is a set operator.
    pub fn operands(&self) -> &[Language] {
        match self {
            Self::All(operands) | Self::Any(operands) => operands,
            Self::Not(operand) => std::slice::from_ref(operand),
            _ => &[],
        }
    }

    /// The characters, if it stands for exactly one.
    pub fn as_class(&self) -> Option<CharSet> {
        match self {
            Self::Chars(set) => Some(set.clone()),
            Self::Rule(rule) => rule.expr.as_class(),
            Self::Atomic(body) => body.as_class(),
            Self::Either(options) => {
                let classes: Vec<CharSet> = options.iter().map(Self::as_class).collect::<Option<_>>()?;
                Some(CharSet::union(&classes))
            }
            _ => None,
        }
    }
}
