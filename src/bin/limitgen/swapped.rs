//! Noticing that two arguments were given in the wrong order.

use std::fmt::Display;
use std::path::Path;

use limitgen::{Error, Family, FileFormat, Limits, Loading, Result, analysis};

use crate::input::From;

/// A family is tried as examples, and the examples as a family, only under these limits.
fn small_limits() -> Limits {
    Limits { steps: 1_000_000, memory: 2 << 20, ..Limits::default() }
}

fn hint(command: &str, first: impl Display, second: impl Display) -> String {
    format!("the arguments seem to be swapped; try `limitgen {command} {second} {first}`")
}

fn is_surely_family(path: &Path) -> bool {
    FileFormat::of(path) != FileFormat::List
}

pub fn check_family_comes_first(family: &Path, examples: Option<&Path>) -> Result<()> {
    match examples {
        Some(examples) if is_surely_family(examples) && !is_surely_family(family) => {
            Err(Error::input(hint("generate", family.display(), examples.display())))
        }
        _ => Ok(()),
    }
}

/// A list of patterns and a list of examples look alike, so the only sign is that they fit the other way.
pub fn hint_if_lists_fit_swapped(family: &Path, examples: Option<&Path>, from: &From) -> Option<String> {
    let examples = examples.filter(|examples| examples.is_file() && family.is_file())?;
    let limits = small_limits();
    let patterns = Family::open(examples, &Loading { limits: limits.clone(), ..Loading::default() }).ok()?;
    let strings = from.open_examples(Some(family), &limits).ok()?.read_all().ok()?;
    let fitting = analysis::fitting(&patterns, usize::MAX, &strings, 0, &limits).ok()?;
    (!fitting.is_empty() && !strings.is_empty())
        .then(|| hint("generate", family.display(), examples.display()))
}

/// A lone file after `generate` is the family, but is likely to be meant as the examples.
pub fn hint_if_family_may_be_examples(family: &Path, examples: Option<&Path>) -> Option<String> {
    (examples.is_none() && !is_surely_family(family) && From::can_open(family)).then(|| {
        let path = family.display();
        format!("{path} is taken for the family; if it holds the examples, try `limitgen generate --examples {path}`")
    })
}

pub fn check_pattern_comes_first(command: &str, pattern: &str, file: Option<&Path>) -> Result<()> {
    match file {
        Some(file) if Path::new(pattern).is_file() && !From::can_open(file) => {
            Err(Error::input(hint(command, pattern, format_args!("'{}'", file.display()))))
        }
        _ => Ok(()),
    }
}
