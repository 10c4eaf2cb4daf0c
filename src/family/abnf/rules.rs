//! The rules of several ABNF files, with each name resolved.
//!
//! Each file has names of its own, since RFCs reuse them: HTTP's `Host` is not the `host` of URIs.

use std::ops::Range;

use hashbrown::HashMap;

use super::syntax::{self, Definition, Mention, Node, join, name_length};
use crate::error::{Error, Result, Setting};
use crate::family::source::Source;
use crate::limits::Budget;

const FROM_ANOTHER_FILE: &str = "takes rules from another file";

pub(super) struct Rule<'a> {
    pub source: &'a Source<'a>,
    /// Where its name stands in its first definition.
    pub name_span: Range<usize>,
    pub body: Result<Node<Call>>,
}

#[derive(Clone)]
pub(super) struct Call {
    /// The number of the rule that is called.
    pub rule: usize,
    pub span: Mention,
}

impl<'a> Rule<'a> {
    pub fn name(&self) -> &'a str {
        &self.source.text[self.name_span.clone()]
    }

    pub fn calls(&self) -> Vec<&Call> {
        self.body.as_ref().map_or_else(|_| Vec::new(), Node::calls)
    }
}

/// The rules of all the files, in order. A name is looked for in its own file first, then in each in turn.
pub(super) fn resolve<'a>(sources: &'a [Source<'a>], budget: &Budget) -> Result<Vec<Rule<'a>>> {
    let mut resolver = Resolver { sources, numbers: HashMap::new() };
    let mut written: Vec<(usize, Vec<Definition>)> = Vec::new();
    for (file, source) in sources.iter().enumerate() {
        for definition in syntax::definitions(source, budget)? {
            let name = source.text[definition.name.clone()].to_ascii_lowercase();
            let number = *resolver.numbers.entry((file, name)).or_insert(written.len());
            if number == written.len() {
                written.push((file, Vec::new()));
            }
            written[number].1.push(definition);
        }
    }
    let rule = |(file, definitions): &(usize, Vec<Definition>)| Rule {
        source: &sources[*file],
        name_span: definitions[0].name.clone(),
        body: resolver.body(*file, definitions),
    };
    Ok(written.iter().map(rule).collect())
}

struct Resolver<'a> {
    sources: &'a [Source<'a>],
    /// By file and name in lower case.
    numbers: HashMap<(usize, String), usize>,
}

impl Resolver<'_> {
    fn body(&self, file: usize, definitions: &[Definition]) -> Result<Node<Call>> {
        let (source, span) = (&self.sources[file], definitions[0].name.clone());
        let (name, mut options) = (&source.text[span.clone()], Vec::new());
        let mut plain = definitions.iter().filter(|definition| !definition.adds_options);
        match (plain.next(), plain.next()) {
            (Some(first), Some(second)) => {
                let line = source.line(first.name.start);
                let message = format!(
                    "`{name}` is defined on line {line} too, in some letter case; =/ adds options to a rule"
                );
                return Err(source.error(second.name.clone(), message));
            }
            (None, _) => {
                let message = format!("`{name}` gets more options here, but is not defined");
                let undefined =
                    || source.error(span.clone(), message).advise(Setting::Include, FROM_ANOTHER_FILE);
                let rule = self.in_other_file(file, name).ok_or_else(undefined)?;
                options.push(Node::Call(Call { rule, span }));
            }
            _ => {}
        }
        for definition in definitions {
            let body = definition.body.as_ref().map_err(Error::clone)?;
            let whole_rule = matches!(body, Node::Call(_)).then_some(name);
            let mut call =
                |span: &Mention| Ok(Call { rule: self.callee(file, span, whole_rule)?, span: span.clone() });
            options.push(body.map_calls(&mut call)?);
        }
        Ok(join(options, Node::Either))
    }

    /// `whole_rule` is the name of the rule whose whole body the mention is, if it is one.
    fn callee(&self, file: usize, mention: &Mention, whole_rule: Option<&str>) -> Result<usize> {
        let source = &self.sources[file];
        let text = &source.text[mention.clone()];
        let (found, fault) = match text.strip_prefix('<') {
            None => (self.in_any_file(file, text), format!("`{text}` is not defined")),
            Some(prose) => (self.meant_by_prose(file, prose, whole_rule), "this is prose, not a rule".into()),
        };
        found.ok_or_else(|| source.error(mention.clone(), fault).advise(Setting::Include, FROM_ANOTHER_FILE))
    }

    /// `<host>` is the rule of that name, and `<host, see [URI]>` that of another file. Other prose stands
    /// for the rule of another file that has the name of the one being defined.
    fn meant_by_prose(&self, file: usize, prose: &str, whole_rule: Option<&str>) -> Option<usize> {
        let (first_word, rest) = prose.split_at(name_length(prose));
        let is_itself = whole_rule.is_some_and(|name| name.eq_ignore_ascii_case(first_word));
        let by_first_word = match rest.chars().next() {
            Some('>') if !is_itself => self.in_any_file(file, first_word),
            Some(',') => self.in_other_file(file, first_word),
            _ => None,
        };
        by_first_word.or_else(|| self.in_other_file(file, whole_rule?))
    }

    fn in_any_file(&self, file: usize, name: &str) -> Option<usize> {
        self.in_file(file, name).or_else(|| self.in_other_file(file, name))
    }

    /// Later files come first, since a file is included for the sake of those before it.
    fn in_other_file(&self, file: usize, name: &str) -> Option<usize> {
        (file + 1..self.sources.len()).chain(1..file).find_map(|other| self.in_file(other, name))
    }

    fn in_file(&self, file: usize, name: &str) -> Option<usize> {
        self.numbers.get(&(file, name.to_ascii_lowercase())).copied()
    }
}
