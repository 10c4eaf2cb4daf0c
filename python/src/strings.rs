//! Python's strings, which may hold lone surrogates and so be no Unicode text.

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyString};

use crate::bridge::{InputError, released};

/// Long lists cross in pieces of this many, so that they stay in the cache and Ctrl-C gets a turn.
pub const CHUNK: usize = 4096;

pub enum Text<'a> {
    Sound(&'a str),
    Damaged(Box<Damaged>),
}

/// A string with a lone surrogate. No language holds it.
pub struct Damaged {
    /// The text before the first surrogate.
    pub before: String,
    /// The rest, with surrogates written as escapes.
    pub rest: String,
}

impl<'a> Text<'a> {
    #[inline(always)]
    pub fn of(string: &'a Bound<PyString>) -> PyResult<Self> {
        match string.to_str() {
            Ok(text) => Ok(Self::Sound(text)),
            Err(error) => Self::damaged(string, &error),
        }
    }

    #[cold]
    fn damaged(string: &Bound<PyString>, error: &PyErr) -> PyResult<Self> {
        let sound_characters: usize = error.value(string.py()).getattr("start")?.extract()?;
        let escaped: String = string
            .call_method1("encode", ("utf-8", "backslashreplace"))?
            .call_method0("decode")?
            .extract()?;
        let before: String = escaped.chars().take(sound_characters).collect();
        Ok(Self::Damaged(Box::new(Damaged { rest: escaped[before.len()..].to_owned(), before })))
    }

    /// For a string that must be in some language, such as an example.
    pub fn required(&self, what: &str) -> PyResult<&'a str> {
        match self {
            Self::Sound(text) => Ok(text),
            Self::Damaged(damaged) => {
                let shown = limitgen::text::abridge(&damaged.shown(), 80);
                Err(InputError::new_err(format!(
                    "the {what} \"{shown}\" holds a lone surrogate, so it is in no language"
                )))
            }
        }
    }
}

/// A damaged string reads as empty.
impl AsRef<str> for Text<'_> {
    #[inline]
    fn as_ref(&self) -> &str {
        if let Self::Sound(text) = self { text } else { "" }
    }
}

impl Damaged {
    pub fn shown(&self) -> String {
        [self.before.as_str(), &self.rest].concat()
    }
}

/// One string is iterable too, but its characters are never what was meant.
pub fn iterate<'py>(strings: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyIterator>> {
    if strings.is_instance_of::<PyString>() {
        return Err(PyTypeError::new_err("expected a list of strings, not one string"));
    }
    strings.try_iter()
}

/// Hands the strings of an iterable to `take`, a chunk at a time and without the GIL.
pub fn in_chunks(
    strings: &Bound<PyAny>,
    mut take: impl FnMut(&[Text]) -> limitgen::Result<()> + Send,
) -> PyResult<()> {
    let (mut items, mut held) = (iterate(strings)?, Vec::with_capacity(CHUNK));
    loop {
        held.clear();
        for item in items.by_ref().take(CHUNK) {
            held.push(item?.cast_into::<PyString>()?);
        }
        let mut chunk = Vec::with_capacity(held.len());
        for string in &held {
            chunk.push(Text::of(string)?);
        }
        released(strings.py(), || take(&chunk))?;
        if held.len() < CHUNK {
            return Ok(());
        }
        strings.py().check_signals()?;
    }
}
