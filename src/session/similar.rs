//! The default pick: proposes edits of the examples, and tests them by membership alone. The proposals
//! get bolder only when the more modest ones keep failing.

use rand::RngExt;

use super::proposal::{Boldness, Donors, Proposal, below};
use crate::error::Result;
use crate::language::{LazyIntersection, Random};
use crate::limits::{Budget, Store, Weigh, allowance};
use crate::oracle::{Membership, Seen, Selection};

/// Each level, with the failures in a row that end it.
const LEVELS: [(Boldness, usize); 5] = [
    (Boldness::Splice, 12),
    (Boldness::WithinShown, 64),
    (Boldness::LastCharacter, 64),
    (Boldness::OneEdit, 96),
    (Boldness::Wander, 256),
];

/// Examples lend to those within about this many lines. Reaching all over a huge file would cost a
/// cache miss each time, and give no better strings.
const NEARBY: usize = 1024;

pub(super) struct Similar {
    /// By the set's `within` part alone, since groups run out of proposals separately.
    outsiders: Store<Selection, Outsider>,
    /// The family's languages in the last set, as given and in the order of testing.
    languages: Vec<usize>,
    test_order: Vec<usize>,
    /// The number of examples when the levels last started over.
    examples_at_restart: usize,
    /// The examples take turns as the base.
    turn: usize,
    proposal: Proposal,
}

/// The part of a set that is from outside the family, which the oracle cannot be asked about.
struct Outsider {
    strings: LazyIntersection,
    /// The position in [`LEVELS`] to go on from, and the restart that it belongs to.
    level: usize,
    examples_at_restart: usize,
}

impl Weigh for Outsider {
    fn bytes(&self) -> usize {
        self.strings.bytes()
    }
}

impl Similar {
    pub fn new() -> Self {
        Self {
            outsiders: Store::new(allowance::OTHER_STORE),
            languages: Vec::new(),
            test_order: Vec::new(),
            examples_at_restart: 0,
            turn: 0,
            proposal: Proposal::default(),
        }
    }

    pub fn find(
        &mut self,
        set: &Selection,
        seen: &Seen,
        oracle: &mut dyn Membership,
        random: &mut Random,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let examples = seen.examples.len();
        if examples == 0 {
            return Ok(None);
        }
        if self.languages != set.languages {
            self.languages.clone_from(&set.languages);
            self.test_order.clone_from(&set.languages);
        }
        // New examples give new splices, but one among thousands gives few.
        if examples > self.examples_at_restart + self.examples_at_restart / 32 {
            self.examples_at_restart = examples;
        }
        let key = Selection { languages: Vec::new(), within: set.within.clone() };
        let outsider = self.outsiders.entry(&key, budget, || {
            Ok(Outsider {
                strings: LazyIntersection::new(set.within.iter().cloned().collect()),
                level: 0,
                examples_at_restart: 0,
            })
        })?;
        if outsider.examples_at_restart != self.examples_at_restart {
            (outsider.level, outsider.examples_at_restart) = (0, self.examples_at_restart);
        }
        loop {
            let (boldness, tries) = LEVELS[outsider.level];
            for _ in 0..tries {
                self.turn += 1;
                let (base, donors) = base_and_donors(self.turn % examples, boldness, seen, random);
                budget.spend(30 + 4 * base.len())?;
                let string = self.proposal.make(base, boldness, &donors, random);
                if !seen.is_used(&string)
                    && outsider.strings.contains(&string, budget)?
                    && all_contain(&mut self.test_order, &string, oracle, budget)?
                {
                    return Ok(Some(string));
                }
            }
            if boldness == Boldness::Wander {
                return Ok(None);
            }
            outsider.level += 1;
        }
    }
}

/// The string to edit, which is the example at `position` or sometimes a recent output.
fn base_and_donors<'a>(
    position: usize,
    boldness: Boldness,
    seen: &'a Seen,
    random: &mut Random,
) -> (&'a str, Donors<'a>) {
    let Seen { examples, outputs } = seen;
    let base = if boldness == Boldness::Wander && !outputs.is_empty() && random.random_bool(0.5) {
        &outputs[outputs.len() - 1 - below(outputs.len().min(NEARBY), random)]
    } else {
        &examples[position]
    };
    let first = position.saturating_sub(NEARBY / 2).min(examples.len().saturating_sub(NEARBY));
    (base, Donors { examples, nearby: first..examples.len().min(first + NEARBY) })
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
