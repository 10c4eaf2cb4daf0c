//! The ways to make a [`Family`].

use std::path::Path;
use std::sync::Arc;

use super::function::Function;
use super::kind::Kind;
use super::sequence::Sequence;
use super::{Family, FamilyFile, FileFormat, Member, Shared, abnf, builtin, grok, list_file, toml_file};
use crate::automaton::CharSet;
use crate::error::{Error, ErrorKind, Result, Setting};
use crate::language::Language;
use crate::limits::{Limits, Weigh};
use crate::pattern::{Dialect, Syntax};
use crate::text::{abridge, quoted};

/// How a family is read.
#[derive(Clone, Debug, Default)]
pub struct Loading {
    /// A family file can set these for itself too, and its own dialect comes first.
    pub syntax: Syntax,
    /// Go on without the languages that are invalid or past a limit, instead of refusing the family.
    pub skip_invalid: bool,
    /// How many times a rule of an ABNF grammar may be open at once. Without it, one that nests is invalid.
    pub depth: Option<u32>,
    /// Each language is built on a budget of its own under these.
    pub limits: Limits,
}

/// One language of [`Family::from_named`].
#[derive(Clone, Debug)]
pub enum Definition<'a> {
    /// A pattern, to be compiled.
    Pattern(&'a str),
    /// The same, in a dialect of its own.
    InDialect(&'a str, Dialect),
    /// A language that exists already.
    Language(Language),
}

/// What a file or a caller gives, before the invalid languages are dealt with.
#[derive(Default)]
pub(super) struct Contents {
    pub description: Option<String>,
    pub is_formats: bool,
    pub alphabet: Option<CharSet>,
    pub plain: Vec<Plain>,
    pub kinds: Vec<Result<Box<dyn Kind>>>,
    pub notes: Vec<String>,
}

/// A language of the list that a family starts with.
pub(super) struct Plain {
    pub name: String,
    /// `None` if it was not wanted.
    pub language: Option<Result<Language>>,
}

impl Plain {
    pub fn new(name: impl Into<String>, wanted: Wanted, build: impl FnOnce() -> Result<Language>) -> Self {
        let name = name.into();
        Self { language: wanted.has(&name).then(build), name }
    }
}

/// The plain languages that a reader has to build.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    All,
    Named(&'a [&'a str]),
}

impl Wanted<'_> {
    pub fn has(self, name: &str) -> bool {
        match self {
            Self::All => true,
            Self::Named(names) => names.contains(&name),
        }
    }

    pub fn is_all(self) -> bool {
        matches!(self, Self::All)
    }
}

impl Contents {
    fn read(file: &FamilyFile, wanted: Wanted, loading: &Loading) -> Result<Self> {
        let contents = match file.format {
            FileFormat::Abnf => abnf::read(file, wanted, loading)?,
            FileFormat::Grok => grok::read(file, wanted, loading)?,
            _ if !file.includes.is_empty() => {
                let message = "only an ABNF or grok file can take rules from other files";
                return Err(Error::new(ErrorKind::Argument, message).about(&file.origin));
            }
            FileFormat::List => list_file::read(file, wanted, loading)?,
            FileFormat::Toml | FileFormat::BuiltIn => toml_file::read(file, wanted, loading)?,
        };
        Ok(Self { is_formats: file.text == builtin::FORMATS, ..contents })
    }

    /// The error for `names` of which none is a language's, with those that may have been meant.
    fn lacks(&self, names: &[&str]) -> Error {
        const LEAST_LIKENESS: f64 = 0.8;
        const MOST_SUGGESTED: usize = 3;
        let likeness = |known: &str| {
            let each = names.iter().map(|name| {
                strsim::jaro_winkler(&abridge(name, 80).to_lowercase(), &abridge(known, 80).to_lowercase())
            });
            each.fold(0.0, f64::max)
        };
        let mut near: Vec<(f64, &str)> =
            self.plain.iter().map(|plain| (likeness(&plain.name), &*plain.name)).collect();
        near.retain(|&(likeness, _)| likeness >= LEAST_LIKENESS);
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        let list = |names: &mut dyn Iterator<Item = &str>| {
            names.take(MOST_SUGGESTED).map(quoted).collect::<Vec<_>>().join(" or ")
        };
        let mut message = format!("the family has no language {}", list(&mut names.iter().copied()));
        if !near.is_empty() {
            message += &format!(", but it has {}", list(&mut near.iter().map(|&(_, name)| name)));
        }
        Error::new(ErrorKind::NotFound, message).advise(Setting::List, "shows its languages")
    }
}

impl Family {
    /// Reads and compiles a file, or a built-in family.
    ///
    /// # Errors
    /// Those of [`FamilyFile::read`] and of [`from_file`](Self::from_file).
    pub fn open(path: impl AsRef<Path>, loading: &Loading) -> Result<Self> {
        Self::from_file(&FamilyFile::read(path.as_ref(), &loading.limits)?, loading)
    }

    /// Compiles a file that has been read.
    ///
    /// # Errors
    /// [`ErrorKind::Family`] if the file is malformed, [`Error::InvalidLanguages`] unless those are
    /// skipped, or a limit.
    pub fn from_file(file: &FamilyFile, loading: &Loading) -> Result<Self> {
        Self::unless_invalid(Contents::read(file, Wanted::All, loading)?, loading)
    }

    /// The part of a family that is needed to look up some `names` with [`named`](Self::named). Its other
    /// languages are not compiled, and may be invalid.
    ///
    /// # Errors
    /// [`ErrorKind::NotFound`] if no name is that of a language, the fault of one that is invalid, and those
    /// of a malformed file.
    pub fn select(file: &FamilyFile, names: &[&str], loading: &Loading) -> Result<Self> {
        let contents = Contents::read(file, Wanted::Named(names), loading)?;
        if let Some(fault) = contents.plain.iter().find_map(|plain| plain.language.as_ref()?.as_ref().err()) {
            return Err(fault.clone());
        }
        let not_found = contents.lacks(names).about(&file.origin);
        let family = Self::of_valid(contents, loading);
        for name in names {
            if family.named(name)?.is_some() {
                return Ok(family);
            }
        }
        // The name may be that of a language of an invalid template.
        Err(family.skipped().first().cloned().unwrap_or(not_found))
    }

    /// Compiles the text of a family file. `origin` names it in messages.
    ///
    /// # Errors
    /// Those of [`from_file`](Self::from_file).
    pub fn from_toml(text: &str, origin: &str, loading: &Loading) -> Result<Self> {
        Self::from_file(&FamilyFile::new(origin, text, FileFormat::Toml), loading)
    }

    /// A finite list, each language named after its pattern.
    ///
    /// # Errors
    /// [`Error::InvalidLanguages`] unless those are skipped, or a limit.
    pub fn from_patterns<S: AsRef<str>>(patterns: &[S], loading: &Loading) -> Result<Self> {
        let named = patterns
            .iter()
            .map(|pattern| (pattern.as_ref().to_owned(), Definition::Pattern(pattern.as_ref())));
        Self::from_named(named.collect(), loading)
    }

    /// A finite list of named patterns and languages.
    ///
    /// # Errors
    /// [`Error::InvalidLanguages`] unless those are skipped, or a limit.
    pub fn from_named(definitions: Vec<(String, Definition)>, loading: &Loading) -> Result<Self> {
        let place = |position: usize| format!("pattern {}", position + 1);
        Self::unless_invalid(list_file::compile(definitions, Wanted::All, place, loading)?, loading)
    }

    /// A finite list of named languages.
    pub fn from_languages(languages: impl IntoIterator<Item = (String, Language)>) -> Self {
        let plain = languages
            .into_iter()
            .map(|(name, language)| Plain { name, language: Some(Ok(language)) })
            .collect();
        Self::of_valid(Contents { plain, ..Contents::default() }, &Loading::default())
    }

    /// An infinite family whose language `i`, from 1, has the pattern `pattern(i)`.
    pub fn from_fn(
        pattern: impl Fn(usize) -> Result<String> + Send + Sync + 'static,
        loading: &Loading,
    ) -> Self {
        let function = Box::new(Function { pattern, syntax: loading.syntax });
        Self::of_valid(Contents { kinds: vec![Ok(function)], ..Contents::default() }, loading)
    }

    fn unless_invalid(contents: Contents, loading: &Loading) -> Result<Self> {
        let family = Self::of_valid(contents, loading);
        if family.skipped().iter().any(|fault| matches!(fault, Error::Cancelled)) {
            return Err(Error::Cancelled);
        }
        if !family.skipped().is_empty() && !loading.skip_invalid {
            return Err(Error::InvalidLanguages(family.skipped().to_vec()));
        }
        Ok(family)
    }

    fn of_valid(contents: Contents, loading: &Loading) -> Self {
        let (mut plain, mut kinds, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        for (index, Plain { name, language }) in (1..).zip(contents.plain) {
            let language = language.and_then(|built| built.map_err(|fault| skipped.push(fault)).ok());
            plain.push(language.map(|language| Member { index, name: name.into(), language }));
        }
        for kind in contents.kinds {
            match kind {
                Ok(kind) => kinds.push(kind),
                Err(fault) => skipped.push(fault),
            }
        }
        let sizes = plain.iter().flatten().map(|member| member.language.bytes());
        let shared = Shared {
            description: contents.description,
            is_formats: contents.is_formats,
            alphabet: contents.alphabet,
            plain_bytes: sizes.chain(kinds.iter().map(|kind| kind.bytes())).fold(0, usize::saturating_add),
            plain,
            generated: Sequence::new(kinds, loading),
            skipped,
            notes: contents.notes,
            limits: loading.limits.clone(),
        };
        Self { shared: Arc::new(shared), cut: None }
    }
}
