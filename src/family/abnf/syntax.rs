//! The text of an ABNF file, as RFC 5234 and RFC 7405 define it.
//!
//! The `abnf` crate keeps no positions and does not limit nesting, so it could give neither a caret under
//! an undefined rule nor a refusal in place of a stack overflow.

use std::ops::Range;

use crate::automaton::CharSet;
use crate::error::{Error, Result};
use crate::expr::unicode::fold_ascii_case;
use crate::family::source::{Source, copying_damage};
use crate::limits::Budget;

/// A rule's body. `C` is how it names other rules.
#[derive(Clone)]
pub(super) enum Node<C> {
    Chars(CharSet),
    Concat(Vec<Self>),
    Either(Vec<Self>),
    Repeat { body: Box<Self>, min: u32, max: Option<u32> },
    Call(C),
}

/// Where a name stands, or some prose with its angle brackets.
pub(super) type Mention = Range<usize>;

/// One `name = …` or `name =/ …`.
pub(super) struct Definition {
    pub name: Range<usize>,
    pub adds_options: bool,
    pub body: Result<Node<Mention>>,
}

/// A fault in a body is kept with its definition, so that it spoils no other.
pub(super) fn definitions(source: &Source, budget: &Budget) -> Result<Vec<Definition>> {
    budget.spend(8 * source.text.len())?;
    budget.check_memory(size_of::<Node<Mention>>() * source.text.len())?;
    let heads: Vec<Head> = source.lines().filter_map(|(offset, line)| Head::of(offset, line)).collect();
    let parser = |span: Range<usize>, indent| Parser {
        source,
        at: span.start,
        end: span.end,
        indent,
        open: 0,
        budget,
    };
    let mut preamble = parser(0..heads.first().map_or(source.text.len(), |head| head.name.start), None);
    preamble.skip_blanks()?;
    if preamble.peek().is_some() {
        return Err(
            preamble.unexpected("expected a rule, such as name = \"a\" / \"b\"; a comment starts with ;")
        );
    }
    let ends = heads.iter().skip(1).map(|head| head.name.start).chain([source.text.len()]);
    let define = |(head, end): (&Head, usize)| Definition {
        name: head.name.clone(),
        adds_options: head.adds_options,
        body: parser(head.body_start..end, Some(head.indent)).body(),
    };
    Ok(heads.iter().zip(ends).map(define).collect())
}

/// The length of the rule name that `text` starts with, or 0.
pub(super) fn name_length(text: &str) -> usize {
    if !text.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return 0;
    }
    text.find(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).unwrap_or(text.len())
}

/// A name and `=` can open a line only as the start of a rule, so rules may be indented in any way.
struct Head {
    name: Range<usize>,
    indent: usize,
    adds_options: bool,
    body_start: usize,
}

impl Head {
    fn of(offset: usize, line: &str) -> Option<Self> {
        let content = line.trim_ascii_start();
        let (indent, length) = (line.len() - content.len(), name_length(content));
        let after_sign = content[length..].trim_ascii_start().strip_prefix('=').filter(|_| length > 0)?;
        let body = after_sign.strip_prefix('/').unwrap_or(after_sign);
        Some(Self {
            name: offset + indent..offset + indent + length,
            indent,
            adds_options: body.len() < after_sign.len(),
            body_start: offset + line.len() - body.len(),
        })
    }
}

struct Parser<'a> {
    source: &'a Source<'a>,
    at: usize,
    end: usize,
    /// That of the rule's first line.
    indent: Option<usize>,
    open: u32,
    budget: &'a Budget,
}

impl<'a> Parser<'a> {
    fn body(&mut self) -> Result<Node<Mention>> {
        let body = self.alternation()?;
        if self.peek().is_some() { Err(self.unexpected("this closes nothing")) } else { Ok(body) }
    }

    fn alternation(&mut self) -> Result<Node<Mention>> {
        let mut options = vec![self.concatenation()?];
        while self.eat("/") {
            options.push(self.concatenation()?);
        }
        Ok(join(options, Node::Either))
    }

    fn concatenation(&mut self) -> Result<Node<Mention>> {
        let (start, mut parts) = (self.at, Vec::new());
        self.skip_blanks()?;
        while self.peek().is_some_and(|next| !"/)]".contains(next)) {
            parts.push(self.repetition()?);
            self.skip_blanks()?;
        }
        if parts.is_empty() {
            return Err(self
                .source
                .error(start - 1..start, "nothing follows this; write \"\" for the empty string"));
        }
        Ok(join(parts, Node::Concat))
    }

    fn repetition(&mut self) -> Result<Node<Mention>> {
        let start = self.at;
        let least = self.number(10)?;
        let (min, max) = match (least, self.eat("*")) {
            (None, false) => return self.element(),
            (Some(exactly), false) => (exactly, Some(exactly)),
            (_, true) => (least.unwrap_or(0), self.number(10)?),
        };
        if max.is_some_and(|max| max < min) {
            return Err(self
                .source
                .error(start..self.at, "this count runs backwards; the least comes first"));
        }
        if self.peek().is_none_or(|next| next.is_ascii_whitespace() || "/)]".contains(next)) {
            return Err(self
                .source
                .error(start..self.at, "a count stands right before what it repeats, as in 1*DIGIT"));
        }
        let body = Box::new(self.element()?);
        // What is repeated no times need not be defined: `0<pchar>` is a common way to say "empty".
        Ok(if max == Some(0) { Node::Concat(Vec::new()) } else { Node::Repeat { body, min, max } })
    }

    fn element(&mut self) -> Result<Node<Mention>> {
        let start = self.at;
        if self.eat("(") {
            self.group(start, ")")
        } else if self.eat("[") {
            Ok(Node::Repeat { body: Box::new(self.group(start, "]")?), min: 0, max: Some(1) })
        } else {
            self.terminal()
        }
    }

    fn group(&mut self, start: usize, closing: &str) -> Result<Node<Mention>> {
        self.open += 1;
        self.budget.check_nesting(self.open).map_err(|error| error.about(self.source.place(start)))?;
        let inner = self.alternation()?;
        self.open -= 1;
        if self.eat(closing) {
            Ok(inner)
        } else {
            Err(self.source.error(start..start + 1, "this is never closed"))
        }
    }

    #[inline(never)]
    fn terminal(&mut self) -> Result<Node<Mention>> {
        let start = self.at;
        if self.eat("\"") || self.eat("%i\"") {
            return self.string(start, fold_ascii_case);
        }
        if self.eat("%s\"") {
            return self.string(start, CharSet::clone);
        }
        if let Some((_, radix)) =
            [("%x", 16), ("%d", 10), ("%b", 2)].into_iter().find(|(sign, _)| self.eat(sign))
        {
            return self.codes(start, radix);
        }
        if self.eat("<") {
            let length = self
                .rest()
                .find('>')
                .ok_or_else(|| self.source.error(start..self.at, "this is never closed"))?;
            self.at += length + 1;
            return Ok(Node::Call(start..self.at));
        }
        self.at += name_length(self.rest());
        if self.at > start {
            return Ok(Node::Call(start..self.at));
        }
        Err(self.unexpected(match self.peek() {
            Some('|') => "ABNF separates options with /",
            Some('\'') => "ABNF puts a string in double quotes, as in %s\"a\" if its case matters",
            Some('#') => "this is HTTP's list rule; write 1#item as item *( OWS \",\" OWS item ). A comment starts with ;",
            Some('+' | '?') => "ABNF writes a repeat in front, as in 1*item, and an option as [item]",
            _ => "expected a rule's name, a \"string\", a code such as %x41, ( or [",
        }))
    }

    fn string(&mut self, start: usize, cases: fn(&CharSet) -> CharSet) -> Result<Node<Mention>> {
        let text = self.take_while(|c| c != '"' && (' '..='~').contains(&c));
        match self.peek() {
            Some('"') => self.at += 1,
            None | Some('\n' | '\r') => {
                return Err(self.source.error(start..self.at, "this string is never closed"));
            }
            Some(_) => {
                return Err(self
                    .unexpected("a string holds printable ASCII only; write this as a code, such as %xE9"));
            }
        }
        Ok(join(text.chars().map(|c| Node::Chars(cases(&CharSet::single(c)))).collect(), Node::Concat))
    }

    /// `41`, `41-5A` or `41.42.43`.
    fn codes(&mut self, start: usize, radix: u32) -> Result<Node<Mention>> {
        let first = self.code(start, radix)?;
        if self.eat("-") {
            let last = self.code(start, radix)?;
            if last < first {
                return Err(self.source.error(start..self.at, "this range runs backwards"));
            }
            return Ok(Node::Chars(CharSet::of_codes(first, last)));
        }
        let mut codes = vec![first];
        while self.eat(".") {
            codes.push(self.code(start, radix)?);
        }
        Ok(join(
            codes.into_iter().map(|code| Node::Chars(CharSet::of_codes(code, code))).collect(),
            Node::Concat,
        ))
    }

    fn code(&mut self, start: usize, radix: u32) -> Result<u32> {
        let code =
            self.number(radix)?.filter(|_| !self.peek().is_some_and(|next| next.is_ascii_alphanumeric()));
        match code {
            None => Err(self.source.error(start..self.at, format!("expected a number in base {radix}"))),
            Some(code) if code > char::MAX.into() => {
                Err(self.source.error(start..self.at, "the last character of Unicode is %x10FFFF"))
            }
            Some(code) => Ok(code),
        }
    }

    fn number(&mut self, radix: u32) -> Result<Option<u32>> {
        let (start, digits) = (self.at, self.take_while(|c| c.is_digit(radix)));
        let too_large = |_| self.source.error(start..self.at, "this number is too large");
        (!digits.is_empty()).then(|| u32::from_str_radix(digits, radix).map_err(too_large)).transpose()
    }

    /// Skips white space and comments. A line that goes on with an element must be indented, or it might
    /// be a rule that lacks its `=`, or a page's heading.
    fn skip_blanks(&mut self) -> Result<()> {
        let mut blanks = self.take_while(|c| c.is_ascii_whitespace());
        while self.eat(";") {
            self.take_while(|c| c != '\n');
            blanks = self.take_while(|c| c.is_ascii_whitespace());
        }
        let is_outdented =
            blanks.rsplit_once('\n').is_some_and(|(_, indent)| Some(indent.len()) <= self.indent);
        if is_outdented && self.peek().is_some_and(|next| !"/)]".contains(next)) {
            return Err(
                self.unexpected("expected a name and =; indent this line if it goes on with the rule above")
            );
        }
        Ok(())
    }

    fn rest(&self) -> &'a str {
        &self.source.text[self.at..self.end]
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// ABNF's own letters may be in either case.
    fn eat(&mut self, prefix: &str) -> bool {
        let found = self.rest().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let length = rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        self.at += length;
        &rest[..length]
    }

    fn unexpected(&self, message: &'static str) -> Error {
        let code = self.rest().split(['\n', ';']).next().unwrap_or_default();
        self.source.error(self.at..self.at + 1, copying_damage(code).unwrap_or(message))
    }
}

pub(super) fn join<C>(nodes: Vec<Node<C>>, operator: fn(Vec<Node<C>>) -> Node<C>) -> Node<C> {
    <[_; 1]>::try_from(nodes).map_or_else(operator, |[only]| only)
}

impl<C> Node<C> {
    /// The same with each call replaced.
    pub fn map_calls<D>(&self, replace: &mut impl FnMut(&C) -> Result<D>) -> Result<Node<D>> {
        let mut each =
            |nodes: &[Self]| nodes.iter().map(|node| node.map_calls(replace)).collect::<Result<_>>();
        Ok(match self {
            Self::Chars(set) => Node::Chars(set.clone()),
            Self::Concat(parts) => Node::Concat(each(parts)?),
            Self::Either(options) => Node::Either(each(options)?),
            Self::Repeat { body, min, max } => {
                Node::Repeat { body: Box::new(body.map_calls(replace)?), min: *min, max: *max }
            }
            Self::Call(call) => Node::Call(replace(call)?),
        })
    }

    pub fn calls(&self) -> Vec<&C> {
        let (mut calls, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            match node {
                Self::Chars(_) => {}
                Self::Concat(nodes) | Self::Either(nodes) => pending.extend(nodes.iter().rev()),
                Self::Repeat { body, .. } => pending.push(body),
                Self::Call(call) => calls.push(call),
            }
        }
        calls
    }
}
