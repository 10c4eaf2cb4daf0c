//! Entries whose parameters show in their strings, as in `.*${w}`, `${w}+` and `a{${n}}b{${n}}c*`.

use std::cmp::Reverse;
use std::sync::Arc;

use hashbrown::HashSet;

use super::evidence::{self, End, ShownBy};
use crate::automaton::{CharSet, Finiteness};
use crate::error::{Error, Result};
use crate::family::entry::{Entry, fill};
use crate::family::kind::Named;
use crate::language::{Language, Shortlex, StringSet};
use crate::limits::{Budget, Weigh};

pub(crate) struct Text {
    entry: Arc<Entry>,
    /// One for each parameter.
    clues: Vec<Clue>,
    /// Whether even the empty string leaves finitely many values.
    empty_string_tells: bool,
    /// See [`evidence::absorbed`].
    absorbed: [CharSet; 2],
}

/// Why a parameter has finitely many values that fit.
enum Clue {
    Substring {
        is_prefix: bool,
        is_suffix: bool,
    },
    /// It is at most an example's length.
    Count,
    FiniteRange,
}

impl Text {
    pub fn of(entry: &Arc<Entry>) -> Option<Self> {
        let (mut clues, mut empty_string_tells) = (Vec::new(), true);
        for (number, parameter) in entry.parameters.iter().enumerate() {
            let (text, count) =
                (evidence::as_text(&entry.set, number), evidence::as_count(&entry.set, number));
            let stands_at = |end| evidence::stands_at(entry.set.expr(), number, end);
            let (clue, shown_by) = if text > ShownBy::NotAll {
                (Clue::Substring { is_prefix: stands_at(End::First), is_suffix: stands_at(End::Last) }, text)
            } else if parameter.finiteness != Finiteness::Infinite {
                (Clue::FiniteRange, ShownBy::All)
            } else if count > ShownBy::NotAll && parameter.integers.is_some() {
                (Clue::Count, count)
            } else {
                return None;
            };
            clues.push(clue);
            empty_string_tells &= shown_by == ShownBy::All;
        }
        let absorbed = if clues.len() == 1 { evidence::absorbed(&entry.set) } else { [CharSet::EMPTY; 2] };
        Some(Self { entry: entry.clone(), clues, empty_string_tells, absorbed })
    }

    pub fn tightest(
        &self,
        examples: &[&str],
        with_finite: bool,
        budget: &Budget,
    ) -> Result<Option<Vec<Named>>> {
        let mut telling = examples.to_vec();
        telling.retain(|example| self.empty_string_tells || !example.is_empty());
        telling.sort_by_key(|example| example.len());
        if telling.is_empty() {
            return Ok(None);
        }
        let (mut listed, mut alive) = (Vec::new(), budget.reservation());
        for parameter in 0..self.clues.len() {
            let values = self.listed_values(parameter, telling[0], budget)?;
            alive.add(values.bytes())?;
            listed.push(values);
        }
        let mut candidates = Vec::new();
        for (clue, listed) in self.clues.iter().zip(&listed) {
            let values = match *clue {
                Clue::Substring { is_prefix, is_suffix } => {
                    common_substrings(&telling, is_prefix, is_suffix, budget)?
                }
                _ => listed.iter().collect(),
            };
            alive.add(size_of_val(values.as_slice()))?;
            candidates.push(values);
        }
        let mut search = Search { text: self, examples, with_finite, budget, found: Vec::new(), bytes: 0 };
        search.try_each(&candidates, &mut Vec::new())?;
        Ok(Some(search.found))
    }

    /// The candidates for a parameter that is no substring.
    fn listed_values(&self, parameter: usize, shortest: &str, budget: &Budget) -> Result<StringSet> {
        let mut values = StringSet::default();
        match self.clues[parameter] {
            Clue::Substring { .. } => {}
            Clue::Count => {
                budget.spend(20 * shortest.len())?;
                (0..=shortest.chars().count()).for_each(|count| _ = values.insert(&count.to_string()));
            }
            Clue::FiniteRange => {
                let mut walk = Shortlex::new(&self.entry.parameters[parameter].outline, budget)?;
                while let Some(value) = walk.next(budget)? {
                    values.insert(value);
                    budget.explore(20, values.bytes())?;
                }
            }
        }
        Ok(values)
    }
}

/// The distinct strings that all examples hold, the longest first. The shortest example must come first.
fn common_substrings<'a>(
    examples: &[&'a str],
    is_prefix: bool,
    is_suffix: bool,
    budget: &Budget,
) -> Result<Vec<&'a str>> {
    let first = examples[0];
    let is_common = |part: &str| {
        let holds = |example: &&str| match (is_prefix, is_suffix) {
            (false, false) => example.contains(part),
            _ => (!is_prefix || example.starts_with(part)) && (!is_suffix || example.ends_with(part)),
        };
        examples.iter().all(holds)
    };
    let cuts: Vec<usize> = first.char_indices().map(|(at, _)| at).chain([first.len()]).collect();
    let steps_of_a_test = examples.iter().map(|example| 2 + example.len() / 8).sum();
    let (mut common, mut known) = (Vec::new(), HashSet::new());
    // What lies within a common substring is one too, so parts that end by here need no test.
    let mut common_until = 0;
    for (number, &start) in cuts.iter().enumerate().take(if is_prefix { 1 } else { cuts.len() }) {
        let ends = if is_suffix && !is_prefix { &cuts[cuts.len() - 1..] } else { &cuts[number..] };
        for &end in ends {
            let (part, needs_test) = (&first[start..end], end > common_until);
            budget.explore(
                10 + part.len() / 32 + if needs_test { steps_of_a_test } else { 0 },
                48 * common.len(),
            )?;
            if !needs_test || is_common(part) {
                common_until = common_until.max(end);
                common.extend(known.insert(part).then_some(part));
            } else if !is_suffix {
                break;
            }
        }
    }
    common.sort_by_key(|part| Reverse(part.len()));
    Ok(common)
}

/// Tries every combination of candidates.
struct Search<'a> {
    text: &'a Text,
    examples: &'a [&'a str],
    with_finite: bool,
    budget: &'a Budget,
    found: Vec<Named>,
    bytes: usize,
}

impl Search<'_> {
    fn try_each(&mut self, candidates: &[Vec<&str>], chosen: &mut Vec<String>) -> Result<()> {
        let (entry, budget) = (&self.text.entry, self.budget);
        budget.check_nesting(chosen.len() as u32)?;
        let Some(parameter) = entry.parameters.get(chosen.len()) else {
            return match entry.build(chosen, budget) {
                // An invalid language holds nothing. It is reported, or skipped, when the family is listed.
                Err(Error::Input(_)) => Ok(()),
                built => self.keep_if_it_fits(built?),
            };
        };
        let range: Language = fill(&parameter.range, chosen, budget)?;
        // The values whose languages contain one that was found.
        let mut wider = HashSet::new();
        for &value in &candidates[chosen.len()] {
            budget.spend(10 + value.len() / 32)?;
            let found_before = self.found.len();
            let is_wider = wider.remove(value);
            if !is_wider && range.contains(value, budget)? {
                chosen.push(value.to_owned());
                self.try_each(candidates, chosen)?;
                chosen.pop();
            }
            if is_wider || self.found.len() > found_before {
                let [before, after] = &self.text.absorbed;
                wider.extend(value.strip_prefix(|c| before.contains(c)));
                wider.extend(value.strip_suffix(|c| after.contains(c)));
            }
        }
        Ok(())
    }

    fn keep_if_it_fits(&mut self, (name, language): Named) -> Result<()> {
        if language.contains_all(self.examples, self.budget)?
            && (self.with_finite || language.is_infinite(self.budget)?)
        {
            self.bytes += name.len() + language.bytes();
            self.budget.check_memory(self.bytes)?;
            self.found.push((name, language));
        }
        Ok(())
    }
}
