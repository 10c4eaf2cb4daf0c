//! The engines whose patterns can be read, and the ways in which they can differ.

use std::str::FromStr;

use regex_automata::util::look::Look;

use super::property::Names;
use crate::error::{Error, Result, choose};
use crate::expr::Folding;
use crate::expr::unicode::NamedSet;

/// A regex engine. In its dialect a pattern means what that engine makes of it, or is refused.
///
/// ```
/// use limitgen::{Budget, Dialect, Language, Syntax};
///
/// let budget = Budget::default();
/// let java = Syntax { dialect: Some(Dialect::Java), ..Syntax::default() };
/// assert_eq!(Language::parse(r"\p{Digit}", java, &budget)?.size(&budget)?.to_string(), "10");
/// # Ok::<(), limitgen::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Dialect {
    /// The `regex` crate.
    Rust,
    /// `re`, on `str`.
    Python,
    /// `RegExp` with the `u` flag. It also takes the spellings that work only without that flag.
    JavaScript,
    /// `java.util.regex`.
    Java,
    /// PCRE2 in UTF mode.
    Pcre,
    /// Ruby's `Regexp`, of the Oniguruma line, which grok files are written for.
    Ruby,
}

impl Dialect {
    /// Each one with its name.
    pub const ALL: [(&str, Self); 6] = [
        ("rust", Self::Rust),
        ("python", Self::Python),
        ("javascript", Self::JavaScript),
        ("java", Self::Java),
        ("pcre", Self::Pcre),
        ("ruby", Self::Ruby),
    ];
}

impl FromStr for Dialect {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("dialect", name, &Self::ALL)
    }
}

/// One column of the table in [`engines`](super::engines).
pub struct Rules {
    /// For messages.
    pub name: &'static str,
    /// Whether a spelling on which engines differ is refused.
    pub is_neutral: bool,

    // Flags.
    pub flags: &'static [(char, Flag)],
    pub flag_scope: FlagScope,
    /// Whether `\d \w \s \b` go beyond ASCII unless a flag says otherwise.
    pub starts_wide: bool,
    /// What `(?x)` skips.
    pub blanks: &'static NamedSet,
    /// Whether any line break ends a `#` comment, and not just `\n`.
    pub any_break_ends_comment: bool,

    // What the common spellings mean.
    pub shorthands: fn(Flags) -> &'static Shorthands,
    pub lines: fn(Flags) -> &'static Lines,
    pub folding: fn(Flags) -> Folding,
    pub names: Names,

    // Escapes.
    /// Those beyond `\t \n \r \f \d \w \s \b` and their capitals.
    pub escapes: &'static [(char, Escape)],
    /// Whether an unknown or malformed escape is its letter.
    pub escapes_any_letter: bool,
    pub octal: Octal,
    /// Whether `\uD83D\uDE00` is one character.
    pub surrogates: Surrogates,
    /// The largest character that `\x` or an octal escape can name.
    pub largest_byte: u32,

    // Repeats.
    pub plus_after_repeat: Plus,
    /// Whether `a*{2}` repeats twice over.
    pub stacks_repeats: bool,
    /// Whether `a{2}?` is optional and `a{1,2}+` repeats again.
    pub counts_take_no_suffix: bool,
    /// `{,3}`.
    pub open_minimum: Braces,
    /// `{1, 3}`.
    pub spaced_count: Braces,
    /// `{1-3}`.
    pub malformed_count: Braces,
    /// `{name}`.
    pub plain_brace: Braces,

    // Classes.
    /// Whether `[]` is a class. Elsewhere that bracket is a member.
    pub has_empty_class: bool,
    pub nests_classes: bool,
    /// Whether `(?i)` applies after a class's inner negations and operators, and not to each member.
    pub folds_finished_class: bool,
    pub has_posix_names: bool,
    /// The characters that, doubled, are set operators.
    pub operators: &'static str,
    /// Whether `(?x)` skips blanks inside a class too.
    pub skips_blanks_in_class: bool,
    pub dash_after_set: DashAfterSet,
}

/// The state of the flags at some place in a pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub ignore_case: bool,
    pub multi_line: bool,
    pub dot_all: bool,
    pub verbose: bool,
    pub swap_greed: bool,
    /// `\d \w \s \b` go beyond ASCII.
    pub wide: bool,
    /// Case folding goes beyond ASCII, if a flag has said so or not.
    pub wide_case: Option<bool>,
    /// The engine's other choice of line breaks.
    pub other_lines: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flag {
    IgnoreCase,
    MultiLine,
    DotAll,
    Verbose,
    SwapGreed,
    Unicode,
    Ascii,
    UnicodeCase,
    OtherLines,
    /// It speaks of captures only.
    NoEffect,
}

impl Flags {
    pub fn set(&mut self, flag: Flag, on: bool) {
        match flag {
            Flag::IgnoreCase => self.ignore_case = on,
            Flag::MultiLine => self.multi_line = on,
            Flag::DotAll => self.dot_all = on,
            Flag::Verbose => self.verbose = on,
            Flag::SwapGreed => self.swap_greed = on,
            Flag::Unicode => (self.wide, self.wide_case) = (on, Some(on)),
            Flag::Ascii => self.set(Flag::Unicode, !on),
            Flag::UnicodeCase => self.wide_case = Some(on),
            Flag::OtherLines => self.other_lines = on,
            Flag::NoEffect => {}
        }
    }
}

impl Rules {
    pub fn first_flags(&self, unicode: bool) -> Flags {
        Flags { wide: unicode || self.starts_wide, wide_case: unicode.then_some(true), ..Flags::default() }
    }
}

/// What `(?i)` without a colon applies to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FlagScope {
    RestOfGroup,
    /// The same, as a group of its own: `a(?i)b|c` is `a(?i:b|c)`.
    NewGroup,
    /// The whole pattern, at whose start it must stand.
    Pattern,
}

pub struct Shorthands {
    pub digit: &'static NamedSet,
    pub space: &'static NamedSet,
    pub word: &'static NamedSet,
    /// `\b` and `\B`.
    pub boundaries: [Anchor; 2],
}

pub struct Lines {
    /// What `.` does not match.
    pub breaks: &'static NamedSet,
    /// `^` and `$`.
    pub anchors: [Anchor; 2],
    /// The same under `(?m)`.
    pub multi_line: [Anchor; 2],
    /// `\Z`.
    pub last_break: Anchor,
}

#[derive(Clone, Copy)]
pub enum Anchor {
    Line(Look),
    /// With the characters that words are made of.
    Word(Look, &'static NamedSet),
    /// A pattern in Rust's dialect.
    Written(&'static str),
}

#[derive(Clone, Copy)]
pub enum Escape {
    Char(char),
    Set(&'static NamedSet),
    NotSet(&'static NamedSet),
    /// It is no member of a class.
    Anchor(Anchor),
    /// The start or the end of a word.
    WordEdge(Look),
    /// The end, or a line break before it.
    LastBreak,
    /// Between this many digits and that many, or perhaps any number in braces.
    Hex {
        fewest: usize,
        most: usize,
        braces: bool,
    },
    OctalInBraces,
    Control,
    Property {
        negated: bool,
    },
    /// `\Q…\E`.
    Quote,
    /// It means something to the engine that cannot be read.
    Refused,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Octal {
    None,
    /// `\0141`.
    AfterZero,
    /// `\141` and `\0`.
    UpToThreeDigits,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surrogates {
    Refused,
    /// They match nothing, since no string holds one.
    Alone,
    /// The same, but two that make a pair are one character.
    Paired,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Plus {
    Refused,
    RepeatsAgain,
    /// `X*+` is `(?>X*)`.
    Possessive,
    /// `X*+` is `(?>(?>X)*)`.
    PossessiveEachRound,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Braces {
    Count,
    Text,
    Refused,
}

/// What `[\d-a-c]` holds beside digits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DashAfterSet {
    Refused,
    /// A dash and the range.
    Dash,
    /// A dash, `a` and `c`.
    DashAndNext,
}
