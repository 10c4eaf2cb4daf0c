//! In a dialect, a pattern means what its engine makes of it. Without one, a doubtful spelling is refused.

use limitgen::{Budget, Dialect, Error, Language, Syntax};
use proptest::prelude::*;
use proptest::sample::select;
use regex_automata::nfa::thompson::pikevm::PikeVM;

use crate::support::{language, patterns_of, seeded, words};

fn in_dialect(pattern: &str, dialect: Dialect) -> limitgen::Result<Language> {
    Language::parse(pattern, Syntax { dialect: Some(dialect), ..Syntax::default() }, &Budget::default())
}

fn holds(language: &Language, string: &str) -> bool {
    language.contains(string, &Budget::default()).unwrap()
}

/// Each row has a digit for each string, as the engine versions of `docs/syntax.md` answered.
#[test]
fn each_dialect_gives_its_engines_verdicts() {
    let mut compared = 0;
    for line in include_str!("../cases/dialects.jsonl").lines() {
        let row: serde_json::Value = serde_json::from_str(line).unwrap();
        let (pattern, strings) = (row["pattern"].as_str().unwrap(), row["strings"].as_array().unwrap());
        for (name, dialect) in Dialect::ALL {
            let Some(expected) = row[name].as_str() else { continue };
            let language = in_dialect(pattern, dialect).unwrap_or_else(|error| panic!("{name}: {error}"));
            let digit = |string: &serde_json::Value| {
                if holds(&language, string.as_str().unwrap()) { '1' } else { '0' }
            };
            assert_eq!(strings.iter().map(digit).collect::<String>(), expected, "{pattern} in {name}");
            compared += 1;
        }
    }
    assert!(compared > 200);
}

#[test]
fn what_an_engine_reads_oddly_is_refused() {
    for (pattern, dialect) in [
        ("(?i)[[^a]b]", Dialect::Ruby),
        ("(?i)[a-z&&A]", Dialect::Ruby),
        ("[a-[b]]", Dialect::Ruby),
        ("[a&&&b]", Dialect::Java),
        (r"\p{Digit}", Dialect::JavaScript),
        ("a{,2}", Dialect::Pcre),
    ] {
        assert!(in_dialect(pattern, dialect).is_err(), "{pattern}");
    }
}

fn respelling(pattern: &str) -> Option<String> {
    match Language::new(pattern) {
        Err(Error::Input(fault)) => fault.respelling().map(str::to_owned),
        _ => None,
    }
}

/// Version 1 read each of these as the `regex` crate does.
fn assert_means_what_rust_makes_of(original: &str, language: &Language) {
    let vm = PikeVM::new(&format!(r"\A(?:{original})\z")).unwrap();
    let mut cache = vm.create_cache();
    for string in words("\t\n\r #&-7[]^~Aabcdefé٣", 2) {
        assert_eq!(holds(language, &string), vm.is_match(&mut cache, &string), "{original} on {string:?}");
    }
}

#[test]
fn a_doubtful_spelling_is_refused_with_one_that_keeps_its_language() {
    for pattern in [
        "[b-f-[ce]]",
        "[a-f&&c-z]x?",
        "[a-f--c]|[a~~b]",
        "[[a]b]",
        r"(?x)a[ \t]+",
        r"(?i)[^a[c]]",
        r"\p{Digit}\P{Alpha}",
        r"[\p{Lower}[7]]",
        "(?m)(?R)a$.?",
    ] {
        let respelt = respelling(pattern).unwrap_or_else(|| panic!("{pattern} has no respelling"));
        assert_means_what_rust_makes_of(pattern, &language(&respelt));
    }
}

const CLASS_PIECES: &[&str] =
    &["a", "c", "a-e", "-", "--", "&&", "~~", "[bc]", "[^b]", " ", "^", r"\p{L}", "[:alpha:]", r"\]", "&"];
const ORDERED: &[&str] = &[
    "XY",
    "XY",
    "(?:X|Y)",
    "(?:aX)*",
    "(?:bX)+?",
    "(?:Xa)?",
    "(?:Xb)??",
    "(?:aX){1,2}",
    "(?>X)Y",
    "(?>X|Y)",
    "(?>XY)",
    "(?=X)Y",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_class_is_read_as_in_rust_or_respelt_so(
        flags in select(&["", "(?x)", "(?i)"][..]),
        pieces in prop::collection::vec(select(CLASS_PIECES), 1..5),
    ) {
        let pattern = format!("{flags}[{}]", pieces.concat());
        if PikeVM::new(&pattern).is_ok() {
            assert_means_what_rust_makes_of(&pattern, &in_dialect(&pattern, Dialect::Rust)?);
            if let Ok(language) = Language::new(&respelling(&pattern).unwrap_or(pattern.clone())) {
                assert_means_what_rust_makes_of(&pattern, &language);
            } else {
                prop_assert_eq!(respelling(&pattern), None);
            }
        }
    }

    #[test]
    fn atomic_groups_and_possessive_repeats_agree_with_a_backtracking_engine(
        inside in patterns_of(&["a", "b", "[ab]", "a*", "a*+", "b++", "a?+", "[ab]+?", "(?:a|ab)"], ORDERED, 3),
        after in select(&["", "a", "b", "[ab]*"][..]),
    ) {
        let pattern = format!("(?>{inside}){after}");
        let (ours, engine) = (in_dialect(&pattern, Dialect::Pcre)?, fancy_regex::Regex::new(&format!(r"\A{pattern}\z"))?);
        for string in words("ab", 6) {
            prop_assert_eq!(holds(&ours, &string), engine.is_match(&string)?, "{} on {:?}", pattern, string);
        }
    }
}

#[test]
fn hints_name_the_real_cause() {
    for (pattern, hint) in [
        (r"\141", r"\x61"),
        ("a(*SKIP)b", "verbs"),
        ("[^]", r"[\s\S]"),
        (r"\i\c*", "XML Schema"),
        (r"\uD83D\uDE00", "1F600"),
        ("(?R)", "recursion"),
    ] {
        let message = Language::new(pattern).err().unwrap().to_string();
        assert!(message.contains(hint), "{message}");
    }
}

#[test]
fn parsing_takes_steps_in_proportion_to_the_text() {
    let steps = |copies: usize| {
        let budget = Budget::default();
        Language::parse(&r"(?=a)[\w-.]{x}".repeat(copies), Syntax::default(), &budget).unwrap();
        budget.steps()
    };
    assert!(steps(4000) < 5 * steps(1000));
}
