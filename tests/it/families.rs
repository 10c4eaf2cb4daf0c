//! Family files: sets, templates, order and messages; and the built-in grammars.

use limitgen::{BUILT_IN, Budget, Family, Loading};
use proptest::prelude::*;

use crate::support::{built_in, first, language, seeded, toml, worked};

fn names(family: &Family, count: usize) -> Vec<String> {
    family.members(count).map(|member| member.unwrap().name.to_string()).collect()
}

fn strings(text: &str, index: usize) -> Vec<String> {
    first(&toml(text).unwrap().get(index).unwrap().unwrap().language, 12)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn integer_sets_agree_with_arithmetic(min in -1200..1200i64, width in -5..1500i64, divisor in -12..40i64) {
        let text = format!("[[language]]\nintegers = {{ min = {min}, max = '{}', multiple_of = {divisor} }}", min + width);
        let set = toml(&text)?.get(1)?.unwrap().language;
        let mut expected: Vec<String> = (min..=min + width).filter(|n| n.checked_rem(divisor).unwrap_or(*n) == 0).map(|n| n.to_string()).collect();
        expected.sort_by(|a, b| limitgen::shortlex_order(a, b));
        prop_assert_eq!(&first(&set, 2000), &expected);
        for probe in [min.to_string(), "0".into(), "-0".into(), "012".into(), (divisor * 7).to_string()] {
            prop_assert_eq!(set.contains(&probe, &Budget::default())?, expected.contains(&probe));
        }
    }
}

#[test]
fn bounds_and_divisors_may_be_of_any_size() {
    let huge = format!("1{}", "0".repeat(40));
    assert_eq!(strings(&format!("[[language]]\nintegers = {{ min = {huge} }}"), 1)[0], huge);
    let multiples = toml(&format!("[[language]]\nintegers = {{ multiple_of = '{huge}' }}"))
        .unwrap()
        .get(1)
        .unwrap()
        .unwrap()
        .language;
    assert!(multiples.contains(&format!("-7{huge}"), &Budget::default()).unwrap());
    assert!(!multiples.contains(&format!("{huge}1"), &Budget::default()).unwrap());
}

#[test]
fn plain_entries_come_first_and_templates_take_turns() {
    let family = toml(
        "[[language]]\nname = 'x${x}'\nfor.x = '[ab]'\npattern = '${x}'\n\
         [[language]]\nname = '${y}${z}'\nfor.y = '[0-2]'\nfor.z = '[p-q]'\npattern = '${y}${z}'\n\
         [[language]]\nfor.never = '[a&&[b]]'\npattern = '${never}'\n\
         [[language]]\npattern = 'plain'",
    )
    .unwrap();
    assert_eq!(names(&family, 99), ["line 13", "xa", "0p", "xb", "0q", "1p", "1q", "2p", "2q"]);
    assert_eq!((family.len().unwrap(), family.first(3).len().unwrap()), (Some(9), Some(3)));
    assert_eq!(family.find("1q").unwrap().index, 7);
}

#[test]
fn references_are_groups_literal_text_or_counts() {
    assert_eq!(
        strings("[define]\nr = 'a|b'\n[[language]]\npattern = '(?i)${r}c'", 1),
        ["aC", "ac", "bC", "bc"]
    );
    assert_eq!(strings("[[language]]\nfor.w = 'a\\.'\npattern = '${w}{1,2}'", 1), ["a.", "a.a."]);
    assert_eq!(
        strings("[[language]]\nfor.n = '[13]'\npattern = 'a{2,${n}}?(?=b)b|x{${n}}'", 2),
        ["aab", "xxx", "aaab"]
    );
    assert_eq!(strings("[[language]]\nfor.n = '[13]'\npattern = 'a{2,${n}}|x'", 1), ["x"]);
    assert_eq!(strings("[[language]]\npattern = '\\${x}'", 1), ["${x}"]);
}

#[test]
fn the_alphabet_cuts_text_but_not_counts_and_search_spares_rules() {
    let text = "alphabet = '[ab]'\n[[language]]\nname = '${w}${n}'\nfor.w = '[a-z]'\nfor.n = '2'\npattern = '${w}.{${n}}'";
    assert_eq!(names(&toml(text).unwrap(), 9), ["a2", "b2"]);
    assert_eq!(strings(text, 2), ["baa", "bab", "bba", "bbb"]);
    let text = "search = true\nalphabet = '[ab]'\n[define]\nr = 'a'\n[[language]]\nfor.w = 'b'\npattern = '${r}${w}'";
    assert_eq!(toml(text).unwrap().len().unwrap(), Some(1));
    assert_eq!(strings(text, 1)[..5], ["ab", "aab", "aba", "abb", "bab"]);
}

#[test]
fn faults_name_the_file_and_the_line_and_point_at_the_place() {
    for (text, line, place, reason) in [
        ("[[language]]\npatern = 'a'", 2, "patern", "unknown key"),
        ("[[language]]\n\npattern = 'ab(c'", 3, "(", "unclosed"),
        ("[[language]]\npattern = '''\na\nb${nope}'''", 4, "${nope}", "not defined"),
        ("[define]\nr = 'a'\n[[language]]\npattern = '[${r}]'", 4, "${r}", "inside"),
        ("[define]\nr = 'a'\n[[language]]\npattern = 'a{${r}}'", 4, "${r}", "count"),
        ("[define]\na = '${b}'\nb = '${a}'\n[[language]]\npattern = '${a}'", 2, "'${b}'", "a → b → a"),
        ("[[language]]\npattern = \"\\d\"", 2, "", "single quotes"),
        ("[[language]]\npattern = ‘a’", 2, "‘", "curly"),
        ("[[language]]\npattern\u{A0}= 'a'", 2, "", "no-break"),
        ("[[language]]\nintegers = { min = 1.5 }", 2, "1.5", "integer"),
        ("alphabet = 'ab'", 1, "'ab'", "one character class"),
        ("[[language]]\nevery = 'regular'", 2, "'regular'", "alphabet"),
        ("[language]\npattern = 'a'", 1, "[language]", "double brackets"),
        ("[[language]]\nname = 'x'", 1, "[[language]]", "no strings"),
    ] {
        let message = toml(text).unwrap_err().to_string();
        let lines: Vec<&str> = message.lines().collect();
        assert!(
            lines[0].starts_with(&format!("test.toml:{line}: ")) && lines[0].contains(reason),
            "{message}"
        );
        let marked: String = lines[1]
            .chars()
            .zip(lines[2].chars())
            .filter(|&(_, caret)| caret == '^')
            .map(|(c, _)| c)
            .collect();
        assert!(marked.starts_with(place), "{message}");
    }
}

#[test]
fn all_invalid_languages_are_listed_or_skipped_in_place() {
    let patterns = ["a", "(", "b", r"\1"];
    let message = Family::from_patterns(&patterns, &Loading::default()).unwrap_err().to_string();
    assert!(
        ["pattern 2", "pattern 4", "skip_invalid"].iter().all(|part| message.contains(part)),
        "{message}"
    );
    let family =
        Family::from_patterns(&patterns, &Loading { skip_invalid: true, ..Loading::default() }).unwrap();
    assert_eq!(family.members(9).map(|member| member.unwrap().index).collect::<Vec<_>>(), [1, 3]);
    assert_eq!(family.skipped().len(), 2);
}

#[test]
fn every_regular_language_comes_once_by_size() {
    let (family, budget) = (built_in("regular"), Budget::default());
    let states = |name: &String| name.matches('/').count() + 1;
    let sizes: Vec<usize> = names(&family, 1060).iter().map(states).collect();
    assert_eq!(sizes.chunk_by(|a, b| a == b).map(<[_]>::len).collect::<Vec<_>>(), [2, 24, 1028, 6]);
    // Two DFAs of three states that differ do so within four letters.
    let short = language("[ab]{0,4}");
    let prints: std::collections::HashSet<_> =
        family.members(1054).map(|member| first(&(&member.unwrap().language & &short), 31)).collect();
    assert_eq!(prints.len(), 1054);
    assert!(
        family.members(26).any(|member| member
            .unwrap()
            .language
            .equals(&language("b*(ab*ab*)*"), &budget)
            .unwrap())
    );
}

#[test]
fn built_in_families_load_and_match_the_worked_examples() {
    assert_eq!(
        BUILT_IN.len(),
        std::fs::read_dir("grammars")
            .unwrap()
            .filter(|file| file.as_ref().unwrap().path().extension().unwrap() != "txt")
            .count()
    );
    assert!(
        BUILT_IN
            .iter()
            .all(|(name, _)| built_in(name).description().is_some() && built_in(name).notes().is_empty())
    );
    for name in ["evens", "zero", "slide", "holes", "blocks", "pareto"] {
        for (plain, ours) in worked(name).members(9).zip(built_in(name).members(9)) {
            assert!(
                plain.unwrap().language.equals(&ours.unwrap().language, &Budget::default()).unwrap(),
                "{name}"
            );
        }
    }
}

#[test]
fn formats_follow_their_specifications() {
    let (formats, budget) = (built_in("formats"), Budget::default());
    // 400 years have 146,097 days.
    for (name, size) in [("date", 25 * 146_097), ("ipv4", 1 << 32), ("roman-numeral", 3999), ("port", 65_536)]
    {
        assert_eq!(formats.find(name).unwrap().language.size(&budget).unwrap(), size.into());
    }
    for (name, valid, invalid) in [
        ("date", "2000-02-29", "1900-02-29"),
        ("date-time", "1990-12-31T15:59:60.5-08:00", "1990-12-31T24:00:00Z"),
        ("date-time", "1998-12-31t23:59:60z", "1998-12-31T22:59:60Z"),
        ("date-time", "2017-01-01T05:29:60+05:30", "2016-12-31T05:29:60+05:30"),
        ("date-time", "2015-07-01T08:59:60+09:00", "2015-07-01T09:59:60+09:00"),
        ("date-time", "2015-06-30T20:29:60-03:30", "2015-06-29T23:59:60Z"),
        ("time", "23:59:60", "12:00:60"),
        ("ulid", "01arz3ndektsv4rrffq69g5fav", "01ARZ3NDEKTSV4RRFFQ69G5FAU"),
        ("http-url", "HTTPS://example.org", "HTTPS:///path"),
        ("media-type", "Text/HTML", "texts/html"),
        ("card-number", "4111111111111111", "4111111111111112"),
        ("isbn-13", "9780306406157", "9770306406158"),
        ("duration", "P1Y2M3DT4H", "P1H"),
        ("semver", "1.0.0-alpha.1+001", "1.0.0-01"),
        ("mac", "00:1B:44:11:3a:B7", "00:1B-44:11:3A:B7"),
        ("e-mail", "a.b+c@example.org", "a..b@example.org"),
        ("http-url", "https://u@[::1]:80/a%20b?q#f", "https:///path"),
        ("uri", "urn:isbn:0451450523", "//no-scheme"),
        ("json-number", "-0.5e+3", "01"),
        ("json-string", r#""a\u00e9\n""#, r#""a\x""#),
        ("base64", "Zm8=", "Zm9="),
    ] {
        let language = formats.find(name).unwrap().language;
        assert!(
            language.contains(valid, &budget).unwrap() && !language.contains(invalid, &budget).unwrap(),
            "{name}"
        );
    }
    let ipv6 = formats.find("ipv6").unwrap().language;
    let near = language(r"(:?[0f]{0,2}:){1,9}([01]|1\.2\.3\.4)?");
    for address in
        [&ipv6, &near].iter().flat_map(|from| from.samples(Default::default(), budget.limits()).take(2000))
    {
        let address = address.unwrap();
        assert_eq!(
            ipv6.contains(&address, &budget).unwrap(),
            address.parse::<std::net::Ipv6Addr>().is_ok(),
            "{address}"
        );
    }
}

#[test]
fn errors_have_kinds_and_name_no_flags() {
    use limitgen::{Algorithm, ErrorKind, Language, Limits, Options, Resource, Session};
    let tiny = Limits { steps: 10, ..Limits::default() };
    let run = |algorithm| Session::new(&built_in("regular"), algorithm, &Options::default()).err().unwrap();
    for (error, kind) in [
        (Language::new("(").unwrap_err(), ErrorKind::Pattern),
        (toml("[[language]]\npattern = '('").unwrap_err(), ErrorKind::Pattern),
        (toml("[[lang").unwrap_err(), ErrorKind::Family),
        (Family::open("nowhere", &Loading::default()).unwrap_err(), ErrorKind::NotFound),
        (built_in("slide").find("9").unwrap_err(), ErrorKind::NotFound),
        (run(Algorithm::Uniform), ErrorKind::Unsupported),
        (run(Algorithm::Representative), ErrorKind::Argument),
        (
            language("[ab]*a[ab]{9}").dfa_states(&tiny.budget()).unwrap_err(),
            ErrorKind::Limit(Resource::Steps),
        ),
    ] {
        assert_eq!(error.kind(), kind, "{error}");
        assert!(!error.to_string().contains("--"), "{error}");
    }
}
