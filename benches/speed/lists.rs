//! Races on a list of patterns.

use std::path::Path;
use std::time::Instant;

use limitgen::{Algorithm, Budget, Family, Language, Limits, Loading, Options, Sampling, Session, Size};
use regex_automata::dfa::{StartKind, dense};
use regexsolver::cardinality::Cardinality;
use regexsolver::fast_automaton::FastAutomaton;
use regexsolver::regex::RegularExpression;

use crate::dialects::{Dialect, translate};
use crate::outside::java;
use crate::{Bench, Timed, show, time, time_with};

/// Some peers take minutes on more.
const MOST_PATTERNS: usize = 300;
const MOST_STATES: usize = 20_000;
const TARGETS: usize = 100;
const RUNS_FOR_TARGET: usize = 5;

pub fn unlimited() -> Budget {
    Limits { steps: u64::MAX, ..Limits::default() }.budget()
}

pub fn minimal(patterns: &[String]) -> Vec<Language> {
    patterns.iter().map(|pattern| Language::new(pattern).unwrap().minimal(&unlimited()).unwrap()).collect()
}

pub fn solver(pattern: &str) -> FastAutomaton {
    let mut automaton = RegularExpression::new(pattern).unwrap().to_automaton().unwrap();
    automaton.minimize().unwrap();
    automaton
}

pub fn dense_dfa(pattern: &str) -> dense::DFA<Vec<u32>> {
    let config = dense::Config::new()
        .minimize(true)
        .start_kind(StartKind::Anchored)
        .match_kind(regex_automata::MatchKind::All);
    dense::Builder::new().configure(config).build(&format!("(?:{pattern})$")).unwrap()
}

pub fn states(patterns: &[String]) -> usize {
    patterns.iter().map(|pattern| Language::new(pattern).unwrap().dfa_states(&unlimited()).unwrap()).sum()
}

/// How many pairs are empty, finite and infinite.
fn tally<T>(all: &[T], kind: impl Fn(&T, &T) -> usize) -> String {
    let mut counts = [0; 3];
    for (i, first) in all.iter().enumerate() {
        all[i + 1..].iter().for_each(|second| counts[kind(first, second)] += 1);
    }
    counts.map(|count| count.to_string()).join(" ")
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_string_lossy().into_owned()
}

pub fn run(bench: &Bench, path: &Path) {
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let all: Vec<&str> = text.lines().filter(|line| !line.is_empty()).collect();
    let small = |pattern| {
        Language::new(pattern).and_then(|language| {
            language.dfa_states(&Limits { steps: 20_000_000, ..Limits::default() }.budget())
        })
    };
    let shared = all.iter().filter(|pattern| {
        translate(pattern, Dialect::Java).is_some()
            && small(pattern).is_ok_and(|states| states <= MOST_STATES)
    });
    let patterns: Vec<String> = shared.take(MOST_PATTERNS).map(|&pattern| pattern.to_owned()).collect();
    let name = |operation: &str| format!("{operation}, {} ({} patterns)", stem(path), patterns.len());

    // Its automata read bytes and have extra states, so their number cannot be compared.
    let by_regex_automata = || {
        let built = time(|| patterns.iter().map(|pattern| dense_dfa(pattern).memory_usage()).sum::<usize>());
        Some(Timed { answer: states(&patterns).to_string(), ..built })
    };
    bench.race(
        &name("minimal DFA"),
        || time(|| states(&patterns)),
        &[("regex-automata", &by_regex_automata), ("Lucene", &|| java("compile", &patterns))],
    );

    // Every run gets fresh languages, so that it pays for whatever they cache.
    let budget = unlimited();
    let pairs = || {
        time_with(
            || minimal(&patterns),
            |all| tally(all, |a, b| Language::finiteness_of([a, b], &budget).unwrap() as usize),
        )
    };
    let by_regexsolver = || {
        let automata: Vec<_> = patterns.iter().map(|pattern| solver(pattern)).collect();
        let kind =
            |a: &FastAutomaton, b: &FastAutomaton| match a.intersection(b).unwrap().cardinality().unwrap() {
                Cardinality::Integer(0) => 0,
                Cardinality::Infinite => 2,
                _ => 1,
            };
        Some(time(|| tally(&automata, kind)))
    };
    bench.race(
        &name("pairs: empty, finite or infinite"),
        pairs,
        &[("Lucene", &|| java("pairs", &patterns)), ("regexsolver", &by_regexsolver)],
    );

    let inclusions = |all: &Vec<Language>| {
        let ordered =
            all.iter().flat_map(|a| all.iter().filter(move |&b| !std::ptr::eq(a, b)).map(move |b| (a, b)));
        ordered.filter(|(a, b)| a.is_subset(b, &budget).unwrap()).count()
    };
    bench.race(
        &name("pairs: inclusion"),
        || time_with(|| minimal(&patterns), inclusions),
        &[("Lucene", &|| java("inclusion", &patterns))],
    );

    let name = format!("main job from cold, {} ({} patterns)", stem(path), all.len());
    if bench.wants(&name) {
        main_job(&name, path, &all);
    }
}

/// Five examples and a hundred strings, for each of many targets. The `regex` crate only compiles
/// the list and tests the examples.
fn main_job(name: &str, path: &Path, patterns: &[&str]) {
    let loading = Loading { skip_invalid: true, ..Loading::default() };
    let quick = Limits { steps: 10_000_000, ..Limits::default() };
    let examples = |language: Language| {
        language.size(&quick.budget()).ok().filter(|size| *size > Size::from(10_000))?;
        language.samples(Sampling::default(), &quick).take(5).collect::<Result<Vec<_>, _>>().ok()
    };
    let games: Vec<_> = Family::open(path, &loading)
        .unwrap()
        .members(usize::MAX)
        .filter_map(|member| examples(member.unwrap().language))
        .collect();
    let play = |examples: &Vec<String>| {
        let start = Instant::now();
        let mut session =
            Session::new(&Family::open(path, &loading).unwrap(), Algorithm::Cautious, &Options::default())
                .unwrap();
        examples.iter().for_each(|example| session.observe(example));
        assert_eq!((0..100).filter(|_| session.generate().unwrap().is_some()).count(), 100);
        assert!(session.summary().unwrap().fitting > 0);
        start.elapsed().as_secs_f64()
    };
    // Each target's runs lie far apart, so that one busy moment of the machine does not spoil them all.
    let targets: Vec<_> = games.iter().step_by((games.len() / TARGETS).max(1)).take(TARGETS).collect();
    let mut times = vec![f64::MAX; targets.len()];
    for _ in 0..RUNS_FOR_TARGET {
        times.iter_mut().zip(&targets).for_each(|(best, examples)| *best = best.min(play(examples)));
    }
    times.sort_by(f64::total_cmp);
    let peer = time(|| {
        let compiled =
            patterns.iter().filter_map(|pattern| regex::Regex::new(&format!("^(?:{pattern})$")).ok());
        compiled.filter(|regex| games[0].iter().all(|example| regex.is_match(example))).count()
    });
    for (which, ours) in [("median", times[times.len() / 2]), ("worst", times[times.len() - 1])] {
        println!(
            "| {name}, {which} of {} | {:.2?} | regex {:.1?} ({:.1}×) |",
            times.len(),
            show(ours),
            show(peer.seconds),
            peer.seconds / ours
        );
    }
}
