//! Groups and flags.

use super::advice;
use super::dialect::{Flag, FlagScope};
use super::parser::{Parser, Part};
use crate::error::{Error, Result};
use crate::expr::{Around, Expr, atomic};

enum Kind {
    Plain,
    Around(Around),
    Atomic,
    /// `(?i)`, which has no body.
    Flags,
}

impl Parser<'_> {
    /// The cursor is at its opening bracket. Flags alone give `None`.
    pub fn group(&mut self) -> Result<Option<Part>> {
        let (start, outer_flags) = (self.at, self.flags);
        let kind = self.opening()?;
        let has_no_brackets = matches!(kind, Kind::Flags);
        if has_no_brackets && self.rules.flag_scope != FlagScope::NewGroup {
            return Ok(None);
        }
        self.open += 1;
        self.budget.check_nesting(self.open)?;
        let body = self.alternatives()?;
        self.open -= 1;
        self.flags = outer_flags;
        if !has_no_brackets && !self.eat(")") {
            return Err(self.error(start..start + 1, r"unclosed group; write \( for the character"));
        }
        self.wrap(kind, body, start).map(Some)
    }

    #[inline(never)]
    fn wrap(&mut self, kind: Kind, body: Part, start: usize) -> Result<Part> {
        let height = body.height + 1;
        self.budget.check_nesting(height)?;
        match kind {
            Kind::Plain | Kind::Flags => Ok(Part { height, ..body }),
            Kind::Around(side) => Ok(Part { expr: Expr::Around { body: Box::new(body.expr), side }, height }),
            Kind::Atomic => self.atomic(&body.expr, start),
        }
    }

    /// The one way in which an engine matches `body`, whose text runs from `start` to the cursor.
    pub fn atomic(&mut self, body: &Expr, start: usize) -> Result<Part> {
        let expr = atomic::first_way(body, self.budget)
            .map_err(|error| error.underline(self.text, start..self.at))?;
        let (nodes, height) = atomic::measure(&expr);
        self.budget.check_nesting(height)?;
        self.grow(nodes)?;
        self.hold(size_of::<Expr>() * nodes as usize)?;
        Ok(Part { expr, height })
    }

    #[inline(never)]
    fn opening(&mut self) -> Result<Kind> {
        let start = self.at;
        self.at += 1;
        self.skip_blanks();
        if !self.eat("?") {
            return Ok(Kind::Plain);
        }
        let arounds = [("=", false, false), ("!", false, true), ("<=", true, false), ("<!", true, true)];
        if let Some((_, behind, negated)) = arounds.into_iter().find(|(sign, ..)| self.eat(sign)) {
            return Ok(Kind::Around(Around { behind, negated }));
        }
        if self.eat(">") {
            Ok(Kind::Atomic)
        } else if self.eat(":") || self.eat("|") {
            Ok(Kind::Plain)
        } else if self.eat("P<") || self.eat("<") {
            self.skip_name(">")
        } else if self.eat("'") {
            self.skip_name("'")
        } else {
            self.read_flags(start)
        }
    }

    /// Nothing can refer to a group, so its name does not matter and may be used twice.
    fn skip_name(&mut self, closing: &str) -> Result<Kind> {
        let start = self.at;
        // Logstash's field names have these marks. A dash would make it one of .NET's balancing groups.
        let name = self.take_while(|c| c.is_alphanumeric() || "_.[]$@:".contains(c));
        if name.is_empty() || !self.eat(closing) {
            let message = format!("a group's name has letters, digits and _, and ends with {closing}");
            return Err(self.error_from(start, message));
        }
        Ok(Kind::Plain)
    }

    fn read_flags(&mut self, start: usize) -> Result<Kind> {
        let (first, mut on) = (self.at, true);
        if self.rest().starts_with("R)") && self.rules.is_neutral {
            self.doubt_recursion(start);
        }
        let kind = loop {
            let at = self.at;
            let Some(letter) = self.next() else {
                return Err(self.error(start..start + 1, "unclosed group"));
            };
            let is_new = !self.text[first..at].contains(letter);
            let can_end = at > first && !self.text[..at].ends_with('-');
            match (letter, self.flag_named(letter)) {
                (':', _) if can_end => break Kind::Plain,
                (')', _) if can_end => break Kind::Flags,
                ('-', _) if is_new => on = false,
                (_, Some(flag)) if is_new => self.flags.set(flag, on),
                _ => return Err(self.unknown_group(first, at)),
            }
        };
        if matches!(kind, Kind::Flags) && self.rules.flag_scope == FlagScope::Pattern {
            let before = &self.text[self.after_first_flags..start];
            if !(before.is_empty() || self.flags.verbose && before.trim().is_empty()) {
                let name = self.rules.name;
                let message = format!("in {name}, flags stand at the start of the pattern, or as in (?i:…)");
                return Err(self.error_from(start, message));
            }
            self.after_first_flags = self.at;
        }
        Ok(kind)
    }

    fn flag_named(&self, letter: char) -> Option<Flag> {
        self.rules.flags.iter().find(|(known, _)| *known == letter).map(|&(_, flag)| flag)
    }

    /// The flags start at `first`, and the letter at `at` is none.
    fn unknown_group(&self, first: usize, at: usize) -> Error {
        match advice::on_group(&self.text[first..]) {
            Some(message) => self.error(first..first + 1, message),
            None => {
                let letters: String = self.rules.flags.iter().map(|&(letter, _)| letter).collect();
                let message = format!(
                    "expected a flag that is not given yet; those of {} are {letters}",
                    self.rules.name
                );
                self.error_from(at, message)
            }
        }
    }
}
