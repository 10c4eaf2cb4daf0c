//! A TOML document with the places of its values, for messages that point into the file.

use std::ops::Deref;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::source::{Source, copying_damage};
use crate::error::{Error, Result};

pub(super) type Value<'a> = Spanned<DeValue<'a>>;

pub(super) struct Document<'a>(pub Source<'a>);

impl<'a> Deref for Document<'a> {
    type Target = Source<'a>;

    fn deref(&self) -> &Source<'a> {
        &self.0
    }
}

impl<'a> Document<'a> {
    pub fn parse(&self) -> Result<DeTable<'a>> {
        DeTable::parse(self.text).map(Spanned::into_inner).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let line = self.text.lines().nth(self.line(span.start) - 1).unwrap_or_default();
            let on_escapes = "put a pattern in single quotes, where a backslash is plain";
            match copying_damage(line).or(error.message().contains("escape").then_some(on_escapes)) {
                Some(advice) => self.error(span, format!("{}; {advice}", error.message())),
                None => self.error(span, error.message()),
            }
        })
    }

    /// Places an error about the content of `value` in the file. A string with escapes differs from
    /// its source, so there the caret stays under the string as it was read.
    pub fn locate(&self, error: Error, value: &Value) -> Error {
        let (whole, content) = (value.span(), value.get_ref().as_str().unwrap_or_default());
        let source = &self.text[whole.clone()];
        let quotes = if source.starts_with("'''") || source.starts_with(r#"""""#) { 3 } else { 1 };
        let inner =
            source.get(quotes..source.len().saturating_sub(quotes)).filter(|inner| inner.ends_with(content));
        match &error {
            Error::Input(fault) if fault.span().is_some() => match inner {
                Some(_) => self.0.locate(error, whole.end - quotes - content.len()..whole.end - quotes),
                None => error.about(self.place(whole.start)),
            },
            _ => self.point_at(error, whole),
        }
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
