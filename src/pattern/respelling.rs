//! Without a dialect, some spellings are refused because engines read them differently. The parser goes on
//! with Rust's reading, so that the refusal can offer the whole pattern in a spelling that keeps it.

use std::ops::Range;

use super::advice::NAMES_THE_ENGINE;
use super::parser::Parser;
use crate::automaton::CharSet;
use crate::error::{Error, Result, Setting};
use crate::expr::{spell_class, spell_member, spell_ranges};

#[derive(Default)]
pub struct Respelling {
    first_doubt: Option<(Range<usize>, String)>,
    /// Replacements, in order of position.
    edits: Vec<(Range<usize>, String)>,
    class_is_in_doubt: bool,
    /// The escapes of the current class that stand for large sets, which are best kept as they are.
    large_sets: Vec<(Range<usize>, CharSet)>,
}

#[derive(Clone, Copy)]
pub enum ClassDoubt {
    Operator,
    Bracket,
    Blank,
    Range,
}

impl Respelling {
    pub fn note_set(&mut self, span: Range<usize>, set: &CharSet) {
        if set.weight() > 0 {
            self.large_sets.push((span, set.clone()));
        }
    }

    fn note_doubt(&mut self, span: Range<usize>, readings: impl FnOnce() -> String) {
        self.first_doubt.get_or_insert_with(|| (span, readings()));
    }

    pub fn refuse_if_needed(&self, text: &str) -> Result<()> {
        let Some((span, readings)) = &self.first_doubt else { return Ok(()) };
        let (mut respelt, mut copied) = (String::new(), 0);
        for (span, replacement) in &self.edits {
            respelt += &text[copied..span.start];
            respelt += replacement;
            copied = span.end;
        }
        respelt += &text[copied..];
        Err(Error::in_pattern(text, span.clone(), readings)
            .advise(Setting::Dialect, NAMES_THE_ENGINE)
            .respelt(respelt))
    }
}

impl Parser<'_> {
    pub fn doubt(&mut self, doubt: ClassDoubt, span: Range<usize>) {
        if !self.rules.is_neutral {
            return;
        }
        let sign = self.text[span.start..].chars().next().unwrap_or(' ');
        self.respelling.class_is_in_doubt = true;
        self.respelling.note_doubt(span, || match (doubt, sign) {
            (ClassDoubt::Bracket, _) => r"a [ inside a class is a character in some engines and opens a class in others; write \[ for the character, [ab] to join classes, or [a-z--[b]] to subtract one".into(),
            (ClassDoubt::Operator, '~') => r"~~ is a set operation in Rust and two characters elsewhere; write \~ for the character, or list what is in one set only".into(),
            (ClassDoubt::Operator, _) => format!(r"{sign}{sign} is a set operation in some engines and characters in others; write \{sign} for the character, or {sign}{sign}[…] for the operation"),
            (ClassDoubt::Range, _) => r"every engine but Rust's reads a range here; put a backslash before its first character, or write \- for a dash".into(),
            (ClassDoubt::Blank, _) => r"under (?x), some engines skip blanks and comments in a class and others keep them; write \x20 or \# to keep one, or leave it out".into(),
        });
    }

    /// `(?R)`, which starts at `start`. Flags in a longer list cannot be taken for recursion.
    pub fn doubt_recursion(&mut self, start: usize) {
        let span = start..self.at + "R)".len();
        let same_flags = if self.flags.swap_greed { "(?RU)" } else { "(?R-U)" };
        self.respelling.edits.push((span.clone(), same_flags.into()));
        self.respelling.note_doubt(span, || {
            format!(r"(?R) is recursion in PCRE, which is not regular, and a flag for \r\n in Rust; write {same_flags} for the flag")
        });
    }

    /// A POSIX name as a property, which starts at `start`. Rust takes it for `unicode_name`.
    pub fn doubt_property(&mut self, start: usize, name: &str, unicode_name: &str) {
        let letter = &self.text[start + 1..start + 2];
        let wide = format!(r"\{letter}{{{unicode_name}}}");
        let ascii = format!("[[:{}{}:]]", if letter == "P" { "^" } else { "" }, name.to_lowercase());
        self.respelling.note_doubt(start..self.at, || {
            format!("{name} is ASCII in Java and of all scripts elsewhere; write {ascii} for the one, or {wide} for the other")
        });
        self.respelling.edits.push((start..self.at, wide));
    }

    /// Respells the class from `start` to the cursor, if anything in it was in doubt.
    pub fn end_class(&mut self, start: usize, set: &CharSet) -> Result<()> {
        let mut large_sets = std::mem::take(&mut self.respelling.large_sets);
        if !std::mem::take(&mut self.respelling.class_is_in_doubt) {
            return Ok(());
        }
        while let Some((edited, _)) = self.respelling.edits.pop_if(|(span, _)| span.start > start) {
            large_sets.retain(|(span, _)| *span != edited);
        }
        let [plain, negated] = [set, &set.complement()].map(|set| self.spell_members(set, &large_sets));
        let mut class = if plain.is_empty() || negated.is_empty() {
            spell_class(set)
        } else if plain.len() <= negated.len() {
            format!("[{plain}]")
        } else {
            format!("[^{negated}]")
        };
        if self.flags.ignore_case {
            // The set has its other cases already, and `\w` must not gain any.
            class = format!("(?-i:{class})");
        }
        self.hold(class.len())?;
        self.respelling.edits.push((start..self.at, class));
        Ok(())
    }

    fn spell_members(&self, set: &CharSet, large_sets: &[(Range<usize>, CharSet)]) -> String {
        let (mut text, mut rest) = (String::new(), set.clone());
        for (span, large) in large_sets {
            if !self.flags.ignore_case && large.is_subset(set) && large.meets(&rest) {
                text += &self.text[span.clone()];
                rest = rest.minus(large);
            }
        }
        text + &spell_ranges(&rest, |c| match c {
            ' ' => r"\x20".into(),
            '#' | '$' => format!(r"\{c}"),
            _ => spell_member(c),
        })
    }
}
