//! What Unicode says about characters, from regex-syntax's tables.

use std::sync::LazyLock;

use regex_syntax::ast::ClassPerlKind;
use regex_syntax::hir::{self, ClassUnicode, ClassUnicodeRange, HirKind};

use crate::automaton::{CharSet, character};
use crate::error::Result;
use crate::limits::Budget;

const DIGIT: CharSet = CharSet::ascii(&[(b'0', b'9')]);
pub const SPACE: CharSet = CharSet::ascii(&[(b'\t', b'\r'), (b' ', b' ')]);
const WORD: CharSet = CharSet::ascii(&[(b'0', b'9'), (b'A', b'Z'), (b'_', b'_'), (b'a', b'z')]);

/// Every character that case folding relates to another, and a few more.
static CASED: LazyLock<CharSet> = LazyLock::new(|| class(r"[\p{Cased}\p{Changes_When_Casemapped}]"));

fn class(text: &str) -> CharSet {
    chars_of(&regex_syntax::parse(text).expect("a valid class"))
}

/// The characters of `\d`, `\s` or `\w`.
pub fn shorthand(kind: &ClassPerlKind, unicode: bool) -> CharSet {
    static WIDE: LazyLock<[CharSet; 3]> = LazyLock::new(|| [r"\d", r"\s", r"\w"].map(class));
    let (index, ascii) = match kind {
        ClassPerlKind::Digit => (0, DIGIT),
        ClassPerlKind::Space => (1, SPACE),
        ClassPerlKind::Word => (2, WORD),
    };
    if unicode { WIDE[index].clone() } else { ascii }
}

/// Adds the other cases of each character, by Unicode's simple folding.
pub fn fold_case(set: &CharSet, budget: &Budget) -> Result<CharSet> {
    const FEW: u32 = 1000;
    // regex-syntax looks up every character that it is given, so a large set is cut down first.
    let cased = if set.len() <= FEW { set.clone() } else { set.and(&CASED) };
    budget.spend(20 + 4 * cased.len() as usize + 4 * set.weight())?;
    let ranges = cased.ranges().map(|(low, high)| ClassUnicodeRange::new(character(low), character(high)));
    let mut class = ClassUnicode::new(ranges);
    class.case_fold_simple();
    Ok(from_class(&class).or(set))
}

pub fn chars_of(class: &hir::Hir) -> CharSet {
    match class.kind() {
        HirKind::Class(hir::Class::Unicode(class)) => from_class(class),
        HirKind::Literal(one) => String::from_utf8_lossy(&one.0).chars().collect(),
        _ => CharSet::EMPTY,
    }
}

fn from_class(class: &ClassUnicode) -> CharSet {
    CharSet::from_ranges(class.iter().map(|range| (range.start(), range.end())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_changes_only_cased_characters() {
        let uncased = CASED.complement();
        let ranges =
            uncased.ranges().map(|(low, high)| ClassUnicodeRange::new(character(low), character(high)));
        let mut folded = ClassUnicode::new(ranges);
        folded.case_fold_simple();
        assert_eq!(from_class(&folded), uncased);
    }
}
