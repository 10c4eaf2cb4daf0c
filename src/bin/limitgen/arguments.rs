//! Options that several commands share.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use limitgen::generator::{Fraction, Groups};
use limitgen::text::{matches_nothing, quoted};
use limitgen::{Algorithm, Dialect, Error, Family, Language, Limits, Options, Pick, Result, Syntax};

use crate::console::Console;
use crate::family::Reading;

#[derive(Args)]
#[command(next_help_heading = "Options for every command", next_display_order = 100)]
pub struct Common {
    /// Write one JSON value a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Patterns describe the strings that contain a match, not whole strings
    #[arg(long, global = true)]
    search: bool,
    /// Widen \d, \w, \s and \b beyond ASCII
    #[arg(long, global = true)]
    unicode: bool,
    /// Read patterns as this engine does [default: refuse the spellings on which engines differ]
    #[arg(long, global = true, value_name = "ENGINE", value_parser = one_of(Dialect::ALL))]
    dialect: Option<Dialect>,
    /// Print oracle calls, cache hits, states explored and time
    #[arg(long, global = true)]
    stats: bool,
    /// Steps of work for one question; the default, 1000M, is about ten seconds' worth
    #[arg(long, global = true, value_name = "N", value_parser = amount)]
    max_steps: Option<u64>,
    /// Bytes of automata, tables and caches, on all threads together [default: 1Gi]
    #[arg(long, global = true, value_name = "BYTES", value_parser = amount)]
    max_memory: Option<u64>,
    /// Depth of groups, rules and sets [default: 250]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u32).range(..=10_000))]
    max_nesting: Option<u32>,
    /// Bytes in one pattern [default: 1Mi]
    #[arg(long, global = true, value_name = "BYTES", value_parser = amount)]
    max_pattern: Option<u64>,
    /// Bytes in one line of a file [default: 16Mi]
    #[arg(long, global = true, value_name = "BYTES", value_parser = amount)]
    max_line: Option<u64>,
}

fn amount(text: &str) -> Result<u64, &'static str> {
    let (digits, suffix) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let units = [
        ("", 1),
        ("K", 1000),
        ("M", 1_000_000),
        ("G", 1_000_000_000),
        ("Ki", 1 << 10),
        ("Mi", 1 << 20),
        ("Gi", 1 << 30),
    ];
    let unit = units.iter().find(|(name, _)| name.eq_ignore_ascii_case(suffix.trim_end_matches('B')));
    let value = unit.and_then(|&(_, unit)| digits.parse::<u64>().ok()?.checked_mul(unit));
    value.ok_or("expected a whole number, perhaps with K, M, G, Ki, Mi or Gi after it")
}

/// A parser for one of the library's lists of names, which `--help` and completions then show.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    let names = PossibleValuesParser::new(choices.iter().map(|&(name, _)| name));
    names.try_map(move |chosen| {
        choices.iter().find(|(name, _)| *name == chosen).map(|&(_, value)| value).ok_or("not a choice")
    })
}

impl Common {
    pub fn syntax(&self) -> Syntax {
        Syntax { search: self.search, unicode: self.unicode, dialect: self.dialect }
    }

    pub fn limits(&self) -> Limits {
        let usual = Limits::default();
        Limits {
            steps: self.max_steps.unwrap_or(usual.steps),
            memory: self.max_memory.unwrap_or(usual.memory),
            nesting: self.max_nesting.unwrap_or(usual.nesting),
            pattern_length: self.max_pattern.unwrap_or(usual.pattern_length),
            line_length: self.max_line.unwrap_or(usual.line_length),
            tally: self.stats.then(Arc::default),
            ..usual
        }
    }
}

/// What narrows the patterns of a command.
#[derive(Args)]
pub struct Narrowing {
    /// Leave out the strings of this pattern (repeatable)
    #[arg(long, value_name = "P", allow_hyphen_values = true)]
    except: Vec<String>,
    /// Keep only strings over this character class, such as '[a-z]'
    #[arg(long, value_name = "CLASS")]
    pub alphabet: Option<String>,
    /// Keep only strings of at least this many characters
    #[arg(long, value_name = "N")]
    min_length: Option<usize>,
    /// Keep only strings of at most this many characters
    #[arg(long, value_name = "N")]
    max_length: Option<usize>,
    /// A pattern may be the name of a language of this family
    #[arg(long, value_name = "FAMILY")]
    family: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

/// An intersection, with the words that each part came from.
pub struct Parts(pub Vec<(String, Language)>);

impl Parts {
    pub fn language(&self) -> Language {
        Language::all(self.0.iter().map(|(_, language)| language.clone()))
    }

    /// Says which patterns a limit was reached on.
    pub fn blame(&self, error: Error) -> Error {
        let mut names: Vec<String> = self.0.iter().take(3).map(|(text, _)| quoted(text)).collect();
        if self.0.len() > 3 {
            names.push(format!("{} more", self.0.len() - 3));
        }
        error.about(names.join(" and "))
    }
}

/// The language with this name in `family`, or else that of this pattern.
pub fn resolve(text: &str, family: Option<&Family>, console: &mut Console) -> Result<Language> {
    if let Some(member) = family.map(|family| family.named(text)).transpose()?.flatten() {
        return Ok(member.language);
    }
    let budget = console.limits.budget();
    let language = Language::parse(text, console.syntax, &budget)?;
    if language.is_plainly_empty() {
        console.note_at_end(matches_nothing(text));
    } else if family.is_some() && text.chars().all(|c| c.is_alphanumeric() || " -_".contains(c)) {
        console.note_at_end(format_args!(
            "the family has no language named {}, so that is read as a pattern",
            quoted(text)
        ));
    }
    Ok(language)
}

impl Narrowing {
    pub fn read(&self, patterns: &[String], console: &mut Console) -> Result<Parts> {
        let names: Vec<&str> = patterns.iter().chain(&self.except).map(String::as_str).collect();
        let family = self.reading.select(self.family.as_deref(), &names, console)?;
        let (mut parts, budget) = (Vec::new(), console.limits.budget());
        for text in patterns {
            parts.push((text.clone(), resolve(text, family.as_ref(), console)?));
        }
        for text in &self.except {
            parts.push((format!("--except {text}"), !&resolve(text, family.as_ref(), console)?));
        }
        if let Some(class) = &self.alphabet {
            parts.push((format!("--alphabet {class}"), Language::over(class, console.syntax, &budget)?));
        }
        if self.min_length.is_some() || self.max_length.is_some() {
            let flags = [("--min-length", self.min_length), ("--max-length", self.max_length)];
            let words: Vec<String> =
                flags.iter().filter_map(|(flag, value)| Some(format!("{flag} {}", (*value)?))).collect();
            let lengths = Language::lengths(self.min_length.unwrap_or(0), self.max_length, &budget);
            parts.push((words.join(" "), lengths.map_err(|error| error.about(words.join(" ")))?));
        }
        Ok(Parts(parts))
    }
}

/// One or more patterns, intersected.
#[derive(Args)]
pub struct Patterns {
    /// Patterns to intersect. Put -- before one that starts with a dash
    #[arg(required = true, value_name = "P")]
    patterns: Vec<String>,
    #[command(flatten)]
    pub narrowing: Narrowing,
}

impl Patterns {
    pub fn read(&self, console: &mut Console) -> Result<Parts> {
        self.narrowing.read(&self.patterns, console)
    }
}

/// How generators are run.
#[derive(Args)]
pub struct Running {
    /// How a string is chosen from those that the algorithm allows [default: similar; in play, shortest]
    #[arg(long, value_parser = one_of(Pick::ALL))]
    pick: Option<Pick>,
    /// In round t, look at the first N + t languages [default: the plain entries plus 1000; in play, 0
    /// for the published algorithms]
    #[arg(long, value_name = "N")]
    horizon: Option<usize>,
    /// Up to N distinct examples may lie outside the target
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u32))]
    noise: u32,
    /// A group for the representative algorithm: a pattern or a language's name (repeatable)
    #[arg(long = "group", value_name = "P", allow_hyphen_values = true)]
    groups: Vec<String>,
    /// How far a group's chance may lie from its share of the examples
    #[arg(long, value_name = "FRACTION", default_value_t = Groups::USUAL_TOLERANCE, requires = "groups")]
    tolerance: Fraction,
    /// The same seed gives the same strings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

impl Running {
    pub fn options(&self, family: Option<&Family>, console: &mut Console) -> Result<Options> {
        let named = |text: &String| Ok((text.clone(), resolve(text, family, console)?));
        let groups = self.groups.iter().map(named).collect::<Result<Vec<_>>>()?;
        let limits = console.limits.clone();
        Ok(Options {
            pick: self.pick,
            horizon: self.horizon,
            noise: self.noise as usize,
            seed: self.seed,
            groups: Groups::if_any(&groups, self.tolerance, &limits.budget())?,
            limits,
            ..Options::default()
        })
    }
}

pub fn algorithms(for_game: bool) -> impl TypedValueParser<Value = Algorithm> {
    one_of(Algorithm::ALL.into_iter().filter(move |(_, algorithm)| for_game || !algorithm.needs_game()))
}
