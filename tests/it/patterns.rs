//! Patterns mean what regex-automata's PikeVM, or a backtracking engine, says that they do.

use limitgen::{Budget, Error, Language, Limits, Syntax};
use proptest::prelude::*;
use regex_automata::nfa::thompson::pikevm::PikeVM;

use crate::support::{first, language, patterns_of, seeded, words};

/// The NFA, the minimal DFA and the matcher's table must all agree with `expected`.
fn assert_agrees(pattern: &str, syntax: Syntax, strings: &[String], mut expected: impl FnMut(&str) -> bool) {
    let budget = Budget::default();
    let nfa = Language::parse(pattern, syntax, &budget).unwrap_or_else(|error| panic!("{error}"));
    let (dfa, table) = (
        nfa.minimal(&budget).unwrap(),
        nfa.matcher(&Limits::default()).unwrap().matches_each(strings).unwrap(),
    );
    for (string, by_table) in strings.iter().zip(table) {
        let found =
            [nfa.contains(string, &budget).unwrap(), dfa.contains(string, &budget).unwrap(), by_table];
        assert_eq!(found, [expected(string); 3], "{pattern} on {string:?}, {syntax:?}");
    }
}

fn anchored(pattern: &str, search: bool) -> String {
    if search { pattern.into() } else { format!(r"\A(?:{pattern})\z") }
}

fn assert_agrees_with_pikevm(pattern: &str, search: bool, strings: &[String]) {
    let vm = PikeVM::new(&anchored(pattern, search)).unwrap();
    let mut cache = vm.create_cache();
    assert_agrees(pattern, Syntax { search, unicode: true, dialect: None }, strings, |string| {
        vm.is_match(&mut cache, string)
    });
}

#[test]
fn every_small_pattern_agrees_with_the_pikevm_on_every_short_string() {
    let mut by_size = vec![Vec::new(), ["a", "b", ".", "", "^", "$", r"\b"].map(String::from).to_vec()];
    for size in 2..=4 {
        let wrapped = by_size[size - 1]
            .iter()
            .flat_map(|inner| ["*", "+", "?", "{2}", "{0,2}"].map(|repeat| format!("(?:{inner}){repeat}")));
        let mut patterns: Vec<String> = wrapped.collect();
        for left in 1..size - 1 {
            for (a, b) in
                by_size[left].iter().flat_map(|a| by_size[size - 1 - left].iter().map(move |b| (a, b)))
            {
                patterns.extend([format!("{a}{b}"), format!("(?:{a}|{b})")]);
            }
        }
        by_size.push(patterns);
    }
    let (patterns, strings) = (by_size.concat(), words(" ab", 4));
    assert_eq!(patterns.len(), 2660);
    patterns.iter().for_each(|pattern| assert_agrees_with_pikevm(pattern, false, &strings));
}

const REPEATS: &[&str] =
    &["XY", "XY", "(?:X|Y)", "(X)*", "(X)+?", "(?:X)?", "(X){2,3}", "(?i:X)", "(?m:X)", "(?s:X)Y", "(?mR:X)"];
const AROUND: &[&str] = &[
    "XY",
    "XY",
    "XY",
    "(?:X|Y)",
    "(?:aX)*",
    "(?:Xb)?",
    "(?:X.){1,2}",
    "(?=X)Y",
    "(?!X)Y",
    "Y(?=X)",
    "(?<=a(?=X))Y",
    "(?<!(?!X).)Y",
];

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn flags_classes_and_anchors_agree_with_the_pikevm(
        pattern in patterns_of(&["a", "É", ".", r"\w", r"[^\n]", r"[\s--[\r]]", r"\p{Lu}", "^", "$", r"\b", r"\b{start}", r"\b{end-half}", r"\z"], REPEATS, 4),
        search in any::<bool>(),
    ) {
        assert_agrees_with_pikevm(&pattern, search, &words("\n\rAaé", 3));
    }

    #[test]
    fn look_around_agrees_with_a_backtracking_engine(
        pattern in patterns_of(&["a", "b", ".", ".*", "[ab]+", "^", "$", r"\b", r"\B", "(?<=a)", "(?<!b )", "(?<=^a|b)", r"(?<!\bb)"], AROUND, 4),
        search in any::<bool>(),
    ) {
        let engine = fancy_regex::Regex::new(&anchored(&pattern, search))?;
        assert_agrees(&pattern, Syntax { search, ..Syntax::default() }, &words(" ab", 5), |string| engine.is_match(string).unwrap());
    }
}

fn assert_same(pattern: &str, plain: &str) {
    assert!(
        language(pattern).equals(&language(plain), &Budget::default()).unwrap(),
        "{pattern} is not {plain}"
    );
}

#[test]
fn look_behind_may_have_any_length() {
    assert_same("[ab]*(?<=a[ab]*)c", "b*a[ab]*c");
    assert_same("[ab]*(?<!^(aa)*)", "a(aa)*|a*b[ab]*");
}

#[test]
fn spellings_on_which_engines_agree_are_accepted() {
    for (pattern, plain) in [
        (r"[\w-.]", r"[\w.\-]"),
        (r"[.-\d]", r"[0-9.\-]"),
        (r"[\d-a-c]", r"[0-9a-c\-]"),
        (r"[\d-\s]", r"[\d\s\-]"),
        (r"[\\-\d]", r"[0-9\\\-]"),
        ("(?<n>a)|(?<n>b)|(?P<n>c)", "[abc]"),
        ("a(?#a note)+", "a+"),
        ("{[a-f]}x{y}|a{", r"\{[a-f]\}x\{y\}|a\{"),
        (r"[\<\>]\é", "[<>]é"),
        ("a&b~@#", r"a\&b\~[@]\#"),
        (r"(?i)\w", r"[0-9A-Z_a-z]"),
        (r"(?i)k", "[Kk\u{212A}]"),
        (r"(?i-u)k", "[Kk]"),
        (r"(?i)[^k]", "[^Kk\u{212A}]"),
        (r"\s", r"[\t\n\v\f\r ]"),
        (r"(?x) a (?= b ) . # note", "ab"),
        ("a(?i)b|c", "a[Bb]|[Cc]"),
    ] {
        assert_same(pattern, plain);
    }
}

#[test]
fn other_spellings_are_refused_at_their_place_with_advice() {
    for (pattern, place, advice) in [
        (r"(a)\1", r"\1", "back-references"),
        (r"(?<n>a)\k<n>", r"\k", "back-references"),
        ("(?=x)a?+a", "+", "possessive"),
        ("a{2}+", "+", "possessive"),
        (r"[\w-.]\<b", r"\<", r"\b{start}"),
        (r"a\Z", r"\Z", r"\z"),
        (r"\h", r"\h", "[0-9A-Fa-f]"),
        ("a{,3}", "{,3}", "{0,n}"),
        ("a{1-3}", "{1", "malformed"),
        ("[+--]", "--", r"\-"),
        ("[--/]", "-", "range"),
        (r"[\b]", r"\b", r"\x08"),
        ("a)|(b", ")", "unopened"),
        (r"é\p{Nope}", r"\p{Nope}", "no property"),
    ] {
        let Err(Error::Input(fault)) = Language::new(pattern) else { panic!("{pattern} was accepted") };
        assert_eq!(&pattern[fault.span().unwrap()], place, "{fault}");
        assert!(
            fault.message().contains(advice) && fault.to_string().lines().nth(2).unwrap().ends_with('^'),
            "{fault}"
        );
    }
}

#[test]
fn thousands_of_classes_compile_with_word_boundaries() {
    let letters: Vec<char> = ('\u{4E00}'..).step_by(2).take(3000).collect();
    let words: Vec<String> = letters.windows(2).map(String::from_iter).collect();
    let syntax = Syntax { unicode: true, ..Syntax::default() };
    let pattern = format!(r"(?:{})\b.?", words.join("|"));
    let found = Language::parse(&pattern, syntax, &Budget::default()).unwrap();
    assert_eq!(first(&found, words.len()), words);
    assert!(found.contains(&format!("{}!", words[2000]), &Budget::default()).unwrap());
    assert!(!found.contains(&format!("{}é", words[2000]), &Budget::default()).unwrap());
}

#[test]
fn wide_gaps_need_no_dfa() {
    let (search, budget) = (
        Syntax { search: true, ..Syntax::default() },
        Limits { steps: 50_000_000, ..Limits::default() }.budget(),
    );
    let [wide, narrow, exact] = ["ab.{0,200}cd", "ab.{0,100}cde", "a.{200}c"]
        .map(|pattern| Language::parse(pattern, search, &budget).unwrap());
    assert!(narrow.is_subset(&wide, &budget).unwrap());
    assert!(!wide.is_subset(&narrow, &budget).unwrap());
    assert_eq!((&wide & &exact).size(&budget).unwrap().to_string(), "infinite");
    assert_eq!(first(&exact, 1), [format!("a{}c", "\0".repeat(200))]);
}

#[test]
fn long_repeats_are_written_out_only_for_strings_that_can_reach_their_bounds() {
    let lengths: Vec<String> =
        (50..64).flat_map(|length| ["a".repeat(length), "a".repeat(length) + "b"]).collect();
    for pattern in ["a{1,56}", "a{1,57}b?", "(a?){0,60}b", "(?!a{2,58}$).*", "(a{1,56}b){0,2}"] {
        let engine = fancy_regex::Regex::new(&anchored(pattern, false)).unwrap();
        assert_agrees(pattern, Syntax::default(), &lengths, |string| engine.is_match(string).unwrap());
    }
    let budget = Limits { steps: 10_000, ..Limits::default() }.budget();
    let huge = Language::parse("(([a-z]{1,999}/){1,999}#){1,999}", Syntax::default(), &budget).unwrap();
    assert!(huge.contains("a/b/#", &budget).unwrap() && huge.size(&budget).unwrap_err().is_limit());
}
