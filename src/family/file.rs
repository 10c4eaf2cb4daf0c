//! The file that a family comes from, and its format.

use std::path::Path;
use std::str::FromStr;

use super::{BUILT_IN, builtin, grok};
use crate::error::{Error, ErrorKind, Result, Setting, choose};
use crate::limits::Limits;
use crate::lines::Lines;

/// The text of a family, not yet compiled.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct FamilyFile {
    /// What messages call it.
    pub origin: String,
    /// Its lines, each ending in `\n`.
    pub text: String,
    /// How to read them.
    pub format: FileFormat,
    /// Files with the rules that an ABNF or grok file leaves undefined or in prose.
    pub includes: Vec<FamilyFile>,
}

/// The formats of a [`FamilyFile`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum FileFormat {
    /// One pattern a line.
    List,
    /// A family file.
    Toml,
    /// A grammar in the notation of RFC 5234 and RFC 7405.
    Abnf,
    /// Named patterns, as Logstash has them.
    Grok,
    /// A family file of [`BUILT_IN`]. It describes whole strings, and
    /// [`Syntax::search`](crate::Syntax::search) looks for those.
    BuiltIn,
}

impl FileFormat {
    /// Those that a file can have. Each name is also the extension that stands for it.
    pub const ALL: [(&str, Self); 4] =
        [("list", Self::List), ("toml", Self::Toml), ("abnf", Self::Abnf), ("grok", Self::Grok)];

    /// How [`FamilyFile::read`] takes a path.
    pub fn of(path: &Path) -> Self {
        match (extension(path).parse(), builtin::find(path)) {
            (Ok(Self::Abnf), _) => Self::Abnf,
            (_, Some(_)) => Self::BuiltIn,
            (by_extension, None) => by_extension.unwrap_or(Self::List),
        }
    }
}

impl FromStr for FileFormat {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        choose("format", name, &Self::ALL)
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl FamilyFile {
    /// A text in some format, which includes nothing.
    pub fn new(origin: impl Into<String>, text: impl Into<String>, format: FileFormat) -> Self {
        Self { origin: origin.into(), text: text.into(), format, includes: Vec::new() }
    }

    /// Reads a file in the format that its extension says, and otherwise as a list. If there is no such
    /// file, `path` may be the name of a family in [`BUILT_IN`].
    ///
    /// # Errors
    /// Those of [`read_as`](Self::read_as), and [`ErrorKind::Family`] for a file that is plainly no list.
    pub fn read(path: &Path, limits: &Limits) -> Result<Self> {
        let file = Self::read_as(path, FileFormat::of(path), limits)?;
        let refuse = |cause: String, remedy| {
            Err(Error::new(ErrorKind::Family, cause).advise(Setting::Format, remedy).about(&file.origin))
        };
        match (file.format, extension(path).as_str()) {
            (FileFormat::List, kind @ ("json" | "yaml" | "yml")) => refuse(
                format!(
                    "a .{kind} file is no list of patterns, so copy its patterns to a file that has one a line"
                ),
                "with `list` takes each of its lines for a pattern",
            ),
            (FileFormat::List, _) if grok::looks_like(&file.text) => refuse(
                "its lines use each other as %{NAME}, so this seems to be a grok file".into(),
                "says whether it is `grok` or a `list`",
            ),
            _ => Ok(file),
        }
    }

    /// Reads a file in a given format. A built-in family keeps its own.
    ///
    /// # Errors
    /// [`ErrorKind::NotFound`], [`ErrorKind::Io`], [`ErrorKind::Encoding`], or a limit.
    pub fn read_as(path: &Path, format: FileFormat, limits: &Limits) -> Result<Self> {
        let origin = path.display().to_string();
        if let Some(text) = builtin::find(path) {
            return Ok(Self::new(origin, text, FileFormat::of(path)));
        }
        if !path.exists() {
            let names: Vec<&str> = BUILT_IN.iter().map(|&(name, _)| name).collect();
            let message =
                format!("no such file, and no such built-in family (those are {})", names.join(", "));
            return Err(Error::new(ErrorKind::NotFound, message).about(origin));
        }
        Ok(Self::new(origin, Lines::open(path, limits)?.read_all(limits)?, format))
    }

    /// Reads a file in a given format or else by its extension, and the files that it includes.
    ///
    /// # Errors
    /// Those of [`read`](Self::read).
    pub fn read_with(
        path: &Path,
        format: Option<FileFormat>,
        includes: &[impl AsRef<Path>],
        limits: &Limits,
    ) -> Result<Self> {
        let file =
            format.map_or_else(|| Self::read(path, limits), |format| Self::read_as(path, format, limits))?;
        let includes = includes.iter().map(|included| Self::read_as(included.as_ref(), file.format, limits));
        Ok(Self { includes: includes.collect::<Result<_>>()?, ..file })
    }
}
