//! Samples of NFAs and of wide ranges of lengths, samples that cover a pattern, and near misses.

use std::collections::{BTreeMap, BTreeSet};

use limitgen::{Budget, Language, Limits, Samples, Sampling};
use proptest::prelude::*;

use crate::reference::Reference;
use crate::support::{language, patterns, seeded, words};

fn samples(language: &Language, seed: u64, uniform: bool) -> Samples {
    language.samples(Sampling { seed, uniform, any_characters: false }, &Limits::default())
}

fn take(samples: Samples, count: usize) -> Vec<String> {
    samples.take(count).map(Result::unwrap).collect()
}

fn distinct(strings: &[String]) -> BTreeSet<&str> {
    let set: BTreeSet<&str> = strings.iter().map(String::as_str).collect();
    assert_eq!(set.len(), strings.len());
    set
}

fn assert_even<K: Ord + std::fmt::Debug>(keys: impl Iterator<Item = K>, kinds: usize) {
    let mut times = BTreeMap::<K, usize>::new();
    keys.for_each(|key| *times.entry(key).or_default() += 1);
    let mean = times.values().sum::<usize>() as f64 / kinds as f64;
    let is_near = |&count: &usize| (count as f64 - mean).abs() < 4.5 * mean.sqrt();
    assert!(times.len() == kinds && times.values().all(is_near), "{times:?}");
}

#[test]
fn an_ambiguous_nfa_without_a_dfa_is_sampled_evenly() {
    // A string with both marks has two paths. The DFA would have to remember forty letters.
    for shorter in [45, 200] {
        let lengths = Language::lengths(shorter, Some(shorter + 1), &Budget::default()).unwrap();
        let language = &language("[xy]*x[xy]{40}|[xy]*x[xy]{39}") & &lengths;
        let drawn = take(samples(&language, 1, false), 3000);
        assert_even(drawn.iter().map(|string| (string.len(), &string[string.len() - 41..][..2])), 6);
        let short =
            take(samples(&language, 1, true), 3000).iter().filter(|string| string.len() == shorter).count();
        assert!((880..1120).contains(&short), "{short}");
    }
}

#[test]
fn a_wide_range_of_lengths_is_sampled_evenly() {
    let language =
        &language("[ab][0-9]*|c[0-9]*[0-4]") & &Language::lengths(0, Some(3000), &Budget::default()).unwrap();
    let drawn = take(samples(&language, 2, false), 2000);
    assert_even(drawn.iter().map(|string| (string.len() - 1) / 300), 10);
    let share = drawn.iter().filter(|string| string.starts_with('c')).count();
    assert!((330..470).contains(&share), "{share}");
}

#[test]
fn large_bounds_and_ambiguous_repeats_cost_little() {
    let limits = Limits { steps: 200_000_000, memory: 200 << 20, ..Limits::default() };
    let bound = Language::lengths(0, Some(u32::MAX as usize - 1), &Budget::default()).unwrap();
    for pattern in ["[a-z]+", r"\s*<[\s\S]*>\s*", "([a-z]+/?){3,500}", r"[a-z]+:\S{1,2000}"] {
        let language = language(pattern);
        let drawn = take((&language & &bound).samples(Sampling::default(), &limits), 5);
        assert!(distinct(&drawn).len() == 5 && drawn.iter().any(|string| string.len() > 1000));
        assert!(
            language.matcher(&limits).unwrap().matches_each(&drawn).unwrap().iter().all(|&verdict| verdict)
        );
    }
}

#[test]
fn the_greatest_bound_of_all_can_be_sampled() {
    let bound = Language::lengths(0, Some(u32::MAX as usize), &Budget::default()).unwrap();
    assert!(
        take(samples(&(&language("[a-z]+") & &bound), 0, false), 5).iter().any(|string| string.len() > 1000)
    );
}

#[test]
fn a_class_with_printable_ascii_names_only_that_or_a_few_more() {
    for pattern in [r"\p{Lu}\p{Ll}{5}", r"[\p{L}\p{M}]{6}", r"[ -\uD7FF]{6}", r"(?u)\w{6}"] {
        assert!(take(samples(&language(pattern), 0, false), 50).concat().is_ascii(), "{pattern}");
    }
    for pattern in [r"\p{Greek}{3}", "[a-zäöü]{6}"] {
        assert!(!take(samples(&language(pattern), 0, false), 50).concat().is_ascii(), "{pattern}");
    }
}

#[test]
fn a_few_covering_samples_reach_every_option() {
    let drawn = take(samples(&language(r"(https?|ftp)://[a-z]{9}(:\d{4})?(/|\?q)*"), 0, false).covering(), 3);
    for part in ["http:", "https:", "ftp:", "?q"] {
        assert!(drawn.iter().any(|string| string.contains(part)), "{part} in {drawn:?}");
    }
    assert_eq!(drawn.iter().map(|string| string.matches(':').count()).collect::<BTreeSet<_>>().len(), 2);
}

#[test]
fn covering_samples_keep_their_options_under_other_conditions() {
    let bound = Language::lengths(0, Some(5000), &Budget::default()).unwrap();
    let drawn =
        take(samples(&(&language(r"(?=.*7)(?=.*8)(id|key|tag)=\d+") & &bound), 0, false).covering(), 3);
    assert_eq!(drawn.iter().map(|string| &string[..2]).collect::<Vec<_>>(), ["id", "ke", "ta"]);
}

#[test]
fn near_misses_are_found_however_rare() {
    assert!(
        take(samples(&language(".+"), 0, false).outside(), 20)
            .iter()
            .all(|string| string.is_empty() || string.contains('\n'))
    );
    assert_eq!(take(samples(&language("(?s).+"), 0, false).outside(), 5), [""]);
    assert!(take(samples(&language("(?s).*"), 0, false).outside(), 5).is_empty());
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_way_of_sampling_ends_with_the_whole_language(pattern in patterns(), seed in any::<u64>(), uniform in any::<bool>()) {
        let twin = Reference::new(&pattern);
        let mut expected: Vec<String> = words("abc", 3).into_iter().filter(|string| twin.contains(string)).collect();
        let short = &language(&pattern) & &language(".{0,3}");
        prop_assert_eq!(distinct(&take(samples(&short, seed, uniform).covering(), 100)).len(), expected.len());
        // So long a string keeps the others from being tabled.
        expected.push("d".repeat(2100));
        let drawn = take(samples(&(&short | &language("d{2100}")), seed, uniform), 100);
        prop_assert_eq!(distinct(&drawn), distinct(&expected));
    }

    #[test]
    fn near_misses_are_outside_by_one_edit(pattern in patterns(), seed in any::<u64>()) {
        let twin = Reference::new(&pattern);
        let holds = |chars: &[char]| chars.iter().all(|c| "abc".contains(*c)) && twin.contains(&String::from_iter(chars));
        for string in distinct(&take(samples(&language(&pattern), seed, false).outside(), 20)) {
            let chars: Vec<char> = string.chars().collect();
            let mends = |at: usize| {
                let (before, after) = chars.split_at(at);
                let rests = [after, after.get(1..).unwrap_or_default()];
                [&[][..], &['a'], &['b'], &['c']].iter().any(|new| rests.iter().any(|rest| holds(&[before, new, rest].concat())))
            };
            prop_assert!(!holds(&chars) && (0..=chars.len()).any(mends), "{:?}", string);
        }
    }
}
