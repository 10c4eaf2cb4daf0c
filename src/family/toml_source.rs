//! A TOML document with the places of its values, for messages that point into the file.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::error::{Error, ErrorKind, Result};

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

pub(super) struct Document<'a> {
    text: &'a str,
    origin: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str, origin: &'a str) -> Self {
        Self { text, origin, line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    pub fn parse(&self) -> Result<DeTable<'a>> {
        DeTable::parse(self.text).map(Spanned::into_inner).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = self.text.lines().nth(self.line(span.start) - 1).unwrap_or_default();
            let advice = if line.contains(['‘', '’', '“', '”']) {
                "; TOML needs straight quotes, and this line has curly ones"
            } else if line.contains(['\u{A0}', '\u{202F}', '\u{200B}']) {
                "; this line has a no-break or invisible space, as text copied from a page often does"
            } else if line.starts_with("```") {
                "; remove this Markdown fence"
            } else if error.message().contains("escape") {
                "; put a pattern in single quotes, where a backslash is plain"
            } else {
                ""
            };
            self.error(span, format!("{}{advice}", error.message()))
        })
    }

    pub fn line(&self, offset: usize) -> usize {
        1 + self.line_ends.partition_point(|&end| end < offset)
    }

    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.origin, self.line(offset))
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Family, message)
            .underline(self.text, span.clone())
            .about(self.place(span.start))
    }

    /// Places an error about the content of `value` in the file. A string with escapes differs from
    /// its source, so there the caret stays under the string as it was read.
    pub fn locate(&self, error: Error, value: &Value) -> Error {
        let (whole, content) = (value.span(), value.get_ref().as_str().unwrap_or_default());
        let source = &self.text[whole.clone()];
        let quotes = if source.starts_with("'''") || source.starts_with(r#"""""#) { 3 } else { 1 };
        let inner =
            source.get(quotes..source.len().saturating_sub(quotes)).filter(|inner| inner.ends_with(content));
        let start = inner.map(|inner| whole.start + quotes + inner.len() - content.len());
        let span = match (&error, start) {
            (Error::Input(fault), Some(start)) => {
                fault.span().map_or(whole, |span| start + span.start..start + span.end)
            }
            (Error::Input(fault), None) if fault.span().is_none() => whole,
            _ => return error.about(self.place(whole.start)),
        };
        error.underline(self.text, span.clone()).about(self.place(span.start))
    }

    pub fn expect<'v, T>(
        &self,
        value: &'v Value<'a>,
        read: impl FnOnce(&'v DeValue<'a>) -> Option<T>,
        what: &str,
    ) -> Result<T> {
        let found = value.get_ref().type_str();
        read(value.get_ref())
            .ok_or_else(|| self.error(value.span(), format!("expected {what}, not this {found}")))
    }

    pub fn string<'v>(&self, value: &'v Value<'a>) -> Result<&'v str> {
        self.expect(value, DeValue::as_str, "a string")
    }

    pub fn table<'v>(&self, value: &'v Value<'a>) -> Result<&'v DeTable<'a>> {
        self.expect(value, DeValue::as_table, "a table")
    }

    pub fn check_keys(&self, table: &DeTable, known: &[&str]) -> Result<()> {
        match table.keys().find(|key| !known.contains(&key.get_ref().as_ref())) {
            Some(key) => Err(self.error(
                key.span(),
                format!(
                    "unknown key `{}`; the keys here are {}",
                    key.get_ref().escape_debug(),
                    known.join(", ")
                ),
            )),
            None => Ok(()),
        }
    }
}
