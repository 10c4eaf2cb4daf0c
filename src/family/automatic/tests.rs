use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::tracks::PAD;
use super::*;
use crate::automaton::character;
use crate::family::Loading;
use crate::limits::Limits;

#[path = "../../../tests/it/automatic_families.rs"]
mod automatic_families;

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
    fn two_track_automata_agree_with_the_languages_that_entries_expand_to(text in automatic_families::family()) {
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
}
