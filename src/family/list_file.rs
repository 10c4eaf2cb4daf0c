//! List files: one pattern a line.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::loading::{Contents, Plain, Wanted};
use super::{Definition, FamilyFile, Loading, abnf};
use crate::error::{Error, ErrorKind, Result};
use crate::language::Language;
use crate::limits::{Account, Budget, Weigh, ask_in_parallel};
use crate::pattern::{self, Syntax};
use crate::text::{matches_nothing, quoted};

/// Starting threads costs more than compiling a shorter list does.
const FEWEST_IN_PARALLEL: usize = 256;

pub(super) fn read(file: &FamilyFile, wanted: Wanted, loading: &Loading) -> Result<Contents> {
    let lines: Vec<(usize, &str)> =
        (1..).zip(file.text.lines()).filter(|(_, line)| !line.is_empty()).collect();
    let place = |position: usize| format!("{}:{}", file.origin, lines[position].0);
    if let Some(position) = lines.iter().position(|(_, line)| line.trim() == "[[language]]") {
        let message =
            "this is a family file, so its name must end in .toml; any other file is a list of patterns";
        return Err(Error::new(ErrorKind::Family, message).about(place(position)));
    }
    if lines.is_empty() {
        return Err(Error::new(ErrorKind::Family, "it has no patterns; a list file has one a line")
            .about(&file.origin));
    }
    let named = lines.iter().map(|&(number, line)| (format!("line {number}"), Definition::Pattern(line)));
    let mut contents = compile(named.collect(), wanted, place, loading)?;
    if abnf::looks_like(&file.text, &loading.limits) {
        let remark = "each line is read as a pattern; if this is ABNF, its name should end in .abnf";
        contents.notes.insert(0, format!("{}: {remark}", file.origin));
    }
    Ok(contents)
}

/// `place` says, for messages, where the definition at a position comes from.
pub(super) fn compile(
    definitions: Vec<(String, Definition)>,
    wanted: Wanted,
    place: impl Fn(usize) -> String,
    loading: &Loading,
) -> Result<Contents> {
    let account = Account::new(&loading.limits);
    let total_bytes = AtomicUsize::new(0);
    let check_total = || account.less(total_bytes.load(Ordering::Relaxed)).map(drop);
    let compile_pattern = |text: &str, dialect, budget: &Budget| {
        // Once the list is too large, the rest of it is not built.
        check_total()?;
        let parsed = pattern::parse(text, Syntax { dialect, ..loading.syntax }, &[], budget)?;
        let language = Language::of_pattern(parsed, budget)?;
        total_bytes.fetch_add(language.bytes(), Ordering::Relaxed);
        Ok(Some(language))
    };
    let compile_one = |(name, definition): &(String, Definition), budget: &mut Budget| match *definition {
        _ if !wanted.has(name) => Ok(None),
        Definition::Language(ref language) => Ok(Some(language.clone())),
        Definition::Pattern(text) => compile_pattern(text, loading.syntax.dialect, budget),
        Definition::InDialect(text, dialect) => compile_pattern(text, Some(dialect), budget),
    };
    let languages: Vec<Result<Option<Language>>> = if definitions.len() < FEWEST_IN_PARALLEL {
        definitions.iter().map(|definition| compile_one(definition, &mut account.budget())).collect()
    } else {
        ask_in_parallel(&definitions, &account, loading.limits.steps, compile_one)
    };
    check_total().map_err(|error| error.about("the patterns together"))?;

    let mut contents = Contents::default();
    for (position, ((name, definition), language)) in definitions.into_iter().zip(languages).enumerate() {
        if let (Definition::Pattern(text) | Definition::InDialect(text, _), Ok(Some(language))) =
            (definition, &language)
            && let Some(remark) = remark(text, language)
        {
            contents.notes.push(format!("{}: {remark}", place(position)));
        }
        contents.plain.push(Plain {
            name,
            language: language.map_err(|error| error.about(place(position))).transpose(),
        });
    }
    Ok(contents)
}

fn remark(pattern: &str, language: &Language) -> Option<String> {
    if language.is_plainly_empty() {
        Some(matches_nothing(pattern))
    } else if pattern.trim() == pattern {
        None
    } else if pattern.trim().is_empty() {
        Some("this line holds only white space, which is read as a pattern".into())
    } else {
        Some(format!("the spaces around the pattern {} are part of it", quoted(pattern)))
    }
}
