//! How much of the target a player's set leaves out.

use bit_set::BitSet;

use crate::error::Result;
use crate::family::Family;
use crate::language::{Language, LazyIntersection, Shortlex, StringSet, shortlex_order};
use crate::limits::allowance::{COVERAGE_ROUND, OTHER_STORE, VERDICT};
use crate::limits::{Budget, Store, Weigh};
use crate::oracle::{Seen, Selection};

/// Breadth is measured on this many of the target's first strings.
const FIRST_STRINGS: usize = 1000;
/// The key of the latest language from outside the family. The others go by their index.
const OUTSIDER: usize = 0;

pub(super) struct Coverage {
    family: Family,
    target: Language,
    first_strings: StringSet,
    /// The positions of those that have not been shown, and of those that have been written.
    unshown: BitSet,
    written: BitSet,
    parts: Store<usize, Part>,
}

/// What is known about one language that the player has drawn from.
struct Part {
    language: Language,
    /// Which of the target's first strings it holds.
    first_strings: BitSet,
    /// The strings of the target that it lacks.
    lacks: LazyIntersection,
    least_lacked: Lacked,
}

/// The least unused string of the target that a set lacks.
#[derive(Clone)]
pub(super) enum Lacked {
    Nothing,
    String(String),
    /// Finding it passed the limits, and is not tried again.
    Unknown,
}

impl Lacked {
    /// What an intersection lacks, given what its two sides do.
    fn combine(self, other: &Self) -> Self {
        match (&self, other) {
            (Self::Unknown, _) | (_, Self::Nothing) => self,
            (Self::String(own), Self::String(theirs)) if shortlex_order(own, theirs).is_le() => self,
            _ => other.clone(),
        }
    }
}

pub(super) struct Covered {
    /// Whether the set lacks an unused string of the target. That may be known where the least is not.
    pub lacks_some: bool,
    pub least_lacked: Lacked,
    pub breadth: Option<f64>,
}

impl Weigh for Part {
    fn bytes(&self) -> usize {
        self.lacks.bytes().saturating_add(FIRST_STRINGS / 8)
    }
}

impl Part {
    fn is_up_to_date(&self, seen: &Seen) -> bool {
        !matches!(&self.least_lacked, Lacked::String(string) if seen.is_used(string))
    }

    fn update(&mut self, seen: &Seen, budget: &Budget) -> Result<()> {
        self.least_lacked = match budget.within(VERDICT, || self.lacks.least_unused(seen, budget))? {
            Some(Some(string)) => Lacked::String(string),
            Some(None) => Lacked::Nothing,
            None => Lacked::Unknown,
        };
        Ok(())
    }
}

impl Coverage {
    pub fn new(family: &Family, target: &Language, budget: &Budget) -> Result<Self> {
        let (mut walk, mut first_strings) = (Shortlex::new(target, budget)?, StringSet::default());
        while first_strings.len() < FIRST_STRINGS
            && let Some(string) = walk.next(budget)?
        {
            budget.spend(2 * string.len())?;
            first_strings.insert(string);
            budget.check_memory(first_strings.bytes())?;
        }
        Ok(Self {
            family: family.clone(),
            target: target.clone(),
            unshown: (0..first_strings.len()).collect(),
            first_strings,
            written: BitSet::new(),
            parts: Store::new(OTHER_STORE),
        })
    }

    pub fn take_round(&mut self, input: &str, output: Option<&str>) {
        if let Some(position) = self.first_strings.position(input) {
            self.unshown.remove(position);
        }
        self.written.extend(output.and_then(|output| self.first_strings.position(output)));
    }

    pub fn of(&mut self, set: &Selection, seen: &Seen, budget: &Budget) -> Result<Covered> {
        // Breadth is always given, so the verdicts must not use up the steps that it needs.
        let for_breadth = budget.account().budget();
        budget.child_scope(COVERAGE_ROUND.steps, || self.combine_parts(set, seen, budget, &for_breadth))
    }

    fn combine_parts(
        &mut self,
        set: &Selection,
        seen: &Seen,
        budget: &Budget,
        for_breadth: &Budget,
    ) -> Result<Covered> {
        let mut within_reach = self.unshown.clone();
        let (mut lacks_some, mut least_lacked) = (false, Lacked::Nothing);
        let mut narrow = |part: &Part| {
            within_reach.intersect_with(&part.first_strings);
            lacks_some |= matches!(part.least_lacked, Lacked::String(_));
            least_lacked = std::mem::replace(&mut least_lacked, Lacked::Nothing).combine(&part.least_lacked);
        };
        if self.parts.get(&OUTSIDER).map(|part| part.language.identity())
            != set.within.as_ref().map(Language::identity)
        {
            self.parts.take(&OUTSIDER);
        }
        for &key in set.within.iter().map(|_| &OUTSIDER).chain(&set.languages) {
            if let Some(part) = self.parts.get(&key).filter(|part| part.is_up_to_date(seen)) {
                narrow(part);
                continue;
            }
            let mut part = match (self.parts.take(&key), &set.within) {
                (Some(known), _) => known,
                (None, Some(outsider)) if key == OUTSIDER => self.new_part(outsider.clone(), for_breadth)?,
                (None, _) => self.new_part(self.family.language(key)?, for_breadth)?,
            };
            part.update(seen, budget)?;
            narrow(&part);
            self.parts.insert(key, part, budget);
        }
        within_reach.extend(self.written.intersection(&self.unshown));
        let unshown = self.unshown.count();
        let breadth = (unshown > 0).then(|| within_reach.count() as f64 / unshown as f64);
        Ok(Covered { lacks_some, least_lacked, breadth })
    }

    fn new_part(&self, language: Language, budget: &Budget) -> Result<Part> {
        let verdicts = language
            .matcher(budget.limits())?
            .matches_each(&self.first_strings.iter().collect::<Vec<_>>())?;
        budget.spend(self.first_strings.bytes() / 4)?;
        let mut first_strings = BitSet::with_capacity(verdicts.len());
        first_strings.extend((0..verdicts.len()).filter(|&position| verdicts[position]));
        Ok(Part {
            first_strings,
            lacks: LazyIntersection::new(vec![&self.target - &language]),
            least_lacked: Lacked::Unknown,
            language,
        })
    }
}
