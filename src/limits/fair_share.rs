//! Many questions on all cores, with answers that do not depend on the number of cores.

use rayon::prelude::*;

use super::allowance::{Allowance, LEAST_SHARE};
use super::{Account, Budget};
use crate::error::{LimitReached, Result};

/// The steps spent are added up after each batch of this many questions.
const BATCH: usize = 500;

pub(crate) struct Answer<A> {
    /// `None` if the limits allowed no answer at all.
    pub value: Option<A>,
    /// The limits that made the answer incomplete.
    pub shortfalls: Vec<LimitReached>,
}

/// Asks every question on a budget of `steps`, and returns the results in order.
///
/// The threads divide the account's memory. A question that needs more than its thread's part is
/// asked again once the others are done, so each ends as if it had had all the memory.
pub(crate) fn ask_in_parallel<Q: Sync, A: Send>(
    questions: &[Q],
    account: &Account,
    steps: u64,
    ask: impl Fn(&Q, &mut Budget) -> Result<A> + Sync,
) -> Vec<Result<A>> {
    let threads = rayon::current_num_threads().min(questions.len());
    let ask_beside_others = |question| {
        let mut budget = Budget::new(account.clone(), steps).beside_other_threads(threads);
        let result = ask(question, &mut budget);
        (!budget.needs_more_memory()).then_some(result)
    };
    let results: Vec<_> = questions.par_iter().with_max_len(1).map(ask_beside_others).collect();
    let ask_alone = |question| ask(question, &mut Budget::new(account.clone(), steps));
    results
        .into_iter()
        .zip(questions)
        .map(|(result, question)| result.unwrap_or_else(|| ask_alone(question)))
        .collect()
}

/// Divides an allowance equally among the questions. Those that fall short are asked again with what
/// the others left over, for as long as that at least triples their share.
///
/// On a very long list an equal share would answer nothing. So each question gets a least share, until
/// the allowance is spent, or half of it has been wasted on questions that fell short.
pub(crate) fn fair_share<Q: Sync, A: Send>(
    questions: &[Q],
    account: &Account,
    allowance: Allowance,
    ask: impl Fn(&Q, &Budget) -> Result<A> + Sync,
) -> Result<Vec<Answer<A>>> {
    let total = account.steps_for(allowance);
    let ask_one = |&question: &usize, budget: &mut Budget| {
        let value = budget.unless_limit(allowance.purpose, ask(&questions[question], budget))?;
        Ok((Answer { value, shortfalls: budget.take_shortfalls() }, budget.steps()))
    };
    let mut answers: Vec<Answer<A>> =
        questions.iter().map(|_| Answer { value: None, shortfalls: Vec::new() }).collect();
    let mut open: Vec<usize> = (0..questions.len()).collect();
    let (mut left, mut wasted, mut last_share) = (total, 0u64, None::<u64>);
    while !open.is_empty() {
        let equal_share = left / open.len().max(2) as u64;
        let share = equal_share.max(total / LEAST_SHARE);
        if last_share.is_some_and(|last| share <= last.saturating_mul(3)) {
            break;
        }
        for batch in open.chunks(BATCH) {
            let steps = if left == 0 || wasted > total / 2 { equal_share } else { share };
            for (&question, result) in batch.iter().zip(ask_in_parallel(batch, account, steps, ask_one)) {
                let (answer, spent) = result?;
                left = left.saturating_sub(spent);
                if !answer.shortfalls.is_empty() {
                    wasted = wasted.saturating_add(spent);
                }
                let value = answer.value.or(answers[question].value.take());
                answers[question] = Answer { value, ..answer };
            }
        }
        open.retain(|&question| !answers[question].shortfalls.is_empty());
        last_share = Some(share);
    }
    Ok(answers)
}
