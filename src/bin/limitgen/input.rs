//! Files of strings: examples, inputs and outputs.

use std::path::Path;

use limitgen::{BUILT_IN_EXAMPLES, Error, ErrorKind, Limits, Lines, Result, StringSet};

use crate::column::Column;
use crate::console::{Console, say};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// Each line is a string, exactly as it stands
    #[default]
    Text,
    /// Each line is a JSON string, or an object with a "string" key
    Json,
}

#[derive(clap::Args)]
pub struct From {
    /// How files of strings are written. JSON can hold the empty string and line breaks
    #[arg(long = "from", value_name = "FORMAT", default_value = "text")]
    format: Format,
    /// Take the examples from this column of a table, whose cells lie between commas, semicolons or tabs
    #[arg(long, value_name = "NAME", conflicts_with = "format")]
    pub column: Option<String>,
}

#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "expected a JSON string, or an object with a \"string\" key")]
enum JsonLine {
    Bare(String),
    Keyed { string: String },
}

enum Source {
    Lines(Lines<'static>),
    Column(Box<Column>),
}

pub struct Input {
    source: Source,
    format: Format,
    skips_blank_lines: bool,
    origin: String,
    decoded: String,
    /// Whether the first string, taken as text, would do as JSON too. `None` until there is one.
    looks_like_json: Option<bool>,
}

pub fn is_standard_input(path: Option<&Path>) -> bool {
    path.is_none_or(|path| path == "-")
}

/// A name that is no file may be that of built-in examples.
fn built_in(path: &Path) -> Option<&'static (&'static str, &'static str)> {
    BUILT_IN_EXAMPLES.iter().find(|(name, _)| path == *name && !path.is_file())
}

impl From {
    pub fn can_open(path: &Path) -> bool {
        is_standard_input(Some(path)) || path.exists() || built_in(path).is_some()
    }

    /// No path, or `-`, is standard input.
    pub fn open(&self, path: Option<&Path>, limits: &Limits) -> Result<Input> {
        self.open_column(self.column.as_deref(), path, limits)
    }

    /// For a file that `--column` does not apply to.
    pub fn open_lines(&self, path: Option<&Path>, limits: &Limits) -> Result<Input> {
        self.open_column(None, path, limits)
    }

    fn open_column(&self, column: Option<&str>, path: Option<&Path>, limits: &Limits) -> Result<Input> {
        let lines = match path {
            Some(path) if path != "-" => match built_in(path) {
                Some((name, text)) => Lines::new(text.as_bytes(), name, limits)?,
                None => Lines::open(path, limits)?,
            },
            _ => {
                if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
                    say("Reading one string a line from standard input; end with Ctrl-D.");
                }
                Lines::new(std::io::stdin(), "standard input", limits)?
            }
        };
        Ok(Input {
            origin: lines.origin().to_owned(),
            source: match column {
                Some(name) => Source::Column(Box::new(Column::new(lines, name)?)),
                None => Source::Lines(lines),
            },
            format: self.format,
            skips_blank_lines: self.format == Format::Json,
            decoded: String::new(),
            looks_like_json: None,
        })
    }

    /// A line of spaces looks empty, so it is not taken for an example.
    pub fn open_examples(&self, path: Option<&Path>, limits: &Limits) -> Result<Input> {
        Ok(Input { skips_blank_lines: true, ..self.open(path, limits)? })
    }
}

impl Input {
    /// The next string, with its line.
    #[inline]
    pub fn next(&mut self) -> Result<Option<(usize, &str)>> {
        let next = match &mut self.source {
            Source::Column(column) => column.next(),
            Source::Lines(lines) => {
                if self.skips_blank_lines {
                    lines.next_visible_line()
                } else {
                    lines.next_line()
                }
            }
        };
        let Some((number, line)) = next? else { return Ok(None) };
        if self.format == Format::Text {
            self.looks_like_json.get_or_insert_with(|| serde_json::from_str::<JsonLine>(line).is_ok());
            return Ok(Some((number, line)));
        }
        self.looks_like_json = Some(false);
        self.decoded = decode(line).map_err(|error| error.about(format!("{}:{number}", self.origin)))?;
        Ok(Some((number, &self.decoded)))
    }

    /// The next strings, and none at the end.
    pub fn next_batch(&mut self) -> Result<Vec<&str>> {
        let is_plain =
            self.format == Format::Text && !self.skips_blank_lines && self.looks_like_json.is_some();
        if !is_plain {
            return Ok(Vec::from_iter(self.next()?.map(|(_, string)| string)));
        }
        match &mut self.source {
            Source::Lines(lines) => lines.next_lines(),
            Source::Column(column) => Ok(Vec::from_iter(column.next()?.map(|(_, cell)| cell))),
        }
    }

    /// Whether its lines are the strings as they stand.
    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    pub fn read_all(&mut self) -> Result<StringSet> {
        let mut strings = StringSet::default();
        while let Some((_, string)) = self.next()? {
            strings.insert(string);
        }
        Ok(strings)
    }

    /// Refuses a file that has been read and held no string.
    pub fn require_some(&self, what: &str) -> Result<()> {
        match self.looks_like_json {
            None => Err(Error::input(format!("there are no {what} in it")).about(&self.origin)),
            Some(_) => Ok(()),
        }
    }

    pub fn note_if_json(&self, console: &mut Console) {
        if self.looks_like_json == Some(true) {
            console.note_at_end(format_args!(
                "{} looks like JSON, but its lines were taken as they stand; --from json decodes them",
                self.origin
            ));
        }
    }

    pub fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.origin)
    }

    /// Whether the next string may have to be waited for.
    pub fn may_wait(&self) -> bool {
        match &self.source {
            Source::Lines(lines) => lines.may_wait(),
            Source::Column(column) => column.may_wait(),
        }
    }
}

fn decode(line: &str) -> Result<String> {
    match serde_json::from_str(line) {
        Ok(JsonLine::Bare(string) | JsonLine::Keyed { string }) => Ok(string),
        Err(error) => {
            let at = (0..error.column()).rfind(|&at| line.is_char_boundary(at)).unwrap_or(0);
            let reason = error.to_string();
            let reason = reason.split(" at line").next().unwrap_or_default();
            Err(Error::new(ErrorKind::Encoding, format!("this is not a JSON string: {reason}"))
                .underline(line, at..at + 1))
        }
    }
}
