//! A language written back as one regex.

use limitgen::{Budget, Limits};
use proptest::prelude::*;
use regex_automata::nfa::thompson::pikevm::PikeVM;

use crate::support::{language, patterns, patterns_of, seeded, words};

#[test]
fn small_cases_come_out_as_a_person_would_write_them() {
    for (found, expected) in [
        (&language("[a-m]+") & &language("[k-z]+"), "[k-m]+"),
        (&language(".*foo.*") & &language("[a-z]+"), "[a-z]*foo[a-z]*"),
        (&language(r"\d+") - &language("0.+"), "0|[1-9][0-9]*"),
        (&language("(aa)+") & &language("(aaa)+"), "(a{6})+"),
        (language("[ab]*a[ab]{30}"), "[ab]*a[ab]{30}"),
        (&language("a") & &language("b"), r"[^\s\S]"),
        (language(""), "()"),
    ] {
        assert_eq!(found.to_pattern(&Budget::default()).unwrap(), expected);
    }
}

#[test]
fn a_regex_that_would_be_too_long_is_refused() {
    let every_letter = ('a'..='j').fold(language("[a-j]*"), |all, c| &all & &language(&format!(".*{c}.*")));
    let budget = Limits { steps: 10_000_000, ..Limits::default() }.budget();
    assert!(every_letter.to_pattern(&budget).unwrap_err().is_limit());
}

const MARKS: &[&str] =
    &["-", r"\]", r"\^", "&", r"[\-&~]", r"[^\]]", ".", r"\\", r"\n", "é", r"\{", r"[\[^]"];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_regex_has_exactly_the_strings_of_the_language(a in patterns(), b in patterns(), subtract in any::<bool>()) {
        let (a, b, budget) = (language(&a), language(&b), Budget::default());
        let found = if subtract { &a - &b } else { &a & &b };
        let written = found.to_pattern(&budget)?;
        prop_assert!(language(&written).equals(&found, &budget)?, "{}", written);
    }

    #[test]
    fn another_engine_reads_its_marks_alike(pattern in patterns_of(MARKS, &["XY", "(X|Y)", "(X)*", "(?!X)Y"], 3)) {
        let (found, budget) = (language(&pattern), Budget::default());
        let written = found.to_pattern(&budget)?;
        let vm = PikeVM::new(&format!(r"\A(?:{written})\z"))?;
        let mut cache = vm.create_cache();
        for string in words("\n&-[\\]^{~é", 2) {
            prop_assert_eq!(vm.is_match(&mut cache, &string), found.contains(&string, &budget)?, "{}", written);
        }
    }
}
