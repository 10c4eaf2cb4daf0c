//! ABNF and grok files as families.

use std::collections::BTreeSet;

use limitgen::{Budget, Family, FamilyFile, FileFormat, Language, Loading};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{built_in, language, seeded, words};

fn load(file: &FamilyFile, depth: Option<u32>) -> limitgen::Result<Family> {
    Family::from_file(file, &Loading { depth, ..Loading::default() })
}

fn abnf(text: &str) -> FamilyFile {
    FamilyFile::new("g.abnf", text, FileFormat::Abnf)
}

fn grok(text: &str) -> FamilyFile {
    FamilyFile::new("g.grok", text, FileFormat::Grok)
}

fn first_rule(family: &Family) -> Language {
    family.members(1).next().unwrap().unwrap().language.clone()
}

fn assert_first_rule_is(file: &FamilyFile, depth: Option<u32>, pattern: &str) {
    let family = load(file, depth).unwrap_or_else(|error| panic!("{error}"));
    let is_equal = first_rule(&family).equals(&language(pattern), &Budget::default()).unwrap();
    assert!(is_equal, "{} is not {pattern}", file.text);
}

#[test]
fn abnf_means_what_its_rfcs_say() {
    for (text, pattern) in [
        ("a = \"ks\" %s\"b\" %i\"c\"\n", "[Kk][Ss]b[Cc]"),
        ("a = %x41.42 / %d48-57 / %b1011010 / %x1F600\n", "AB|[0-9Z😀]"),
        ("a = 2DIGIT *2BIT 1*SP 2*3\"-\" [\";\"] 0<never>\n", "[0-9]{2}[01]{0,2} +-{2,3};?"),
        ("a = B ; note\n  / \"1\"\nb = \"2\"\nA =/ \"3\"\n", "[1-3]"),
        ("   a = \"1\"\n       b\n\n   b = \"2\"\n", "12"),
        ("a = DIGIT\ndigit = \"-\"\n", "-"),
        ("a = \"1\" [\",\" a]\n", "1(,1)*"),
        ("a = a \"+\" b / b\nb = \"1\"\n", r"1(\+1)*"),
    ] {
        assert_first_rule_is(&abnf(text), None, pattern);
    }
}

#[test]
fn a_rule_that_nests_needs_a_depth_and_spoils_only_its_users() {
    let file = abnf("c = \"(\" *c \")\"\nuser = c\nother = DIGIT\n");
    assert!(load(&file, None).err().unwrap().to_string().contains("g.abnf:1: `c` nests inside itself"));
    assert_first_rule_is(&file, Some(2), r"\((\(\))*\)");
    assert!(Family::select(&file, &["other"], &Loading::default()).is_ok());
    assert!(Family::select(&file, &["user"], &Loading::default()).is_err());
}

#[test]
fn an_included_file_supplies_what_is_undefined_or_prose_and_keeps_its_own_names() {
    let mut file = abnf("a = b host\nb = <b, see [OTHER]>\nc = \"1\"\n");
    file.includes.push(abnf("b = c\nc = \"2\"\nhost = \"3\"\n"));
    assert_first_rule_is(&file, None, "23");
}

#[test]
fn rules_that_double_at_each_level_do_not_blow_up() {
    let levels = (0..60).map(|n| format!("r{n} = *(r{0} / r{0} r{0})\n", n + 1));
    assert_first_rule_is(&abnf(&(levels.collect::<String>() + "r60 = BIT\n")), None, "[01]*");
}

#[test]
fn grok_is_read_as_logstash_reads_it() {
    for (text, pattern) in [
        ("# note\nA %{B:field:int}+-%{B}\nB 1|2\n", "[12]+-[12]"),
        ("A \\h.\n", r"[0-9A-Fa-f][\s\S]"),
        ("A (?>[0-9]+)[0-9a]\n", "[0-9]+a"),
        ("A [0-9]?%{B}\nB (?<![0-9])1\n", "1"),
        ("A (?i)%{B}\nB b\n", "[Bb]"),
        ("A x\nA y\n", "y"),
    ] {
        assert_first_rule_is(&grok(text), None, pattern);
    }
}

#[test]
fn errors_have_the_file_the_line_and_a_caret() {
    for (file, place, cause) in [
        (abnf("a = \"1\"\nb = a missing\n"), "g.abnf:2", "`missing` is not defined"),
        (abnf("a = \"1\"\nb = <anything>\n"), "g.abnf:2", "prose"),
        (abnf("a = \"1\"\nA = \"2\"\n"), "g.abnf:2", "line 1"),
        (abnf("a = (\"1\"\n"), "g.abnf:1", ""),
        (grok("A a\nB %{C}\n"), "g.grok:2", "`C` is not defined"),
        (grok("A a%{A}\n"), "g.grok:1", "uses itself"),
        (grok("A a\nB (%{A}\n"), "g.grok:2", "unclosed"),
    ] {
        let message = load(&file, None).err().unwrap().to_string();
        assert!(message.contains(place) && message.contains(cause) && message.contains('^'), "{message}");
    }
}

#[test]
fn the_examples_of_rfc_5646_are_language_tags() {
    let (tags, budget) = (first_rule(&built_in("rfc5646.abnf")), Budget::default());
    for tag in
        ["zh-cmn-Hans-CN", "sl-rozaj-biske", "de-CH-1901", "es-419", "en-a-myext-b-another", "i-enochian"]
    {
        assert!(tags.contains(tag, &budget).unwrap(), "{tag}");
    }
    for tag in ["de-419-DE", "a-DE"] {
        assert!(!tags.contains(tag, &budget).unwrap(), "{tag}");
    }
}

/// For each rule, its options. In one, `0` and `1` are text and a letter calls that rule.
type Grammar = Vec<Vec<String>>;
const LONGEST: usize = 5;

/// The short strings of a rule, by trying every derivation in which no rule is open more than `depth` times.
fn derive(grammar: &Grammar, rule: usize, open: &mut [u32], depth: u32) -> BTreeSet<String> {
    let mut all = BTreeSet::new();
    if open[rule] == depth {
        return all;
    }
    open[rule] += 1;
    for option in &grammar[rule] {
        let mut strings = BTreeSet::from([String::new()]);
        for symbol in option.bytes() {
            let next = match symbol {
                b'0' | b'1' => BTreeSet::from([char::from(symbol).to_string()]),
                _ => derive(grammar, usize::from(symbol - b'a'), open, depth),
            };
            let joined = strings.iter().flat_map(|start| next.iter().map(move |end| format!("{start}{end}")));
            strings = joined.filter(|string| string.len() <= LONGEST).collect();
        }
        all.extend(strings);
    }
    open[rule] -= 1;
    all
}

fn assert_derives(grammar: &Grammar, depth: Option<u32>) {
    let spell =
        |symbol: char| if symbol.is_ascii_digit() { format!("\"{symbol}\" ") } else { format!("{symbol} ") };
    let rule = |(name, options): (char, &Vec<String>)| {
        let options: Vec<String> = options.iter().map(|option| option.chars().map(spell).collect()).collect();
        format!("{name} = {}\n", options.join("/ "))
    };
    let text: String = ('a'..).zip(grammar).map(rule).collect();
    let found = first_rule(&load(&abnf(&text), depth).unwrap());
    let expected = derive(grammar, 0, &mut [0; 2], depth.unwrap_or(LONGEST as u32));
    for string in words("01", LONGEST) {
        assert_eq!(
            found.contains(&string, &Budget::default()).unwrap(),
            expected.contains(&string),
            "{text}{string}"
        );
    }
}

fn grammars(options: &'static [&str]) -> impl Strategy<Value = Grammar> {
    prop::collection::vec(prop::collection::vec(select(options).prop_map(str::to_owned), 1..4), 2)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn calls_that_are_all_first_or_all_last_are_exact(
        last in grammars(&["0", "1", "0a", "1a", "0b", "10b"]),
        first in grammars(&["0", "1", "a0", "a1", "b0", "b10"]),
    ) {
        assert_derives(&last, None);
        assert_derives(&first, None);
    }

    #[test]
    fn a_depth_bounds_how_often_each_rule_is_open(
        grammar in grammars(&["0", "1", "0a1", "1b0", "0ab1"]),
        depth in 1..3u32,
    ) {
        assert_derives(&grammar, Some(depth));
    }
}
