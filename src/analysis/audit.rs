//! Ordered lists of rules, where the first match wins: which rules can never be the first?

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::RoughSize;
use super::text_index::TextIndex;
use crate::error::{LimitReached, Result};
use crate::family::{Family, Member};
use crate::language::Language;
use crate::limits::allowance::{AUDIT, AUDIT_ONE_PAIR, TEXT_INDEX};
use crate::limits::{Account, Budget, Limits, Weigh, ask_in_parallel, fair_share};

/// A rule that is dead, or may be.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Rule {
    /// Its place in the list, from 1.
    pub index: usize,
    /// Its name.
    pub name: Arc<str>,
    /// What is wrong with it.
    #[serde(flatten)]
    pub finding: Finding,
    /// Why the finding is unknown.
    #[serde(skip)]
    pub limits_reached: Vec<LimitReached>,
}

/// Why a rule can never be the first to match.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(tag = "finding", rename_all = "lowercase")]
pub enum Finding {
    /// It matches nothing.
    Empty,
    /// Earlier rules match all that it does.
    Shadowed {
        /// Earlier rules that together do so, none of which can be left out.
        by: Vec<usize>,
    },
    /// The budget ran out before this was decided.
    Unknown,
}

/// The rules that can never be the first to match, in order. `progress` is called once for each
/// rule, from any thread.
///
/// ```
/// use limitgen::analysis::{Finding, audit};
/// use limitgen::{Family, Limits, Loading};
///
/// let rules = Family::from_patterns(&["[a-m]", "[n-z]", "[a-z]"], &Loading::default())?;
/// let dead = audit(&rules, &Limits::default(), &|| ())?;
/// assert_eq!((dead[0].index, &dead[0].finding), (3, &Finding::Shadowed { by: vec![1, 2] }));
/// # Ok::<(), limitgen::Error>(())
/// ```
///
/// # Errors
/// [`Unsupported`](crate::ErrorKind::Unsupported) unless the family is a finite list, or a limit if its
/// languages do not fit in memory together.
pub fn audit(family: &Family, limits: &Limits, progress: &(dyn Fn() + Sync)) -> Result<Vec<Rule>> {
    let (members, account) = family.hold(family.list_length_for("audit")?, limits)?;
    let index = TextIndex::new(&members, account.bytes_for(TEXT_INDEX))?;
    let account = account.less(index.bytes())?;
    let places: Vec<_> = (0..members.len()).map(|place| (place, AtomicBool::new(false))).collect();
    let answers = fair_share(&places, &account, AUDIT, |(place, was_counted), budget| {
        let finding = examine(&members[*place].language, &members[..*place], &index, budget);
        if !was_counted.swap(true, Ordering::Relaxed) {
            progress();
        }
        finding
    })?;
    let mut rules = Vec::new();
    for (member, answer) in members.into_iter().zip(answers) {
        if let Some(finding) = answer.value.unwrap_or(Some(Finding::Unknown)) {
            rules.push(Rule {
                index: member.index,
                name: member.name,
                finding,
                limits_reached: answer.shortfalls,
            });
        }
    }
    Ok(rules)
}

/// A string of the rule that no earlier rule matches shows that it is alive, and then there is no
/// finding. If an earlier rule matches the string, that rule is subtracted and the search goes on.
fn examine(
    rule: &Language,
    earlier: &[Member],
    index: &TextIndex,
    budget: &Budget,
) -> Result<Option<Finding>> {
    // The latest comes first: it matched what all the others left, so it is the likeliest to suffice.
    let without =
        |by: &[(usize, Language)]| rule - &Language::any(by.iter().rev().map(|(_, earlier)| earlier.clone()));
    let (mut by, mut rest, mut alive) = (Vec::new(), rule.clone(), budget.reservation());
    while let Some(witness) = rest.witness(budget)? {
        let Some(member) = first_match(earlier, index, witness, budget)? else { return Ok(None) };
        // It takes part in many searches, which should not all pay for preparing it.
        let prepared = member.language.prepared_for_reuse(budget)?;
        alive.add(prepared.bytes())?;
        by.push((member.index, prepared));
        rest = without(&by);
    }
    // Drop the rules that the others make needless.
    for spare in (0..by.len()).rev() {
        let shadowing = by.remove(spare);
        if !without(&by).is_empty(budget)? {
            by.push(shadowing);
        }
    }
    let mut by: Vec<usize> = by.iter().map(|&(index, _)| index).collect();
    by.sort_unstable();
    Ok(Some(if by.is_empty() { Finding::Empty } else { Finding::Shadowed { by } }))
}

fn first_match<'a>(
    rules: &'a [Member],
    index: &TextIndex,
    string: &str,
    budget: &Budget,
) -> Result<Option<&'a Member>> {
    for rule in index.may_hold(string, rules.len(), budget)?.map(|place| &rules[place]) {
        // On a long list, fetching the next rule's automaton costs more than the test.
        budget.spend(3)?;
        if rule.language.contains(string, budget)? {
            return Ok(Some(rule));
        }
    }
    Ok(None)
}

/// How two languages of a list lie to each other. `None` is for a question that ran out of budget.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Pair {
    /// The index of the earlier one.
    pub i: usize,
    /// The index of the later one.
    pub j: usize,
    /// How many strings they share.
    pub common: RoughSize,
    /// Whether the earlier lies inside the later.
    pub i_in_j: Option<bool>,
    /// Whether the later lies inside the earlier.
    pub j_in_i: Option<bool>,
    /// The least string that they share. `None` also if there is none.
    pub both: Option<String>,
    /// Why an answer is missing.
    #[serde(skip)]
    pub limits_reached: Vec<LimitReached>,
}

/// Every pair i < j of a finite list, in order. `render` gets the pairs of one `i`, on any thread,
/// and `deliver` gets its results in order.
///
/// # Errors
/// Those of [`audit`], and those of `deliver`.
pub fn audit_pairs<T: Send, E: From<crate::Error>>(
    family: &Family,
    limits: &Limits,
    render: impl Fn(Vec<Pair>) -> T + Sync,
    mut deliver: impl FnMut(T) -> Result<(), E>,
) -> Result<(), E> {
    const ROWS_AT_ONCE: usize = 64;
    let (members, account) = family.hold(family.list_length_for("audit")?, limits)?;
    let steps = account.steps_for(AUDIT_ONE_PAIR);
    let (members, account) = pin_all(&members, &account, steps)?;
    let places: Vec<usize> = (0..members.len()).collect();
    let row = |&place: &usize, budget: &mut Budget| {
        let pairs = members[place + 1..].iter().map(|later| pair(&members[place], later, budget));
        Ok(render(pairs.collect::<Result<_>>()?))
    };
    for batch in places.chunks(ROWS_AT_ONCE) {
        for rendered in ask_in_parallel(batch, &account, steps, row) {
            deliver(rendered?)?;
        }
    }
    Ok(())
}

/// Every automaton is needed for every row, so all are built once and must fit in memory together.
fn pin_all(members: &[Member], account: &Account, steps: u64) -> Result<(Vec<Member>, Account)> {
    let total_bytes = AtomicUsize::new(0);
    let memory_left = || {
        account
            .less(total_bytes.load(Ordering::Relaxed))
            .map_err(|error| error.about("the languages together"))
    };
    let pinned = ask_in_parallel(members, account, steps, |member, budget| {
        memory_left()?;
        // One that is too costly fails again, and is reported, in each of its pairs.
        let pinned = budget.unless_limit(AUDIT_ONE_PAIR.purpose, member.language.pinned(budget))?;
        let language = pinned.unwrap_or_else(|| member.language.clone());
        if language.identity() != member.language.identity() {
            total_bytes.fetch_add(language.bytes(), Ordering::Relaxed);
        }
        Ok(Member { language, ..member.clone() })
    });
    Ok((pinned.into_iter().collect::<Result<_>>()?, memory_left()?))
}

fn pair(first: &Member, second: &Member, budget: &mut Budget) -> Result<Pair> {
    budget.next_question();
    let least =
        budget.unless_limit(AUDIT_ONE_PAIR.purpose, first.language.least_shared(&second.language, budget))?;
    let are_disjoint = least == Some(None);
    let mut is_inside = |inner: &Language, outer: &Language| {
        budget.next_question();
        let verdict = if are_disjoint {
            inner.witness(budget).map(|witness| witness.is_none())
        } else {
            inner.is_subset(outer, budget)
        };
        budget.unless_limit(AUDIT_ONE_PAIR.purpose, verdict)
    };
    let i_in_j = is_inside(&first.language, &second.language)?;
    let j_in_i = is_inside(&second.language, &first.language)?;
    budget.next_question();
    // The size of one language is counted once, however many others hold it.
    let common = match (i_in_j, j_in_i) {
        _ if are_disjoint => RoughSize::Exact(0.into()),
        (Some(true), _) => RoughSize::of(&[&first.language], AUDIT_ONE_PAIR.purpose, budget)?,
        (_, Some(true)) => RoughSize::of(&[&second.language], AUDIT_ONE_PAIR.purpose, budget)?,
        _ => RoughSize::of(&[&first.language, &second.language], AUDIT_ONE_PAIR.purpose, budget)?,
    };
    Ok(Pair {
        i: first.index,
        j: second.index,
        common,
        i_in_j,
        j_in_i,
        both: least.flatten(),
        limits_reached: budget.take_shortfalls(),
    })
}
