//! ABNF files: each rule is a language.

mod build;
mod linear;
mod rules;
mod syntax;

use std::sync::Arc;

use super::loading::{Contents, Plain, Wanted};
use super::source::Source;
use super::{FamilyFile, Loading};
use crate::automaton::{Automaton, CharSet};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::Expr;
use crate::language::Language;
use crate::limits::Limits;
use crate::text::{abridge, counted};
use build::Builder;

/// From appendix B.1 of RFC 5234.
const CORE_RULES: &str = r#"
ALPHA  = %x41-5A / %x61-7A
BIT    = "0" / "1"
CHAR   = %x01-7F
CR     = %x0D
CRLF   = CR LF
CTL    = %x00-1F / %x7F
DIGIT  = %x30-39
DQUOTE = %x22
HEXDIG = DIGIT / "A" / "B" / "C" / "D" / "E" / "F"
HTAB   = %x09
LF     = %x0A
LWSP   = *(WSP / CRLF WSP)
OCTET  = %x00-FF
SP     = %x20
VCHAR  = %x21-7E
WSP    = SP / HTAB
"#;

pub(super) fn read(file: &FamilyFile, wanted: Wanted, loading: &Loading) -> Result<Contents> {
    let about_file = |error: Error| error.about(&file.origin);
    let (mut sources, budget) = (Source::with_includes(file), loading.limits.budget());
    sources.push(Source::new(CORE_RULES, "the core rules"));
    let rules = rules::resolve(&sources, &budget).map_err(about_file)?;
    let own = &rules[..rules.partition_point(|rule| std::ptr::eq(rule.source, &sources[0]))];
    if own.is_empty() {
        return Err(about_file(Error::new(
            ErrorKind::Family,
            "it has no rules, such as name = \"a\" / \"b\"",
        )));
    }
    let mut builder = Builder::new(&rules, loading.depth, budget);
    builder.build((0..own.len()).filter(|&number| wanted.has(own[number].name()))).map_err(about_file)?;

    let mut contents = Contents { description: description(&file.text), ..Contents::default() };
    if let (Some(depth), false) = (loading.depth, builder.nesting.is_empty()) {
        let names: Vec<&str> = builder.nesting.iter().map(|&number| rules[number].name()).collect();
        contents.notes.push(format!(
            "the rules that nest ({}) are open at most {} at once, so deeper strings are left out",
            abridge(&names.join(", "), 80),
            counted(depth as usize, "time")
        ));
    }
    for (number, rule) in own.iter().enumerate() {
        contents.plain.push(Plain::new(rule.name(), wanted, || {
            let language = language_of(builder.built[&number].clone()?);
            if language.is_plainly_empty() {
                let place = rule.source.place(rule.name_span.start);
                contents.notes.push(format!("{place}: the rule `{}` matches nothing", rule.name()));
            }
            if loading.syntax.search { language.containing(&loading.limits.budget()) } else { Ok(language) }
        }));
    }
    Ok(contents)
}

/// Whether a list reads as a grammar of several rules too.
pub(super) fn looks_like(text: &str, limits: &Limits) -> bool {
    let first = text.lines().map(str::trim_start).find(|line| !line.is_empty() && !line.starts_with(';'));
    first.is_some_and(|line| line.contains(" = "))
        && syntax::definitions(&Source::new(text, ""), &limits.budget())
            .is_ok_and(|all| all.len() > 1 && all.iter().all(|definition| definition.body.is_ok()))
}

/// The comment on the first line.
fn description(text: &str) -> Option<String> {
    Some(text.lines().next()?.trim_start().strip_prefix(';')?.trim().to_owned())
}

/// ABNF cannot negate, so it spells "any other character" as a wide range. Such a range names nothing.
fn language_of(automaton: Arc<Automaton>) -> Language {
    const MOST_NAMED: u32 = 100;
    let beyond_ascii = automaton.alphabet().minus(&CharSet::from_mask(u128::MAX));
    let named = if beyond_ascii.len() <= MOST_NAMED { beyond_ascii } else { CharSet::EMPTY };
    Language::of_expr(Expr::Automaton(automaton), named)
}
