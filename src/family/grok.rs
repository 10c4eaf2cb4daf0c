//! Grok files: on each line a name and a pattern, in which `%{NAME}` stands for another.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;

use super::loading::{Contents, Plain, Wanted};
use super::named_rules::NamedRules;
use super::source::{Source, copying_damage};
use super::{FamilyFile, Loading};
use crate::error::{Error, ErrorKind, Result, Setting};
use crate::expr::Pattern;
use crate::language::Language;
use crate::limits::{Budget, Weigh};
use crate::pattern::{self, Macro, Meaning, Reference};

#[derive(Clone)]
struct Definition<'a> {
    source: &'a Source<'a>,
    /// Where its pattern stands.
    span: Range<usize>,
}

type Definitions<'a> = IndexMap<&'a str, Definition<'a>, hashbrown::DefaultHashBuilder>;

pub(super) fn read(file: &FamilyFile, wanted: Wanted, loading: &Loading) -> Result<Contents> {
    let (sources, mut contents) = (Source::with_includes(file), Contents::default());
    let mut definitions = read_definitions(&sources[0], &mut contents.notes)?;
    let own: Vec<&str> = definitions.keys().copied().collect();
    if own.is_empty() {
        let message = "it has no patterns; a grok file has a name and a pattern on each line";
        return Err(Error::new(ErrorKind::Family, message).about(&file.origin));
    }
    for included in &sources[1..] {
        for (name, definition) in read_definitions(included, &mut Vec::new())? {
            definitions.entry(name).or_insert(definition);
        }
    }
    let mut reader =
        Reader { definitions, rules: NamedRules::new(), loading, budget: loading.limits.budget(), bytes: 0 };
    for name in own {
        reader.budget.next_question();
        contents.plain.push(Plain::new(name, wanted, || reader.language(name)));
        reader.budget.check_memory(reader.bytes).map_err(|error| error.about(&file.origin))?;
    }
    Ok(contents)
}

/// Whether some line of a list uses another as a grok file's would.
pub(super) fn looks_like(text: &str) -> bool {
    if !text.contains("%{") {
        return false;
    }
    let names: hashbrown::HashSet<&str> =
        text.lines().filter_map(|line| Some(line.trim_start().split_once([' ', '\t'])?.0)).collect();
    references(text).any(|(_, name)| names.contains(name))
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// As in Logstash, the last definition of a name is the one that counts.
fn read_definitions<'a>(source: &'a Source<'a>, notes: &mut Vec<String>) -> Result<Definitions<'a>> {
    let mut definitions = Definitions::default();
    for (offset, line) in source.lines() {
        let (end, content) = (offset + line.len(), line.trim_ascii_start());
        if content.is_empty() || content.starts_with('#') {
            continue;
        }
        let (name, pattern) = content.split_once([' ', '\t']).unwrap_or((content, ""));
        let pattern = pattern.trim_ascii_start();
        if !name.chars().all(is_in_name) || pattern.is_empty() {
            let usual = "expected a name of letters, digits and _, then a space, then a pattern";
            return Err(source.error(end - content.len()..end, copying_damage(line).unwrap_or(usual)));
        }
        let place = || source.place(offset);
        if pattern.ends_with([' ', '\t']) {
            notes.push(format!("{}: the spaces at the end of `{name}` are part of it", place()));
        }
        if definitions.insert(name, Definition { source, span: end - pattern.len()..end }).is_some() {
            notes.push(format!("{}: this replaces an earlier `{name}`", place()));
        }
    }
    Ok(definitions)
}

/// The `%{NAME}`s, `%{NAME:field}`s and `%{NAME:field:type}`s in `text`, with their spans.
fn references(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.match_indices("%{").filter_map(|(start, opening)| {
        let rest = &text[start + opening.len()..];
        let inside = &rest[..rest.find(['{', '}', '\n']).filter(|&end| rest[end..].starts_with('}'))?];
        let name = inside.split([':', '=']).next()?;
        // `%{2}` is a percent sign with a count.
        let is_name = name.chars().all(is_in_name) && name.contains(|c: char| !c.is_ascii_digit());
        is_name.then_some((start..start + opening.len() + inside.len() + 1, name))
    })
}

struct Reader<'a> {
    definitions: Definitions<'a>,
    rules: NamedRules<'a, Arc<Macro>>,
    loading: &'a Loading,
    budget: Budget,
    /// Of the languages so far.
    bytes: usize,
}

impl<'a> Reader<'a> {
    fn language(&mut self, name: &'a str) -> Result<Language> {
        let whole = Pattern::of_rule(self.rule(name)?.pattern.clone());
        let pattern = if self.loading.syntax.search { whole.searched_for() } else { whole };
        let Definition { source, span } = &self.definitions[name];
        let language = Language::of_pattern(pattern, &self.budget)
            .map_err(|error| source.point_at(error, span.clone()))?;
        self.bytes += language.bytes();
        Ok(language)
    }

    fn rule(&mut self, name: &'a str) -> Result<Arc<Macro>> {
        let Definition { source, span } = self.definitions[name].clone();
        let rule = match self.rules.open(name, &self.budget) {
            Ok(Some(known)) => return Ok(known),
            Ok(None) => self.parse(&source.text[span.clone()]),
            Err(error) => return Err(source.point_at(error, span)),
        };
        self.rules.close(rule.map(Arc::new).map_err(|error| source.locate(error, span)))
    }

    fn parse(&mut self, text: &'a str) -> Result<Macro> {
        let mut found = Vec::new();
        for (span, name) in references(text) {
            if text[span.clone()].contains('=') {
                return Err(Error::in_pattern(text, span, "define this pattern on a line of its own"));
            }
            if !self.definitions.contains_key(name) {
                let undefined = Error::in_pattern(text, span, format!("`{name}` is not defined"));
                return Err(undefined.advise(Setting::Include, "takes patterns from another file"));
            }
            found.push(Reference { span, meaning: Meaning::Macro(self.rule(name)?) });
        }
        pattern::parse_grok(text, self.loading.syntax.unicode, &found, &self.budget)
    }
}
