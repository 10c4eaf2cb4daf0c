//! The text of a family's file, for messages that point into it.

use std::ops::Range;

use super::FamilyFile;
use crate::error::{Error, ErrorKind};

pub(super) struct Source<'a> {
    pub text: &'a str,
    origin: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, origin: &'a str) -> Self {
        Self { text, origin, line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    /// The file, and then those that it includes.
    pub fn with_includes(file: &'a FamilyFile) -> Vec<Self> {
        std::iter::once(file).chain(&file.includes).map(|file| Self::new(&file.text, &file.origin)).collect()
    }

    /// Each line without its line break, and its offset.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let starts = std::iter::once(0).chain(self.line_ends.iter().map(|end| end + 1));
        starts.zip(self.text.lines())
    }

    pub fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.origin, self.line(offset))
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        self.point_at(Error::new(ErrorKind::Family, message), span)
    }

    pub fn point_at(&self, error: Error, span: Range<usize>) -> Error {
        error.underline(self.text, span.clone()).about(self.place(span.start))
    }

    /// Places an error about a pattern that stands, as it is, at `span` of the file.
    pub fn locate(&self, error: Error, span: Range<usize>) -> Error {
        let inner = if let Error::Input(fault) = &error { fault.span() } else { None };
        self.point_at(
            error,
            inner.map_or(span.clone(), |inner| span.start + inner.start..span.start + inner.end),
        )
    }
}

/// The cause, if a line that cannot be read bears the marks of having been copied from a page.
pub(super) fn copying_damage(line: &str) -> Option<&'static str> {
    if line.contains(['‘', '’', '“', '”']) {
        Some("quotes must be straight, and this line has curly ones")
    } else if line.contains(['\u{A0}', '\u{202F}', '\u{200B}']) {
        Some("this line has a no-break or invisible space, as text copied from a page often does")
    } else if line.trim_start().starts_with("```") {
        Some("remove this Markdown fence")
    } else {
        None
    }
}
