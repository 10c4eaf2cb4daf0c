use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use super::tracks::PAD;
use super::*;
use crate::analysis::{Verdict, check, is_below};
use crate::automaton::character;
use crate::family::{FamilyClosure, Loading};
use crate::language::StringSet;
use crate::limits::Limits;

/// A range, and the sets that can go with it in one entry.
const KINDS: [(&str, &[&str]); 5] = [
    ("'[ab]*'", &["'${w}'", "'${w}[ab]*'", "'^${w}b?$'", "'(${w})a+|b'", "'a*'", "'[ab]*b'"]),
    ("'a+|b'", &["'[ab]${w}'", "'(a|b)${w}[ab]*'", "'b${w}a'", "'[ab]{0,3}'"]),
    (
        "{ integers = { min = 0 } }",
        &["'a{${w}}b*'", "'[ab]{${w},}'", "'a{0,${w}}b*'", "'[ab]{0,${w}}a?'", "'a*b*'"],
    ),
    (
        "{ integers = { min = 1, multiple_of = 2 } }",
        &["'ba{${w}}'", "'[ab]a{0,${w}}(ab)*'", "'ba{${w},}b'", "'b[ab]*'"],
    ),
    (
        "{ integers = { max = 12 } }",
        &[
            "{ integers = { min = '${w}' } }",
            "{ integers = { max = '${w}' } }",
            "'${w}'",
            "'${w}[0-9]'",
            "{ integers = { multiple_of = 2 } }",
        ],
    ),
];

fn entry() -> impl Strategy<Value = String> {
    select(&KINDS[..]).prop_flat_map(|(range, sets)| {
        let shapes = ["all = [A]", "all = [A, B]", "any = [A, B]", "all = [A]\nexcept = B", "except = A"];
        (select(shapes.to_vec()), select(sets), select(sets)).prop_map(move |(shape, a, b)| {
            format!("[[language]]\nfor.w = {range}\n{}\n", shape.replace('A', a).replace('B', b))
        })
    })
}

fn family() -> impl Strategy<Value = String> {
    let plain = select(vec![
        "",
        "[[language]]\npattern = '[ab]*'\n",
        "[[language]]\npattern = 'a*b*'\n",
        "[[language]]\nintegers = {}\n",
    ]);
    (plain, prop::collection::vec(entry(), 1..3))
        .prop_map(|(plain, entries)| format!("alphabet = '[-0-9ab]'\n{plain}{}", entries.concat()))
}

fn load(text: &str) -> (Family, Automatic) {
    let family = Family::from_toml(text, "test", &Loading::default()).unwrap();
    let automatic = Automatic::new(&family, &Budget::default()).unwrap();
    (family, automatic)
}

fn first(pattern: &str, count: usize) -> Vec<String> {
    Language::new(pattern)
        .unwrap()
        .strings(&Limits::default())
        .unwrap()
        .take(count)
        .map(Result::unwrap)
        .collect()
}

fn side_by_side(tracks: &Tracks, code: &str, string: &str, idle: usize) -> String {
    let letter = |text: &str, at| {
        text.chars().nth(at).map_or(PAD, |c| tracks.letters.iter().position(|set| set.contains(c)).unwrap())
    };
    (0..code.len().max(string.len()) + idle)
        .map(|at| character(tracks.column(letter(code, at), letter(string, at)) as u32))
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn two_track_automata_agree_with_the_languages_that_entries_expand_to(text in family()) {
        let ((family, automatic), budget) = (load(&text), Budget::default());
        let strings = [first("[ab]*", 127), first("-?[0-9]{1,2}|-?1[0-2][0-9]|z|0a", 300)].concat();
        for member in family.members(45).skip(family.plain_count()) {
            let member = member?;
            let (entry, code) = automatic.code_of(&family, member.index)?.unwrap();
            prop_assert_eq!(&automatic.entries[entry].language(&code, &budget)?.0, &*member.name);
            let relation = &automatic.entries[entry].pairs;
            for (number, string) in strings.iter().enumerate() {
                let (columns, expected) = (side_by_side(&automatic.tracks, &code, string, number % 2), member.language.contains(string, &budget)?);
                prop_assert_eq!(relation.inside.accepts(&columns, &budget)?, expected, "{} on {}", member.name, string);
                prop_assert_eq!(relation.outside.accepts(&columns, &budget)?, !expected);
            }
        }
    }

    #[test]
    fn the_closure_is_what_a_long_prefix_agrees_on(text in family(), examples in prop::collection::vec("[ab]{0,3}|-?[1-9]", 0..3)) {
        let ((family, _), budget) = (load(&text), Budget::default());
        let mut fitting: Vec<Language> = family.members(600).map(|member| member.unwrap().language).collect();
        let (mut closure, mut shown) = (FamilyClosure::new(&family, true, &budget)?, StringSet::default());
        for example in examples {
            shown.insert(&example);
            fitting.retain(|language| language.contains(&example, &budget).unwrap());
            let found = closure.of(&shown, &budget)?;
            prop_assert_eq!(found.is_some(), !fitting.is_empty());
            for string in first("[ab]{0,4}|-?[0-9]{1,2}", 250).iter().filter(|_| found.is_some()) {
                let in_all = fitting.iter().all(|language| language.contains(string, &budget).unwrap());
                prop_assert_eq!(found.as_ref().unwrap().contains(string, &budget)?, in_all, "{}", string);
            }
        }
    }

    #[test]
    fn verdicts_come_with_evidence_that_holds(text in family()) {
        let ((family, _), budget) = (load(&text), Budget::default());
        let (report, prefix) = (check(&family, 1, &Limits::default())?, family.members(120).collect::<Result<Vec<_>>>()?);
        let found = &report.learnability;
        for (condition, verdict, lacking) in [(Condition::Angluin, found.identifiable, &found.no_tell_tale), (Condition::Weak, found.exhaustive, &found.no_weak_tell_tale)] {
            prop_assert_eq!(verdict, if lacking.is_some() { Verdict::No } else { Verdict::Yes });
            if let Some(lacking) = lacking {
                // A language without a tell-tale has a sub-language for any sample at all.
                prop_assert!(!lacking.defeats.is_empty());
                let (upper, defeat) = (family.find(&lacking.language)?.language, &lacking.defeats[0]);
                let lower = family.find(&defeat.by)?.language;
                prop_assert!(is_below(&lower, &upper, condition, &budget)?);
                prop_assert!(upper.strings(&Limits::default())?.take(defeat.sample).all(|string| lower.contains(&string.unwrap(), &budget).unwrap()));
            }
            for (row, upper) in report.languages.iter().zip(&prefix) {
                let tell_tale = if condition == Condition::Weak { &row.weak_tell_tale } else { &row.tell_tale };
                prop_assert!(tell_tale.is_some() || verdict == Verdict::No);
                let Some(tell_tale) = tell_tale else { continue };
                let holds = |language: &Language| tell_tale.iter().all(|string| language.contains(string, &budget).unwrap());
                prop_assert!(holds(&upper.language));
                for lower in prefix.iter().filter(|lower| holds(&lower.language)) {
                    prop_assert!(!is_below(&lower.language, &upper.language, condition, &budget)?, "{} defeats {:?}", lower.name, tell_tale);
                }
            }
        }
    }
}
