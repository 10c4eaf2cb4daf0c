//! The numbers of [`check`](super::check) that bound how many examples a family needs. All speak of its
//! infinite languages.

use std::cmp::Reverse;

use super::checker::Checker;
use super::complexity::{Core, CoreSearch};
use super::{FeedbackGame, ParetoOrder, Quantity, Report, RoughSize, Verdict, noisy};
use crate::automaton::Finiteness;
use crate::error::Result;
use crate::family::Member;
use crate::language::Language;
use crate::limits::{Budget, Weigh, allowance};

/// A language's largest core, and the search that found it if the Pareto order can reuse that.
pub(super) type FoundCore = (Core, Option<CoreSearch>);

/// A search is kept only if it fits in `room`.
pub(super) fn largest_cores(members: &[Member], room: usize, checker: &Checker) -> Result<Vec<FoundCore>> {
    // Later languages cost more, and threads are best kept busy by starting with the costliest.
    let places: Vec<usize> = (0..members.len()).rev().collect();
    let found = checker.ask_each(&places, allowance::CHECK_COMPLEXITIES, |&place, budget| {
        let mut search = CoreSearch::new(&members[place].language);
        let core = search.among(&members[..place], budget)?;
        let is_useful = core.size.exact && !core.others.is_empty() && search.bytes() <= room;
        Ok((core, is_useful.then_some(search)))
    })?;
    Ok(found.into_iter().rev().map(Option::unwrap_or_default).collect())
}

/// The cores again, and each language's m*.
pub(super) fn pareto_scores(
    members: &[Member],
    cores: Vec<FoundCore>,
    checker: &Checker,
) -> Result<(Vec<Core>, Vec<Quantity>)> {
    let (cores, searches): (Vec<Core>, Vec<_>) = cores.into_iter().unzip();
    let mut scores = vec![Quantity::default(); members.len()];
    checker.ask(allowance::CHECK_PARETO, |budget| {
        let mut order = ParetoOrder::default();
        for (place, search) in
            searches.into_iter().enumerate().take_while(|&(place, _)| cores[place].size.exact)
        {
            let search = search.unwrap_or_else(|| CoreSearch::new(&members[place].language));
            scores[place] = Quantity::exactly(order.insert_scored(
                members[place].clone(),
                cores[place].clone(),
                search,
                budget,
            )?);
        }
        Ok(())
    })?;
    // m* is at most m, whatever the order.
    for (score, core) in scores.iter_mut().zip(&cores).filter(|(_, core)| core.size.is_exactly_zero()) {
        score.clone_from(&core.size);
    }
    Ok((cores, scores))
}

/// The feedback dimension and the noisy one, which both rest on the atoms.
pub(super) fn dimensions(
    members: &[Member],
    noise: usize,
    checker: &Checker,
) -> Result<(Quantity, Quantity)> {
    // If all share infinitely many strings, no examples can use up a core, and the atoms are not needed.
    let all_share = |budget: &Budget| {
        let languages = members.iter().map(|member| &member.language);
        budget.try_within(allowance::ALL_AT_ONCE, || Language::finiteness_of(languages, budget))
    };
    if checker.ask(allowance::CHECK_DIMENSION, all_share)?.flatten() == Some(Finiteness::Infinite) {
        return Ok((Quantity::exactly(0u32), Quantity::exactly(0u32)));
    }
    let Some(mut game) =
        checker.ask(allowance::CHECK_DIMENSION, |budget| FeedbackGame::new(members, budget))?
    else {
        return Ok(Default::default());
    };
    let feedback = checker.ask(allowance::CHECK_DIMENSION, |budget| game.dimension(budget))?;
    let noisy =
        checker.ask(allowance::CHECK_DIMENSION, |budget| noisy::from_atoms(game.atoms(), noise, budget))?;
    Ok((feedback.unwrap_or_default(), noisy.unwrap_or_default()))
}

pub(super) struct Bounds {
    pub cores: Vec<Core>,
    pub pareto: Vec<Quantity>,
    pub feedback: Quantity,
    pub noisy: Quantity,
}

impl Bounds {
    pub fn write(self, report: &mut Report) {
        // A language whose size is unknown may be infinite, and then it counts in every later bound.
        let unknown = report.languages.iter().find(|row| row.size == RoughSize::Unknown);
        let first_unknown = unknown.map_or(usize::MAX, |row| row.index);
        let rows = report.languages.iter_mut().filter(|row| row.m.is_some());
        let mut closure = Quantity::exactly(0u32);
        for ((row, Core { mut size, mut others }), pareto) in rows.zip(self.cores).zip(self.pareto) {
            size.exact &= row.index < first_unknown;
            closure = closure.max(&size);
            row.t_star =
                Some(Quantity { value: &size.value + 1u32, ..size }.max(&Quantity::exactly(row.index)));
            row.m_pareto = Some(if row.index < first_unknown { pareto } else { Quantity::default() });
            if !others.is_empty() {
                others.push(row.index);
            }
            (row.m, row.m_languages) = (Some(size), others);
        }
        if !closure.exact || !report.languages.iter().all(|row| row.size.is_exact()) {
            report.oracles.intersection = Verdict::Unknown;
        }
        // The feedback dimension is at most the closure dimension, and the noisy one at least that.
        let feedback = if closure.is_exactly_zero() { closure.clone() } else { self.feedback };
        let noisy = if report.noise == 0 && closure.exact {
            closure.clone()
        } else {
            Quantity { value: self.noisy.value.max(closure.value.clone()), ..self.noisy }
        };
        let saw_all = !report.infinite && first_unknown == usize::MAX;
        [report.closure_dimension, report.feedback_dimension, report.noisy_dimension] =
            [closure, feedback, noisy].map(|found| Quantity { exact: found.exact && saw_all, ..found });
    }
}

/// The default generator keeps finite languages too. More languages only shrink an intersection, so its m
/// is the larger of m and the target's intersection with any one finite language before it.
pub(super) fn write_cautious(
    members: &[Member],
    horizon: usize,
    report: &mut Report,
    checker: &Checker,
) -> Result<()> {
    let rows = &report.languages;
    let size =
        |place: usize| if let RoughSize::Exact(size) = &rows[place].size { size.finite() } else { None };
    let mut finite: Vec<usize> = (0..rows.len()).filter(|&place| rows[place].is_finite()).collect();
    finite.sort_by_key(|&place| Reverse((size(place).is_none(), size(place))));
    let places: Vec<usize> = (0..rows.len()).filter(|&place| rows[place].m.is_some()).collect();
    let found = checker.ask_each(&places, allowance::CHECK_FINITE_CORES, |&place, budget| {
        let mut largest = rows[place].m.clone().unwrap_or_default().value;
        budget.spend(finite.len() / 16)?;
        for &other in finite.iter().filter(|&&other| other < place) {
            if size(other).is_some_and(|size| *size <= largest) {
                break;
            }
            let both = [&members[place].language, &members[other].language];
            if Language::finiteness_of(both, budget)? != Finiteness::Empty {
                let shared = (both[0] & both[1]).finite_size(budget)?;
                largest = largest.max(shared.finite().cloned().unwrap_or_default());
            }
        }
        Ok(largest)
    })?;
    for (place, largest) in places.into_iter().zip(found) {
        let row = &mut report.languages[place];
        let m = row.m.clone().unwrap_or_default();
        let bound =
            Quantity { exact: m.exact && largest.is_some(), value: largest.unwrap_or(m.value) + 1u32 };
        row.t_cautious = Some(bound.max(&Quantity::exactly(row.index.saturating_sub(horizon))));
    }
    Ok(())
}
