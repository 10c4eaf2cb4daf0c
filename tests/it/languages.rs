//! The algebra, the oracle, sizes, order and sampling against brute force.

use std::collections::HashMap;

use limitgen::oracle::{Exact, Intersection, Seen, Selection};
use limitgen::{BigUint, Budget, Extent, Finiteness, Language, Limits, Relation, Sampling, Size};
use proptest::prelude::*;

use crate::reference::Reference;
use crate::support::{first, language, list, patterns, seeded};

/// A language and its twin, from up to three patterns and two operations.
fn expressions() -> impl Strategy<Value = (Language, Reference)> {
    let pair = |pattern: &str| (language(pattern), Reference::new(pattern));
    (patterns(), prop::collection::vec((0..4, patterns()), 0..3)).prop_map(move |(start, steps)| {
        steps.iter().fold(pair(&start), |(ours, theirs), (operation, pattern)| {
            let (other, twin) = pair(pattern);
            match operation {
                0 => (&ours & &other, theirs.and(&twin)),
                1 => (&ours | &other, theirs.combine(&twin, |a, b| a || b)),
                2 => (&ours - &other, theirs.minus(&twin)),
                _ => (&other & &!&ours, twin.minus(&theirs)),
            }
        })
    })
}

fn assert_evidence(extent: &Extent, twin: &Reference) {
    match extent {
        Extent::Empty => assert_eq!(twin.size(), Size::from(0)),
        Extent::Finite(string) => assert!(twin.contains(string) && !twin.is_infinite()),
        Extent::Infinite(pump) => {
            assert!(!pump.v.is_empty() && (0..40).all(|n| twin.contains(&pump.string(n))), "{pump:?}")
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn sizes_evidence_and_minimal_automata((ours, twin) in expressions()) {
        let budget = Budget::default();
        prop_assert_eq!(ours.size(&budget)?, twin.size());
        assert_evidence(&ours.extent(&budget)?, &twin);
        prop_assert_eq!(ours.finiteness(&budget)?, ours.extent(&budget)?.finiteness());
        prop_assert_eq!(ours.witness(&budget)?.map(|string| twin.contains(string)), (!ours.is_empty(&budget)?).then_some(true));
        prop_assert_eq!(ours.dfa_states(&budget)?, twin.minimal_states());
    }

    #[test]
    fn order_rank_and_skipping((ours, twin) in expressions(), skip in 0..30usize) {
        let (budget, expected) = (Budget::default(), twin.first(40));
        prop_assert_eq!(&first(&ours, 40), &expected);
        prop_assert_eq!(ours.least(&budget)?, expected.first().map(String::as_str));
        prop_assert_eq!(ours.unrank(&skip.into(), &budget)?, expected.get(skip).cloned());
        for (rank, string) in expected.iter().enumerate() {
            prop_assert_eq!(ours.rank(string, &budget)?, Some(rank.into()));
        }
        let rest = ours.strings_from(&skip.into(), &Limits::default())?.take(40 - skip).collect::<Result<Vec<_>, _>>()?;
        prop_assert_eq!(&rest, expected.get(skip..).unwrap_or_default());
    }

    #[test]
    fn comparisons_have_least_witnesses((a, twin_a) in expressions(), (b, twin_b) in expressions()) {
        let budget = Budget::default();
        let compared = a.compare(&b, &budget)?;
        let least = [twin_a.and(&twin_b), twin_a.minus(&twin_b), twin_b.minus(&twin_a)].map(|twin| twin.first(1).pop());
        prop_assert_eq!([compared.both, compared.only_first, compared.only_second], least);
        prop_assert_eq!(a.is_subset(&b, &budget)?, twin_a.is_subset(&twin_b));
        prop_assert_eq!(a.equals(&b, &budget)?, compared.relation == Relation::Equal);
    }

    #[test]
    fn samples_are_distinct_members_until_they_run_out((ours, twin) in expressions(), seed in any::<u64>(), uniform in any::<bool>()) {
        let mut drawn = ours.samples(Sampling { seed, uniform, any_characters: false }, &Limits::default()).take(30).collect::<Result<Vec<_>, _>>()?;
        prop_assert!(drawn.iter().all(|string| twin.contains(string)));
        drawn.sort();
        drawn.dedup();
        prop_assert_eq!(drawn.len(), twin.first(30).len());
    }

    #[test]
    fn the_oracle_is_exact_on_many_languages(patterns in prop::collection::vec((patterns(), patterns()), 1..6)) {
        let patterns: Vec<String> = patterns.iter().map(|(a, b)| format!("{a}|{b}|a")).collect();
        let (mut oracle, budget) = (Exact::new(&list(&patterns)), Budget::default());
        let (mut twin, mut indices) = (Reference::all([]), Vec::new());
        for (index, pattern) in (1..).zip(&patterns) {
            twin = twin.and(&Reference::new(pattern));
            indices.push(index);
            assert_evidence(&oracle.extent(&indices, &budget)?, &twin);
            prop_assert_eq!(oracle.size(&indices, &budget)?, twin.size());
        }
        let mut seen = Seen::default();
        for _ in twin.first(12) {
            let unused = oracle.unused(&Selection::of(indices.clone()), &seen, &budget)?.unwrap();
            prop_assert!(twin.contains(&unused) && seen.examples.insert(&unused));
        }
        prop_assert_eq!(oracle.unused(&Selection::of(indices), &seen, &budget)?.is_some(), twin.first(13).len() == 13);
    }

    /// These stay NFAs, so inclusion goes through simulation and antichains.
    #[test]
    fn inclusion_without_a_dfa(head in patterns(), other in patterns(), gaps in (20..30usize, 20..30usize)) {
        let (budget, tail) = (Budget::default(), |gap| format!("|d[de]*d[de]{{{gap}}}"));
        let (a, b) = (language(&(head.clone() + &tail(gaps.0))), language(&(other.clone() + &tail(gaps.1))));
        let missing = Reference::new(&head).minus(&Reference::new(&other));
        prop_assert_eq!(a.is_subset(&b, &budget)?, gaps.0 == gaps.1 && missing.first(1).is_empty());
        let within = &(&a - &b) & &language("[abc]*");
        prop_assert_eq!(within.least(&budget)?.map(str::to_owned), missing.first(1).pop());
        assert_evidence(&within.extent(&budget)?, &missing);
    }
}

fn first_draws(pattern: &str, uniform: bool) -> HashMap<String, f64> {
    let (language, mut shares) = (language(pattern), HashMap::new());
    for seed in 0..6000 {
        let mut samples =
            language.samples(Sampling { seed, uniform, any_characters: false }, &Limits::default());
        *shares.entry(samples.next().unwrap().unwrap()).or_default() += 1.0 / 6000.0;
    }
    shares
}

#[test]
fn sampling_is_even_over_strings_or_over_lengths() {
    // The pattern is ambiguous and lopsided, so counting NFA paths or choosing edges evenly would show.
    let pattern = "x|a[a-c]|aa|ba";
    assert!(first_draws(pattern, true).values().all(|share| (share - 0.2).abs() < 0.02));
    let by_length = first_draws(pattern, false);
    assert!(
        by_length
            .iter()
            .all(|(string, share)| (share - if string == "x" { 0.5 } else { 0.125 }).abs() < 0.02),
        "{by_length:?}"
    );
}

/// Strings are drawn in batches, and past halfway from a shuffled list.
#[test]
fn late_samples_are_as_even_as_the_first() {
    for pattern in ["[a-j][0-9]{2}|k0[0-9]", "[α-κ][0-9]{2}|k0[0-9]"] {
        let (language, mut rare) = (language(pattern), [0; 10]);
        for seed in 0..200 {
            let samples = language.samples(Sampling { seed, ..Sampling::default() }, &Limits::default());
            let drawn: limitgen::StringSet = samples.map(Result::unwrap).collect();
            assert_eq!(drawn.len(), 1010);
            (0..10).for_each(|last| rare[drawn.position(&format!("k0{last}")).unwrap() / 101] += 1);
        }
        assert!(rare.iter().all(|times| (150..250).contains(times)), "{rare:?}");
    }
}

#[test]
fn a_seed_gives_the_same_strings_on_every_platform() {
    let drawn: Vec<String> = language("[a-z]{3,6}")
        .samples(Sampling::default(), &Limits::default())
        .take(3)
        .map(Result::unwrap)
        .collect();
    assert_eq!(drawn, ["yaoa", "ueg", "mvda"]);
}

#[test]
fn samples_keep_to_readable_characters_while_those_last() {
    let drawn: Vec<String> =
        language(r"[é\s]").samples(Sampling::default(), &Limits::default()).map(Result::unwrap).collect();
    assert_eq!(drawn.len(), 7);
    assert!(drawn[..2].iter().all(|string| [" ", "é"].contains(&string.as_str())));
    let lengths = language("a{5,}")
        .samples(Sampling::default(), &Limits::default())
        .take(19)
        .map(|string| string.unwrap().len());
    assert_eq!(lengths.skip(17).collect::<Vec<_>>(), [22, 23]);
}

#[test]
fn long_chains_and_cycles_stay_linear() {
    let limits = Limits { steps: 100_000_000, memory: 100 << 20, ..Limits::default() };
    for (pattern, third) in
        [("a{60000}b*", 60_002), ("b*a{60000}", 60_002), ("(a{20000})*", 40_000), ("a{0,60000}", 2)]
    {
        assert_eq!(language(pattern).strings(&limits).unwrap().nth(2).unwrap().unwrap().len(), third);
    }
    assert_eq!(
        language("a{0,60000}").samples(Sampling::default(), &limits).take(3).filter(Result::is_ok).count(),
        3
    );
    // Tables of counts for each length would take more than these limits allow.
    let small = Limits { memory: 20 << 20, ..limits.clone() };
    for pattern in [".{1,4000}", "(a|bc).{300,310}", "[a-z]{1,300}@x"] {
        let check = regex::RegexBuilder::new(&format!("^{pattern}$")).size_limit(1 << 30).build().unwrap();
        let samples = language(pattern).samples(Sampling::default(), &small).take(100);
        assert!(samples.map(Result::unwrap).all(|sample| check.is_match(&sample)));
    }
    let primes = [2, 3, 5, 7, 11, 13].map(|prime| language(&format!("(a{{{prime}}})+")));
    let Extent::Infinite(pump) = Language::all(primes).extent(&limits.budget()).unwrap() else {
        panic!("not infinite")
    };
    assert_eq!(pump.v.len(), 30_030);
}

#[test]
fn the_search_stops_early_where_the_product_is_out_of_reach() {
    let words = ('a'..='z').map(|letter| language(&format!("[a-z]*{letter}q{letter}[a-z]*")));
    let budget = Limits { steps: 1_000_000, ..Limits::default() }.budget();
    assert_eq!(Language::all(words).finiteness(&budget).unwrap(), Finiteness::Infinite);
}

#[test]
fn order_steps_over_the_surrogates() {
    let around = language("[\u{D7FE}-\u{E001}]");
    assert_eq!(first(&around, 9), ["\u{D7FE}", "\u{D7FF}", "\u{E000}", "\u{E001}"]);
    assert_eq!(
        language("(?s).").rank("\u{E000}", &Budget::default()).unwrap(),
        Some(BigUint::from(0xD800u32))
    );
}

#[test]
fn languages_and_families_cross_threads() {
    fn shareable<T: Clone + Send + Sync + 'static>(value: &T) -> T {
        let value = value.clone();
        std::thread::spawn(move || value).join().unwrap()
    }
    assert_eq!(first(&shareable(&language("a")), 2), ["a"]);
    assert_eq!(shareable(&list(&["a"])).len().unwrap(), Some(1));
}
