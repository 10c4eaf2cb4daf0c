//! The oracle that answers from automata.

use super::{Closure, Inclusion, Intersection, Membership, Oracle, Order, Seen, Selection};
use crate::automaton::{Extent, Finiteness, Pump, Question};
use crate::error::{Error, ErrorKind, Result};
use crate::family::{Family, FamilyClosure};
use crate::language::{Language, LazyIntersection, Size, StringSet, Tester, narrow_pump, shortlex_order};
use crate::limits::{Budget, Store, allowance};
use crate::text::quoted;

/// For looking a language up and making it part of an intersection.
const STEPS_PER_LANGUAGE: usize = 12;

/// Exact answers about a [`Family`]. It looks for a witness before it builds a product, and
/// carries witnesses over from one question to the next.
///
/// ```
/// use limitgen::oracle::{Cached, Exact, Intersection, Metered, Oracle};
/// use limitgen::{Budget, Family, Loading};
///
/// let slide = Family::open("slide", &Loading::default())?;
/// let mut oracle = Metered::new(Cached::new(Exact::new(&slide)));
/// assert_eq!(oracle.size(&[2, 3], &Budget::default())?.to_string(), "100");
/// assert_eq!(oracle.size(&[2, 3], &Budget::default())?.to_string(), "100");
/// assert_eq!((oracle.calls().intersection, oracle.calls().cache_hits), (2, 1));
/// # Ok::<(), limitgen::Error>(())
/// ```
pub struct Exact {
    family: Family,
    testers: Store<usize, Tester>,
    intersections: Store<Selection, LazyIntersection>,
    /// The last intersection found infinite. The next question usually adds one language to it.
    last_pump: Option<(Vec<usize>, Pump)>,
    /// Without and with finite languages.
    closures: [ClosureState; 2],
}

#[derive(Default)]
enum ClosureState {
    #[default]
    NotBegun,
    Following(FamilyClosure),
    Unknown,
    /// This many examples say too little.
    Waiting(usize),
    /// It passed this limit once, and is not tried again in every round.
    TooCostly(Error),
}

impl Exact {
    /// An oracle for this family.
    pub fn new(family: &Family) -> Self {
        Self {
            family: family.clone(),
            testers: Store::new(allowance::TESTER_STORE),
            intersections: Store::new(allowance::INTERSECTION_STORE),
            last_pump: None,
            closures: Default::default(),
        }
    }

    /// Asks about two languages, and names them if that passes a limit.
    fn ask_pair<T>(
        &self,
        first: usize,
        second: usize,
        ask: impl FnOnce(&Language, &Language) -> Result<T>,
    ) -> Result<T> {
        ask(&self.family.language(first)?, &self.family.language(second)?)
            .map_err(|error| self.name(error, &[first, second]))
    }

    /// Says in an error which languages were asked about.
    fn name(&self, error: Error, indices: &[usize]) -> Error {
        let Some(last) = indices.last().and_then(|&index| self.family.get(index).ok()?) else { return error };
        match indices.len() - 1 {
            0 => error.about(quoted(&last.name)),
            others => {
                error.about(format!("{} with {others} more of the family's languages", quoted(&last.name)))
            }
        }
    }

    fn find_extent(&mut self, indices: &[usize], budget: &Budget) -> Result<Extent> {
        if let Some((known, pump)) = &self.last_pump
            && let Some((&added, earlier)) = indices.split_last()
            && known == earlier
            && let Some(pump) = narrow_pump(pump, &self.family.language(added)?, budget)?
        {
            return Ok(Extent::Infinite(pump));
        }
        budget.spend(STEPS_PER_LANGUAGE * indices.len())?;
        LazyIntersection::new(Selection::of(indices).parts(&self.family)?).ask(Question::Extent, budget)
    }

    fn intersection(
        &mut self,
        set: &Selection,
        seen: &Seen,
        budget: &Budget,
    ) -> Result<&mut LazyIntersection> {
        self.intersections.entry(set, budget, || {
            budget.spend(STEPS_PER_LANGUAGE * set.languages.len())?;
            let mut parts = set.parts(&self.family)?;
            parts.extend(seen.wanted.clone());
            Ok(LazyIntersection::new(parts))
        })
    }

    /// A test for which the tester must first be made, or be made faster.
    #[inline(never)]
    fn prepare_and_test(&mut self, index: usize, string: &str, budget: &Budget) -> Result<bool> {
        let Some(mut tester) = self.testers.take(&index) else {
            let tester = Tester::new(self.family.language(index)?);
            let verdict = tester.contains(string, budget)?;
            // Most languages fail their first test and are never asked again.
            if verdict {
                self.testers.insert(index, tester, budget);
            }
            return Ok(verdict);
        };
        tester.speed_up(budget.bytes_for(allowance::OTHER_STORE), budget)?;
        let verdict = tester.contains(string, budget);
        self.testers.insert(index, tester, budget);
        verdict
    }

    fn begin_closure(&self, with_finite: bool, budget: &Budget) -> Result<ClosureState> {
        if self.family.len()?.is_some_and(|length| length <= self.family.default_horizon()) {
            return Ok(ClosureState::Unknown);
        }
        match FamilyClosure::new(&self.family, with_finite, budget) {
            Err(error) if error.kind() == ErrorKind::Unsupported => Ok(ClosureState::Unknown),
            closure => closure.map(ClosureState::Following),
        }
    }

    fn follow_closure(
        &mut self,
        examples: &StringSet,
        with_finite: bool,
        budget: &Budget,
    ) -> Result<Closure> {
        let slot = usize::from(with_finite);
        let begins = match self.closures[slot] {
            ClosureState::Waiting(too_few) => examples.len() > too_few,
            ref state => matches!(state, ClosureState::NotBegun),
        };
        if begins {
            self.closures[slot] = self.begin_closure(with_finite, budget)?;
        }
        match &mut self.closures[slot] {
            ClosureState::Following(closure) => match closure.of(examples, budget) {
                Err(error) if error.kind() == ErrorKind::Unsupported => {
                    self.closures[slot] = ClosureState::Waiting(examples.len());
                    Ok(Closure::Unknown)
                }
                strings => Ok(strings?.map_or(Closure::NothingFits, Closure::Strings)),
            },
            ClosureState::TooCostly(limit) => Err(limit.clone()),
            _ => Ok(Closure::Unknown),
        }
    }
}

impl Membership for Exact {
    #[inline]
    fn contains(&mut self, index: usize, string: &str, budget: &Budget) -> Result<bool> {
        let verdict = match self.testers.get(&index) {
            Some(tester) if !tester.is_due_for_speed_up() => tester.contains(string, budget),
            _ => self.prepare_and_test(index, string, budget),
        };
        verdict.map_err(|error| self.name(error, &[index]))
    }
}

impl Inclusion for Exact {
    fn is_subset(&mut self, inner: usize, outer: usize, budget: &Budget) -> Result<bool> {
        self.ask_pair(inner, outer, |inner, outer| inner.is_subset(outer, budget))
    }

    fn difference(&mut self, first: usize, second: usize, budget: &Budget) -> Result<Finiteness> {
        self.ask_pair(first, second, |first, second| (first - second).finiteness(budget))
    }

    fn separator(&mut self, first: usize, second: usize, budget: &Budget) -> Result<Option<String>> {
        self.ask_pair(first, second, |first, second| {
            let sides = [first - second, second - first];
            let least = [sides[0].least(budget)?, sides[1].least(budget)?];
            Ok(least.into_iter().flatten().min_by(|a, b| shortlex_order(a, b)).map(str::to_owned))
        })
    }
}

impl Intersection for Exact {
    fn extent(&mut self, indices: &[usize], budget: &Budget) -> Result<Extent> {
        let extent = self.find_extent(indices, budget).map_err(|error| self.name(error, indices))?;
        if let Extent::Infinite(pump) = &extent {
            self.last_pump = Some((indices.to_vec(), pump.clone()));
        }
        Ok(extent)
    }

    fn size(&mut self, indices: &[usize], budget: &Budget) -> Result<Size> {
        Language::all(Selection::of(indices).parts(&self.family)?)
            .size(budget)
            .map_err(|error| self.name(error, indices))
    }

    fn unused(&mut self, set: &Selection, seen: &Seen, budget: &Budget) -> Result<Option<String>> {
        let found = self.intersection(set, seen, budget)?.any_unused(seen, budget);
        found.map_err(|error| self.name(error, &set.languages))
    }

    fn pick(
        &mut self,
        set: &Selection,
        order: Order,
        seen: &Seen,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let intersection = self.intersection(set, seen, budget)?;
        match order {
            Order::Least => intersection.least_unused(seen, budget),
            Order::Random(random) => intersection.random_unused(seen, random, budget),
        }
    }

    fn closure(&mut self, examples: &StringSet, with_finite: bool, budget: &Budget) -> Result<Closure> {
        if let ClosureState::Unknown = self.closures[usize::from(with_finite)] {
            return Ok(Closure::Unknown);
        }
        let closure = budget
            .child_scope(allowance::CLOSURE.steps, || self.follow_closure(examples, with_finite, budget));
        if let Err(error) = &closure {
            self.closures[usize::from(with_finite)] = if error.is_limit() {
                ClosureState::TooCostly(error.clone())
            } else {
                ClosureState::NotBegun
            };
        }
        closure.map_err(|error| error.about(allowance::CLOSURE.purpose))
    }

    fn loosened_closures(&self) -> &[Language] {
        match &self.closures[usize::from(true)] {
            ClosureState::Following(closure) => &closure.loosened,
            _ => &[],
        }
    }
}

impl Oracle for Exact {}
