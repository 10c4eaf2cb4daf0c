//! The ways to make a [`Family`].

use std::path::Path;
use std::sync::Arc;

use super::function::Function;
use super::kind::{Kind, Named};
use super::sequence::Sequence;
use super::{BUILT_IN, Family, Member, Shared, builtin, list_file, toml_file};
use crate::automaton::CharSet;
use crate::error::{Error, ErrorKind, Result};
use crate::language::Language;
use crate::limits::{Limits, Weigh};
use crate::lines::Lines;
use crate::pattern::Syntax;

/// How a family is read.
#[derive(Clone, Debug, Default)]
pub struct Loading {
    /// A family file can turn these on for itself too.
    pub syntax: Syntax,
    /// Go on without the languages that are invalid or past a limit, instead of refusing the family.
    pub skip_invalid: bool,
    /// Each language is built on a budget of its own under these.
    pub limits: Limits,
}

/// The text of a family, not yet compiled.
#[derive(Clone, Debug)]
pub struct FamilyFile {
    /// What messages call it.
    pub origin: String,
    /// Its lines, each ending in `\n`.
    pub text: String,
    /// How to read them.
    pub format: FileFormat,
}

/// The formats of a [`FamilyFile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum FileFormat {
    /// One pattern a line.
    List,
    /// A family file.
    Toml,
    /// A family file of [`BUILT_IN`]. It describes whole strings, and [`Syntax::search`] looks for those.
    BuiltIn,
}

/// One language of [`Family::from_named`].
#[derive(Clone, Debug)]
pub enum Definition<'a> {
    /// A pattern, to be compiled.
    Pattern(&'a str),
    /// A language that exists already.
    Language(Language),
}

/// What a file or a caller gives, before the invalid languages are dealt with.
#[derive(Default)]
pub(super) struct Contents {
    pub description: Option<String>,
    pub is_formats: bool,
    pub alphabet: Option<CharSet>,
    pub plain: Vec<Result<Named>>,
    pub kinds: Vec<Result<Box<dyn Kind>>>,
    pub notes: Vec<String>,
}

impl FileFormat {
    /// How [`FamilyFile::read`] takes a path.
    pub fn of(path: &Path) -> Self {
        if builtin::find(path).is_some() {
            Self::BuiltIn
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            Self::Toml
        } else {
            Self::List
        }
    }
}

impl FamilyFile {
    /// Reads a family file (`.toml`) or a list file. If there is no such file, `path` may be the name
    /// of a family in [`BUILT_IN`].
    ///
    /// # Errors
    /// [`ErrorKind::NotFound`], [`ErrorKind::Io`], [`ErrorKind::Encoding`], or a limit.
    pub fn read(path: &Path, limits: &Limits) -> Result<Self> {
        let origin = path.display().to_string();
        if let Some(text) = builtin::find(path) {
            return Ok(Self { origin, text: text.into(), format: FileFormat::BuiltIn });
        }
        if !path.exists() {
            let names: Vec<&str> = BUILT_IN.iter().map(|&(name, _)| name).collect();
            let message =
                format!("no such file, and no such built-in family (those are {})", names.join(", "));
            return Err(Error::new(ErrorKind::NotFound, message).about(origin));
        }
        let format = FileFormat::of(path);
        Ok(Self { origin, text: Lines::open(path, limits)?.read_all(limits)?, format })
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
        let contents = match file.format {
            FileFormat::List => list_file::read(file, loading)?,
            FileFormat::Toml | FileFormat::BuiltIn => toml_file::read(file, loading)?,
        };
        Self::unless_invalid(Contents { is_formats: file.text == builtin::FORMATS, ..contents }, loading)
    }

    /// Compiles the text of a family file. `origin` names it in messages.
    ///
    /// # Errors
    /// Those of [`from_file`](Self::from_file).
    pub fn from_toml(text: &str, origin: &str, loading: &Loading) -> Result<Self> {
        Self::from_file(
            &FamilyFile { origin: origin.into(), text: text.into(), format: FileFormat::Toml },
            loading,
        )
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
        Self::unless_invalid(list_file::compile(definitions, place, loading)?, loading)
    }

    /// A finite list of named languages.
    pub fn from_languages(languages: impl IntoIterator<Item = (String, Language)>) -> Self {
        let plain = languages.into_iter().map(Ok).collect();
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
        for (index, built) in (1..).zip(contents.plain) {
            match built {
                Ok((name, language)) => plain.push(Some(Member { index, name: name.into(), language })),
                Err(fault) => {
                    plain.push(None);
                    skipped.push(fault);
                }
            }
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
