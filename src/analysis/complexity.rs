//! The non-uniform complexity m (Charikar and Pabbaraju 2024): the size of the largest finite *core*,
//! which is an intersection of a language with some of those before it.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use num_bigint::BigUint;

use super::Quantity;
use crate::automaton::{Automaton, Finiteness};
use crate::error::Result;
use crate::family::{Family, Member};
use crate::language::Language;
use crate::limits::{Budget, Weigh, allowance};

/// Past this many states, a product is worth trying to avoid.
const LARGE_PRODUCT: usize = 1000;

/// The largest finite intersection found.
#[derive(Clone, Debug, Default)]
pub(crate) struct Core {
    pub size: Quantity,
    /// The other languages that it takes, ascending. Empty if the size is 0.
    pub others: Vec<usize>,
}

/// The languages up to `last` that a bound speaks of, as minimal DFAs where that is cheap.
pub(crate) fn members_for_bounds(
    family: &Family,
    last: usize,
    with_finite: bool,
    budget: &Budget,
) -> Result<Vec<Member>> {
    let (mut members, mut bytes) = (Vec::new(), 0);
    for member in family.build_each(last, budget) {
        let member = member?;
        if with_finite || member.language.is_infinite(budget)? {
            let minimal =
                budget.try_within(allowance::MINIMAL_FOR_REUSE, || member.language.minimal(budget))?;
            let language = minimal.unwrap_or(member.language);
            bytes += language.bytes();
            budget.check_share(allowance::KEPT_RESULTS, bytes)?;
            members.push(Member { language, ..member });
        }
    }
    Ok(members)
}

/// m of the infinite language at `index`. Past the limits it is a lower bound.
pub(crate) fn complexity(family: &Family, index: usize, with_finite: bool, budget: &Budget) -> Result<Core> {
    CoreSearch::new(&family.language(index)?)
        .among(&members_for_bounds(family, index - 1, with_finite, budget)?, budget)
}

/// The largest finite intersection of any of some infinite languages.
pub(crate) fn closure_dimension(members: &[Member], budget: &Budget) -> Result<BigUint> {
    let mut largest = BigUint::ZERO;
    for (place, member) in members.iter().enumerate() {
        largest = largest
            .max(CoreSearch::new(&member.language).exactly_among(&members[..place], budget)?.size.value);
    }
    Ok(largest)
}

/// The search for one infinite language's largest core. Asked again with fewer others, it reuses its
/// products.
pub(super) struct CoreSearch {
    base: Language,
    /// Both are by the identity of a core, which `distinct` keeps alive, and the index of a language.
    effects: HashMap<(usize, usize), Effect>,
    products: HashMap<(usize, usize), Language>,
    /// One value for each distinct core, so that equal cores have the same identity.
    distinct: HashMap<Arc<Automaton>, Language>,
    automata_bytes: usize,
    /// The languages that lead to the present core.
    path: Vec<usize>,
    visited: HashSet<usize>,
    best: Core,
}

/// What one more language does to an infinite core.
#[derive(Clone, PartialEq)]
enum Effect {
    /// It leaves finitely many strings, perhaps none. They are counted only if that matters.
    Ends(Option<BigUint>),
    Narrows,
    Nothing,
}

impl Weigh for CoreSearch {
    fn bytes(&self) -> usize {
        self.automata_bytes + 96 * (self.effects.len() + self.products.len())
    }
}

impl CoreSearch {
    pub fn new(base: &Language) -> Self {
        Self {
            base: base.clone(),
            effects: HashMap::new(),
            products: HashMap::new(),
            distinct: HashMap::new(),
            automata_bytes: 0,
            path: Vec::new(),
            visited: HashSet::new(),
            best: Core::default(),
        }
    }

    /// The largest core with some of `others`. Past the limits, the largest found so far.
    pub fn among(&mut self, others: &[Member], budget: &Budget) -> Result<Core> {
        let exact =
            budget.unless_limit(allowance::CHECK_COMPLEXITIES.purpose, self.exactly_among(others, budget))?;
        Ok(exact.unwrap_or_else(|| self.take_best(false)))
    }

    pub fn exactly_among(&mut self, others: &[Member], budget: &Budget) -> Result<Core> {
        (self.path, self.visited, self.best) = Default::default();
        self.explore(&self.base.clone(), &others.iter().collect::<Vec<_>>(), budget)?;
        Ok(self.take_best(true))
    }

    fn take_best(&mut self, exact: bool) -> Core {
        let mut best = std::mem::take(&mut self.best);
        best.size.exact = exact;
        best.others.sort_unstable();
        best
    }

    /// Tries every way to make the infinite `core` finite with some of `candidates`.
    fn explore(&mut self, core: &Language, candidates: &[&Member], budget: &Budget) -> Result<()> {
        budget.check_nesting(self.path.len() as u32)?;
        let mut narrowing = Vec::new();
        for &candidate in candidates {
            match self.effect(core, candidate, budget)? {
                // Adding further languages could only make this core smaller.
                Effect::Ends(size) => self.consider(core, candidate, size, budget)?,
                Effect::Narrows => narrowing.push(candidate),
                Effect::Nothing => {}
            }
        }
        let (harmless, mut decisive) = self.split(core, narrowing, budget)?;
        while let Some(candidate) = decisive.pop() {
            let narrower = self.product(core, candidate, budget)?;
            if self.visited.insert(narrower.identity()) {
                self.path.push(candidate.index);
                self.explore(&narrower, &[harmless.as_slice(), &decisive].concat(), budget)?;
                self.path.pop();
            }
        }
        Ok(())
    }

    /// Keeps the finite intersection of `core` and `last` if it is the largest so far.
    fn consider(
        &mut self,
        core: &Language,
        last: &Member,
        known_size: Option<BigUint>,
        budget: &Budget,
    ) -> Result<()> {
        let size = match known_size {
            Some(size) => size,
            None => {
                let size = (core & &last.language).finite_size(budget)?.finite().cloned().unwrap_or_default();
                self.effects.insert((core.identity(), last.index), Effect::Ends(Some(size.clone())));
                size
            }
        };
        if size > self.best.size.value {
            self.best = Core {
                size: Quantity::exactly(size),
                others: [self.path.as_slice(), &[last.index]].concat(),
            };
        }
        Ok(())
    }

    /// Divides the candidates into *harmless* ones, which all together leave the core infinite, and
    /// *decisive* ones. Every finite core takes a decisive one, so only those need a branch.
    fn split<'m>(
        &mut self,
        core: &Language,
        candidates: Vec<&'m Member>,
        budget: &Budget,
    ) -> Result<(Vec<&'m Member>, Vec<&'m Member>)> {
        let (mut harmless, mut decisive) = (Vec::new(), Vec::new());
        let (mut together, mut has_tried_all) = (core.clone(), false);
        for (position, &candidate) in candidates.iter().enumerate() {
            let effect = self.effect(&together, candidate, budget)?;
            if let Effect::Ends(_) = effect {
                decisive.push(candidate);
                continue;
            }
            harmless.push(candidate);
            let rest = &candidates[position + 1..];
            if rest.is_empty() || effect == Effect::Nothing {
                continue;
            }
            together = self.product(&together, candidate, budget)?;
            // Once the product grows large, one question about all the rest may spare building it further.
            if !has_tried_all && together.nfa(budget)?.len() > LARGE_PRODUCT {
                has_tried_all = true;
                let all = [&together].into_iter().chain(rest.iter().map(|member| &member.language));
                if budget.try_within(allowance::ALL_AT_ONCE, || Language::finiteness_of(all, budget))?
                    == Some(Finiteness::Infinite)
                {
                    harmless.extend(rest);
                    break;
                }
            }
        }
        Ok((harmless, decisive))
    }

    fn effect(&mut self, core: &Language, candidate: &Member, budget: &Budget) -> Result<Effect> {
        budget.spend(4)?;
        let key = (core.identity(), candidate.index);
        if let Some(known) = self.effects.get(&key) {
            return Ok(known.clone());
        }
        // On a long list, most of the time goes to fetching the candidate and to growing the table.
        budget.spend(10)?;
        let mut alive = budget.reservation();
        alive.add(self.bytes())?;
        let effect = match Language::finiteness_of([core, &candidate.language], budget)? {
            Finiteness::Empty => Effect::Ends(Some(BigUint::ZERO)),
            Finiteness::Finite => Effect::Ends(None),
            Finiteness::Infinite if core.is_subset(&candidate.language, budget)? => Effect::Nothing,
            Finiteness::Infinite => Effect::Narrows,
        };
        self.effects.insert(key, effect.clone());
        Ok(effect)
    }

    fn product(&mut self, core: &Language, candidate: &Member, budget: &Budget) -> Result<Language> {
        let key = (core.identity(), candidate.index);
        if let Some(known) = self.products.get(&key) {
            return Ok(known.clone());
        }
        let mut alive = budget.reservation();
        alive.add(self.bytes())?;
        let product = (core & &candidate.language).minimal(budget)?;
        let known = self.distinct.entry(product.nfa(budget)?.into_owned()).or_insert_with(|| {
            self.automata_bytes += product.bytes();
            product.clone()
        });
        self.products.insert(key, known.clone());
        Ok(known.clone())
    }
}
