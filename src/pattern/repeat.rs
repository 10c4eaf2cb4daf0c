//! `? * +`, counts in braces, and what may follow them.

use super::dialect::{Braces, Plus};
use super::parser::{Parser, Part};
use super::{Meaning, advice};
use crate::error::{Error, Result, Setting};
use crate::expr::{Count, Expr};

pub struct Counts {
    min: Count,
    max: Option<Count>,
    /// Whether it is written as `{n}`.
    is_exact: bool,
}

/// What stands between two braces, as far as it looks like a count.
#[derive(Default)]
struct Written {
    min: Option<Count>,
    max: Option<Count>,
    has_comma: bool,
    has_spaces: bool,
}

impl Parser<'_> {
    /// Applies the repeats that follow an atom, whose text began at `atom_start`.
    #[inline(never)]
    pub fn repeats(&mut self, mut part: Part, atom_start: usize) -> Result<Part> {
        let mut is_repeated = false;
        loop {
            self.skip_trivia()?;
            let start = self.at;
            if self.is_quoting {
                return Ok(part);
            }
            let Some(Counts { min, max, is_exact }) = self.repeat_operator()? else { return Ok(part) };
            let operator = &self.text[start..self.at];
            if is_repeated && operator == "+" && self.rules.plus_after_repeat == Plus::Refused {
                return Err(self.refuse_possessive(start));
            }
            if is_repeated && !self.rules.stacks_repeats {
                return Err(self.error_from(start, "this repeats a repeat; put the first in (?:…)"));
            }
            let is_count = operator.starts_with('{');
            self.skip_to_suffix(is_count)?;
            let takes_suffix = !(self.is_quoting || is_count && self.rules.counts_take_no_suffix);
            let is_lazy = (takes_suffix || !is_exact && !self.is_quoting) && self.eat("?");
            let plus = self.rules.plus_after_repeat;
            let may_possess = matches!(plus, Plus::Possessive | Plus::PossessiveEachRound);
            let is_possessive = takes_suffix && !is_lazy && may_possess && self.eat("+");
            if is_possessive && plus == Plus::PossessiveEachRound {
                part = self.atomic(&part.expr, atom_start)?;
            }
            let lazy = !is_possessive && is_lazy != self.flags.swap_greed;
            part = Part {
                expr: Expr::Repeat { body: Box::new(part.expr), min, max, lazy },
                height: part.height + 1,
            };
            self.budget.check_nesting(part.height)?;
            if is_possessive {
                part = self.atomic(&part.expr, atom_start)?;
            }
            is_repeated = true;
        }
    }

    /// An engine that stacks repeats reads `a+ ?` as two.
    fn skip_to_suffix(&mut self, is_count: bool) -> Result<()> {
        if !self.rules.stacks_repeats {
            return self.skip_trivia();
        }
        if is_count && self.rules.spaced_count == Braces::Count {
            self.skip_blanks();
        }
        if self.rules.is_neutral { self.skip_comment() } else { Ok(()) }
    }

    /// Passes a repeat, if one stands at the cursor.
    #[inline]
    pub fn repeat_operator(&mut self) -> Result<Option<Counts>> {
        let (min, max) = match self.rest().as_bytes().first() {
            Some(b'?') => (0, Some(1)),
            Some(b'*') => (0, None),
            Some(b'+') => (1, None),
            Some(b'{') => return self.braces(),
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(Counts { min: Count::Fixed(min), max: max.map(Count::Fixed), is_exact: false }))
    }

    fn braces(&mut self) -> Result<Option<Counts>> {
        let (start, rules) = (self.at, self.rules);
        let written = self.written_count()?;
        let (reading, refusal) = if !self.eat("}") || !written.has_comma && written.min.is_none() {
            let looks_like_count = written.min.is_some() || written.has_comma;
            (
                if looks_like_count { rules.malformed_count } else { rules.plain_brace },
                advice::MALFORMED_COUNT,
            )
        } else if written.has_spaces && rules.spaced_count != Braces::Count {
            (rules.spaced_count, advice::SPACED_COUNT)
        } else if written.min.is_none() {
            // Ruby needs one of the two numbers.
            let is_text = written.max.is_none() && rules.counts_take_no_suffix;
            (if is_text { Braces::Text } else { rules.open_minimum }, advice::OPEN_MINIMUM)
        } else {
            (Braces::Count, "")
        };
        match reading {
            Braces::Count => {}
            Braces::Refused => return Err(self.error_from(start, refusal)),
            Braces::Text if self.text[start..self.at].contains('$') => {
                return Err(self.error_from(start, advice::MALFORMED_COUNT));
            }
            Braces::Text => {
                self.at = start;
                return Ok(None);
            }
        }
        let min = written.min.unwrap_or(Count::Fixed(0));
        let max = if written.has_comma { written.max } else { Some(min) };
        if matches!((min, max), (Count::Fixed(min), Some(Count::Fixed(max))) if max < min) {
            return Err(self.error_from(start, "this count runs backwards; the least comes first"));
        }
        Ok(Some(Counts { min, max, is_exact: !written.has_comma }))
    }

    fn written_count(&mut self) -> Result<Written> {
        let mut written = Written::default();
        self.at += 1;
        written.min = self.count(&mut written.has_spaces)?;
        written.has_comma = self.eat(",");
        if written.has_comma {
            written.max = self.count(&mut written.has_spaces)?;
        }
        Ok(written)
    }

    fn count(&mut self, has_spaces: &mut bool) -> Result<Option<Count>> {
        self.skip_spaces_in_count(has_spaces);
        let start = self.at;
        let count = match self.reference_in_count()? {
            Some(parameter) => Some(Count::Parameter(parameter)),
            None => {
                let mut digits = self.take_while(|c| c.is_ascii_digit()).to_owned();
                while self.flags.verbose && !digits.is_empty() && self.skip_spaces_in_count(has_spaces) {
                    digits += self.take_while(|c| c.is_ascii_digit());
                }
                let too_large = |_| self.error_from(start, format!("a count is at most {}", u32::MAX));
                (!digits.is_empty())
                    .then(|| digits.parse().map(Count::Fixed).map_err(too_large))
                    .transpose()?
            }
        };
        self.skip_spaces_in_count(has_spaces);
        if self.is_at_reference() {
            return Err(self.error_from(start, advice::COUNT_OR_PARAMETER));
        }
        Ok(count)
    }

    fn reference_in_count(&mut self) -> Result<Option<usize>> {
        let start = self.at;
        match self.reference()? {
            None => Ok(None),
            Some(Meaning::Parameter(parameter)) => Ok(Some(*parameter)),
            Some(_) => Err(self.error_from(start, advice::COUNT_OR_PARAMETER)),
        }
    }

    /// Returns whether there were any.
    fn skip_spaces_in_count(&mut self, has_spaces: &mut bool) -> bool {
        let start = self.at;
        self.take_while(char::is_whitespace);
        if self.rules.spaced_count == Braces::Count {
            self.skip_blanks();
        }
        *has_spaces |= self.at > start;
        self.at > start
    }

    fn refuse_possessive(&self, start: usize) -> Error {
        let error = self.error_from(start, advice::POSSESSIVE);
        if self.rules.is_neutral { error.advise(Setting::Dialect, advice::NAMES_THE_ENGINE) } else { error }
    }

    pub fn nothing_to_repeat(&self, start: usize) -> Error {
        let verb = self.text[start..].strip_prefix('*').filter(|_| self.text[..start].ends_with('('));
        self.error_from(start, verb.and_then(advice::on_verb).unwrap_or(advice::NOTHING_TO_REPEAT))
    }
}
