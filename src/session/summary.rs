//! What a session can say about its examples: which languages fit, and what to try if none does.

use std::fmt;
use std::sync::Arc;

use crate::error::{LimitReached, Setting, Spelling};
use crate::limits::allowance::SCOPE;
use crate::shape::Shape;
use crate::text::{abridge, counted, quoted};

pub(super) const MOST_NAMED: usize = 5;
const LONGEST_SHAPE_SHOWN: usize = 200;
const WHAT_SHAPES_ASSUME: &str =
    "A certain string is right if its fields can vary independently, each within what the examples show.";

/// The state of a [`Session`](super::Session). It displays as the lines that `limitgen generate` ends with.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The number of distinct examples.
    pub examples: usize,
    /// How many languages were tried.
    pub tried: usize,
    /// Whether the family goes on past them.
    pub goes_on: bool,
    /// If it does: whether any language of the whole family fits, where that is decided.
    pub any_fits: Option<bool>,
    /// How many of those tried fit.
    pub fitting: usize,
    /// Up to five that fit and contain no other that does. A limit can leave fewer, or none.
    pub tightest: Vec<Arc<str>>,
    /// On the family `shapes`: how many shapes the examples have.
    pub shape_count: usize,
    /// Up to five of them, the commonest first.
    pub shapes: Vec<Shape>,
    /// With noise: the examples that those reject, by line.
    pub rejected: Vec<(usize, String)>,
    /// If none fits, the language that misses the fewest examples. Otherwise a much tighter one
    /// that one stray example rules out, if there is one.
    pub nearest: Option<Nearest>,
    /// A change to the examples after which more languages would fit.
    pub hint: Option<Hint>,
    /// The number of strings written.
    pub written: usize,
    /// How many of them are certain.
    pub certain: usize,
    /// Finite languages that fit, but that a published algorithm passes over.
    pub passed_over: usize,
    /// Languages that `cautious` left out because they cost too much.
    pub abandoned: usize,
    /// Whether a tell-tale was taken from the languages in scope alone.
    pub provisional: bool,
    #[serde(skip)]
    pub(super) is_of_shapes: bool,
    #[serde(skip)]
    pub(super) points_to_shapes: bool,
    /// The limits that cut some part of the work short.
    pub limits_reached: Vec<LimitReached>,
}

/// A language that nearly fits.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Nearest {
    /// Its name.
    pub name: Arc<str>,
    /// How many distinct examples it misses.
    pub misses: usize,
    /// The line of the first of them.
    pub line: usize,
    /// That example.
    pub example: String,
}

/// Something about a file of examples that keeps languages from fitting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hint {
    /// Examples have spaces around them.
    OuterSpaces,
    /// Examples are in quotes.
    Quotes,
    /// The first line is a header.
    Header,
}

impl Summary {
    /// Whether no language is known to fit.
    pub fn nothing_fits(&self) -> bool {
        self.fitting == 0 && self.any_fits != Some(true)
    }

    /// Its lines, with settings named as a front end names them.
    pub fn describe(&self, spell: Spelling) -> String {
        let mut lines = Vec::new();
        if self.goes_on && !self.is_of_shapes && (self.certain < self.written || self.written == 0) {
            let (tried, horizon) = (counted(self.tried, "language"), spell(Setting::Horizon));
            let advice =
                if self.scope_was_cut_short() { String::new() } else { format!("; {horizon} tries more") };
            lines.push(format!("Tried {tried} of a family that goes on{advice}."));
        }
        lines.push(if self.is_of_shapes { self.shapes_found() } else { self.what_fits() });
        if self.any_fits == Some(true) && self.fitting > 0 {
            lines.push("Certainty covers the later languages too.".into());
        }
        self.add_advice(&mut lines, spell);
        if self.passed_over > 0 {
            lines.push(passed_over_note(self.passed_over));
        }
        if self.abandoned > 0 {
            lines.push(format!(
                "Skipped {} that cost too much, so no bound is claimed.",
                counted(self.abandoned, "language")
            ));
        }
        if self.provisional {
            lines.push(PROVISIONAL_NOTE.into());
        }
        lines.extend(self.limits_reached.iter().map(|limit| limit.as_note(spell)));
        if self.written > 0 {
            let certain = if self.certain == self.written { "all".into() } else { self.certain.to_string() };
            lines.push(format!("Wrote {}, {certain} certain.", counted(self.written, "string")));
        }
        if self.is_of_shapes && self.certain > 0 {
            lines.push(WHAT_SHAPES_ASSUME.into());
        }
        lines.join("\n")
    }

    fn scope_was_cut_short(&self) -> bool {
        self.limits_reached.iter().any(|limit| limit.subject.as_deref() == Some(SCOPE.purpose))
    }

    fn shapes_found(&self) -> String {
        let verb = if self.examples == 1 { "has" } else { "have" };
        let mut text = format!("The {} {verb} ", counted(self.examples, "example"));
        if self.shapes.is_empty() {
            return text + "shapes that were not worked out.";
        }
        text += &counted(self.shape_count, "shape");
        text += if self.shape_count > self.shapes.len() { ". The commonest:" } else { ":" };
        let width = self.shapes[0].examples.to_string().len();
        for Shape { examples, inferred } in &self.shapes {
            text += &format!("\n  {examples:width$}  {}", abridge(&inferred.pattern, LONGEST_SHAPE_SHOWN));
            if !inferred.notes.is_empty() {
                text += &format!("\n  {:width$}  with {}", "", inferred.notes.join(", and "));
            }
        }
        text
    }

    fn what_fits(&self) -> String {
        let (examples, tried) = (counted(self.examples, "example"), counted(self.tried, "language"));
        let among = if self.goes_on { format!("the first {tried}") } else { tried };
        let names: Vec<String> = self.tightest.iter().map(|name| quoted(name)).collect();
        match (self.fitting, self.any_fits) {
            (0, Some(true)) => format!("None of {among} fits the {examples}, but later ones do."),
            (0, Some(false)) => format!("None of {among} fits the {examples}, and no later one does."),
            (0, None) => format!("None of {among} fits the {examples}."),
            (1, _) => format!("1 of {among} fits the {examples}: {}.", names.join(", ")),
            (many, _) if names.is_empty() => format!("{many} of {among} fit the {examples}."),
            (many, _) => format!("{many} of {among} fit the {examples}. The tightest: {}.", names.join(", ")),
        }
    }

    fn add_advice(&self, lines: &mut Vec<String>, spell: Spelling) {
        for (line, example) in self.rejected.iter().take(2 * MOST_NAMED) {
            lines.push(format!("Taken for noise: line {line}, {}.", quoted(example)));
        }
        if let Some(Nearest { name, misses, line, example }) = &self.nearest {
            let example_has_accent = example.contains(|c| ('\u{300}'..='\u{36F}').contains(&c));
            let (name, example) = (quoted(name), quoted(example));
            let more = if *misses > 1 { format!(", and {} more", misses - 1) } else { String::new() };
            let opening = if self.fitting == 0 {
                format!("The nearest is {name}")
            } else {
                format!("{name} is much tighter")
            };
            let mend = if *misses < self.examples {
                format!(" If that is a mistake in the examples, try {}.", spell(Setting::Noise(*misses)))
            } else {
                String::new()
            };
            lines.push(format!("{opening}, but it rejects line {line}, {example}{more}.{mend}"));
            if example_has_accent {
                lines.push("That example has a combining accent, which is a character of its own; save the file in Unicode's composed form (NFC).".into());
            }
        }
        if let Some(hint) = self.hint {
            let which = if self.fitting == 0 { "A language" } else { "More languages" };
            let change = match hint {
                Hint::OuterSpaces => "the spaces around the examples: lines are taken exactly".into(),
                Hint::Quotes => format!(
                    "the quotes around the examples: remove them, or use {}",
                    spell(Setting::JsonLines)
                ),
                Hint::Header => "the first line: if it is a header, remove it".into(),
            };
            lines.push(format!("{which} would fit without {change}."));
        }
        if self.points_to_shapes {
            lines.push(
                "The built-in family `shapes` needs no format to fit; it works from the examples alone."
                    .into(),
            );
        }
        if self.examples == 0 {
            lines.push(
                "There were no examples, so nothing points to one language rather than another.".into(),
            );
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.describe(Setting::in_rust))
    }
}

pub(crate) const PROVISIONAL_NOTE: &str =
    "Some tell-tales are provisional: they rule out only the languages in scope.";

pub(crate) fn passed_over_note(count: usize) -> String {
    format!(
        "Passed over {} that would fit: the published algorithms assume infinite ones.",
        counted(count, "finite language")
    )
}
