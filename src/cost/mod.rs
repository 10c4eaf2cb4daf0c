//! What the oracles and the algorithms cost on a family, as the number of languages grows.

mod questions;

use std::sync::Arc;
use std::time::Instant;

use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::error::{Error, LimitReached, Result, merge_shortfalls};
use crate::family::{Family, Member};
use crate::generator::Algorithm;
use crate::language::{LazyIntersection, Random, StringSet};
use crate::limits::allowance::{COST_CHOICE, COST_CHOICE_ONE_LANGUAGE, COST_ONE_SERIES};
use crate::limits::{Account, Budget, Limits, Spent, Tally, Weigh, allowance};
use crate::oracle::Seen;
use questions::{Measured, ORACLES};

/// Subfamilies are chosen among this many languages, unless the plan asks for more.
const CANDIDATES: usize = 2000;
/// The search for languages that share a string starts from this many places in the family.
const STARTS: usize = 4;

/// A measurement of more steps than this is timed three times, not five.
const COSTLY: u64 = 1_000_000;

/// What to measure.
#[derive(Clone, Debug)]
pub struct Plan {
    /// The largest number of languages.
    pub languages: usize,
    /// The rounds that each algorithm plays.
    pub rounds: usize,
    /// Chooses the random subfamilies.
    pub seed: u64,
    /// Each series of measurements gets a twenty-fifth of the steps.
    pub limits: Limits,
}

impl Default for Plan {
    fn default() -> Self {
        Self { languages: 32, rounds: 20, seed: 0, limits: Limits::default() }
    }
}

/// One measurement. For an algorithm, `calls`, `states` and the times are means over its rounds.
#[derive(Clone, Debug, serde::Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// `oracle` or `algorithm`.
    pub kind: &'static str,
    /// An algorithm's name; or `membership`, `inclusion`, `intersection` (the lazy search),
    /// `full product` (the same question on the whole product) or `intersection size`.
    pub name: &'static str,
    /// `sharing` if the languages have a string in common, else `random`.
    pub subfamily: &'static str,
    /// How many languages there were.
    pub languages: usize,
    /// Oracle calls, or `None` if the budget ran out.
    pub calls: Option<f64>,
    /// States of products and subset constructions explored.
    pub states: f64,
    /// The most bytes that one construction held.
    pub bytes: u64,
    /// Wall-clock time: the median of the runs.
    pub seconds: f64,
    /// That of the fastest run.
    pub fastest: f64,
    /// That of the slowest.
    pub slowest: f64,
    /// How often it was timed, each time with nothing cached: five times, or three if it is costly, or once
    /// if the budget ran out.
    pub runs: usize,
    /// The result, or `None` if the budget ran out. Larger subfamilies are then not tried.
    pub answer: Option<String>,
}

/// Why some series end before the planned number of languages.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Caveats {
    /// How many of the family's languages were to be measured.
    pub languages: usize,
    /// How many of them were found to share a string. The `sharing` rows go no further.
    pub sharing: usize,
    /// The limits that cut a series short, or that search.
    pub limits_reached: Vec<LimitReached>,
}

/// Measures on ever larger subfamilies, on one thread, and hands over each row as it is done.
///
/// ```
/// use limitgen::cost::{Plan, cost};
/// use limitgen::{Family, Loading};
///
/// let mut rows = Vec::new();
/// let plan = Plan { languages: 8, rounds: 0, ..Plan::default() };
/// cost(&Family::open("words", &Loading::default())?, &plan, |row| Ok::<_, limitgen::Error>(rows.push(row)))?;
/// let states = |name| rows.iter().rfind(|row| row.name == name).unwrap().states;
/// assert!(states("full product") > 10.0 * states("intersection"));
/// # Ok::<(), limitgen::Error>(())
/// ```
///
/// # Errors
/// A limit while building the languages, the error of building one, or that of `deliver`.
pub fn cost<E: From<Error>>(
    family: &Family,
    plan: &Plan,
    deliver: impl FnMut(Measurement) -> Result<(), E>,
) -> Result<Caveats, E> {
    let candidates = family.len()?.unwrap_or(plan.languages).min(CANDIDATES.max(plan.languages));
    let (mut random, account) = family.hold(candidates, &plan.limits)?;
    let account = account.less(account.bytes_for(allowance::SESSION_STORES))?;
    let mut limits_reached = Vec::new();
    let sharing = most_that_share(&random, plan.languages, &account, &mut limits_reached)?;
    random.shuffle(&mut Random::seed_from_u64(plan.seed));
    random.truncate(plan.languages);

    let mut meter = Meter { account, limits_reached, deliver };
    for (subfamily, members) in [("sharing", &sharing), ("random", &random)] {
        for (name, question) in ORACLES {
            meter.measure(Series { kind: "oracle", name, subfamily, rounds: 1 }, members, question)?;
        }
    }
    if plan.rounds > 0 {
        meter.measure_algorithms(&sharing, plan.rounds)?;
    }
    Ok(Caveats { languages: random.len(), sharing: sharing.len(), limits_reached: meter.limits_reached })
}

/// The rows that differ only in their number of languages.
#[derive(Clone, Copy)]
struct Series {
    kind: &'static str,
    name: &'static str,
    subfamily: &'static str,
    rounds: usize,
}

/// One run of one measurement. Only its time differs from that of another.
struct Run {
    measured: Option<Measured>,
    spent: Spent,
    steps: u64,
    shortfalls: Vec<LimitReached>,
    seconds: f64,
}

struct Meter<D> {
    account: Account,
    limits_reached: Vec<LimitReached>,
    deliver: D,
}

impl<E: From<Error>, D: FnMut(Measurement) -> Result<(), E>> Meter<D> {
    /// Measures ever more of `members`, until they or the series' steps run out.
    fn measure(
        &mut self,
        series: Series,
        members: &[Member],
        ask: impl Fn(&Family, usize, &Budget) -> Result<Measured>,
    ) -> Result<(), E> {
        let Series { kind, name, subfamily, rounds } = series;
        let mut steps_left = self.account.steps_for(COST_ONE_SERIES);
        for count in counts(members.len()) {
            let run = || self.run(&members[..count], steps_left, &ask);
            let Run { measured, spent, steps, shortfalls, seconds } = run()?;
            let (mut times, gave_up) = (vec![seconds], measured.is_none());
            while !gave_up && times.len() < if steps > COSTLY { 3 } else { 5 } {
                times.push(run()?.seconds);
            }
            times.sort_by(f64::total_cmp);
            steps_left -= steps;
            merge_shortfalls(&mut self.limits_reached, shortfalls);
            (self.deliver)(Measurement {
                kind,
                name,
                subfamily,
                languages: count,
                calls: measured.as_ref().map(|measured| measured.calls as f64 / rounds as f64),
                states: spent.states as f64 / rounds as f64,
                bytes: spent.peak_bytes,
                seconds: times[times.len() / 2] / rounds as f64,
                fastest: times[0] / rounds as f64,
                slowest: times[times.len() - 1] / rounds as f64,
                runs: times.len(),
                answer: measured.map(|measured| measured.answer),
            })?;
            if gave_up {
                break;
            }
        }
        Ok(())
    }

    fn run(
        &self,
        members: &[Member],
        steps: u64,
        ask: &impl Fn(&Family, usize, &Budget) -> Result<Measured>,
    ) -> Result<Run> {
        let family = without_caches(members, &self.account.budget())?;
        let (tally, mut account) = (Arc::new(Tally::default()), self.account.clone());
        account.limits.tally = Some(tally.clone());
        let (budget, start) = (Budget::new(account, steps), Instant::now());
        let measured = budget.unless_limit(COST_ONE_SERIES.purpose, ask(&family, members.len(), &budget))?;
        let (seconds, steps, shortfalls) =
            (start.elapsed().as_secs_f64(), budget.steps(), budget.take_shortfalls());
        // A budget adds to its tally when it is dropped.
        drop(budget);
        Ok(Run { measured, spent: tally.spent(), steps, shortfalls, seconds })
    }

    /// The inputs are found first, so that all algorithms get the same ones and none pays for them.
    fn measure_algorithms(&mut self, members: &[Member], rounds: usize) -> Result<(), E> {
        let budget = self.account.budget_for(COST_ONE_SERIES);
        let mut inputs_held = budget.reservation();
        let mut games: Vec<(usize, Result<StringSet>)> = Vec::new();
        for count in counts(members.len()) {
            let inputs = without_caches(&members[..count], &budget)
                .and_then(|family| questions::inputs(&family, count, rounds, &budget));
            let inputs = inputs.and_then(|inputs| inputs_held.add(inputs.bytes()).map(|()| inputs));
            games.push((count, inputs));
            if games[games.len() - 1].1.is_err() {
                break;
            }
        }
        self.account = budget.account();
        for (name, algorithm) in
            Algorithm::ALL.into_iter().filter(|&(_, algorithm)| algorithm != Algorithm::Representative)
        {
            self.measure(
                Series { kind: "algorithm", name, subfamily: "sharing", rounds },
                members,
                |family, count, budget| {
                    let (_, inputs) = &games[games.partition_point(|&(smaller, _)| smaller < count)];
                    let inputs = inputs.as_ref().map_err(Error::clone)?;
                    questions::play(algorithm, family, count, inputs.iter().cycle().take(rounds), budget)
                },
            )?;
        }
        Ok(())
    }
}

/// 2, 3, 4, 6, 9 and so on, up to `most`.
fn counts(most: usize) -> impl Iterator<Item = usize> {
    let next = move |&count: &usize| (count < most).then(|| (count + count / 2).min(most));
    std::iter::successors(Some(most.min(2)).filter(|&count| count > 0), next)
}

/// Copies without their cached answers, so that each row pays for its own work.
fn without_caches(members: &[Member], budget: &Budget) -> Result<Family> {
    let copies =
        members.iter().map(|member| Ok((member.name.to_string(), member.language.without_cache(budget)?)));
    Ok(Family::from_languages(copies.collect::<Result<Vec<_>>>()?))
}

/// Up to `most` languages that share a string: the best of a greedy choice from a few starts.
fn most_that_share(
    members: &[Member],
    most: usize,
    account: &Account,
    limits_reached: &mut Vec<LimitReached>,
) -> Result<Vec<Member>> {
    let (mut best, mut shortfalls) = (Vec::new(), Vec::new());
    for start in (0..members.len()).step_by(members.len().div_ceil(STARTS).max(1)) {
        let budget = account.budget_for(COST_CHOICE);
        let chosen = choose_sharing(members[start..].iter().chain(&members[..start]), most, &budget)?;
        if chosen.len() == most.min(members.len()) {
            return Ok(chosen);
        }
        shortfalls.extend(budget.take_shortfalls());
        if chosen.len() > best.len() {
            best = chosen;
        }
    }
    merge_shortfalls(limits_reached, shortfalls);
    Ok(best)
}

fn choose_sharing<'a>(
    candidates: impl Iterator<Item = &'a Member>,
    most: usize,
    budget: &Budget,
) -> Result<Vec<Member>> {
    let (mut chosen, mut shared) = (Vec::<Member>::new(), None::<String>);
    for candidate in candidates {
        if chosen.len() == most {
            break;
        }
        let string_of_all = || match &shared {
            Some(string) if candidate.language.contains(string, budget)? => Ok(shared.clone()),
            _ => {
                budget.spend(6 * chosen.len())?;
                let languages = chosen.iter().chain([candidate]).map(|member| member.language.clone());
                LazyIntersection::new(languages.collect()).any_unused(&Seen::default(), budget)
            }
        };
        if let Some(string) = budget.within(COST_CHOICE_ONE_LANGUAGE, string_of_all)?.flatten() {
            shared = Some(string);
            chosen.push(candidate.clone());
        }
    }
    Ok(chosen)
}
