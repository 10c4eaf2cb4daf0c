//! The line of input that a message shows, with a caret under the fault.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::text::abridge;

/// The part of one line around a fault, short enough for a terminal.
#[derive(Clone, Debug)]
pub(super) struct Excerpt {
    /// The faulty bytes of the whole text.
    pub span: Range<usize>,
    line: String,
    indent: usize,
    width: usize,
}

impl Excerpt {
    const CONTEXT: usize = 60;

    pub fn new(text: &str, span: Range<usize>) -> Self {
        let (before, after) = text.split_at_checked(span.start).unwrap_or((text, ""));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.lines().next().unwrap_or_default();
        let mut line: String = match before.char_indices().nth_back(Self::CONTEXT) {
            Some((cut, _)) => format!("…{}", &before[cut..]),
            None => before.to_owned(),
        };
        let indent = printable(&line).width();
        let marked: String =
            after.char_indices().take_while(|&(at, _)| at < span.len()).map(|(_, c)| c).collect();
        let width = printable(&marked).width().clamp(1, Self::CONTEXT);
        line.push_str(&abridge(after, Self::CONTEXT));
        Self { span, line: printable(&line), indent, width }
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "    {}\n    {}{}", self.line, " ".repeat(self.indent), "^".repeat(self.width))
    }
}

fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
