//! Do the theory's assumptions hold on a family, and how many examples will it need?

use std::sync::{Mutex, PoisonError};

use super::bounds::{self, Bounds};
use super::checker::Checker;
use super::learnability::decide;
use super::tell_tale::{self, TellTale, is_below};
use super::text_index::TextIndex;
use super::whole_family::WholeFamily;
use super::{LanguageReport, Learnability, Oracles, Quantity, Report, RoughSize, Verdict};
use crate::error::Result;
use crate::family::automatic::{CONDITIONS, Condition};
use crate::family::{Family, Member};
use crate::language::{Language, Size};
use crate::limits::{Budget, Limits, Weigh, allowance};

/// How many languages of an infinite family are listed.
const LISTED: usize = 20;

/// Checks a family. Each question has its share of the steps of `limits`; where that runs out, the
/// report has a lower bound or "unknown". `noise` is for the noisy closure dimension.
///
/// ```
/// use limitgen::analysis::{Verdict, check};
/// use limitgen::{Family, Limits, Loading};
///
/// let report = check(&Family::open("holes", &Loading::default())?, 1, &Limits::default())?;
/// assert_eq!(report.learnability.identifiable, Verdict::No);
/// # Ok::<(), limitgen::Error>(())
/// ```
///
/// # Errors
/// The error of building a language, or a limit if the languages do not fit in memory together.
pub fn check(family: &Family, noise: usize, limits: &Limits) -> Result<Report> {
    check_with_progress(family, noise, limits, &|_| ())
}

/// [`check`], which calls `progress` after each question with what that was for, from any thread.
///
/// # Errors
/// Those of [`check`].
pub fn check_with_progress(
    family: &Family,
    noise: usize,
    limits: &Limits,
    progress: &(dyn Fn(&'static str) + Sync),
) -> Result<Report> {
    let length = family.len()?;
    let (mut members, account) = family.hold(length.unwrap_or(LISTED), limits)?;
    let index = TextIndex::new(&members, account.bytes_for(allowance::TEXT_INDEX))?;
    let account = account.less(index.bytes())?;
    // The rest of the check runs beside the DFAs, the searches and the lists of sub-languages that it keeps.
    let kept_bytes = account.bytes_for(allowance::KEPT_RESULTS);
    let room_each = kept_bytes / (3 * members.len().max(1));
    let shortfalls = Mutex::default();
    let checker = Checker { account: account.less(kept_bytes)?, shortfalls: &shortfalls, progress };
    let mut report = Report {
        languages: describe(&mut members, room_each, &checker)?,
        infinite: length.is_none(),
        has_finite: Verdict::Unknown,
        has_infinite: Verdict::Unknown,
        closure_dimension: Quantity::default(),
        feedback_dimension: Quantity::default(),
        noisy_dimension: Quantity::default(),
        noise,
        learnability: Learnability::all(Verdict::Unknown, None),
        oracles: Oracles { membership: Verdict::Yes, inclusion: Verdict::Yes, intersection: Verdict::Yes },
        limits_reached: Vec::new(),
    };
    let is_infinite = |(member, row): (&Member, &LanguageReport)| row.m.is_some().then(|| member.clone());
    let infinite: Vec<Member> = members.iter().zip(&report.languages).filter_map(is_infinite).collect();
    let cores = bounds::largest_cores(&infinite, room_each, &checker)?;

    // The dimensions and the order each take one thread, so they run in parallel with the rest.
    let checker = Checker { account: checker.account.one_of(3), ..checker };
    let (dimensions, (ordered, learnt)) = rayon::join(
        || bounds::dimensions(&infinite, noise, &checker),
        || {
            rayon::join(
                || bounds::pareto_scores(&infinite, cores, &checker),
                || learn(family, &members, &index, room_each, &mut report, &checker),
            )
        },
    );
    learnt?;
    let ((cores, pareto), (feedback, noisy)) = (ordered?, dimensions?);
    Bounds { cores, pareto, feedback, noisy }.write(&mut report);
    bounds::write_cautious(&members, family.default_horizon(), &mut report, &checker)?;
    report.limits_reached = shortfalls.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(report)
}

/// Sizes and automata. A language is replaced by its minimal DFA, if that is found and fits in `room`.
fn describe(members: &mut [Member], room: usize, checker: &Checker) -> Result<Vec<LanguageReport>> {
    let found = checker.ask_each(members, allowance::CHECK_SIZES, |member, budget| {
        let nfa_states = budget
            .unless_limit(allowance::CHECK_SIZES.purpose, member.language.nfa(budget))?
            .map(|nfa| nfa.len());
        let minimal = budget.within(allowance::CHECK_ONE_DFA, || member.language.minimal(budget))?;
        let dfa_states =
            minimal.as_ref().map(|dfa| dfa.nfa(budget).map(|dfa| dfa.useful_states())).transpose()?;
        let language = minimal.as_ref().unwrap_or(&member.language);
        let size = RoughSize::of(&[language], allowance::CHECK_SIZES.purpose, budget)?;
        Ok((size, nfa_states, dfa_states, minimal.filter(|dfa| dfa.bytes() <= room)))
    })?;
    let mut rows = Vec::new();
    for (member, found) in members.iter_mut().zip(found) {
        let (size, nfa_states, dfa_states, minimal) = found.unwrap_or((RoughSize::Unknown, None, None, None));
        if let Some(minimal) = minimal {
            member.language = minimal;
        }
        rows.push(LanguageReport {
            index: member.index,
            name: member.name.clone(),
            m: (size == RoughSize::Exact(Size::Infinite)).then(Quantity::default),
            size,
            nfa_states,
            dfa_states,
            duplicate_of: None,
            contains: Vec::new(),
            m_languages: Vec::new(),
            t_star: None,
            t_cautious: None,
            m_pareto: None,
            tell_tale: None,
            tell_tale_smallest: false,
            weak_tell_tale: None,
            weak_tell_tale_smallest: false,
        });
    }
    Ok(rows)
}

/// Sub-languages, the verdicts and the tell-tales.
fn learn(
    family: &Family,
    members: &[Member],
    index: &TextIndex,
    room: usize,
    report: &mut Report,
    checker: &Checker,
) -> Result<()> {
    let witnesses = index.sort_by_witness(members, &checker.account)?;
    let places: Vec<usize> = (0..members.len()).collect();
    let found = checker.ask_each(&places, allowance::CHECK_INCLUSIONS, |&place, budget| {
        let candidates = index.may_lie_inside(place, &witnesses);
        budget.spend(candidates.as_ref().map_or(0, Vec::len))?;
        let lowers = candidates.as_ref().unwrap_or(&places).iter().map(|&lower| &members[lower]);
        Relatives::of(&members[place], lowers, room, budget)
    })?;
    let relatives: Vec<Relatives> = found.into_iter().map(Option::unwrap_or_default).collect();
    let (learnability, whole) = decide(family, checker)?;
    report.learnability = learnability;
    write_sizes(report, whole.as_ref(), checker)?;
    if let Some(whole) = whole {
        write_tell_tales(report, checker, |row, condition, budget| {
            whole.tell_tale(family, members[row].index, condition, budget)
        })?;
    } else if !report.infinite {
        write_tell_tales(report, checker, |row, condition, budget| {
            relatives[row].tell_tale(&members[row], members, condition, budget)
        })?;
    }
    for (row, relatives) in report.languages.iter_mut().zip(relatives) {
        if !relatives.all_known {
            report.oracles.inclusion = Verdict::Unknown;
        }
        (row.duplicate_of, row.contains) = (relatives.duplicate_of, relatives.contains);
    }
    Ok(())
}

/// Whether there are finite languages, and infinite ones.
fn write_sizes(report: &mut Report, whole: Option<&WholeFamily>, checker: &Checker) -> Result<()> {
    let beyond = match whole {
        Some(whole) => checker.ask(allowance::CHECK_SIZES, |budget| whole.sizes(budget))?,
        None => (!report.infinite).then_some([Verdict::No; 2]),
    };
    let [finite, infinite] = beyond.unwrap_or([Verdict::Unknown; 2]);
    let verdict = |beyond, is_wanted: fn(&LanguageReport) -> bool| {
        if report.languages.iter().any(is_wanted) {
            Verdict::Yes
        } else if report.languages.iter().any(|row| row.size == RoughSize::Unknown) {
            Verdict::Unknown
        } else {
            beyond
        }
    };
    (report.has_finite, report.has_infinite) =
        (verdict(finite, LanguageReport::is_finite), verdict(infinite, |row| row.m.is_some()));
    Ok(())
}

/// The listed languages that lie inside one language.
#[derive(Default)]
struct Relatives {
    duplicate_of: Option<usize>,
    contains: Vec<usize>,
    all_known: bool,
}

impl Relatives {
    fn of<'a>(
        upper: &Member,
        lowers: impl Iterator<Item = &'a Member>,
        room: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let mut relatives = Self { all_known: true, ..Self::default() };
        for lower in lowers.filter(|lower| lower.index != upper.index) {
            let compared = budget
                .within(allowance::CHECK_ONE_INCLUSION, || relatives.add(lower, upper, room, budget))?;
            if compared.is_none() {
                relatives.all_known = false;
                if budget.unless_limit(allowance::CHECK_INCLUSIONS.purpose, budget.spend(100))?.is_none() {
                    break;
                }
            }
        }
        Ok(relatives)
    }

    fn add(&mut self, lower: &Member, upper: &Member, room: usize, budget: &Budget) -> Result<()> {
        // On a long list, fetching the next automaton costs more than most tests.
        budget.spend(6)?;
        if !lower.language.is_subset(&upper.language, budget)? {
            return Ok(());
        }
        if !upper.language.is_subset(&lower.language, budget)? {
            if size_of_val(self.contains.as_slice()) > room {
                return Err(budget.account().out_of_memory());
            }
            self.contains.push(lower.index);
        } else if lower.index < upper.index {
            self.duplicate_of.get_or_insert(lower.index);
        }
        Ok(())
    }

    fn tell_tale(
        &self,
        upper: &Member,
        members: &[Member],
        condition: Condition,
        budget: &Budget,
    ) -> Result<Option<TellTale>> {
        if !self.all_known {
            return Ok(None);
        }
        let mut below: Vec<&Language> = Vec::new();
        for &index in &self.contains {
            let lower = &members[members.partition_point(|member| member.index < index)].language;
            if condition == Condition::Angluin || is_below(lower, &upper.language, condition, budget)? {
                below.push(lower);
            }
        }
        tell_tale::smallest(&upper.language, &below, budget).map(Some)
    }
}

/// `find` gets the number of a row of the report.
fn write_tell_tales(
    report: &mut Report,
    checker: &Checker,
    find: impl Fn(usize, Condition, &Budget) -> Result<Option<TellTale>> + Sync,
) -> Result<()> {
    let rows = 0..report.languages.len();
    let questions: Vec<_> = rows.flat_map(|row| CONDITIONS.map(|condition| (row, condition))).collect();
    let answers =
        checker.ask_each(&questions, allowance::CHECK_TELL_TALES, |&(row, condition), budget| {
            find(row, condition, budget)
        })?;
    for (&(row, condition), found) in questions.iter().zip(answers) {
        let Some(TellTale { strings, smallest }) = found.flatten() else { continue };
        let row = &mut report.languages[row];
        match condition {
            Condition::Angluin => (row.tell_tale, row.tell_tale_smallest) = (Some(strings), smallest),
            Condition::Weak => (row.weak_tell_tale, row.weak_tell_tale_smallest) = (Some(strings), smallest),
        }
    }
    Ok(())
}
