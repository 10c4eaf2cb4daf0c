use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::tracks::{PAD, Tracks};
use super::*;
use crate::automaton::{character, ordinal};
use crate::family::{Family, Loading, Parts};
use crate::limits::Limits;

#[path = "../../../tests/it/automatic_families.rs"]
mod automatic_families;

fn load(text: &str) -> Automatic {
    let family = Family::from_toml(text, "test", &Loading::default()).unwrap();
    Parts::of(&family, &Budget::default()).unwrap().automatic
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
    let (mut code, mut string) = (code.chars(), string.chars());
    let letter = |c| tracks.letters.iter().position(|set| set.contains(c)).unwrap();
    (0..code.clone().count().max(string.clone().count()) + idle)
        .map(|_| {
            tracks.column(code.next().map_or(PAD, |c| ordinal(c) as usize), string.next().map_or(PAD, letter))
        })
        .map(|column| character(column as u32))
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn two_track_automata_agree_with_the_languages_that_entries_expand_to(text in prop_oneof![automatic_families::family(), automatic_families::family_with_two_parameters()]) {
        let (automatic, budget) = (load(&text), Budget::default());
        let strings = [first("[ab]*", 127), first("-?[0-9]{1,2}|-?1[0-2][0-9]|z|0a", 300)].concat();
        for entry in &automatic.entries {
            let relation = &entry.pairs;
            for code in relation.codes.strings(&Limits::default())?.take(30) {
                let code = code?;
                let (name, language) = entry.language(&code, &budget)?;
                for (number, string) in strings.iter().enumerate() {
                    let (columns, expected) = (side_by_side(&relation.tracks, &code, string, number % 2), language.contains(string, &budget)?);
                    prop_assert_eq!(relation.inside.accepts(&columns, &budget)?, expected, "{} on {}", name, string);
                    prop_assert_eq!(relation.outside.accepts(&columns, &budget)?, !expected);
                }
            }
        }
    }
}
