//! The default pick: proposes variations of the examples, and tests them by membership alone. The
//! proposals get bolder only when the more modest ones keep failing.

use super::edits::edited;
use crate::error::Result;
use crate::language::{LazyIntersection, Random};
use crate::limits::{Budget, Store, Weigh, allowance};
use crate::oracle::{Membership, Seen, Selection};
use crate::shape::draw::{Boldness, Model, Refusals, Workspace};

/// An example is given up at one boldness after failing this many times in a row. Few examples must each
/// reach many strings, so together they get at least [`FAILURES_OF_ALL`].
const FAILURES_OF_ONE: usize = 8;
/// This many failures in a row also end any boldness past [`Boldness::Mixed`].
const FAILURES_OF_ALL: usize = 256;
/// Past this many examples, one more does not send the proposals back to the most modest.
const MANY_EXAMPLES: usize = 100;
/// The failures in a row that end single edits, and then several.
const FAILED_EDITS: [usize; 2] = [96, 256];

pub(super) struct Similar {
    model: Model,
    /// How many examples there were when it was made.
    modelled: usize,
    /// By the set's `within` part alone, since groups run out of proposals separately.
    searches: Store<Selection, Search>,
    /// The family's languages in the last set, as given and in the order of testing.
    languages: Vec<usize>,
    test_order: Vec<usize>,
    work: Workspace,
    /// The number of examples at the last question, and the step that it ended on.
    last_question: (usize, usize),
}

/// How far the proposals for one set have got.
struct Search {
    /// The parts of the set that are from outside the family, which the oracle cannot be asked about.
    outside: LazyIntersection,
    /// The model and the number of languages that the rest is for.
    made_for: (usize, usize),
    /// The position in the model's ladder. Past its end come the edits.
    step: usize,
    /// The examples that are not given up at this step. They take turns.
    plans: Vec<(usize, Refusals)>,
    turn: usize,
}

impl Weigh for Search {
    fn bytes(&self) -> usize {
        self.outside.bytes() + size_of_val(self.plans.as_slice())
    }
}

impl Search {
    fn go_to(&mut self, step: usize, model: &Model) {
        self.step = step;
        let plans = model.ladder.get(step).map_or(&[][..], |(_, plans)| plans);
        self.plans = plans.iter().map(|&plan| (plan, Refusals::default())).collect();
    }
}

impl Similar {
    pub fn new() -> Self {
        Self {
            model: Model::default(),
            modelled: 0,
            searches: Store::new(allowance::OTHER_STORE),
            languages: Vec::new(),
            test_order: Vec::new(),
            work: Workspace::default(),
            last_question: (0, 0),
        }
    }

    /// Makes the model anew if there are a quarter more examples. One among thousands changes little.
    pub fn catch_up(&mut self, seen: &Seen, random: &mut Random, budget: &Budget) -> Result<()> {
        if seen.examples.len() > self.modelled + self.modelled / 4 {
            self.modelled = seen.examples.len();
            let model = budget.try_within(allowance::MODEL, || Model::new(&seen.examples, random, budget))?;
            (self.model, self.last_question.1) = (model.unwrap_or_default(), 0);
        }
        Ok(())
    }

    pub fn find(
        &mut self,
        set: &Selection,
        seen: &Seen,
        oracle: &mut dyn Membership,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<String>> {
        if seen.examples.is_empty() {
            return Ok(None);
        }
        if self.languages != set.languages {
            self.languages.clone_from(&set.languages);
            self.test_order.clone_from(&set.languages);
        }
        let key = Selection { languages: Vec::new(), within: set.within.clone() };
        let search = self.searches.entry(&key, budget, || {
            let outside = LazyIntersection::new(set.within.iter().chain(&seen.wanted).cloned().collect());
            Ok(Search { outside, made_for: (0, 0), step: 0, plans: Vec::new(), turn: 0 })
        })?;
        // With fewer languages the set is larger, and modest proposals have a chance again.
        if search.made_for.0 != self.modelled || set.languages.len() < search.made_for.1 {
            // A set that has changed for one more of many examples has little more room than before.
            let (examples, step) = self.last_question;
            let goes_on = (MANY_EXAMPLES..seen.examples.len()).contains(&examples);
            search.go_to(if goes_on { step } else { 0 }, &self.model);
        }
        search.made_for = (self.modelled, set.languages.len());

        let mut is_in_set = |string: &str, outside: &mut LazyIntersection| -> Result<bool> {
            budget.spend(20 + 2 * string.len())?;
            Ok(outside.contains(string, budget)?
                && all_contain(&mut self.test_order, string, oracle, budget)?)
        };
        while let Some((boldness, all_plans)) = self.model.ladder.get(search.step) {
            self.last_question = (seen.examples.len(), search.step);
            let (patience, mut failures) = (FAILURES_OF_ONE.max(FAILURES_OF_ALL / all_plans.len()), 0);
            while !search.plans.is_empty() && (failures < FAILURES_OF_ALL || *boldness <= Boldness::Mixed) {
                search.turn = (search.turn + 1) % search.plans.len();
                for _ in 0..patience {
                    budget.spend(30)?;
                    // A used string would waste a test, and says nothing against the parts that were drawn.
                    let accepts =
                        |string: &str| Ok(seen.is_used(string) || is_in_set(string, &mut search.outside)?);
                    let (plan, refusals) = &mut search.plans[search.turn];
                    let proposed =
                        self.model.propose(*plan, *boldness, random, &mut self.work, refusals, accepts)?;
                    if let Some(string) = proposed.filter(|string| !seen.is_used(string)) {
                        return Ok(Some(string));
                    }
                }
                failures += patience;
                search.plans.swap_remove(search.turn);
            }
            search.go_to(search.step + 1, &self.model);
        }
        loop {
            let wander = search.step > self.model.ladder.len();
            for _ in 0..FAILED_EDITS[usize::from(wander)] {
                let string = edited(seen, wander, random);
                budget.spend(10 + 2 * string.len())?;
                if !seen.is_used(&string) && is_in_set(&string, &mut search.outside)? {
                    return Ok(Some(string));
                }
            }
            if wander {
                return Ok(None);
            }
            search.step += 1;
        }
    }
}

/// A language that rejects the string moves to the front, since it is likely to reject the next.
fn all_contain(
    languages: &mut [usize],
    string: &str,
    oracle: &mut dyn Membership,
    budget: &Budget,
) -> Result<bool> {
    for position in 0..languages.len() {
        if !oracle.contains(languages[position], string, budget)? {
            languages[..=position].rotate_right(1);
            return Ok(false);
        }
    }
    Ok(true)
}
