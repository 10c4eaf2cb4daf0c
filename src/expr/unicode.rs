//! What Unicode says about characters, from regex-syntax's tables.

use std::sync::OnceLock;

use regex_syntax::hir::{self, ClassUnicode, ClassUnicodeRange, HirKind};

use crate::automaton::{CharSet, character};
use crate::error::Result;
use crate::limits::Budget;

/// A class in regex-syntax's notation, which is looked up when it is first needed.
#[derive(Debug)]
pub struct NamedSet {
    class: &'static str,
    chars: OnceLock<CharSet>,
}

impl NamedSet {
    pub const fn new(class: &'static str) -> Self {
        Self { class, chars: OnceLock::new() }
    }

    #[inline]
    pub fn chars(&self) -> &CharSet {
        self.chars.get_or_init(|| look_up(self.class).expect("a valid class"))
    }
}

/// The characters of a class in regex-syntax's notation, or `None` if it has an unknown name.
pub fn look_up(class: &str) -> Option<CharSet> {
    Some(match regex_syntax::parse(class).ok()?.kind() {
        HirKind::Class(hir::Class::Unicode(class)) => from_class(class),
        HirKind::Literal(one) => String::from_utf8_lossy(&one.0).chars().collect(),
        _ => CharSet::EMPTY,
    })
}

/// Every character that case folding relates to another, and a few more.
static CASED: NamedSet = NamedSet::new(r"[\p{Cased}\p{Changes_When_Casemapped}]");

/// Adds the other case of each ASCII letter.
#[inline]
pub fn fold_ascii_case(set: &CharSet) -> CharSet {
    const UPPER: u128 = ((1 << 26) - 1) << b'A';
    let letters = (set.ascii_mask() | set.ascii_mask() >> 32) & UPPER;
    set.or(&CharSet::from_mask(letters | letters << 32))
}

/// Adds the other cases of each character, by Unicode's simple folding.
pub fn fold_case(set: &CharSet, budget: &Budget) -> Result<CharSet> {
    const FEW: u32 = 1000;
    // regex-syntax looks up every character that it is given, so a large set is cut down first.
    let cased = if set.len() <= FEW { set.clone() } else { set.and(CASED.chars()) };
    budget.spend(20 + 4 * cased.len() as usize + 4 * set.weight())?;
    let ranges = cased.ranges().map(|(low, high)| ClassUnicodeRange::new(character(low), character(high)));
    let mut class = ClassUnicode::new(ranges);
    class.case_fold_simple();
    Ok(from_class(&class).or(set))
}

fn from_class(class: &ClassUnicode) -> CharSet {
    CharSet::from_ranges(class.iter().map(|range| (range.start(), range.end())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_changes_only_cased_characters() {
        let uncased = CASED.chars().complement();
        let ranges =
            uncased.ranges().map(|(low, high)| ClassUnicodeRange::new(character(low), character(high)));
        let mut folded = ClassUnicode::new(ranges);
        folded.case_fold_simple();
        assert_eq!(from_class(&folded), uncased);
    }
}
