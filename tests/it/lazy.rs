//! Counters, look-around and complements that are unfolded on demand give the answers of brute force.

use limitgen::{Budget, Extent, Finiteness, Language, Limits, Relation, Size};
use proptest::prelude::*;

use crate::reference::Reference;
use crate::support::{first, language, patterns_of, seeded, words};

/// `~` becomes an option that matches nothing, but is too large to be copied. So small counts get counters.
const COUNTED: &[&str] =
    &["XY", "XY", "(X|Y)", "(X)*", "(X)?", "(X~){3}", "(X~){0,3}", "(X~){2,4}", "(X~){3,}", "(X|~){3,4}"];
/// `%` becomes an option that no string without `z` matches, but whose DFA is out of reach.
const LOOKING: &[&str] = &[
    "XY",
    "XY",
    "(?:X|Y)",
    "(?:aX)*",
    "(?:Xb~){1,3}",
    "(?=X)Y",
    "(?!X)Y",
    "(?=X$)Y",
    "a(?=X%)Y",
    ".*(?!X%)Y",
    "Y(?!X$%)",
];

fn lazy(pattern: &str) -> Language {
    language(&pattern.replace('~', r"|[^\s\S]{50}").replace('%', "|.*z.{24}$"))
}

fn plain(pattern: &str) -> String {
    pattern.replace(['~', '%'], "")
}

fn counted() -> impl Strategy<Value = String> {
    patterns_of(&["a", "b", "[ab]", "[bc]", "ab", "c?", "[abc]*"], COUNTED, 3)
}

fn looking() -> impl Strategy<Value = String> {
    patterns_of(&["a", "b", ".", ".*", "[ab]+", "^", "$", "(?<=a)", ".*a"], LOOKING, 3)
}

/// The evidence must hold by `contains`, and the verdict must be that of the written-out automaton.
fn assert_searches_agree(ours: &Language, size: &Size, least: Option<&str>, contains: impl Fn(&str) -> bool) {
    let budget = Budget::default();
    assert_eq!(ours.is_empty(&budget).unwrap(), least.is_none());
    assert_eq!(ours.least(&budget).unwrap(), least);
    assert_eq!(ours.witness(&budget).unwrap().map(&contains), least.map(|_| true));
    assert_eq!(ours.finiteness(&budget).unwrap() == Finiteness::Infinite, *size == Size::Infinite);
    match ours.extent(&budget).unwrap() {
        Extent::Empty => assert_eq!(least, None),
        Extent::Finite(string) => assert!(contains(&string) && *size != Size::Infinite),
        Extent::Infinite(pump) => assert!(!pump.v.is_empty() && (0..3).all(|n| contains(&pump.string(n)))),
    }
    assert_eq!(ours.size(&budget).unwrap(), *size);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn counters_agree_with_the_reference(a in counted(), b in counted()) {
        let (ours, twins) = ([lazy(&a), lazy(&b)], [Reference::new(&plain(&a)), Reference::new(&plain(&b))]);
        for string in words("abc", 5) {
            prop_assert_eq!(ours[0].contains(&string, &Budget::default())?, twins[0].contains(&string), "{:?}", string);
        }
        let cases = [
            (ours[0].clone(), twins[0].clone()),
            (&ours[0] & &ours[1], twins[0].and(&twins[1])),
            (&ours[0] - &ours[1], twins[0].minus(&twins[1])),
        ];
        for (ours, twin) in cases {
            assert_searches_agree(&ours, &twin.size(), twin.first(1).first().map(String::as_str), |string| twin.contains(string));
        }
        prop_assert_eq!(ours[0].dfa_states(&Budget::default())? > 0, !twins[0].first(1).is_empty());
        prop_assert_eq!(first(&ours[0], 20), twins[0].first(20));
    }

    #[test]
    fn look_around_on_demand_agrees_with_a_backtracking_engine(a in looking(), b in looking()) {
        let engines = [&a, &b].map(|pattern| fancy_regex::Regex::new(&format!(r"\A(?:{})\z", plain(pattern))).unwrap());
        let matches = |which: usize, string: &str| engines[which].is_match(string).unwrap();
        let (ours, short, strings) = ([lazy(&a), lazy(&b)], language("[ab]{0,5}"), words("ab", 5));
        for string in &strings {
            prop_assert_eq!(ours[0].contains(string, &Budget::default())?, matches(0, string), "{:?}", string);
        }
        for is_negated in [false, true] {
            let contains = |string: &str| matches(0, string) && matches(1, string) != is_negated;
            let both = Language::all([short.clone(), ours[0].clone(), if is_negated { !&ours[1] } else { ours[1].clone() }]);
            let (budget, least) = (Budget::default(), strings.iter().find(|string| contains(string)));
            prop_assert_eq!(both.least(&budget)?, least.map(String::as_str));
            prop_assert_eq!(both.witness(&budget)?.map(contains), least.map(|_| true));
        }
    }

    #[test]
    fn leading_look_aheads_agree_with_the_reference(parts in prop::array::uniform4(counted())) {
        let [a, b, c, d] = parts.each_ref().map(|part| Reference::new(&plain(part)));
        let [w, x, y, z] = &parts;
        let policy = lazy(&format!("^(?=(?:{w})$)(?!(?:{x})$)[abc]*$|(?=(?:{y})$)(?:{z})"));
        let twin = a.minus(&b).combine(&c.and(&d), |first, second| first || second);
        for (ours, twin) in [(&lazy(z) - &policy, d.minus(&twin)), (policy, twin)] {
            assert_searches_agree(&ours, &twin.size(), twin.first(1).first().map(String::as_str), |string| twin.contains(string));
        }
    }
}

/// Each would take far more steps if its automata were built first.
#[test]
fn hard_problems_take_few_steps() {
    let every_letter: String = ('a'..='z').map(|letter| format!("(?=.*{letter})")).collect();
    let blocked = (0..2000).map(|n| format!("w{}", n * 7919)).collect::<Vec<_>>().join("|");
    for (inside, outside, is_empty) in [
        (format!("{every_letter}.{{26}}"), "", false),
        (r"id-(?=.*7.{40}$)\w+".into(), "", false),
        (r"id-(?!.*<.{0,60}>).*<.*>".into(), "", false),
        ("(?:(?:xy){1000}z){1000}".into(), "", false),
        ("(?:x?){2000}".into(), "x{0,2000}", true),
        (r"(\w{1,200}/){1,200}\.txt".into(), r".*//.*|\w{201,}/.*", false),
        (r"(\w{1,2000}/){1,2000}".into(), r"(\w+/)*", true),
        ("[xy]{41,}".into(), ".*x.{40}|.*y.{40}", true),
        (r"(?:\p{Lu}\p{Ll}{1,63} ){8}".into(), r"[\p{L} ]{1,2048}", true),
        (r"w[0-9]{3,20}".into(), &format!(".*(?:{blocked}).*"), false),
    ] {
        let budget = Limits { steps: 20_000_000, ..Limits::default() }.budget();
        let rest = &language(&inside) - &language(outside);
        assert_eq!(
            rest.is_empty(&budget).unwrap_or_else(|error| panic!("{inside}: {error}")),
            is_empty,
            "{inside}"
        );
    }
}

#[test]
fn a_look_around_on_demand_may_be_settled_before_its_place() {
    let pattern = language(r"[abz]*(?<!^z[abz]*a[abz]{24})!");
    for (before, holds) in [("b".to_owned(), true), (format!("za{}", "b".repeat(24)), false)] {
        assert_eq!(pattern.contains(&format!("{before}!"), &Budget::default()).unwrap(), holds);
    }
}

#[test]
fn a_look_ahead_inside_a_pattern_needs_no_dfa() {
    let inner = language("x(?=.*a.{30}$)[ab]*");
    assert_eq!(
        inner.compare(&language("x[ab]*a[ab]{30}"), &Budget::default()).unwrap().relation,
        Relation::Equal
    );
    assert_eq!(first(&inner, 2)[1], format!("x{}b", "a".repeat(30)));
}

#[test]
fn the_least_string_outside_an_nfa_needs_no_dfa() {
    let compared = language("[01]*0[01]{40}").compare(&language("[01]{41,}"), &Budget::default()).unwrap();
    assert_eq!(
        (compared.relation, compared.only_second),
        (Relation::Subset, Some(format!("1{}", "0".repeat(40))))
    );
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Long strings are first searched for the texts that they need, and then read by sets of states.
    #[test]
    fn long_strings_are_read_alike(pattern in counted(), middle in "[abcé]{0,12}", filler in "[abcé]{1,3}") {
        let string = format!("{0}{middle}{0}", filler.repeat(600));
        for (before, after) in [(".*", ".*"), (".*ab", "ca.*"), ("(?:.*é|[ab]*)", ".{0,200}c.*")] {
            let whole = format!("{before}(?:{pattern}){after}");
            let expected = regex::Regex::new(&format!("^{}$", plain(&whole)))?.is_match(&string);
            prop_assert_eq!(lazy(&whole).contains(&string, &Budget::default())?, expected);
        }
    }
}
