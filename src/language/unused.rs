//! Strings of an intersection that have not been used: any one, the least one, or a random one.
//!
//! Strings that are used stay used, so each search goes on from where it stopped.

use rand::SeedableRng;

use super::alphabet::{below, of_same_kind};
use super::intersection::ACTIVATES;
use super::{Language, LazyIntersection, Random, Sampler, Shortlex, StringSet};
use crate::automaton::{CharSet, Extent, Pump, Question};
use crate::error::Result;
use crate::limits::{Budget, Weigh, allowance};

/// The weight of a rejection, by how much work it took to find the rejected string.
const FROM_WALK: usize = 1;
const FROM_SAMPLE: usize = 3;
const FROM_PUMP: usize = 8;
const FROM_SEARCH: usize = ACTIVATES;

/// Edits are tried on this many of the latest examples, at this many of their last characters.
const EDITED_EXAMPLES: usize = 4;
const EDITED_CHARACTERS: usize = 40;
const RANDOM_EDITS: usize = 4000;

/// The strings that a generator must leave out.
#[derive(Clone, Debug, Default)]
pub struct Seen {
    /// The distinct inputs so far.
    pub examples: StringSet,
    /// Its own earlier outputs. This stays empty in a game that lets it repeat them.
    pub outputs: StringSet,
    /// If given, the strings outside it are left out too. It must not change between questions.
    pub wanted: Option<Language>,
}

impl Seen {
    /// Whether the string is an example or an earlier output.
    #[inline]
    pub fn is_used(&self, string: &str) -> bool {
        self.examples.contains(string) || self.outputs.contains(string)
    }
}

#[derive(Default)]
pub(super) struct Progress {
    /// Every string of the intersection is used.
    exhausted: bool,
    /// The last answers of [`any_unused`](LazyIntersection::any_unused) and of `least_unused`.
    witness: Option<String>,
    least: Option<String>,
    /// A pump of the active languages, and how often its loop is to be repeated next.
    pump: Option<(Pump, usize)>,
    walk: Walk,
    sampler: Option<Box<Sampler>>,
    has_tried_whole_dfa: bool,
}

/// The strings of the active languages in order.
#[derive(Default)]
enum Walk {
    #[default]
    NotBegun,
    Going(Box<Shortlex>),
    /// Their product is too large, so each string takes a search.
    TooCostly,
}

impl Progress {
    /// Drops what was derived from the active languages, which have changed.
    pub fn restart_searches(&mut self) {
        (self.pump, self.walk, self.sampler) = (None, Walk::NotBegun, None);
    }

    pub fn bytes(&self) -> usize {
        let walk = if let Walk::Going(walk) = &self.walk { walk.bytes() } else { 0 };
        walk + self.sampler.as_ref().map_or(0, |sampler| sampler.bytes())
    }
}

fn is_unused(string: Option<&String>, seen: &Seen) -> bool {
    string.is_some_and(|string| !seen.is_used(string))
}

impl LazyIntersection {
    /// Whichever unused string is cheapest to find.
    pub fn any_unused(&mut self, seen: &Seen, budget: &Budget) -> Result<Option<String>> {
        if self.progress.exhausted {
            return Ok(None);
        }
        if let Some(answer) = self.unused_by_arithmetic(seen, None, budget)? {
            return Ok(answer);
        }
        if !is_unused(self.progress.witness.as_ref(), seen) {
            let has_searched = self.progress.pump.is_some() || self.progress.least.is_some();
            let mut found = None;
            if !has_searched && (!self.all_are_active() || self.has_deferred_part()) {
                found = budget
                    .try_within(allowance::EDITED_EXAMPLE, || self.edited_example(seen, budget))?
                    .flatten();
            }
            if found.is_none() {
                found = self.search_unused(seen, budget)?;
            }
            self.progress.exhausted = found.is_none();
            self.progress.witness = found;
        }
        Ok(self.progress.witness.clone())
    }

    /// Nearly always, some small change to an example keeps it in every language that fits.
    fn edited_example(&mut self, seen: &Seen, budget: &Budget) -> Result<Option<String>> {
        let mut edited = String::new();
        for example in seen.examples.iter().rev().take(EDITED_EXAMPLES) {
            for (at, c) in example.char_indices().rev().take(EDITED_CHARACTERS) {
                let neighbours =
                    [1, -1, 2].map(|step| (c as u32).checked_add_signed(step).and_then(char::from_u32));
                let neighbours = neighbours.into_iter().flatten().filter(char::is_ascii_alphanumeric);
                let (doubled, dropped) = (format!("{c}{c}"), String::new());
                for replacement in neighbours.map(String::from).chain([doubled, dropped]) {
                    budget.spend(10 + example.len() / 8)?;
                    edited.clear();
                    edited.extend([&example[..at], &replacement, &example[at + c.len_utf8()..]]);
                    if !seen.is_used(&edited) && self.contains(&edited, budget)? {
                        return Ok(Some(edited));
                    }
                }
            }
        }
        if self.has_deferred_part() { self.randomly_edited_example(seen, budget) } else { Ok(None) }
    }

    /// Check digits and weekdays turn down every single change. That matters where a search costs most.
    fn randomly_edited_example(&mut self, seen: &Seen, budget: &Budget) -> Result<Option<String>> {
        if seen.examples.is_empty() {
            return Ok(None);
        }
        let mut random = Random::seed_from_u64(seen.outputs.len() as u64);
        for _ in 0..RANDOM_EDITS {
            let example = &seen.examples[below(seen.examples.len(), &mut random)];
            budget.spend(20 + example.len())?;
            let mut chars: Vec<char> = example.chars().collect();
            for _ in 0..chars.len().min(1 + below(3, &mut random)) {
                let at = below(chars.len(), &mut random);
                chars[at] = of_same_kind(chars[at], &mut random);
            }
            let edited = String::from_iter(chars);
            if !seen.is_used(&edited) && self.contains(&edited, budget)? {
                return Ok(Some(edited));
            }
        }
        Ok(None)
    }

    /// Follows a pump of the active languages. If they have none, walks their strings in order.
    fn search_unused(&mut self, seen: &Seen, budget: &Budget) -> Result<Option<String>> {
        while self.progress.least.is_none() {
            let (candidate, weight) = if let Some((pump, repeats)) = &mut self.progress.pump {
                *repeats += 1;
                (pump.string(*repeats - 1), FROM_PUMP)
            } else {
                match self.search_active(Question::Extent, budget)? {
                    Extent::Empty => return Ok(None),
                    Extent::Finite(string) if seen.is_used(&string) => break,
                    Extent::Finite(string) => (string, FROM_SEARCH),
                    Extent::Infinite(pump) => {
                        self.progress.pump = Some((pump, 0));
                        continue;
                    }
                }
            };
            budget.spend(10 + candidate.len() / 8)?;
            if !seen.is_used(&candidate) && self.confirms(&candidate, weight, budget)? {
                return Ok(Some(candidate));
            }
        }
        self.least_unused(seen, budget)
    }

    pub fn least_unused(&mut self, seen: &Seen, budget: &Budget) -> Result<Option<String>> {
        if let Some(answer) = self.unused_by_arithmetic(seen, None, budget)? {
            return Ok(answer);
        }
        while !self.progress.exhausted {
            if is_unused(self.progress.least.as_ref(), seen) {
                return Ok(self.progress.least.clone());
            }
            // A walk that fails may have lost a string, so it is put back only after success.
            let mut walk = std::mem::take(&mut self.progress.walk);
            if let Walk::NotBegun = walk {
                let begun = budget
                    .try_within(allowance::PRODUCT_TO_WALK, || Shortlex::new(&self.searched(), budget))?;
                walk = begun.map_or(Walk::TooCostly, |walk| Walk::Going(Box::new(walk)));
            }
            let (candidate, weight) = if let Walk::Going(walk) = &mut walk {
                (walk.next_wanted(|string| !seen.is_used(string), budget)?, FROM_WALK)
            } else {
                let used = Language::of_strings(seen.examples.iter().chain(seen.outputs.iter()), budget)?;
                ((&self.searched() - &used).least(budget)?.map(str::to_owned), FROM_SEARCH)
            };
            let active_before = self.active_count();
            match candidate {
                None => self.progress.exhausted = true,
                Some(string) if self.confirms(&string, weight, budget)? => self.progress.least = Some(string),
                Some(_) => {}
            }
            if self.active_count() == active_before {
                self.progress.walk = walk;
            }
        }
        Ok(None)
    }

    /// Draws as [`Language::samples`] does, if the DFA of the whole is cheap. Otherwise it draws so from
    /// the active languages, and keeps the strings that the others accept.
    pub fn random_unused(
        &mut self,
        seen: &Seen,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<String>> {
        if let Some(answer) = self.unused_by_arithmetic(seen, Some(random), budget)? {
            return Ok(answer);
        }
        if !self.progress.has_tried_whole_dfa {
            self.progress.has_tried_whole_dfa = true;
            if budget
                .try_within(allowance::WHOLE_DFA_TO_SAMPLE, || self.whole().dfa_states(budget))?
                .is_some()
            {
                self.activate_all();
            }
        }
        let mut sampler_is_new = false;
        while !self.progress.exhausted {
            let mut sampler = self.progress.sampler.take().unwrap_or_else(|| {
                sampler_is_new = true;
                let shown: CharSet = seen.examples.iter().flat_map(str::chars).collect();
                Box::new(Sampler::new(&self.searched(), Some(shown.or(self.whole().named())), false))
            });
            let Some(candidate) = sampler.next(random, budget)?.map(str::to_owned) else {
                // Where outputs may repeat, an old sampler has drawn strings that are still unused.
                self.progress.exhausted = sampler_is_new;
                continue;
            };
            self.progress.sampler = Some(sampler);
            if !seen.is_used(&candidate) && self.confirms(&candidate, FROM_SAMPLE, budget)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }
}
