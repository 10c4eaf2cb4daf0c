//! The strings of a player's set that are outside the target.

use num_bigint::BigUint;

use crate::automaton::{Extent, Question};
use crate::error::Result;
use crate::family::Family;
use crate::language::{Language, LazyIntersection, Size};
use crate::limits::Budget;
use crate::limits::allowance::VERDICT;
use crate::oracle::{Seen, Selection};

pub(super) struct Excess {
    pub set: Selection,
    strings: LazyIntersection,
    /// `None` if counting them passed the limits.
    size: Option<Size>,
    /// How many of them are among the inputs and outputs taken so far.
    used: usize,
    inputs_taken: usize,
    outputs_taken: usize,
}

impl Excess {
    pub fn new(set: &Selection, family: &Family, target: &Language, budget: &Budget) -> Result<Self> {
        let parts = [vec![!target], set.parts(family)?].concat();
        let mut strings = LazyIntersection::new(parts.clone());
        let size = budget.within(VERDICT, || match strings.ask(Question::Extent, budget)? {
            Extent::Empty => Ok(0.into()),
            Extent::Finite(_) => Language::all(parts).finite_size(budget),
            Extent::Infinite(_) => Ok(Size::Infinite),
        })?;
        Ok(Self { set: set.clone(), strings, size, used: 0, inputs_taken: 0, outputs_taken: 0 })
    }

    /// How many of them the player could still write. With `repeats`, its outputs use none up.
    pub fn unused(&mut self, seen: &Seen, repeats: bool, budget: &Budget) -> Result<Option<Size>> {
        let Some(Size::Finite(size)) = &self.size else { return Ok(self.size.clone()) };
        let Seen { examples, outputs, .. } = seen;
        let written = if repeats { 0 } else { outputs.len() };
        // A string that was both shown and written counts once, for whichever was taken first.
        let was_taken_as_output = |input| outputs.position(input).is_some_and(|at| at < self.outputs_taken);
        let new_inputs = examples.since(self.inputs_taken).filter(|&input| !was_taken_as_output(input));
        let new_outputs = outputs
            .iter()
            .take(written)
            .skip(self.outputs_taken)
            .filter(|&output| !examples.contains(output));
        let (mut newly_used, mut test) = (0, budget.account().budget());
        for string in new_inputs.chain(new_outputs) {
            test.next_question();
            newly_used += usize::from(self.strings.contains(string, &test)?);
        }
        (self.used, self.inputs_taken, self.outputs_taken) =
            (self.used + newly_used, examples.len(), written);
        Ok(Some(Size::Finite(size - BigUint::from(self.used))))
    }
}
