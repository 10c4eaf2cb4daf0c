//! From regex-syntax's syntax tree to an [`Expr`]: flags are applied, references are filled in,
//! and what engines read differently is refused.

use regex_automata::util::look::Look;
use regex_syntax::ast::{self, AssertionKind, Ast, Flag, RepetitionKind, RepetitionRange};

use super::classes::{Class, ClassFlags, Classes};
use super::parse::{Parsed, Respelled, offsets};
use super::{Meaning, Syntax};
use crate::automaton::CharSet;
use crate::error::{Error, Result};
use crate::expr::{Count, Expr, Pattern};
use crate::limits::Budget;

#[derive(Clone, Copy)]
struct Flags {
    class: ClassFlags,
    multi_line: bool,
    dot_all: bool,
    crlf: bool,
}

struct Translator<'a> {
    source: &'a Respelled<'a>,
    budget: &'a Budget,
    flags: Flags,
    named: CharSet,
    /// How many references have been translated. They are met in order.
    placed: usize,
    depth: u32,
    deepest: u32,
}

pub fn translate(parsed: &Parsed, syntax: Syntax, budget: &Budget) -> Result<Pattern> {
    let source = &parsed.source;
    let class = ClassFlags { ignore_case: false, unicode: syntax.unicode, ascii_case: false };
    let flags = Flags { class, multi_line: false, dot_all: false, crlf: false };
    let mut translator =
        Translator { source, budget, flags, named: CharSet::EMPTY, placed: 0, depth: 0, deepest: 0 };
    let mut expr = translator.expr(&parsed.ast)?;
    if syntax.search {
        expr = Expr::Concat(vec![Expr::anything(), expr, Expr::anything()]);
    }
    translator.check_placed(source.references.len())?;
    budget.check_nesting(translator.deepest)?;
    let is_template = source.references.iter().any(|found| matches!(found.meaning, Meaning::Parameter(_)));
    Ok(Pattern { expr, named: translator.named, is_template, depth: translator.deepest, length: 0 })
}

/// `a|b|cd` is `[ab]|cd`, which takes one edge less in every copy that a repeat makes.
fn either(mut options: Vec<Expr>) -> Expr {
    let single = |option: &Expr| matches!(option, Expr::Chars(_));
    if options.iter().filter(|option| single(option)).count() > 1 {
        let classes: Vec<CharSet> =
            options.extract_if(.., |option| single(option)).filter_map(|option| option.as_class()).collect();
        options.push(Expr::Chars(CharSet::union(&classes)));
    }
    <[Expr; 1]>::try_from(options).map_or_else(Expr::Either, |[only]| only)
}

impl<'a> Translator<'a> {
    /// The recursion goes through here, so the work on leaves is kept out of its stack frame.
    fn expr(&mut self, ast: &Ast) -> Result<Expr> {
        match ast {
            Ast::Concat(concat) => self.list(&concat.asts).map(Expr::Concat),
            Ast::Alternation(alternation) => self.list(&alternation.asts).map(either),
            Ast::Repetition(repetition) => {
                let body = Box::new(self.nested(&repetition.ast)?);
                let (min, max) = self.counts(repetition)?;
                Ok(Expr::Repeat { body, min, max })
            }
            Ast::Group(group) => {
                let outer = self.flags;
                if let Some(flags) = group.flags() {
                    self.set_flags(flags);
                }
                let body = self.nested(&group.ast)?;
                self.flags = outer;
                let start = self.source.origin(offsets(&group.span)).start;
                Ok(match self.source.arounds.binary_search_by_key(&start, |&(at, _)| at) {
                    Ok(found) => Expr::Around { body: Box::new(body), side: self.source.arounds[found].1 },
                    Err(_) => body,
                })
            }
            leaf => self.leaf(leaf),
        }
    }

    fn nested(&mut self, ast: &Ast) -> Result<Expr> {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        let expr = self.expr(ast);
        self.depth -= 1;
        expr
    }

    fn list(&mut self, asts: &[Ast]) -> Result<Vec<Expr>> {
        let mut exprs = Vec::with_capacity(asts.len());
        for ast in asts {
            exprs.push(self.nested(ast)?);
        }
        Ok(exprs)
    }

    #[inline(never)]
    fn leaf(&mut self, ast: &Ast) -> Result<Expr> {
        let classes = Classes { source: self.source, flags: self.flags.class, budget: self.budget };
        let Class { set, named } = match ast {
            Ast::Literal(literal) => match self.reference_at(&literal.span)? {
                Some(meaning) => return Ok(self.refer(meaning)),
                None => classes.literal(CharSet::single(literal.c))?,
            },
            Ast::ClassPerl(perl) => classes.perl(perl),
            Ast::ClassUnicode(property) => classes.property(property)?,
            Ast::ClassBracketed(class) => classes.bracketed(class)?,
            Ast::Dot(_) => {
                let breaks = if self.flags.dot_all {
                    ""
                } else if self.flags.crlf {
                    "\r\n"
                } else {
                    "\n"
                };
                return Ok(Expr::Chars(breaks.chars().collect::<CharSet>().complement()));
            }
            Ast::Assertion(assertion) => return self.assertion(assertion),
            Ast::Flags(set) => {
                self.set_flags(&set.flags);
                return Ok(Expr::Concat(Vec::new()));
            }
            _ => return Ok(Expr::Concat(Vec::new())),
        };
        self.budget.spend(self.named.weight() + named.weight())?;
        self.named = self.named.or(&named);
        Ok(Expr::Chars(set))
    }

    fn set_flags(&mut self, written: &ast::Flags) {
        let flags = &mut self.flags;
        let update = |flag, value: &mut bool| *value = written.flag_state(flag).unwrap_or(*value);
        update(Flag::CaseInsensitive, &mut flags.class.ignore_case);
        update(Flag::MultiLine, &mut flags.multi_line);
        update(Flag::DotMatchesNewLine, &mut flags.dot_all);
        update(Flag::CRLF, &mut flags.crlf);
        if let Some(unicode) = written.flag_state(Flag::Unicode) {
            (flags.class.unicode, flags.class.ascii_case) = (unicode, !unicode);
        }
    }

    fn assertion(&self, assertion: &ast::Assertion) -> Result<Expr> {
        let Flags { multi_line, crlf, class, .. } = self.flags;
        let look = match assertion.kind {
            AssertionKind::StartLine if multi_line && crlf => Look::StartCRLF,
            AssertionKind::StartLine if multi_line => Look::StartLF,
            AssertionKind::EndLine if multi_line && crlf => Look::EndCRLF,
            AssertionKind::EndLine if multi_line => Look::EndLF,
            AssertionKind::StartLine | AssertionKind::StartText => Look::Start,
            AssertionKind::EndLine | AssertionKind::EndText => Look::End,
            AssertionKind::WordBoundary => Look::WordAscii,
            AssertionKind::NotWordBoundary => Look::WordAsciiNegate,
            AssertionKind::WordBoundaryStart => Look::WordStartAscii,
            AssertionKind::WordBoundaryEnd => Look::WordEndAscii,
            AssertionKind::WordBoundaryStartHalf => Look::WordStartHalfAscii,
            AssertionKind::WordBoundaryEndHalf => Look::WordEndHalfAscii,
            AssertionKind::WordBoundaryStartAngle | AssertionKind::WordBoundaryEndAngle => {
                let message = r"this is a character in PCRE but a word boundary in Rust; write < or > for the one, \b{start} or \b{end} for the other";
                return Err(self.source.error(offsets(&assertion.span), message));
            }
        };
        Ok(Expr::Look { look, unicode: class.unicode })
    }

    #[inline(never)]
    fn counts(&mut self, repetition: &ast::Repetition) -> Result<(Count, Option<Count>)> {
        let span = offsets(&repetition.op.span);
        let (min, max) = match repetition.op.kind {
            RepetitionKind::OneOrMore if matches!(*repetition.ast, Ast::Repetition(_)) => {
                let message = "a possessive repeat depends on the order in which an engine tries things; drop the +, or write (?:…)+ to repeat again";
                return Err(self.source.error(span, message));
            }
            RepetitionKind::Range(_) if !self.source.references_in(span.clone()).is_empty() => {
                return self.counts_with_parameters(span);
            }
            RepetitionKind::ZeroOrOne => (0, Some(1)),
            RepetitionKind::ZeroOrMore => (0, None),
            RepetitionKind::OneOrMore => (1, None),
            RepetitionKind::Range(RepetitionRange::Exactly(n)) => (n, Some(n)),
            RepetitionKind::Range(RepetitionRange::AtLeast(n)) => (n, None),
            RepetitionKind::Range(RepetitionRange::Bounded(min, max)) => (min, Some(max)),
        };
        Ok((Count::Fixed(min), max.map(Count::Fixed)))
    }

    /// The parser saw a digit for each reference, so these counts are read from the original text.
    fn counts_with_parameters(&mut self, span: std::ops::Range<usize>) -> Result<(Count, Option<Count>)> {
        let source = self.source;
        self.check_placed(source.references_in(span.clone()).start)?;
        let written = source.original[source.origin(span.clone())].trim_end_matches(|c| c != '}');
        let inner = &written[1..written.len() - 1];
        let mut count = |text: &str| match (text.trim().parse(), source.references.get(self.placed)) {
            (Ok(n), _) => Ok(Count::Fixed(n)),
            (_, Some(super::Reference { span, meaning: Meaning::Parameter(parameter) }))
                if text.trim() == &source.original[span.clone()] =>
            {
                self.placed += 1;
                Ok(Count::Parameter(*parameter))
            }
            _ => Err(source.error(span.clone(), "a count is a number or one `for` parameter")),
        };
        match inner.split_once(',') {
            None => count(inner).map(|exact| (exact, Some(exact))),
            Some((min, max)) if max.trim().is_empty() => Ok((count(min)?, None)),
            Some((min, max)) => Ok((count(min)?, Some(count(max)?))),
        }
    }

    fn reference_at(&mut self, span: &ast::Span) -> Result<Option<&'a Meaning>> {
        let references = self.source.references;
        if references.is_empty() {
            return Ok(None);
        }
        let index = self.source.references_in(offsets(span)).start;
        let Some(found) =
            references.get(index).filter(|found| found.span == self.source.origin(offsets(span)))
        else {
            return Ok(None);
        };
        self.check_placed(index)?;
        self.placed += 1;
        Ok(Some(&found.meaning))
    }

    /// A reference before `index` that was not translated stands where no name may.
    fn check_placed(&self, index: usize) -> Result<()> {
        if self.placed >= index {
            return Ok(());
        }
        let message = r"a name cannot stand inside […], an escape or a comment; write \$ for a dollar sign";
        Err(Error::in_pattern(
            self.source.original,
            self.source.references[self.placed].span.clone(),
            message,
        ))
    }

    fn refer(&mut self, meaning: &Meaning) -> Expr {
        match meaning {
            Meaning::Parameter(parameter) => {
                Expr::Text { parameter: *parameter, ignore_case: self.flags.class.ignore_case }
            }
            Meaning::Rule(rule) => {
                self.named = self.named.or(&rule.named);
                self.deepest = self.deepest.max(self.depth + 1 + rule.depth);
                Expr::Rule(rule.clone())
            }
        }
    }
}
