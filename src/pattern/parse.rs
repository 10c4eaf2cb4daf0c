//! The parser is regex-syntax's. Where it stops at a spelling that other engines agree on, or at a
//! look-around, that place is respelled and the pattern is parsed again.

use std::borrow::Cow;
use std::ops::Range;

use regex_syntax::ast::parse::ParserBuilder;
use regex_syntax::ast::{self, Ast, ErrorKind};

use super::Reference;
use crate::error::{Error, Resource, Result};
use crate::expr::Around;
use crate::limits::Budget;

/// About what regex-syntax's tree takes for each byte of a pattern.
const TREE_BYTES_PER_BYTE: usize = 160;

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

/// A pattern's text as the parser gets it, with a map back to the text that its author wrote.
pub struct Respelled<'a> {
    pub original: &'a str,
    pub text: Cow<'a, str>,
    /// The original offset of each byte of `text` and of its end. Empty while nothing has changed.
    origins: Vec<usize>,
    /// The groups that were look-arounds, by original offset, ascending.
    pub arounds: Vec<(usize, Around)>,
    pub references: &'a [Reference],
}

pub struct Parsed<'a> {
    pub source: Respelled<'a>,
    pub ast: Ast,
}

pub fn parse<'a>(original: &'a str, references: &'a [Reference], budget: &Budget) -> Result<Parsed<'a>> {
    let mut source =
        Respelled { original, text: original.into(), origins: Vec::new(), arounds: Vec::new(), references };
    budget.check_memory(TREE_BYTES_PER_BYTE * original.len())?;
    // Each reference is replaced by a digit, which parses both as an atom and as a count.
    for reference in references.iter().rev() {
        budget.spend(original.len() / 32)?;
        source.replace(reference.span.clone(), "0");
    }
    loop {
        budget.spend(20 + 12 * source.text.len())?;
        let nesting = budget.limits().nesting;
        match ParserBuilder::new().nest_limit(nesting).build().parse(&source.text) {
            Ok(ast) => return Ok(Parsed { source, ast }),
            Err(error) if matches!(error.kind(), ErrorKind::NestLimitExceeded(_)) => {
                return Err(Error::limit(Resource::Nesting, nesting.into()));
            }
            Err(error) => source.respell(&error)?,
        }
    }
}

pub fn offsets(span: &ast::Span) -> Range<usize> {
    span.start.offset..span.end.offset
}

impl Respelled<'_> {
    pub fn origin(&self, span: Range<usize>) -> Range<usize> {
        if self.origins.is_empty() { span } else { self.origins[span.start]..self.origins[span.end] }
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::in_pattern(self.original, self.origin(span), message)
    }

    /// The references that start within a span of `text`.
    pub fn references_in(&self, span: Range<usize>) -> Range<usize> {
        let Range { start, end } = self.origin(span);
        let before = |offset| self.references.partition_point(|found| found.span.start < offset);
        before(start)..before(end)
    }

    fn replace(&mut self, span: Range<usize>, new: &str) {
        if self.origins.is_empty() {
            self.origins.extend(0..=self.text.len());
        }
        let origin = self.origins[span.start];
        self.origins.splice(span.clone(), std::iter::repeat_n(origin, new.len()));
        self.text.to_mut().replace_range(span, new);
    }

    /// Respells the place of `error` so that the parser gets past it, or returns the refusal.
    fn respell(&mut self, error: &ast::Error) -> Result<()> {
        let span = offsets(error.span());
        let (before, rest) = self.text.split_at(span.start);
        let faulty = &self.text[span.clone()];
        let opening = before.rfind('(').filter(|&at| &before[at..] == "(?");
        let (place, new) = match error.kind() {
            ErrorKind::UnsupportedLookAround => {
                let side = Around { behind: faulty.contains('<'), negated: faulty.ends_with('!') };
                self.arounds.push((self.origin(span.clone()).start, side));
                (span, "(?:")
            }
            // Group names are ignored, so one may be used twice.
            ErrorKind::GroupNameDuplicate { .. } => (before.rfind('(').unwrap_or(0)..span.end + 1, "(?:"),
            ErrorKind::FlagUnrecognized if faulty == "#" && opening.is_some() && rest.contains(')') => {
                let end = span.start + rest.find(')').unwrap_or(0) + 1;
                (span.start - 2..end, "")
            }
            // `[\w-.]` and `[.-\w]`: a dash next to a class is a dash.
            ErrorKind::ClassRangeLiteral
                if is_shorthand(faulty) && self.text[span.end..].starts_with('-') && !ends_range(before) =>
            {
                (span.end..span.end + 1, r"\-")
            }
            ErrorKind::ClassRangeLiteral if is_shorthand(faulty) && ends_range(before) => {
                (span.start - 1..span.start, r"\-")
            }
            // In a class, no engine takes these for word boundaries.
            ErrorKind::ClassEscapeInvalid | ErrorKind::ClassRangeLiteral
                if [r"\<", r"\>"].contains(&faulty) =>
            {
                (span.start..span.start + 1, "")
            }
            ErrorKind::EscapeUnrecognized if !faulty.is_ascii() => (span.start..span.start + 1, ""),
            // In `{2,${n}}` the digit 0 that stands for the reference is below the minimum.
            ErrorKind::RepetitionCountInvalid if !self.references_in(span.clone()).is_empty() => {
                (span.start + 1..span.start + faulty.find('}').unwrap_or(1), "0")
            }
            ErrorKind::RepetitionMissing if rest.starts_with('{') && is_plain_brace(rest) => {
                (span.start..span.start + 1, r"\{")
            }
            ErrorKind::RepetitionCountDecimalEmpty | ErrorKind::RepetitionCountUnclosed => {
                let brace = if rest.starts_with('{') && !span.is_empty() {
                    Some(span.start)
                } else {
                    before.rfind('{')
                };
                match brace.filter(|&at| is_plain_brace(&self.text[at..])) {
                    Some(at) => (at..at + 1, r"\{"),
                    None => return Err(self.explain(error)),
                }
            }
            _ => return Err(self.explain(error)),
        };
        self.replace(place, new);
        Ok(())
    }

    /// The reason for a refusal and, where there is one, the spelling to use.
    fn explain(&self, error: &ast::Error) -> Error {
        const BACKREFERENCE: &str = "back-references are not regular, so no automaton can check them";
        let span = offsets(error.span());
        let (before, rest) = self.text.split_at(span.start);
        let advice = match (error.kind(), &self.text[span.clone()]) {
            (ErrorKind::UnsupportedBackreference, r"\0") => {
                r"octal escapes differ between engines; write \x00, \x20 and so on"
            }
            (ErrorKind::UnsupportedBackreference, _) | (ErrorKind::EscapeUnrecognized, r"\k" | r"\g") => {
                BACKREFERENCE
            }
            (ErrorKind::FlagUnrecognized, "P") if rest.starts_with("P=") => BACKREFERENCE,
            (ErrorKind::FlagUnrecognized, ">") => {
                "an atomic group depends on the order in which an engine tries things; write (?:…) if that order does not matter"
            }
            (ErrorKind::FlagUnrecognized, "(") => {
                "conditionals are not supported; write the cases out with | and look-around"
            }
            (ErrorKind::FlagUnrecognized, "'") => "write a named group as (?<name>…)",
            (ErrorKind::FlagUnrecognized, "|") => "groups need no numbers here; write (?:…)",
            (ErrorKind::FlagUnrecognized, "&" | "P" | "0" | "1" | "2") => {
                "recursion is not regular, so no automaton can check it"
            }
            (ErrorKind::EscapeUnrecognized, r"\Z") => {
                r"\Z differs between engines; write \z for the very end, or (?=\n?\z)"
            }
            (ErrorKind::EscapeUnrecognized, r"\h") => {
                r"\h differs between engines; write [ \t] for a blank, or [0-9A-Fa-f] for a hex digit"
            }
            (ErrorKind::EscapeUnrecognized, r"\e") => r"write the escape character as \x1B",
            (ErrorKind::EscapeUnrecognized, r"\R") => r"write a line break as (?:\r\n|[\n\r])",
            (ErrorKind::EscapeUnrecognized, r"\c") => r"write a control character in hex, such as \x01",
            (ErrorKind::EscapeUnrecognized, r"\Q" | r"\E") => {
                r"\Q…\E is not supported; put a backslash before each special character"
            }
            (ErrorKind::EscapeUnrecognized, _) => {
                r"engines do not agree on this escape; drop the backslash for the letter, or write \\ for a backslash"
            }
            (ErrorKind::ClassEscapeInvalid | ErrorKind::ClassRangeLiteral, r"\b") => {
                r"write a backspace as \x08; a word boundary goes outside the class"
            }
            (ErrorKind::ClassUnclosed, _) => {
                r"this class is never closed; inside a class, write a bracket as \[ or \]"
            }
            (ErrorKind::ClassRangeInvalid, _) => r"this range runs backwards; write \- for a dash",
            (ErrorKind::RepetitionCountDecimalEmpty, _) if before.ends_with('{') && rest.starts_with(',') => {
                r"{,n} differs between engines; write {0,n} for a count, or \{ for a brace"
            }
            (ErrorKind::RepetitionCountDecimalEmpty | ErrorKind::RepetitionCountUnclosed, _) => {
                r"this count is malformed; write {m,n} for a count, or \{ for a brace"
            }
            (ErrorKind::RepetitionMissing, _) => {
                "there is nothing to repeat here; put a backslash before the character to match it"
            }
            (kind, _) => return self.error(span, kind.to_string()),
        };
        self.error(span, advice)
    }
}

fn is_shorthand(text: &str) -> bool {
    matches!(text.as_bytes(), [b'\\', b'd' | b'D' | b's' | b'S' | b'w' | b'W' | b'p' | b'P', ..])
}

/// Whether `before` ends in a dash that is not escaped.
fn ends_range(before: &str) -> bool {
    before.strip_suffix('-').is_some_and(|rest| (rest.len() - rest.trim_end_matches('\\').len()) % 2 == 0)
}

/// Whether the brace that opens `text` is plainly no count, not even a mistyped one.
fn is_plain_brace(text: &str) -> bool {
    !text[1..].trim_start().starts_with(|c: char| c.is_ascii_digit() || c == ',')
}
