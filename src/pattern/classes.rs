//! Character classes: from regex-syntax's syntax tree to sets.

use regex_syntax::ast::{
    self, Ast, ClassPerlKind, ClassSet, ClassSetBinaryOpKind, ClassSetItem, LiteralKind,
};
use regex_syntax::hir::translate::TranslatorBuilder;

use super::parse::{Respelled, offsets};
use crate::automaton::CharSet;
use crate::error::Result;
use crate::expr::unicode::{SPACE, chars_of, fold_case, shorthand};
use crate::limits::Budget;

/// The flags that change what a class means.
#[derive(Clone, Copy)]
pub struct ClassFlags {
    pub ignore_case: bool,
    /// `\d \w \s` go beyond ASCII.
    pub unicode: bool,
    /// `(?-u)` was written, which keeps case folding to ASCII as well.
    pub ascii_case: bool,
}

/// A class, and those of its characters that it names outright: not through negation, `\s` or case folding.
pub struct Class {
    pub set: CharSet,
    pub named: CharSet,
}

impl Class {
    fn outright(set: CharSet) -> Self {
        Self { named: set.clone(), set }
    }

    fn negated_if(self, negated: bool) -> Self {
        if negated { Self { set: self.set.complement(), named: CharSet::EMPTY } } else { self }
    }
}

pub struct Classes<'a> {
    pub source: &'a Respelled<'a>,
    pub flags: ClassFlags,
    pub budget: &'a Budget,
}

impl Classes<'_> {
    #[inline]
    pub fn literal(&self, named: CharSet) -> Result<Class> {
        if !self.flags.ignore_case {
            return Ok(Class::outright(named));
        }
        let ascii = CharSet::from_mask(u128::MAX);
        let set = if self.flags.ascii_case {
            fold_case(&named.and(&ascii), self.budget)?.and(&ascii).or(&named)
        } else {
            fold_case(&named, self.budget)?
        };
        Ok(Class { set, named })
    }

    pub fn perl(&self, perl: &ast::ClassPerl) -> Class {
        let set = shorthand(&perl.kind, self.flags.unicode);
        let named = if perl.kind == ClassPerlKind::Space { CharSet::EMPTY } else { set.clone() };
        Class { set, named }.negated_if(perl.negated)
    }

    pub fn property(&self, property: &ast::ClassUnicode) -> Result<Class> {
        let mut positive = property.clone();
        positive.negated ^= property.is_negated();
        self.budget.spend(1000)?;
        let set = look_up(&Ast::class_unicode(positive))
            .map_err(|why| self.source.error(offsets(&property.span), why))?;
        Ok(self.literal(set)?.negated_if(property.is_negated()))
    }

    pub fn bracketed(&self, class: &ast::ClassBracketed) -> Result<Class> {
        if let ClassSet::Item(ClassSetItem::Union(union)) = &class.kind
            && let [first, dash, _, ..] = union.items.as_slice()
            && matches!(verbatim(first), Some('-' | ']'))
            && verbatim(dash) == Some('-')
        {
            let message = r"other engines read a range here; put a backslash before its first character, or write \- for a dash";
            return Err(self.source.error(offsets(dash.span()), message));
        }
        Ok(self.set(&class.kind)?.negated_if(class.negated))
    }

    fn set(&self, set: &ClassSet) -> Result<Class> {
        let operation = match set {
            ClassSet::Item(item) => return self.item(item),
            ClassSet::BinaryOp(operation) => operation,
        };
        if [&operation.lhs, &operation.rhs]
            .iter()
            .any(|side| matches!(***side, ClassSet::Item(ClassSetItem::Empty(_))))
        {
            let message = r"a doubled -, & or ~ is a set operation here, and this one lacks a side; write \-, \& or \~ for the character";
            return Err(self.source.error(offsets(&operation.span), message));
        }
        let (left, right) = (self.set(&operation.lhs)?, self.set(&operation.rhs)?);
        let set = match operation.kind {
            ClassSetBinaryOpKind::Intersection => left.set.and(&right.set),
            ClassSetBinaryOpKind::Difference => left.set.minus(&right.set),
            ClassSetBinaryOpKind::SymmetricDifference => {
                left.set.or(&right.set).minus(&left.set.and(&right.set))
            }
        };
        Ok(Class { named: left.named.or(&right.named).and(&set), set })
    }

    fn item(&self, item: &ClassSetItem) -> Result<Class> {
        match item {
            ClassSetItem::Empty(_) => Ok(Class::outright(CharSet::EMPTY)),
            ClassSetItem::Literal(literal) => self.literal(CharSet::single(literal.c)),
            ClassSetItem::Range(range) => self.literal(CharSet::range(range.start.c, range.end.c)),
            ClassSetItem::Perl(perl) => Ok(self.perl(perl)),
            ClassSetItem::Unicode(property) => self.property(property),
            ClassSetItem::Bracketed(class) => self.bracketed(class),
            ClassSetItem::Ascii(posix) => {
                let kind =
                    ClassSet::Item(ClassSetItem::Ascii(ast::ClassAscii { negated: false, ..posix.clone() }));
                let alone =
                    Ast::class_bracketed(ast::ClassBracketed { span: posix.span, negated: false, kind });
                let Class { set, named } = self.literal(look_up(&alone).unwrap_or_default())?;
                Ok(Class { set, named: named.minus(&SPACE) }.negated_if(posix.negated))
            }
            ClassSetItem::Union(union) => {
                let mut all = Class::outright(CharSet::EMPTY);
                for item in &union.items {
                    let Class { set, named } = self.item(item)?;
                    self.budget.spend(2 * (all.set.weight() + set.weight()))?;
                    all = Class { set: all.set.or(&set), named: all.named.or(&named) };
                }
                Ok(all)
            }
        }
    }
}

fn verbatim(item: &ClassSetItem) -> Option<char> {
    match item {
        ClassSetItem::Literal(literal) if literal.kind == LiteralKind::Verbatim => Some(literal.c),
        _ => None,
    }
}

/// Asks regex-syntax's tables for a named class.
fn look_up(class: &Ast) -> Result<CharSet, String> {
    let hir = TranslatorBuilder::new().build().translate("", class);
    hir.map(|hir| chars_of(&hir)).map_err(|error| error.kind().to_string())
}
