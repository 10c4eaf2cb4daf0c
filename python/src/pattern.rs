//! Patterns as Python has them: text, or compiled by `re`.

use limitgen::{Dialect, Syntax};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::bridge::{InputError, raise};

/// The flags of `re` that change which strings match, and their letters.
const FLAGS: [(&str, char); 5] =
    [("ASCII", 'a'), ("IGNORECASE", 'i'), ("MULTILINE", 'm'), ("DOTALL", 's'), ("VERBOSE", 'x')];

pub fn syntax(search: bool, unicode: bool, dialect: Option<&str>) -> PyResult<Syntax> {
    Ok(Syntax { search, unicode, dialect: dialect.map(str::parse).transpose().map_err(raise)? })
}

/// The text of a pattern and how to read it. A compiled one is in Python's dialect, with its flags in front.
pub fn text_and_syntax(argument: &Bound<PyAny>, syntax: Syntax) -> PyResult<(String, Syntax)> {
    if argument.is_instance_of::<PyString>() {
        return Ok((argument.extract()?, syntax));
    }
    let re = argument.py().import("re")?;
    if !argument.is_instance(&re.getattr("Pattern")?)?
        || !argument.getattr("pattern")?.is_instance_of::<PyString>()
    {
        return Err(PyTypeError::new_err("expected a pattern: a str, or a str that re.compile has compiled"));
    }
    if syntax.dialect.is_some_and(|dialect| dialect != Dialect::Python) {
        return Err(InputError::new_err("a compiled pattern is in Python's dialect, and in no other"));
    }
    let flags: u32 = argument.getattr("flags")?.extract()?;
    let mut letters = String::new();
    for (name, letter) in FLAGS {
        if flags & re.getattr(name)?.extract::<u32>()? != 0 {
            letters.push(letter);
        }
    }
    let text: String = argument.getattr("pattern")?.extract()?;
    let text = if letters.is_empty() { text } else { format!("(?{letters}){text}") };
    Ok((text, Syntax { dialect: Some(Dialect::Python), ..syntax }))
}
