//! The strategy for intersecting many languages. Every question about three or more comes here.
//!
//! Hundreds of real patterns can fit one example, and their product is out of reach. So after a brief
//! try on the whole product, only a few *active* languages are searched. What the search finds is
//! tested against the others, and a language that rejects it becomes active.

use super::automata::factors_of;
use super::progression::Stride;
use super::search::search;
use super::unused::Progress;
use super::{Language, Tester};
use crate::automaton::{Automaton, CharSet, Conjunction, Draft, Extent, Finiteness, Pump, Question, State};
use crate::error::Result;
use crate::expr::Expr;
use crate::limits::allowance::{self, Steps};
use crate::limits::{Budget, Weigh};

/// With more languages than this, even setting up their whole product is not worth a try.
const MOST_SEARCHED_DIRECTLY: usize = 64;
/// A language becomes active once its rejections weigh this much. A thousand languages that reject
/// one string each are best left out of the product.
pub(super) const ACTIVATES: usize = 48;
/// What each accepted string takes off the weight of the latest rejections.
const FORGIVEN: usize = 8;

pub(crate) struct LazyIntersection {
    /// The one that last rejected a string comes first, since it is likely to reject the next.
    parts: Vec<Part>,
    active: Vec<Language>,
    /// What the parts' testers have added to their languages.
    table_bytes: usize,
    pub(super) progress: Progress,
    pub(super) stride: Option<Box<Stride>>,
}

struct Part {
    tester: Tester,
    rejections: usize,
}

enum Refined {
    Found(Extent),
    /// The whole is infinite, because this product of a pump and one language is, and lies inside it.
    InfinitePart(Language),
}

impl LazyIntersection {
    pub fn new(languages: Vec<Language>) -> Self {
        // A complement hardly prunes a search. So of `a - b - c`, it starts from `a`.
        let is_positive = |language: &&Language| !matches!(language.expr(), Expr::Not(_));
        let active = match languages.iter().filter(is_positive).count() {
            _ if languages.len() <= 2 => languages.clone(),
            ..=2 => languages.iter().filter(is_positive).cloned().collect(),
            _ => Vec::new(),
        };
        let stride = Stride::through(&languages);
        let parts =
            languages.into_iter().map(|language| Part { tester: Tester::new(language), rejections: 0 });
        Self { parts: parts.collect(), active, table_bytes: 0, progress: Progress::default(), stride }
    }

    pub fn contains(&mut self, string: &str, budget: &Budget) -> Result<bool> {
        for position in 0..self.parts.len() {
            let tester = &mut self.parts[position].tester;
            if tester.is_due_for_speed_up() {
                let room =
                    (budget.bytes_for(allowance::INTERSECTION_STORE) / 2).saturating_sub(self.table_bytes);
                self.table_bytes += tester.speed_up(room, budget)?;
            }
            if !tester.contains(string, budget)? {
                self.parts[..=position].rotate_right(1);
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn ask(&mut self, question: Question, budget: &Budget) -> Result<Extent> {
        if !self.all_are_active() && self.parts.len() <= MOST_SEARCHED_DIRECTLY {
            let steps = Steps::Fixed(allowance::direct_search(self.parts.len()));
            if let Some(found) = budget.try_within(steps, || self.search_whole(question, budget))? {
                return Ok(found);
            }
        }
        if !question.wants_cycle() {
            return Ok(self.witness(budget)?.map_or(Extent::Empty, Extent::Finite));
        }
        match self.refine(budget)? {
            Refined::Found(extent) => Ok(extent),
            Refined::InfinitePart(part) if question.wants_evidence() => search_all([&part], question, budget),
            Refined::InfinitePart(_) => Ok(Extent::blank(Finiteness::Infinite)),
        }
    }

    fn witness(&mut self, budget: &Budget) -> Result<Option<String>> {
        while let Some(string) = self.search_active(Question::Witness, budget)?.into_string() {
            if self.confirms(&string, ACTIVATES, budget)? {
                return Ok(Some(string));
            }
        }
        Ok(None)
    }

    pub(super) fn search_active(&self, question: Question, budget: &Budget) -> Result<Extent> {
        search_all(&self.active, question, budget)
    }

    fn search_whole(&self, question: Question, budget: &Budget) -> Result<Extent> {
        search_all(self.parts.iter().map(|part| part.tester.language()), question, budget)
    }

    /// Activates languages until the evidence about the active ones holds for all.
    fn refine(&mut self, budget: &Budget) -> Result<Refined> {
        let (start, mut next_try) = (budget.steps(), allowance::direct_search(self.parts.len()));
        'search: loop {
            // Where nearly every language must become active, all the restarts cost far more than one
            // search of the whole product. So that gets as many steps as they have taken, now and then.
            let spent = budget.steps() - start;
            if spent > next_try && !self.all_are_active() {
                let search = || self.search_whole(Question::Extent, budget);
                if let Some(extent) = budget.try_within(Steps::Fixed(spent), search)? {
                    return Ok(Refined::Found(extent));
                }
                next_try = 4 * spent;
            }
            let mut pump = match self.search_active(Question::Extent, budget)? {
                Extent::Infinite(pump) if !self.all_are_active() => pump,
                Extent::Finite(string) if !self.confirms(&string, ACTIVATES, budget)? => continue,
                extent => return Ok(Refined::Found(extent)),
            };
            let last = self.parts.len() - 1;
            for position in 0..last {
                let Some(narrower) = narrow_pump(&pump, self.parts[position].tester.language(), budget)?
                else {
                    self.activate(position);
                    continue 'search;
                };
                pump = narrower;
            }
            // The last pump is the longest by far, so it is spelled out only for a caller who wants it.
            let part = &strings_of(&pump, budget)? & self.parts[last].tester.language();
            if search_all([&part], Question::Finiteness, budget)?.finiteness() == Finiteness::Infinite {
                return Ok(Refined::InfinitePart(part));
            }
            self.activate(last);
        }
    }

    /// Tests a string of the active languages against the others. A rejection has this `weight`.
    pub(super) fn confirms(&mut self, string: &str, weight: usize, budget: &Budget) -> Result<bool> {
        if self.all_are_active() {
            return Ok(true);
        }
        if self.contains(string, budget)? {
            self.parts[0].rejections = self.parts[0].rejections.saturating_sub(FORGIVEN);
            return Ok(true);
        }
        self.parts[0].rejections += weight;
        if self.parts[0].rejections >= ACTIVATES || self.active.is_empty() {
            self.activate(0);
        }
        Ok(false)
    }

    fn activate(&mut self, position: usize) {
        self.active.push(self.parts[position].tester.language().clone());
        self.progress.restart_searches();
    }

    pub(super) fn activate_all(&mut self) {
        self.active = self.parts.iter().map(|part| part.tester.language().clone()).collect();
        self.progress.restart_searches();
    }

    pub(super) fn has_deferred_part(&self) -> bool {
        self.parts.iter().any(|part| part.tester.language().is_deferred())
    }

    pub(super) fn active_count(&self) -> usize {
        self.active.len()
    }

    pub(super) fn all_are_active(&self) -> bool {
        self.active.len() == self.parts.len()
    }

    pub(super) fn searched(&self) -> Language {
        Language::all(self.active.iter().cloned())
    }

    pub(super) fn whole(&self) -> Language {
        Language::all(self.parts.iter().map(|part| part.tester.language().clone()))
    }
}

/// Its languages are not counted: they belong to a family, or to whoever made it.
impl Weigh for LazyIntersection {
    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(self.parts.as_slice()) + self.table_bytes + self.progress.bytes()
    }
}

/// Searches the one product of all their factors.
fn search_all<'a>(
    languages: impl IntoIterator<Item = &'a Language>,
    question: Question,
    budget: &Budget,
) -> Result<Extent> {
    search(&factors_of(languages, budget)?, question, budget)
}

/// A pump of those strings of `pump` that are in `language`, if there are infinitely many.
pub(crate) fn narrow_pump(pump: &Pump, language: &Language, budget: &Budget) -> Result<Option<Pump>> {
    match search_all([&strings_of(pump, budget)?, language], Question::Extent, budget)? {
        Extent::Infinite(narrower) => Ok(Some(narrower)),
        _ => Ok(None),
    }
}

/// The language `u v* w`: a path, a loop, and a path from the start of the loop.
fn strings_of(pump: &Pump, budget: &Budget) -> Result<Language> {
    let [u, v, w] = [&pump.u, &pump.v, &pump.w].map(|part| part.chars().collect::<Vec<_>>());
    let states = u.len() + v.len() + w.len();
    budget.spend(12 * states)?;
    budget.check_memory(states * (Draft::BYTES_PER_STATE + Draft::BYTES_PER_EDGE))?;
    let (loop_start, after_loop) = (u.len(), u.len() + v.len());
    let mut lasso = Draft::default();
    for (state, &c) in u.iter().chain(&v).enumerate() {
        let next = if state + 1 == after_loop { loop_start } else { state + 1 };
        lasso.add_edge(CharSet::single(c), next as State);
        if state == loop_start && !w.is_empty() {
            lasso.add_edge(CharSet::single(w[0]), after_loop as State);
        }
        lasso.end_state(state == loop_start && w.is_empty());
    }
    for read in 1..=w.len() {
        if let Some(&c) = w.get(read) {
            lasso.add_edge(CharSet::single(c), (after_loop + read) as State);
        }
        lasso.end_state(read == w.len());
    }
    Ok(Language::of_automaton(lasso.finish()))
}

/// A DFA of the whole product, for questions that need every string. After a brief try on all factors
/// at once, the DFAs are multiplied in one at a time, smallest first, and the result is minimised
/// after each. The NFAs come last, when there is least left of them to determinise.
pub(super) fn deterministic_product(all: &Conjunction, budget: &Budget) -> Result<Draft> {
    if all.inside.len() + all.outside.len() <= 2 {
        return all.deterministic_product(budget);
    }
    if let Some(draft) = budget.try_within(allowance::DIRECT_PRODUCT, || all.deterministic_product(budget))? {
        return Ok(draft);
    }
    let (mut dfas, mut nfas): (Vec<&Automaton>, Vec<&Automaton>) =
        all.inside.iter().partition(|automaton| automaton.is_deterministic());
    dfas.sort_by_key(|dfa| dfa.len());
    nfas.sort_by_key(|nfa| nfa.len());
    // The last product is not minimised, since counting does not need that.
    if nfas.is_empty() && all.outside.is_empty() {
        nfas.extend(dfas.pop());
    }
    let mut so_far = Automaton::star(CharSet::ANY);
    for dfa in dfas {
        let product = Conjunction::new(&[&so_far, dfa], &[]).minimal(budget)?;
        so_far = product;
    }
    nfas.insert(0, &so_far);
    Conjunction::new(&nfas, &all.outside).deterministic_product(budget)
}
