//! What [`check`](super::check) finds.

use std::fmt;
use std::sync::Arc;

use super::{Lacking, Learnability, Quantity, RoughSize};
use crate::error::LimitReached;
use crate::text::quoted;

/// The answer to a question about the whole family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Proved.
    Yes,
    /// Refuted.
    No,
    /// Neither: no method covers the family, or a budget ran out.
    Unknown,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Yes => "yes",
            Self::No => "no",
            Self::Unknown => "unknown",
        })
    }
}

/// The facts about a family. It serialises as `limitgen check --json` writes it.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Report {
    /// All languages of a finite list, or the first 20 of an infinite family.
    pub languages: Vec<LanguageReport>,
    /// Whether the family goes on past those. Then the dimensions are lower bounds.
    pub infinite: bool,
    /// Whether some language of the whole family is finite. What is said about generation leaves those out.
    pub has_finite: Verdict,
    /// Whether some language is infinite.
    pub has_infinite: Verdict,
    /// The size of the largest finite intersection. One example more is enough for every target.
    pub closure_dimension: Quantity,
    /// The same with one query a round (the GF dimension).
    pub feedback_dimension: Quantity,
    /// The same when up to `noise` examples lie outside the target.
    pub noisy_dimension: Quantity,
    /// The noise that `noisy_dimension` is for.
    pub noise: usize,
    /// Whether it can be identified, and generated exhaustively.
    #[serde(flatten)]
    pub learnability: Learnability,
    /// Which oracles answered every question within its budget.
    pub oracles: Oracles,
    /// The limits that left some answers unknown, or only lower bounds.
    pub limits_reached: Vec<LimitReached>,
}

/// For each oracle, [`Verdict::Yes`] if it answered all that was asked, else [`Verdict::Unknown`].
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Oracles {
    /// It needs only the NFAs, so every family that loads has it.
    pub membership: Verdict,
    /// Asked about every pair.
    pub inclusion: Verdict,
    /// Asked for every size and every m.
    pub intersection: Verdict,
}

/// The facts about one language. The papers pass over finite languages, so those have no m.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct LanguageReport {
    /// Its place in the family, from 1.
    pub index: usize,
    /// Its name.
    pub name: Arc<str>,
    /// How many strings it has.
    pub size: RoughSize,
    /// The states of the automaton that it compiled to.
    pub nfa_states: Option<usize>,
    /// The states of its minimal DFA, without the dead one, if that fits the budget.
    pub dfa_states: Option<usize>,
    /// The first listed language that equals it, if that is another.
    pub duplicate_of: Option<usize>,
    /// The listed languages that it properly contains.
    pub contains: Vec<usize>,
    /// The size of its largest finite intersection with languages before it.
    pub m: Option<Quantity>,
    /// The languages of that intersection, itself included. Empty if m is 0.
    pub m_languages: Vec<usize>,
    /// max(index, m + 1): `non-uniform` is right after this many distinct examples.
    pub t_star: Option<Quantity>,
    /// The same for `cautious` with its default horizon. It counts finite languages too.
    pub t_cautious: Option<Quantity>,
    /// m in the Pareto-optimal ordering.
    pub m_pareto: Option<Quantity>,
    /// Strings that no proper sub-language holds together. `None` if there are none, or none known.
    pub tell_tale: Option<Vec<String>>,
    /// Whether no smaller tell-tale exists, as far as is proved.
    pub tell_tale_smallest: bool,
    /// The same against the infinite sub-languages that miss infinitely many of its strings.
    pub weak_tell_tale: Option<Vec<String>>,
    /// Whether no smaller weak tell-tale exists, as far as is proved.
    pub weak_tell_tale_smallest: bool,
}

impl LanguageReport {
    /// Whether it is known to be finite.
    pub fn is_finite(&self) -> bool {
        self.m.is_none() && self.size != RoughSize::Unknown
    }
}

impl Report {
    /// Generation speaks of the infinite languages, and identification of all.
    fn opening(&self) -> String {
        let Learnability { identifiable, exhaustive, .. } = self.learnability;
        let identified = match identifiable {
            Verdict::Yes if !self.infinite => "Like every finite list, this family can be identified.",
            Verdict::Yes => "This family can be identified: every language has a tell-tale.",
            Verdict::No => "This family cannot be identified.",
            Verdict::Unknown => "Whether this family can be identified is unknown.",
        };
        if self.has_infinite == Verdict::No {
            return format!(
                "{identified} All its languages are finite, and generation in the limit needs infinite ones."
            );
        }
        let subject = if self.has_finite == Verdict::Yes { "Its infinite languages" } else { "It" };
        let how = match exhaustive {
            Verdict::Yes if !self.infinite => ", uniformly and exhaustively too",
            Verdict::Yes => ", exhaustively too",
            Verdict::No => ", but not exhaustively",
            Verdict::Unknown => "; whether exhaustively is unknown",
        };
        format!("{identified} {subject} can be generated{how}.")
    }

    /// The answer in words, with its reasons.
    pub fn answer(&self) -> String {
        let Learnability { no_tell_tale, no_weak_tell_tale, reason, .. } = &self.learnability;
        let mut lines = vec![self.opening()];
        if let Some(reason) = reason {
            lines.push(format!("The reason: {reason}."));
        }
        match (no_weak_tell_tale, no_tell_tale) {
            (Some(lacking), _) => {
                explain(lacking, "weak tell-tale", "misses infinitely many of its strings", &mut lines)
            }
            (_, Some(lacking)) => explain(lacking, "tell-tale", "is smaller", &mut lines),
            _ if self.infinite || self.has_infinite == Verdict::No => {}
            _ => {
                let Quantity { value, exact } = &self.closure_dimension;
                let (amount, plural) = (value + 1u32, if *value == 0u32.into() { "" } else { "s" });
                let at_least = if *exact { "" } else { "at least " };
                lines.push(format!("Whichever infinite language is the target, `uniform` is right after {at_least}{amount} distinct example{plural}."));
            }
        }
        lines.join("\n")
    }
}

fn explain(lacking: &Lacking, what: &str, flaw: &str, lines: &mut Vec<String>) {
    lines.push(format!(
        "{} has no {what}: every finite sample of it lies in a language that {flaw}.",
        quoted(&lacking.language)
    ));
    for defeat in &lacking.defeats {
        lines.push(format!(
            "  Its first {} strings lie in {}, which misses {}.",
            defeat.sample,
            quoted(&defeat.by),
            quoted(&defeat.misses)
        ));
    }
}
