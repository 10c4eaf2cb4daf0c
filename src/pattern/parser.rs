//! One pass over a pattern. This file has the cursor, sequences and alternatives; groups, repeats, classes
//! and escapes each have their own.

use std::ops::Range;
use std::sync::Arc;

use super::class::{Class, Union};
use super::dialect::{Anchor, Dialect, Flags, Rules};
use super::escape::Escaped;
use super::respelling::Respelling;
use super::{Macro, Meaning, Reference, engines, meanings};
use crate::automaton::CharSet;
use crate::error::{Error, Resource, Result};
use crate::expr::{Expr, Pattern};
use crate::limits::Budget;

/// About what the tree takes for each byte of a pattern, beside its classes beyond ASCII.
const TREE_BYTES_PER_BYTE: usize = 2 * size_of::<Expr>();

pub struct Parser<'a> {
    pub text: &'a str,
    pub at: usize,
    pub rules: &'static Rules,
    pub flags: Flags,
    pub budget: &'a Budget,
    /// Whether the cursor is between `\Q` and `\E`.
    pub is_quoting: bool,
    /// Where the flags that open the pattern end.
    pub after_first_flags: usize,
    /// How many groups and classes are open.
    pub open: u32,
    /// How many round brackets the text has, once that has been needed.
    pub brackets: Option<usize>,
    pub respelling: Respelling,
    /// Those that have not been met yet.
    references: &'a [Reference],
    is_template: bool,
    named: Union,
    length: u64,
    bytes: usize,
}

/// An expression, with the number of levels below it.
pub struct Part {
    pub expr: Expr,
    pub height: u32,
}

impl From<Expr> for Part {
    fn from(leaf: Expr) -> Self {
        Self { expr: leaf, height: 0 }
    }
}

/// The parts of a sequence, or the options of a choice.
#[derive(Default)]
struct Parts {
    exprs: Vec<Expr>,
    height: u32,
}

impl Parts {
    fn push(&mut self, part: Part) {
        self.height = self.height.max(part.height);
        self.exprs.push(part.expr);
    }

    fn join(self, operator: fn(Vec<Expr>) -> Expr) -> Part {
        match <[Expr; 1]>::try_from(self.exprs) {
            Ok([expr]) => Part { expr, height: self.height },
            Err(exprs) => Part { height: self.height + u32::from(!exprs.is_empty()), expr: operator(exprs) },
        }
    }
}

impl<'a> Parser<'a> {
    pub fn new(
        text: &'a str,
        rules: &'static Rules,
        flags: Flags,
        references: &'a [Reference],
        budget: &'a Budget,
    ) -> Self {
        Self {
            text,
            at: 0,
            rules,
            flags,
            budget,
            is_quoting: false,
            after_first_flags: 0,
            open: 0,
            brackets: None,
            respelling: Respelling::default(),
            references,
            is_template: false,
            named: Union::default(),
            length: 0,
            bytes: 0,
        }
    }

    pub fn pattern(mut self) -> Result<Pattern> {
        let of_rules = self.references.iter().map(|reference| reference.meaning.length());
        self.grow(of_rules.fold(self.text.len() as u64, u64::saturating_add))?;
        self.hold(TREE_BYTES_PER_BYTE * self.text.len())?;
        self.budget.spend(20 + 6 * self.text.len())?;
        let Part { expr, height } = self.alternatives()?;
        if self.peek().is_some() {
            return Err(self.error(self.at..self.at + 1, r"unopened group; write \) for the character"));
        }
        self.check_no_reference_was_passed()?;
        self.budget.check_nesting(height)?;
        self.respelling.refuse_if_needed(self.text)?;
        let Self { named, is_template, length, .. } = self;
        Ok(Pattern { expr, named: named.finish(), is_template, depth: height, length })
    }

    /// Reads up to a closing bracket or the end.
    pub fn alternatives(&mut self) -> Result<Part> {
        let first = self.sequence()?;
        if self.peek() != Some('|') {
            return Ok(first);
        }
        let mut options = Parts::default();
        options.push(first);
        while self.eat("|") {
            options.push(self.sequence()?);
        }
        Ok(options.join(Expr::Either))
    }

    fn sequence(&mut self) -> Result<Part> {
        let mut parts = Parts::default();
        loop {
            self.skip_trivia()?;
            let start = self.at;
            // The recursion goes through here, so all other work is kept out of this stack frame.
            let atom = match self.peek() {
                None => break,
                Some('|' | ')') if !self.is_quoting => break,
                Some('(') if !self.is_quoting => self.group()?,
                Some(_) => self.leaf()?,
            };
            if let Some(atom) = atom {
                parts.push(self.repeats(atom, start)?);
            }
        }
        Ok(parts.join(Expr::Concat))
    }

    #[inline(never)]
    fn leaf(&mut self) -> Result<Option<Part>> {
        if let Some(meaning) = self.reference()? {
            return self.refer(meaning).map(Some);
        }
        let start = self.at;
        if !self.is_quoting && self.repeat_operator()?.is_some() {
            return Err(self.nothing_to_repeat(start));
        }
        let Some(c) = self.next() else { return Ok(None) };
        let lines = || (self.rules.lines)(self.flags);
        let class = match c {
            _ if self.is_quoting => self.literal(c.into(), c.into())?,
            '[' => self.class(start)?,
            '.' if self.flags.dot_all => Class::unnamed(CharSet::ANY),
            '.' => Class::unnamed(lines().breaks.chars().complement()),
            '^' | '$' => {
                let anchors = if self.flags.multi_line { lines().multi_line } else { lines().anchors };
                return self.anchor(anchors[usize::from(c == '$')]).map(Some);
            }
            '\\' => match self.escape(start, false)? {
                Escaped::Code(code) => self.literal(code, code)?,
                Escaped::Class(class) => class,
                Escaped::Anchor(anchor) => return self.anchor(anchor).map(Some),
            },
            _ => self.literal(c.into(), c.into())?,
        };
        if class.set.weight() > 0 {
            self.hold(class.set.bytes())?;
        }
        self.named.add(class.named);
        Ok(Some(Expr::Chars(class.set).into()))
    }

    fn anchor(&mut self, anchor: Anchor) -> Result<Part> {
        match anchor {
            Anchor::Line(look) => Ok(Expr::Look { look, word: &meanings::NOTHING }.into()),
            Anchor::Word(look, word) => Ok(Expr::Look { look, word }.into()),
            Anchor::Written(text) => {
                let rules = engines::of(Some(Dialect::Rust));
                let mut parser = Parser::new(text, rules, rules.first_flags(false), &[], self.budget);
                let part = parser.alternatives()?;
                self.budget.spend(6 * text.len())?;
                self.hold(parser.bytes + TREE_BYTES_PER_BYTE * text.len())?;
                Ok(part)
            }
        }
    }

    /// Passes the name that stands at the cursor, if there is one.
    pub fn reference(&mut self) -> Result<Option<&'a Meaning>> {
        self.check_no_reference_was_passed()?;
        let Some((next, later)) = self.references.split_first().filter(|_| self.is_at_reference()) else {
            return Ok(None);
        };
        (self.at, self.references) = (next.span.end, later);
        self.is_template |= matches!(next.meaning, Meaning::Parameter(_));
        Ok(Some(&next.meaning))
    }

    pub fn is_at_reference(&self) -> bool {
        self.references.first().is_some_and(|next| next.span.start == self.at)
    }

    fn check_no_reference_was_passed(&self) -> Result<()> {
        match self.references.first() {
            Some(Reference { span, .. }) if span.start < self.at => {
                let sign = &self.text[span.start..=span.start];
                let message = format!(
                    r"a name cannot stand inside […], an escape or a comment; write \{sign} for the character"
                );
                Err(self.error(span.clone(), message))
            }
            _ => Ok(()),
        }
    }

    fn refer(&mut self, meaning: &Meaning) -> Result<Part> {
        let rule = match meaning {
            Meaning::Parameter(parameter) => {
                let folding = self.flags.ignore_case.then(|| (self.rules.folding)(self.flags));
                return Ok(Expr::Text { parameter: *parameter, folding }.into());
            }
            Meaning::Rule(rule) => rule.clone(),
            Meaning::Macro(pasted) => self.paste(pasted)?,
        };
        self.named.add(rule.named.clone());
        Ok(Part { height: rule.depth + 1, expr: Expr::Rule(rule) })
    }

    fn paste(&mut self, pasted: &Macro) -> Result<Arc<Pattern>> {
        if pasted.flags == self.flags {
            return Ok(pasted.pattern.clone());
        }
        self.hold(TREE_BYTES_PER_BYTE.saturating_mul(pasted.pattern.length as usize))?;
        let parser = Parser::new(&pasted.text, self.rules, self.flags, &pasted.references, self.budget);
        let anew = parser.pattern().map_err(|error| match error {
            Error::Input(fault) => {
                self.error(self.at - 1..self.at, format!("under these flags, {}", fault.message()))
            }
            other => other,
        })?;
        Ok(Arc::new(anew))
    }

    /// Counts bytes that writing the pattern out would add.
    pub fn grow(&mut self, bytes: u64) -> Result<()> {
        self.length = self.length.saturating_add(bytes);
        let most = self.budget.limits().pattern_length;
        if self.length > most { Err(Error::limit(Resource::PatternLength, most)) } else { Ok(()) }
    }

    /// Counts memory that stays in use until the pattern has been read.
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        self.budget.check_memory(self.bytes)
    }

    #[inline]
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    #[inline]
    pub fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    #[inline]
    pub fn next(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.at += c.len_utf8())
    }

    #[inline]
    pub fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    pub fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    /// Skips what stands between atoms and means nothing.
    #[inline]
    pub fn skip_trivia(&mut self) -> Result<()> {
        loop {
            let start = self.at;
            self.skip_quote_marks();
            if !self.is_quoting {
                self.skip_blanks();
                self.skip_comment()?;
            }
            if self.at == start {
                return Ok(());
            }
        }
    }

    /// Skips `(?#…)`.
    #[inline]
    pub fn skip_comment(&mut self) -> Result<()> {
        let start = self.at;
        if self.eat("(?#") {
            let comment = self.take_while(|c| c != ')');
            if !self.eat(")") {
                return Err(self.error(start..start + 3, "this comment is never closed"));
            }
            if comment.ends_with('\\') && !self.rules.is_neutral {
                return Err(self.error(self.at - 2..self.at, r"engines differ on whether \) ends a comment"));
            }
        }
        Ok(())
    }

    /// Under `(?x)`, skips blanks and `#` comments.
    #[inline]
    pub fn skip_blanks(&mut self) {
        while self.flags.verbose {
            let rules = self.rules;
            self.take_while(|c| rules.blanks.chars().contains(c));
            if !self.eat("#") {
                return;
            }
            let breaks = (self.rules.lines)(self.flags).breaks.chars();
            self.take_while(|c| c != '\n' && !(rules.any_break_ends_comment && breaks.contains(c)));
        }
    }

    pub fn error(&self, span: Range<usize>, message: impl Into<String>) -> Error {
        Error::in_pattern(self.text, span, message)
    }

    /// An error about the text from `start` to the cursor.
    pub fn error_from(&self, start: usize, message: impl Into<String>) -> Error {
        self.error(start..self.at, message)
    }
}
