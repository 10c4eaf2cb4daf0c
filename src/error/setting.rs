//! Settings that a message may suggest changing. Each front end has its own names for them.

/// What a limit bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Resource {
    /// Work, in steps.
    Steps,
    /// Memory, in bytes.
    Memory,
    /// Depth of groups, rules and sets.
    Nesting,
    /// Length of one pattern, in bytes.
    PatternLength,
    /// Length of one line of a file, in bytes.
    LineLength,
}

impl Resource {
    /// Its field in [`Limits`](crate::Limits).
    pub fn field(self) -> &'static str {
        match self {
            Self::Steps => "steps",
            Self::Memory => "memory",
            Self::Nesting => "nesting",
            Self::PatternLength => "pattern_length",
            Self::LineLength => "line_length",
        }
    }

    pub(super) fn unit(self) -> &'static str {
        match self {
            Self::Steps => "steps of work",
            Self::Memory => "bytes of memory",
            Self::Nesting => "levels of nesting",
            Self::PatternLength => "bytes in a pattern",
            Self::LineLength => "bytes in a line",
        }
    }
}

/// Something that the user can set or call to get further.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// A larger limit.
    Limit(Resource),
    /// A larger horizon.
    Horizon,
    /// This much noise.
    Noise(usize),
    /// Groups for the representative generator.
    Groups,
    /// Reading lines as JSON strings.
    JsonLines,
    /// Going on without invalid languages.
    SkipInvalid,
    /// Cutting a family to its first languages.
    First,
    /// Listing a family's languages.
    List,
    /// Naming the engine that patterns were written for.
    Dialect,
    /// Letting a grammar's rules nest to some depth.
    Depth,
    /// Taking missing rules from another file.
    Include,
    /// Naming the format of a family's file.
    Format,
}

/// How a front end spells a [`Setting`] in messages, such as `--noise 1` or `noise=1`.
pub type Spelling = fn(Setting) -> String;

impl Setting {
    /// Its name in this library, which is the [`Spelling`] that `Display` uses.
    pub fn in_rust(self) -> String {
        match self {
            Self::Limit(resource) => format!("`Limits::{}`", resource.field()),
            Self::Horizon => "`Options::horizon`".into(),
            Self::Noise(noise) => format!("`Options::noise` = {noise}"),
            Self::Groups => "`Options::groups`".into(),
            Self::JsonLines => "a JSON parser".into(),
            Self::SkipInvalid => "`Loading::skip_invalid`".into(),
            Self::First => "`Family::first`".into(),
            Self::List => "`Family::members`".into(),
            Self::Dialect => "`Syntax::dialect`".into(),
            Self::Depth => "`Loading::depth`".into(),
            Self::Include => "`FamilyFile::includes`".into(),
            Self::Format => "`FamilyFile::read_as`".into(),
        }
    }
}
