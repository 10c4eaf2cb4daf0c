//! Family files: rules, sets and entries.

use std::sync::Arc;

use num_bigint::BigInt;
use toml::de::{DeTable, DeValue};

use super::entry::{Entry, Parameter, fill};
use super::kind::Kind;
use super::loading::{Contents, Plain, Wanted};
use super::named_rules::NamedRules;
use super::regular::Regular;
use super::shapes::Shapes;
use super::source::Source;
use super::template::Template;
use super::toml_source::{Document, Value};
use super::{FamilyFile, FileFormat, Loading};
use crate::automaton::CharSet;
use crate::error::{Error, ErrorKind, Result, choose};
use crate::expr::{CHECKSUMS, Expr, IntegerTable, Number, Pattern, integers};
use crate::language::Language;
use crate::limits::{Budget, Weigh, allowance};
use crate::pattern::{self, Meaning, Reference, Syntax};
use crate::text::matches_nothing;

const FILE_KEYS: &[&str] = &["description", "alphabet", "search", "unicode", "dialect", "define", "language"];
const ENTRY_KEYS: &[&str] =
    &["pattern", "integers", "checksum", "all", "any", "except", "name", "for", "every"];
const SET_KEYS: &[&str] = ENTRY_KEYS.split_at(6).0;

pub(super) fn read(source: &FamilyFile, wanted: Wanted, loading: &Loading) -> Result<Contents> {
    let origin = &source.origin;
    let document = Document(Source::new(&source.text, origin));
    let file = document.parse()?;
    document.check_keys(&file, FILE_KEYS)?;
    let flag = |key| {
        file.get(key).map_or(Ok(false), |value| document.expect(value, DeValue::as_bool, "true or false"))
    };
    let dialect = |value| {
        document
            .string(value)?
            .parse()
            .map_err(|error: Error| document.error(value.span(), error.to_string()))
    };
    let syntax = Syntax {
        search: flag("search")? || loading.syntax.search,
        unicode: flag("unicode")? || loading.syntax.unicode,
        // The file knows best what it was written for.
        dialect: file.get("dialect").map(dialect).transpose()?.or(loading.syntax.dialect),
    };
    let definitions = file.get("define").map(|value| document.table(value)).transpose()?;
    let mut reader = Reader {
        document: &document,
        syntax,
        definitions,
        rules: NamedRules::new(),
        alphabet: None,
        notes: Vec::new(),
        is_built_in: source.format == FileFormat::BuiltIn,
        budget: loading.limits.budget(),
    };

    let description =
        file.get("description").map(|value| document.string(value)).transpose()?.map(str::to_owned);
    if wanted.is_all() {
        reader.note_invalid_rules()?;
    }
    if let Some(value) = file.get("alphabet") {
        let class = reader.pattern(value, Scope::NONE)?.expr.as_class().filter(|class| !class.is_empty());
        reader.alphabet = Some(class.ok_or_else(|| document.error(value.span(), pattern::ONE_CLASS))?);
    }
    let mut contents = Contents { description, alphabet: reader.alphabet.clone(), ..Contents::default() };
    let no_languages = || {
        Error::new(ErrorKind::Family, "it has no languages; each one starts with a line [[language]]")
            .about(origin)
    };
    let entries = document.expect(
        file.get("language").ok_or_else(no_languages)?,
        DeValue::as_array,
        "[[language]], with double brackets",
    )?;
    let mut total_bytes = 0;
    for value in entries {
        reader.budget.next_question();
        let table = document.table(value)?;
        document.check_keys(table, ENTRY_KEYS)?;
        if table.contains_key("every") {
            contents.kinds.push(reader.every(table, entries.len(), loading));
            continue;
        }
        let mut read_entry = || {
            let entry =
                reader.entry(value).map_err(|error| error.about(document.place(value.span().start)))?;
            total_bytes += entry.set.bytes();
            Ok(entry)
        };
        if table.contains_key("for") {
            let template = read_entry().and_then(|entry| Template::new(entry, &reader.budget));
            contents.kinds.push(template.map(|template| Box::new(template) as _));
        } else {
            let name = table.get("name").and_then(|name| name.get_ref().as_str());
            let name =
                name.map_or_else(|| format!("line {}", document.line(value.span().start)), str::to_owned);
            contents.plain.push(Plain::new(name, wanted, || Ok(read_entry()?.set)));
        }
        reader.budget.check_memory(total_bytes).map_err(|error| error.about(origin))?;
    }
    Ok(Contents { notes: reader.notes, ..contents })
}

struct Reader<'a> {
    document: &'a Document<'a>,
    syntax: Syntax,
    definitions: Option<&'a DeTable<'a>>,
    rules: NamedRules<'a, Arc<Pattern>>,
    alphabet: Option<CharSet>,
    notes: Vec<String>,
    is_built_in: bool,
    budget: Budget,
}

/// What a pattern can see: the parameters of its entry, and whether it is under `search`.
#[derive(Clone, Copy)]
struct Scope<'s> {
    parameters: &'s [&'s str],
    search: bool,
}

impl Scope<'_> {
    const NONE: Self = Self { parameters: &[], search: false };
}

impl<'a> Reader<'a> {
    fn rule(&mut self, name: &str) -> Result<Option<Arc<Pattern>>> {
        let Some((name, value)) = self.definitions.and_then(|rules| rules.get_key_value(name)) else {
            return Ok(None);
        };
        let known = self.rules.open(name.get_ref(), &self.budget);
        if let Some(known) = known.map_err(|error| self.document.point_at(error, value.span()))? {
            return Ok(Some(known));
        }
        let rule = self.pattern(value, Scope::NONE).map(Arc::new);
        self.rules.close(rule).map(Some)
    }

    /// An invalid rule spoils only the languages that use it, so one that none uses would go unnoticed.
    fn note_invalid_rules(&mut self) -> Result<()> {
        for (name, value) in self.definitions.into_iter().flatten() {
            let reason = match self.rule(name.get_ref()) {
                Ok(_) => continue,
                Err(Error::Input(fault)) => fault.message().to_owned(),
                Err(Error::Limit(_)) => "it passes a limit".into(),
                Err(other) => return Err(other),
            };
            self.note(
                value,
                &format!("the rule `{}` cannot be used: {reason}", name.get_ref().escape_debug()),
            );
        }
        Ok(())
    }

    fn pattern(&mut self, value: &'a Value<'a>, scope: Scope) -> Result<Pattern> {
        let text = self.document.string(value)?;
        let mut references = Vec::new();
        for (span, name) in pattern::references(text) {
            let meaning = match scope.parameters.iter().position(|&parameter| parameter == name) {
                Some(parameter) => Some(Meaning::Parameter(parameter)),
                None => self.rule(name)?.map(Meaning::Rule),
            };
            let undefined = || self.undefined(value, span.clone(), name);
            references.push(Reference { meaning: meaning.ok_or_else(undefined)?, span });
        }
        let syntax = Syntax { search: scope.search, ..self.syntax };
        pattern::parse(text, syntax, &references, &self.budget)
            .map_err(|error| self.document.locate(error, value))
    }

    fn undefined(&self, value: &Value, span: std::ops::Range<usize>, name: &str) -> Error {
        let message = format!(
            "`{name}` is not defined here; a name is a rule in [define], or a `for` parameter of the same entry; \
             a parameter's set sees only those before it"
        );
        self.document
            .locate(Error::in_pattern(value.get_ref().as_str().unwrap_or_default(), span, message), value)
    }

    /// The file has this many `entries`.
    fn every(&self, entry: &'a DeTable<'a>, entries: usize, loading: &Loading) -> Result<Box<dyn Kind>> {
        self.document.check_keys(entry, &["every"])?;
        let value = &entry["every"];
        let refuse = |message| Err(self.document.error(value.span(), message));
        match (self.document.string(value)?, &self.alphabet) {
            ("regular", Some(alphabet)) => Ok(Box::new(Regular::new(alphabet.clone()))),
            ("regular", None) => refuse("`every` needs an `alphabet` at the top of the file"),
            ("shape", None) if entries == 1 => Ok(Box::new(Shapes::new(loading, &self.budget)?)),
            ("shape", _) => refuse("this entry must be the only one, in a file without an `alphabet`"),
            _ => refuse("the values of `every` are \"regular\" and \"shape\""),
        }
    }

    fn entry(&mut self, value: &'a Value<'a>) -> Result<Entry> {
        let (document, start) = (self.document, value.span().start);
        let table = document.table(value)?;
        let mut ranges = Vec::new();
        if let Some(value) = table.get("for") {
            let expected = "parameters, as in for.n = '[0-9]+'";
            ranges.extend(document.expect(
                value,
                |value| value.as_table().filter(|table| !table.is_empty()),
                expected,
            )?);
        }
        let names: Vec<&str> = ranges.iter().map(|(name, _)| name.get_ref().as_ref()).collect();
        let mut set = self.entry_set(value, &names)?;
        if let Some((name, _)) =
            ranges.iter().find(|(name, _)| self.definitions.is_some_and(|rules| rules.contains_key(*name)))
        {
            return Err(document.error(name.span(), "a rule has this name too; rename one of them"));
        }
        let parameters =
            self.parameters(&names, &Vec::from_iter(ranges.iter().map(|&(_, range)| range)), &set)?;
        if let Some(alphabet) = &self.alphabet {
            set = &set & &Language::star(alphabet.clone());
        }
        let name_template = match table.get("name") {
            Some(name) => self.name(name, &names)?,
            None => {
                let values: String = names.iter().map(|name| format!(", {name} = ${{{name}}}")).collect();
                format!("line {}{values}", document.line(start))
            }
        };
        let entry = Entry { origin: document.place(start), name_template, parameters, set, count: None };
        // Most faults of a template show in its first language.
        let mut first_values = Vec::new();
        for parameter in &entry.parameters {
            let range = fill(&parameter.range, &first_values, &self.budget)?;
            let Some(least) = range.least(&self.budget)? else { break };
            first_values.push(least.to_owned());
        }
        if first_values.len() == entry.parameters.len() {
            entry.build(&first_values, &self.budget)?;
        }
        Ok(entry)
    }

    /// The keys of a built-in entry speak of whole strings. So under `search` a set with several is read
    /// as it was written, and then searched for.
    fn entry_set(&mut self, value: &'a Value<'a>, parameters: &[&str]) -> Result<Language> {
        let table = self.document.table(value)?;
        let has = |keys: &[&str]| keys.iter().any(|&key| table.contains_key(key));
        let keeps_whole = self.is_built_in && has(&["except", "checksum", "any"]);
        let set = self.keys(value, Scope { parameters, search: self.syntax.search && !keeps_whole })?;
        if self.syntax.search && keeps_whole && has(&["pattern", "checksum", "any"]) && parameters.is_empty()
        {
            return set.containing(&self.budget);
        }
        Ok(set)
    }

    /// The alphabet cuts a parameter that is used as text, but not a count or a bound.
    fn parameters(
        &mut self,
        names: &[&str],
        values: &[&'a Value<'a>],
        set: &Language,
    ) -> Result<Vec<Parameter>> {
        let scope = |number: usize| Scope { parameters: &names[..number], search: false };
        let mut parameters = Vec::new();
        for (number, value) in values.iter().enumerate() {
            let mut range = self.set(value, scope(number))?;
            let is_text = |part: &Expr| matches!(part, Expr::Text { parameter, .. } if *parameter == number);
            if let Some(alphabet) = &self.alphabet
                && set.expr().any(&is_text)
            {
                range = &range & &Language::star(alphabet.clone());
            }
            let table = value
                .get_ref()
                .as_table()
                .filter(|keys| keys.len() == 1)
                .and_then(|keys| keys.get("integers"));
            let table = table.map(|table| self.integer_table(table, scope(number))).transpose()?;
            let parameter = Parameter::new(names[number], range, &parameters, &self.budget)
                .map_err(|error| self.document.locate(error, value))?;
            parameters.push(Parameter { integers: table, ..parameter });
        }
        Ok(parameters)
    }

    fn name(&self, value: &'a Value<'a>, parameters: &[&str]) -> Result<String> {
        let text = self.document.string(value)?;
        match pattern::references(text).into_iter().find(|(_, name)| !parameters.contains(name)) {
            Some((span, name)) => Err(self.undefined(value, span, name)),
            None => Ok(text.to_owned()),
        }
    }

    fn set(&mut self, value: &'a Value<'a>, scope: Scope) -> Result<Language> {
        if value.get_ref().is_str() {
            return self.pattern_set(value, scope);
        }
        let table = self.document.expect(value, DeValue::as_table, "a pattern or a table")?;
        self.document.check_keys(table, SET_KEYS)?;
        self.keys(value, scope)
    }

    fn pattern_set(&mut self, value: &'a Value<'a>, scope: Scope) -> Result<Language> {
        let pattern = self.pattern(value, scope)?;
        let language = Language::of_pattern(pattern, &self.budget)
            .map_err(|error| self.document.locate(error, value))?;
        if language.is_plainly_empty() {
            self.note(value, &matches_nothing(self.document.string(value)?));
        }
        Ok(language)
    }

    fn note(&mut self, value: &Value, remark: &str) {
        self.notes.push(format!("{}: {remark}", self.document.place(value.span().start)));
    }

    fn except(&mut self, value: &'a Value<'a>, scope: Scope) -> Result<Language> {
        let excluded = self.set(value, scope)?;
        let leaves_nothing = || (!&excluded).is_empty(&self.budget);
        if scope.search
            && !excluded.has_parameters()
            && self.budget.try_within(allowance::EMPTY_ENTRY, leaves_nothing)? == Some(true)
        {
            self.note(value, "under `search` every string contains a match of this `except`, so none is left; anchor it with ^ and $");
        }
        Ok(!&excluded)
    }

    /// The intersection of what the keys of a table describe.
    fn keys(&mut self, table: &'a Value<'a>, scope: Scope) -> Result<Language> {
        let mut parts = Vec::new();
        for (key, value) in self.document.table(table)? {
            parts.push(match key.get_ref().as_ref() {
                "pattern" => self.pattern_set(value, scope)?,
                "integers" => self.integers(value, scope)?,
                "checksum" => self.checksum(value)?,
                "all" => Language::all(self.sets(value, scope)?),
                "any" => Language::any(self.sets(value, scope)?),
                "except" => self.except(value, scope)?,
                _ => continue,
            });
        }
        if parts.is_empty() {
            return Err(self.document.error(
                table.span(),
                format!("this describes no strings; give it one of {}", SET_KEYS.join(", ")),
            ));
        }
        Ok(Language::all(parts))
    }

    fn checksum(&self, value: &'a Value<'a>) -> Result<Language> {
        let known: Vec<_> = CHECKSUMS.iter().map(|checksum| (checksum.name, checksum)).collect();
        let chosen = choose("checksum", self.document.string(value)?, &known);
        chosen
            .map(Language::of_checksum)
            .map_err(|error| self.document.error(value.span(), error.to_string()))
    }

    fn sets(&mut self, value: &'a Value<'a>, scope: Scope) -> Result<Vec<Language>> {
        let values = self.document.expect(value, DeValue::as_array, "a list of sets in [ ]")?;
        values.iter().map(|value| self.set(value, scope)).collect()
    }

    fn integers(&self, value: &'a Value<'a>, scope: Scope) -> Result<Language> {
        let table = self.integer_table(value, scope)?;
        if table.parameters().next().is_some() {
            return Ok(Language::of_table(table));
        }
        Language::of_progression(table.fixed_part(), &self.budget)
            .map_err(|error| self.document.locate(error, value))
    }

    fn integer_table(&self, value: &'a Value<'a>, scope: Scope) -> Result<IntegerTable> {
        let table = self.document.expect(value, DeValue::as_table, "a table, such as { min = 0 } or {}")?;
        self.document.check_keys(table, &["min", "max", "multiple_of", "remainder"])?;
        if let (Some(remainder), None) = (table.get("remainder"), table.get("multiple_of")) {
            return Err(self.document.error(remainder.span(), "`remainder` needs a `multiple_of` beside it"));
        }
        let number = |key| table.get(key).map(|value| self.number(value, scope)).transpose();
        Ok(IntegerTable {
            min: number("min")?,
            max: number("max")?,
            multiple_of: number("multiple_of")?,
            remainder: number("remainder")?,
        })
    }

    fn number(&self, value: &'a Value<'a>, scope: Scope) -> Result<Number<BigInt>> {
        let text = value.get_ref().as_str().unwrap_or_default();
        let Some((span, name)) = pattern::references(text).pop().filter(|(span, _)| span.len() == text.len())
        else {
            return self.integer(value).map(Number::Fixed);
        };
        let parameter = scope.parameters.iter().position(|&own| own == name);
        parameter.map(Number::Parameter).ok_or_else(|| self.undefined(value, span, name))
    }

    fn integer(&self, value: &'a Value<'a>) -> Result<BigInt> {
        let read = |value: &DeValue| match value {
            DeValue::Integer(number) => BigInt::parse_bytes(number.as_str().as_bytes(), number.radix()),
            other => other.as_str()?.parse().ok(),
        };
        let steps = integers::conversion_steps(value.span().len());
        self.budget.spend(steps).map_err(|error| self.document.locate(error, value))?;
        self.document.expect(value, read, "an integer or one \"${parameter}\"")
    }
}
