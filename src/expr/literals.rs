//! Texts of which every string of a regex contains one. Searching for those is far quicker than a test.

use super::{Count, Expr};
use crate::automaton::{CharSet, character};

/// A shorter text is in too many strings, and a longer one rules out hardly more.
const SHORTEST: usize = 2;
const LONGEST: usize = 24;
const MOST_OPTIONS: usize = 64;

/// How a text is to be looked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Case {
    Exact,
    /// The texts are in lower case, and stand for any case of their ASCII letters.
    AnyAscii,
}

impl Expr {
    /// `None` if none are known. It goes at most `depth` set operators down.
    pub fn needed_texts(&self, case: Case, depth: u32) -> Option<Vec<String>> {
        let of_operands =
            || self.operands().iter().map(|operand| operand.expr().needed_texts(case, depth.checked_sub(1)?));
        match self {
            Self::Regex(regex) => regex.expr.needed_texts(case, depth),
            Self::Rule(rule) => rule.expr.needed_texts(case, depth),
            Self::Atomic(body) | Self::Repeat { body, min: Count::Fixed(1..), .. } => {
                body.needed_texts(case, depth)
            }
            Self::Concat(parts) => {
                let runs = parts.chunk_by(|a, b| a.letter(case).is_some() && b.letter(case).is_some());
                rarest(runs.map(|run| {
                    if let [part] = run { part.needed_texts(case, depth) } else { text_of(run, case) }
                }))
            }
            Self::Either(options) => one_of(options.iter().map(|option| option.needed_texts(case, depth))),
            Self::All(_) => rarest(of_operands()),
            Self::Any(_) => one_of(of_operands()),
            _ => None,
        }
    }

    /// The one character that it stands for.
    fn letter(&self, case: Case) -> Option<char> {
        let Self::Chars(set) = self else { return None };
        let least = character(set.least());
        let lower = if case == Case::AnyAscii { least.to_ascii_lowercase() } else { least };
        (*set == CharSet::single(least).or(&CharSet::single(lower)) || *set == CharSet::single(least))
            .then_some(lower)
    }
}

/// Rules often begin alike, so a long text keeps its end.
fn text_of(run: &[Expr], case: Case) -> Option<Vec<String>> {
    let letters = run[run.len().saturating_sub(LONGEST)..].iter().filter_map(|part| part.letter(case));
    (run.len() >= SHORTEST).then(|| vec![letters.collect()])
}

fn rarest(all: impl Iterator<Item = Option<Vec<String>>>) -> Option<Vec<String>> {
    all.flatten().max_by_key(|texts| texts.iter().map(String::len).min())
}

fn one_of(options: impl Iterator<Item = Option<Vec<String>>>) -> Option<Vec<String>> {
    let mut all = Vec::new();
    for texts in options {
        all.extend(texts.filter(|texts| all.len() + texts.len() <= MOST_OPTIONS)?);
    }
    Some(all)
}
