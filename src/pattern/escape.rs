//! What follows a backslash.

use regex_automata::util::look::Look;

use super::advice;
use super::class::Class;
use super::dialect::{Anchor, Escape, Octal, Surrogates};
use super::parser::Parser;
use crate::error::{Error, Result, Setting};

const HIGH_SURROGATES: std::ops::Range<u32> = 0xD800..0xDC00;
const LOW_SURROGATES: std::ops::Range<u32> = 0xDC00..0xE000;

pub enum Escaped {
    /// A code point, which may be a surrogate.
    Code(u32),
    Class(Class),
    Anchor(Anchor),
}

impl Parser<'_> {
    /// The backslash is at `start`, and the cursor after it.
    pub fn escape(&mut self, start: usize, in_class: bool) -> Result<Escaped> {
        let Some(letter) = self.next() else {
            return Err(
                self.error_from(start, r"the pattern ends in a backslash; write \\ for the character")
            );
        };
        let shorthands = (self.rules.shorthands)(self.flags);
        let shorthand =
            |class: Class| Ok(Escaped::Class(class.naming_only_ascii().negated_if(letter.is_uppercase())));
        match letter {
            't' => Ok(Escaped::Code(0x09)),
            'n' => Ok(Escaped::Code(0x0A)),
            'f' => Ok(Escaped::Code(0x0C)),
            'r' => Ok(Escaped::Code(0x0D)),
            'd' | 'D' => shorthand(Class::outright(shorthands.digit.chars().clone())),
            'w' | 'W' => shorthand(Class::outright(shorthands.word.chars().clone())),
            's' | 'S' => shorthand(Class::unnamed(shorthands.space.chars().clone())),
            'b' if !in_class => self.word_boundary(start).map(Escaped::Anchor),
            'B' if !in_class => Ok(Escaped::Anchor(shorthands.boundaries[1])),
            'b' if self.rules.octal == Octal::UpToThreeDigits => Ok(Escaped::Code(0x08)),
            '0'..='9' => self.octal(start, in_class).map(Escaped::Code),
            _ => match self.escape_named(letter) {
                Some(escape) => self.known_escape(escape, start, in_class),
                None if !letter.is_ascii_alphabetic() => Ok(Escaped::Code(letter.into())),
                None => self.bare_letter(start),
            },
        }
    }

    fn escape_named(&self, letter: char) -> Option<Escape> {
        self.rules.escapes.iter().find(|(known, _)| *known == letter).map(|&(_, escape)| escape)
    }

    fn known_escape(&mut self, escape: Escape, start: usize, in_class: bool) -> Result<Escaped> {
        let code = match escape {
            Escape::Set(set) => return Ok(Escaped::Class(Class::unnamed(set.chars().clone()))),
            Escape::NotSet(set) => return Ok(Escaped::Class(Class::unnamed(set.chars().complement()))),
            Escape::Property { negated } => {
                return Ok(Escaped::Class(self.property(start, negated)?.naming_only_ascii()));
            }
            Escape::WordEdge(_) if in_class => self.text[..self.at].chars().next_back().map(u32::from),
            Escape::WordEdge(_) if self.rules.is_neutral => return Err(self.unknown_escape(start)),
            Escape::Anchor(_) | Escape::LastBreak if in_class => {
                return Err(self.error_from(start, "this cannot stand inside a class"));
            }
            Escape::WordEdge(look) => return Ok(Escaped::Anchor(self.word_edge(look))),
            Escape::Anchor(anchor) => return Ok(Escaped::Anchor(anchor)),
            Escape::LastBreak => return Ok(Escaped::Anchor((self.rules.lines)(self.flags).last_break)),
            Escape::Char(c) => Some(c.into()),
            Escape::Hex { fewest, most, braces } => self.hex(start, fewest, most, braces)?,
            Escape::OctalInBraces => self.number_in_braces(8),
            Escape::Control => self.control(start)?,
            Escape::Quote | Escape::Refused => return Err(self.unknown_escape(start)),
        };
        match code {
            Some(code) => self.check_code(code, start).map(Escaped::Code),
            None if self.rules.escapes_any_letter => self.bare_letter(start),
            None => Err(self.error_from(start, format!("this escape is malformed in {}", self.rules.name))),
        }
    }

    fn bare_letter(&mut self, start: usize) -> Result<Escaped> {
        self.at = start + 2;
        if !self.rules.escapes_any_letter {
            return Err(self.unknown_escape(start));
        }
        Ok(Escaped::Code(self.text.as_bytes()[start + 1].into()))
    }

    fn unknown_escape(&self, start: usize) -> Error {
        let (message, depends_on_engine) = advice::on_escape(&self.text[start + 1..]);
        let error = self.error_from(start, message);
        if depends_on_engine && self.rules.is_neutral {
            return error.advise(Setting::Dialect, advice::NAMES_THE_ENGINE);
        }
        error
    }

    /// `\b`, and Rust's `\b{start}` and the like.
    fn word_boundary(&mut self, start: usize) -> Result<Anchor> {
        let has_name =
            self.rest().strip_prefix('{').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
        if !has_name || self.escape_named('<').is_none() {
            return Ok((self.rules.shorthands)(self.flags).boundaries[0]);
        }
        let edges = [
            ("{start}", Look::WordStartAscii),
            ("{end}", Look::WordEndAscii),
            ("{start-half}", Look::WordStartHalfAscii),
            ("{end-half}", Look::WordEndHalfAscii),
        ];
        match edges.into_iter().find(|(name, _)| self.eat(name)) {
            Some((_, look)) => Ok(self.word_edge(look)),
            None => {
                Err(self
                    .error_from(start, r"the names after \b are {start}, {end}, {start-half} and {end-half}"))
            }
        }
    }

    fn word_edge(&self, look: Look) -> Anchor {
        Anchor::Word(look, (self.rules.shorthands)(self.flags).word)
    }

    /// Enters and leaves `\Q…\E`.
    #[inline]
    pub fn skip_quote_marks(&mut self) {
        while let [b'\\', letter @ (b'Q' | b'E'), ..] = self.rest().as_bytes()
            && !(self.is_quoting && *letter == b'Q')
            && matches!(self.escape_named('Q'), Some(Escape::Quote))
        {
            self.is_quoting = *letter == b'Q';
            self.at += 2;
        }
    }

    fn hex(&mut self, start: usize, fewest: usize, most: usize, braces: bool) -> Result<Option<u32>> {
        self.skip_blanks_in_escape();
        if braces && self.rest().starts_with('{') {
            return Ok(self.number_in_braces(16));
        }
        let Some(code) = self.digits(16, fewest, most) else { return Ok(None) };
        if most == 2 {
            return self.check_byte(code, start).map(Some);
        }
        let after = self.at;
        if self.rules.surrogates != Surrogates::Alone
            && HIGH_SURROGATES.contains(&code)
            && self.eat(r"\u")
            && let Some(low) = self.digits(16, 4, 4).filter(|low| LOW_SURROGATES.contains(low))
        {
            let joined = 0x10000 + ((code - HIGH_SURROGATES.start) << 10) + (low - LOW_SURROGATES.start);
            if self.rules.surrogates == Surrogates::Paired {
                return Ok(Some(joined));
            }
            let message =
                format!(r"this is a surrogate pair, as in Java and JavaScript; write \x{{{joined:X}}}");
            return Err(self.error_from(start, message).advise(Setting::Dialect, advice::NAMES_THE_ENGINE));
        }
        self.at = after;
        Ok(Some(code))
    }

    fn number_in_braces(&mut self, radix: u32) -> Option<u32> {
        let code = self.eat("{").then(|| self.digits(radix, 1, usize::MAX))??;
        self.skip_blanks_in_escape();
        self.eat("}").then_some(code)
    }

    fn digits(&mut self, radix: u32, fewest: usize, most: usize) -> Option<u32> {
        let (mut code, mut count) = (0_u32, 0);
        while count < most {
            self.skip_blanks_in_escape();
            let Some(digit) = self.peek().and_then(|c| c.to_digit(radix)) else { break };
            (code, count) = (code.saturating_mul(radix).saturating_add(digit), count + 1);
            self.at += 1;
        }
        (count >= fewest).then_some(code)
    }

    /// The engines that skip blanks in a class skip them everywhere.
    pub fn skip_blanks_in_escape(&mut self) {
        if self.rules.skips_blanks_in_class {
            self.skip_blanks();
        }
    }

    /// Engines agree on capitals. Java takes `\ca` for `!`, and the others for `\cA`.
    fn control(&mut self, start: usize) -> Result<Option<u32>> {
        let is_java = self.rules.octal == Octal::AfterZero;
        match self.next() {
            Some(letter @ 'A'..='Z') => Ok(Some(u32::from(letter) ^ 0x40)),
            Some(letter @ 'a'..='z') if !is_java => Ok(Some(u32::from(letter) & 0x1F)),
            Some(mark @ ('@' | '[' | ']' | '^' | '_' | '?')) if !self.rules.escapes_any_letter => {
                Ok(Some(u32::from(mark) ^ 0x40))
            }
            _ => Err(self.error_from(start, r"write this control character in hex, such as \x01")),
        }
    }

    /// The cursor is after the first digit.
    fn octal(&mut self, start: usize, in_class: bool) -> Result<u32> {
        self.at = start + 1;
        let number = self.take_while(|c| c.is_ascii_digit());
        let end = self.at;
        self.at = start + 1;
        let octal = self.rules.octal;
        let code = match octal {
            Octal::AfterZero if self.eat("0") => {
                let most = if self.rest().starts_with(['0', '1', '2', '3']) { 3 } else { 2 };
                self.digits(8, 1, most)
            }
            Octal::UpToThreeDigits if in_class || number.starts_with('0') => self.digits(8, 1, 3),
            // With 100 groups or more, three digits may be the number of one.
            Octal::UpToThreeDigits if self.count_brackets() < 100 => self.digits(8, 3, 3),
            _ => None,
        };
        match code.filter(|&code| code <= 0o377) {
            Some(code) => self.check_byte(code, start),
            None => Err(self.error(start..end, advice::on_digits(number, in_class))),
        }
    }

    fn count_brackets(&mut self) -> usize {
        *self.brackets.get_or_insert_with(|| self.text.matches('(').count())
    }

    fn check_byte(&self, code: u32, start: usize) -> Result<u32> {
        if code > self.rules.largest_byte {
            let message =
                format!(r"in {} this is a byte; write a character as \u{code:04X}", self.rules.name);
            return Err(self.error_from(start, message));
        }
        Ok(code)
    }

    fn check_code(&self, code: u32, start: usize) -> Result<u32> {
        if code > char::MAX.into() {
            return Err(self.error_from(start, "the last character of Unicode is 10FFFF"));
        }
        if char::from_u32(code).is_none() && self.rules.surrogates == Surrogates::Refused {
            let error = self.error_from(start, "this is a surrogate, which no string holds");
            return Err(error.advise(Setting::Dialect, advice::NAMES_THE_ENGINE));
        }
        Ok(code)
    }
}
