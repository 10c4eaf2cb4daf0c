//! The closure against a listing of all small templates, and against its own automaton.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngSeed};

use super::{Layouts, Loosening};
use crate::language::{Language, Sampling};
use crate::limits::{Budget, Limits};

const DIGITS: &str = "013";
const LETTERS: &str = "agB";

/// Every run of one or two characters. A set of them has a bit for each.
static RUNS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let alphabet = || DIGITS.chars().chain(LETTERS.chars());
    let pairs = alphabet().flat_map(|first| alphabet().map(move |second| format!("{first}{second}")));
    alphabet().map(String::from).chain(pairs).collect()
});
type Runs = u64;

fn runs_where(test: impl Fn(&str) -> bool) -> Runs {
    RUNS.iter().enumerate().filter(|(_, run)| test(run)).map(|(bit, _)| 1 << bit).sum()
}

fn members(set: Runs) -> impl Iterator<Item = &'static str> + Clone {
    RUNS.iter().enumerate().filter(move |(bit, _)| set >> bit & 1 == 1).map(|(_, run)| run.as_str())
}

fn over(alphabet: &str) -> Runs {
    runs_where(|run| run.chars().all(|c| alphabet.contains(c)))
}

fn lists_of_at_most(most: u32, set: Runs) -> Vec<Runs> {
    let subsets = std::iter::successors(Some(set), |&subset| (subset > 0).then(|| (subset - 1) & set));
    subsets.filter(|subset| subset.count_ones() <= most).collect()
}

fn classes_with_lengths() -> Vec<Runs> {
    let mut fields = Vec::new();
    for class in ["", DIGITS]
        .iter()
        .flat_map(|digits| ["", "a", "ag", "B", "aB", "agB"].map(|own| format!("{digits}{own}")))
    {
        fields.extend(
            [1..=1, 2..=2, 1..=2]
                .map(|lengths| over(&class) & runs_where(|run| lengths.contains(&run.len()))),
        );
    }
    fields
}

/// All that a field can allow at one run.
static FIELDS: LazyLock<Vec<Runs>> = LazyLock::new(|| {
    let mut numbers = lists_of_at_most(2, over(DIGITS));
    for (low, high) in
        members(over(DIGITS)).flat_map(|low| members(over(DIGITS)).map(move |high| (low, high)))
    {
        let between = over(DIGITS)
            & runs_where(|run| ((low.len(), low)..=(high.len(), high)).contains(&(run.len(), run)));
        numbers.extend([between, between & runs_where(|run| run == "0" || !run.starts_with('0'))]);
    }
    let mut words = lists_of_at_most(4, over(LETTERS));
    words.extend(classes_with_lengths().iter().map(|field| field & over(LETTERS)));
    let single = |fields: &[Runs]| {
        let mut sets: Vec<String> =
            fields.iter().map(|&field| members(field).filter(|run| run.len() == 1).collect()).collect();
        sets.sort();
        sets.dedup();
        sets
    };
    let mut all = [classes_with_lengths(), numbers.clone(), words.clone()].concat();
    for (digits, letters) in single(&numbers)
        .iter()
        .flat_map(|digits| single(&words).into_iter().map(move |letters| (digits, letters)))
    {
        for (first, second) in [(digits, &letters), (&letters, digits)] {
            all.push(runs_where(|run| {
                run.len() == 2 && first.contains(&run[..1]) && second.contains(&run[1..])
            }));
        }
    }
    all.sort_unstable();
    all.dedup();
    all
});

fn has_digit(run: &str) -> bool {
    run.contains(|c| DIGITS.contains(c))
}

/// Whether the digits of two runs, with one number each, could be a month and a day.
fn is_date(month: &str, day: &str) -> bool {
    let number = |run: &str| run.trim_matches(|c| LETTERS.contains(c)).parse().unwrap_or(0);
    let days = if [4, 6, 9, 11].contains(&number(month)) { 30 } else { 31 };
    (1..=12).contains(&number(month)) && (1..=days).contains(&number(day))
}

type Template<'a> = Box<dyn Fn(&[&str]) -> bool + 'a>;

/// The templates that hold some strings of one skeleton, which are given as their runs.
fn fitting_templates<'a>(examples: &'a [Vec<&'a str>]) -> Vec<Template<'a>> {
    let bit = |run: &str| runs_where(|own| own == run);
    let fields_at = |place: usize| {
        let shown: Runs = examples.iter().fold(0, |shown, runs| shown | bit(runs[place]));
        FIELDS.iter().copied().filter(move |field| field & shown == shown)
    };
    let mut templates: Vec<Template> = Vec::new();
    for first in fields_at(0) {
        let seconds = if examples[0].len() == 1 { vec![0] } else { fields_at(1).collect() };
        templates.push(Box::new(move |runs| {
            let holds = |second: &Runs| {
                members(first).any(|own| own == runs[0])
                    && runs.get(1).is_none_or(|run| members(*second).any(|own| own == *run))
            };
            seconds.iter().all(holds)
        }));
    }
    // Fields that take both runs. A list of phrases is tightest with no others than the examples.
    if examples[0].len() == 2 && !examples[0].iter().any(|run| has_digit(run)) && examples.len() <= 4 {
        templates.push(Box::new(|runs| examples.iter().any(|example| example == runs)));
    }
    let kinds = |runs: &[&str]| {
        runs.iter()
            .map(|run| {
                let mut kinds: Vec<bool> = run.chars().map(|c| DIGITS.contains(c)).collect();
                kinds.dedup();
                kinds
            })
            .collect::<Vec<_>>()
    };
    for (month, day) in [(0, 1), (1, 0)] {
        let fits = move |runs: &[&str]| {
            runs.len() == 2 && kinds(runs) == kinds(&examples[0]) && is_date(runs[month], runs[day])
        };
        if examples.iter().all(|runs| fits(runs)) {
            templates.push(Box::new(fits));
        }
    }
    templates
}

fn layouts_of(examples: &[impl AsRef<str>]) -> Layouts {
    let mut layouts = Layouts::new(Arc::new([]));
    examples.iter().for_each(|example| layouts.add(example.as_ref(), &Budget::default()).unwrap());
    layouts
}

/// Strings of one or two runs, from few enough runs that they have something in common.
fn small_examples() -> impl Strategy<Value = Vec<String>> {
    let alike = select(vec![DIGITS, DIGITS, LETTERS, "a0", "013a", "013agB"]).prop_flat_map(|alphabet| {
        let runs: Vec<&str> = members(over(alphabet)).collect();
        subsequence(runs, 1..=6)
    });
    (alike.clone(), alike).prop_flat_map(|(firsts, seconds)| {
        let example = (select(firsts), prop::option::weighted(0.7, select(seconds)));
        let joined = example
            .prop_map(|(first, second)| second.map_or(first.into(), |second| format!("{first}-{second}")));
        prop::collection::btree_set(joined, 1..10).prop_map(Vec::from_iter).prop_shuffle()
    })
}

const REAL_KINDS: [&str; 9] = [
    "Sun Feb 29 23:59:01 2004;Mon Mar 01 00:00:07 2004;Fri Feb 28 11:30:05 2003;Sat Mar 27 12:00:00 2004",
    "2024年2月29日木曜日;2025年1月5日日曜日;2023年3月31日金曜日;2024年12月2日月曜日",
    "20240229093000;20231231235959;20240101000000;20240630120000",
    "4111 1111 1111 1111;4012 8888 8888 1881;4539 1488 0343 6467",
    "0021-8901;2179-460X;0018-9448;1931-3195",
    "March 1st, 2021;May 22nd, 2020;June 3rd, 2020;April 30th, 2022;July 11th, 2021",
    "0a1;a0f;77c;b2b;9-9;KÖL-1;MÜN-22;Zürich-333",
    "Big Pine, CA;Bear Lake, CA;Big Lake, NV;東京 都;大阪 府",
    "1/31/24 9:05;2/9/23 23:59;12/1/24 0:00;2/29/24 12:30",
];

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(2024), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_closure_is_what_all_small_templates_that_fit_share(examples in small_examples()) {
        let (closure, budget) = (layouts_of(&examples).closure(None), Budget::default());
        let automaton = closure.minimal(&budget)?;
        let skeleton = |runs: &[&str]| runs.iter().map(|run| has_digit(run)).collect::<Vec<_>>();
        let mut candidates: Vec<Vec<&str>> = members(Runs::MAX).map(|run| vec![run]).collect();
        candidates.extend(members(Runs::MAX).flat_map(|first| members(Runs::MAX).map(move |second| vec![first, second])));
        candidates.sort_by_key(|runs| skeleton(runs));
        for alike in candidates.chunk_by(|a, b| skeleton(a) == skeleton(b)) {
            let all = examples.iter().map(|example| example.split('-').collect::<Vec<_>>());
            let own: Vec<Vec<&str>> = all.filter(|runs| skeleton(runs) == skeleton(&alike[0])).collect();
            let templates = if own.is_empty() { Vec::new() } else { fitting_templates(&own) };
            for runs in alike {
                let (string, expected) = (runs.join("-"), !own.is_empty() && templates.iter().all(|holds| holds(runs)));
                prop_assert_eq!(closure.contains(&string, &budget)?, expected, "{}", string);
                prop_assert_eq!(automaton.contains(&string, &budget)?, expected, "{}", string);
            }
        }
    }
}

#[test]
fn with_dates_and_check_digits_the_automaton_agrees_and_the_order_of_examples_is_no_matter() {
    for kind in REAL_KINDS {
        let (mut examples, budget): (Vec<&str>, _) = (kind.split(';').collect(), Budget::default());
        let layouts = layouts_of(&examples);
        let closures = [None, Some(Loosening::Values), Some(Loosening::Lengths)]
            .map(|loosening| layouts.closure(loosening));
        let automata = closures.each_ref().map(|closure| closure.minimal(&budget).unwrap());
        examples.reverse();
        assert!(layouts_of(&examples).closure(None).equals(&automata[0], &budget).unwrap(), "{kind}");
        assert!(automata[0].contains_all(&examples, &budget).unwrap(), "{kind}");
        assert!(automata.windows(2).all(|pair| pair[0].is_subset(&pair[1], &budget).unwrap()), "{kind}");
        let samples = |language: &Language| {
            language.samples(Sampling::default(), &Limits::default()).take(300).map(Result::unwrap)
        };
        let inside: Vec<String> = samples(&automata[0]).collect();
        let spliced = inside.iter().zip(&inside[1..]).map(|(head, tail)| {
            let cut = head.bytes().map(usize::from).sum::<usize>() % head.len();
            head.chars().take(cut).chain(tail.chars().skip(cut)).collect()
        });
        for string in automata.iter().flat_map(samples).chain(spliced) {
            for (closure, automaton) in closures.iter().zip(&automata) {
                assert_eq!(
                    closure.contains(&string, &budget).unwrap(),
                    automaton.contains(&string, &budget).unwrap(),
                    "{string}"
                );
            }
        }
    }
}
