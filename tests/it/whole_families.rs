//! What is decided about a whole infinite family, against a long prefix of it.

use limitgen::analysis::{Report, Verdict, check};
use limitgen::oracle::{Closure, Exact, Intersection};
use limitgen::{
    Algorithm, BigUint, Budget, Finiteness, Language, Limits, Options, Pick, Result, Session, StringSet,
};
use proptest::prelude::*;

use crate::automatic_families::{family, family_with_two_parameters};
use crate::support::{built_in, first, language, list, seeded, toml};
use crate::thin_families;

#[derive(Clone, Copy, PartialEq)]
enum Condition {
    Angluin,
    Weak,
}

/// Whether a tell-tale of `upper` must rule out `lower`.
fn is_below(lower: &Language, upper: &Language, condition: Condition) -> bool {
    let (budget, is_weak) = (Budget::default(), condition == Condition::Weak);
    let least_missing = if is_weak { Finiteness::Infinite } else { Finiteness::Finite };
    lower.is_subset(upper, &budget).unwrap()
        && (upper - lower).finiteness(&budget).unwrap() >= least_missing
        && (!is_weak || lower.finiteness(&budget).unwrap() == Finiteness::Infinite)
}

/// The prefix must be long enough to leave out every one of the `tested` strings that the whole family does.
fn assert_closure_is_that_of_prefix(text: &str, examples: &[String], prefix: usize, tested: &str) {
    let (family, budget) = (toml(text).unwrap(), Budget::default());
    let mut fitting: Vec<Language> = family.members(prefix).map(|member| member.unwrap().language).collect();
    let (mut oracle, mut shown) = (Exact::new(&family), StringSet::default());
    for example in examples {
        shown.insert(example);
        fitting.retain(|language| language.contains(example, &budget).unwrap());
        let found = match oracle.closure(&shown, true, &budget).unwrap() {
            Closure::Strings(strings) => Some(strings),
            Closure::NothingFits => None,
            // Parameters that depend on each other may leave a short list, which needs no closure.
            Closure::Unknown => return assert!(family.len().unwrap().is_some()),
        };
        assert_eq!(found.is_some(), !fitting.is_empty());
        let Some(found) = found else { break };
        for string in first(&language(tested), 250) {
            let in_all = fitting.iter().all(|language| language.contains(&string, &budget).unwrap());
            assert_eq!(found.contains(&string, &budget).unwrap(), in_all, "{string}");
        }
    }
}

fn assert_evidence_holds(text: &str) -> Result<()> {
    let (family, budget) = (toml(text)?, Budget::default());
    // The verdicts have a share of their own. This cuts short only m, which is costly for multiples.
    let report = check(&family, 1, &Limits { steps: 400_000_000, ..Limits::default() })?;
    let (found, prefix) = (&report.learnability, family.members(200).collect::<Result<Vec<_>>>()?);
    for (condition, verdict, lacking) in [
        (Condition::Angluin, found.identifiable, &found.no_tell_tale),
        (Condition::Weak, found.exhaustive, &found.no_weak_tell_tale),
    ] {
        assert_eq!(verdict, if lacking.is_some() { Verdict::No } else { Verdict::Yes });
        if let Some(lacking) = lacking {
            // A language without a tell-tale has a sub-language for any sample at all.
            assert!(lacking.defeats.len() >= 2, "{lacking:?}");
            let (upper, defeat) = (family.find(&lacking.language)?.language, &lacking.defeats[0]);
            let lower = family.find(&defeat.by)?.language;
            assert!(is_below(&lower, &upper, condition));
            assert!(
                first(&upper, defeat.sample).iter().all(|string| lower.contains(string, &budget).unwrap())
            );
        }
        for (row, upper) in report.languages.iter().zip(&prefix) {
            let tell_tale = if condition == Condition::Weak { &row.weak_tell_tale } else { &row.tell_tale };
            assert!(tell_tale.is_some() || verdict == Verdict::No, "{}", row.name);
            let Some(tell_tale) = tell_tale else { continue };
            let holds = |language: &Language| {
                tell_tale.iter().all(|string| language.contains(string, &budget).unwrap())
            };
            assert!(holds(&upper.language));
            for lower in prefix.iter().filter(|lower| holds(&lower.language)) {
                assert!(
                    !is_below(&lower.language, &upper.language, condition),
                    "{} defeats {tell_tale:?}",
                    lower.name
                );
            }
        }
    }
    Ok(())
}

fn examples(pattern: &'static str) -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec(pattern, 1..4)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_closure_with_one_parameter(text in family(), examples in examples("[ab]{0,3}|-?[1-9]")) {
        assert_closure_is_that_of_prefix(&text, &examples, 600, "[ab]{0,4}|-?[0-9]{1,2}");
    }

    #[test]
    fn the_closure_with_two_parameters(text in family_with_two_parameters(), examples in examples("[ab]{0,2}|-?[1-3]")) {
        assert_closure_is_that_of_prefix(&text, &examples, 1500, "[ab]{0,2}|-?[0-4]");
    }

    #[test]
    fn the_closure_of_substrings(text in thin_families::of_text(), examples in examples("[ab]{1,5}|(ab){1,3}|a{1,6}")) {
        assert_closure_is_that_of_prefix(&text, &examples, 300, "[ab]{0,7}");
    }

    #[test]
    fn the_closure_of_progressions(text in thin_families::of_integers(), examples in examples("-?[1-6]|0")) {
        assert_closure_is_that_of_prefix(&text, &examples, 2500, "-?[0-7]");
    }

    #[test]
    fn the_verdicts_with_one_parameter(text in family()) {
        assert_evidence_holds(&text)?;
    }

    #[test]
    fn a_progression_has_the_integers_that_arithmetic_says(step in -13..14i32, remainder in -30..30i32, min in prop::option::of(-120..60i32), max in prop::option::of(-60..120i32)) {
        let bounds = [min.map(|min| format!(", min = {min}")), max.map(|max| format!(", max = {max}"))].map(Option::unwrap_or_default).concat();
        let family = toml(&format!("[[language]]\nintegers = {{ multiple_of = {step}, remainder = {remainder}{bounds} }}"))?;
        let (set, budget) = (family.find("1")?.language, Budget::default());
        let by_automaton = set.minimal(&budget)?;
        for number in -130..130 {
            let in_class = (number - remainder).checked_rem(step).unwrap_or(number - remainder) == 0;
            let expected = in_class && min.is_none_or(|min| min <= number) && max.is_none_or(|max| number <= max);
            prop_assert_eq!([&set, &by_automaton].map(|set| set.contains(&number.to_string(), &budget).unwrap()), [expected; 2], "{}", number);
        }
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn parameters_come_in_the_order_of_their_ranks(ranges in prop::collection::vec((0..4usize, 0..4usize, any::<bool>()), 1..5)) {
        // Each parameter runs from a number, or from the parameter before it, up to a number.
        let (mut text, mut name, mut tuples) = ("[[language]]\npattern = 'x'\n".to_owned(), String::new(), vec![(Vec::new(), Vec::new())]);
        for (number, &(min, max, depends)) in ranges.iter().enumerate() {
            let depends = depends && number > 0;
            let written = if depends { format!("'${{p{}}}'", number - 1) } else { min.min(max).to_string() };
            text += &format!("for.p{number} = {{ integers = {{ min = {written}, max = {max} }} }}\n");
            name += &format!("${{p{number}}}");
            let longer = |(ranks, values): (Vec<usize>, Vec<usize>)| {
                let range = if depends { values[number - 1] } else { min.min(max) }..=max;
                range.enumerate().map(move |(rank, value)| ([&ranks[..], &[rank]].concat(), [&values[..], &[value]].concat()))
            };
            tuples = tuples.into_iter().flat_map(longer).collect();
        }
        tuples.sort_by_key(|(ranks, _)| (ranks.iter().sum::<usize>(), ranks.clone()));
        let expected: Vec<String> = tuples.iter().map(|(_, values)| values.iter().map(usize::to_string).collect()).collect();
        let family = toml(&format!("{text}name = '{name}'"))?;
        prop_assert_eq!(Vec::from_iter(family.members(usize::MAX).map(|member| member.unwrap().name.to_string())), expected);
    }
}

#[test]
fn an_entry_may_have_a_hundred_parameters() {
    let ranges: String = (0..100).map(|number| format!("for.p{number} = 'a|b'\n")).collect();
    assert_eq!(toml(&format!("[[language]]\npattern = 'x'\n{ranges}")).unwrap().len().unwrap(), None);
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_verdicts_with_two_parameters(text in family_with_two_parameters()) {
        assert_evidence_holds(&text)?;
    }

    #[test]
    fn the_verdicts_on_thin_entries(text in prop_oneof![thin_families::of_text(), thin_families::of_integers()]) {
        assert_evidence_holds(&text)?;
    }
}

fn checked(entries: &[&str]) -> Report {
    let text: String = entries.iter().map(|entry| format!("[[language]]\n{entry}\n")).collect();
    check(&toml(&text).unwrap(), 1, &Limits::default()).unwrap()
}

const TWO_INTEGERS: &str = "for.a = { integers = {} }\nfor.b = { integers = {} }";
const PROGRESSIONS: &str = "for.a = { integers = {} }\nfor.d = { integers = { min = 1 } }\n\
    integers = { min = '${a}', multiple_of = '${d}', remainder = '${a}' }";
const MULTIPLES: &str = "for.d = { integers = { min = 1 } }\nintegers = { multiple_of = '${d}' }";

#[test]
fn the_textbook_families_get_their_verdicts() {
    use Verdict::{No, Unknown, Yes};
    let with_two = |set: &str| format!("{TWO_INTEGERS}\n{set}");
    let stretches = "for.n = { integers = { min = 0 } }\nintegers = { min = 0, max = '${n}' }";
    let rays = "for.a = { integers = {} }\nintegers = { min = '${a}' }";
    let cases: [(&[&str], _); 10] = [
        (&["integers = { min = 0 }", stretches], (No, Yes)),
        (&[&with_two("integers = {}\nexcept = '${a}|${b}'")], (No, Yes)),
        (&[&with_two("any = [{ integers = { max = '${a}' } }, { integers = { min = '${b}' } }]")], (No, Yes)),
        (&["integers = {}", &with_two("integers = { min = '${a}' }\nexcept = '${b}'")], (No, No)),
        (&[&with_two("integers = { min = '${a}', max = '${b}' }")], (Yes, Yes)),
        (&[PROGRESSIONS], (Yes, Yes)),
        (&["integers = { multiple_of = 3 }", PROGRESSIONS], (No, No)),
        (&[MULTIPLES, rays], (No, No)),
        (&["for.w = '[ab]*'\npattern = '[ab]*${w}'", "for.w = '[ab]*'\npattern = '${w}[ab]*'"], (Yes, Yes)),
        (&["for.w = '[ab]+'\nany = ['[ab]*${w}', 'c']"], (Unknown, Unknown)),
    ];
    for (entries, expected) in cases {
        let found = checked(entries).learnability;
        assert_eq!((found.identifiable, found.exhaustive), expected, "{entries:?}");
        assert_eq!(found.reason.is_some(), expected.0 == Unknown);
    }
}

#[test]
fn among_all_regular_languages_only_the_finite_have_tell_tales() {
    let (family, budget) = (built_in("regular"), Budget::default());
    let report = check(&family, 1, &Limits::default()).unwrap();
    let lacking = report.learnability.no_weak_tell_tale.as_ref().unwrap();
    let upper = family.find(&lacking.language).unwrap().language;
    assert_eq!(lacking.defeats.len(), 3);
    for defeat in &lacking.defeats {
        let lower = language(&defeat.by);
        assert!(is_below(&lower, &upper, Condition::Weak));
        assert!(first(&upper, defeat.sample).iter().all(|string| lower.contains(string, &budget).unwrap()));
    }
    assert!(report.languages.iter().all(|row| row.tell_tale.is_some() == row.is_finite()));
}

#[test]
fn generation_is_claimed_only_for_infinite_languages() {
    let stretches = checked(&["for.n = { integers = { min = 0 } }\nintegers = { min = 0, max = '${n}' }"]);
    let words = check(&list(&["a", "b|c"]), 1, &Limits::default()).unwrap();
    for report in [stretches, words] {
        assert!(report.has_infinite == Verdict::No && !report.answer().contains("can be generated"));
    }
    let mixed = check(&list(&["[0-9]", "[0-9]+"]), 1, &Limits::default()).unwrap();
    assert!(mixed.answer().contains("Its infinite languages can be generated"));
    let bounds = [&mixed.languages[1].t_star, &mixed.languages[1].t_cautious];
    assert_eq!(bounds.map(|bound| bound.as_ref().unwrap().to_string()), ["2", "11"]);
}

#[test]
fn dependent_parameters_are_listed_by_the_sum_of_their_ranks_and_come_to_an_end() {
    let text = "[[language]]\nname = '${a}${b}'\nfor.a = { integers = { min = 0 } }\n\
                for.b = { integers = { min = '${a}', max = 2 } }\npattern = 'x{${a},${b}}'";
    let family = toml(text).unwrap();
    let names: Vec<String> =
        family.members(usize::MAX).map(|member| member.unwrap().name.to_string()).collect();
    assert_eq!(names, ["00", "01", "11", "02", "12", "22"]);
    assert_eq!(family.len().unwrap(), Some(6));
    let backwards = toml("[[language]]\nfor.a = { integers = { min = '${b}' } }\nfor.b = '1'\npattern = 'x'");
    assert!(backwards.unwrap_err().to_string().contains("only those before it"));
    let alone = toml("[[language]]\nintegers = { remainder = 1 }");
    assert!(alone.unwrap_err().to_string().contains("needs a `multiple_of`"));
}

fn certain_strings(text: &str, examples: &[&str], pick: Pick) -> Vec<String> {
    let options = Options { pick: Some(pick), ..Options::default() };
    let mut session =
        Session::new(&toml(&format!("[[language]]\n{text}")).unwrap(), Algorithm::Cautious, &options)
            .unwrap();
    examples.iter().for_each(|example| session.observe(example));
    let written: Vec<_> = (0..30).map(|_| session.generate().unwrap().unwrap()).collect();
    assert!(written.iter().all(|new| new.certain == Some(true)));
    written.into_iter().map(|new| new.string).collect()
}

#[test]
fn strings_are_certain_however_far_out_the_target_lies() {
    let divisor = BigUint::from(10u32).pow(40) + 3u32;
    let examples = [(&divisor * 2u32).to_string(), format!("-{}", &divisor * 3u32)];
    for (_, pick) in Pick::ALL {
        let is_multiple = |string: &String| {
            string.trim_start_matches('-').parse::<BigUint>().unwrap() % &divisor == BigUint::ZERO
        };
        assert!(certain_strings(MULTIPLES, &[&examples[0], &examples[1]], pick).iter().all(is_multiple));
    }
    assert_eq!(
        certain_strings(MULTIPLES, &["2000006", "-3000009"], Pick::Shortest)[..4],
        ["0", "1000003", "3000009", "4000012"]
    );
    let on_a_ray = certain_strings(PROGRESSIONS, &["5000000007", "5000020007", "5000030007"], Pick::Shortest);
    assert_eq!(on_a_ray[..2], ["5000010007", "5000040007"]);
    let word = "abbabaabbaababbabaababbaabbabaab".repeat(4);
    let examples = [format!("aa{word}a"), format!("b{word}bb")];
    let with_word = certain_strings(
        "for.w = '[ab]*'\npattern = '[ab]*${w}[ab]*'",
        &[&examples[0], &examples[1]],
        Pick::Similar,
    );
    assert!(with_word.iter().all(|string| string.contains(&word)));
}

#[test]
fn one_member_of_a_progression_gives_strings_that_are_not_certain() {
    let family = toml(&format!("[[language]]\n{PROGRESSIONS}")).unwrap();
    let mut session = Session::new(&family, Algorithm::Cautious, &Options::default()).unwrap();
    session.observe("1000000007");
    assert!((0..2).all(|_| session.generate().unwrap().unwrap().certain == Some(false)));
}

#[test]
fn the_empty_string_alone_gives_no_closure_until_more_comes() {
    let (family, budget) =
        (toml("[[language]]\nfor.w = '[ab]+'\npattern = '${w}*'").unwrap(), Budget::default());
    let (mut oracle, mut shown) = (Exact::new(&family), StringSet::from_iter([""]));
    assert!(matches!(oracle.closure(&shown, true, &budget).unwrap(), Closure::Unknown));
    shown.insert("abab");
    let Closure::Strings(closure) = oracle.closure(&shown, true, &budget).unwrap() else {
        panic!("no closure")
    };
    assert!(closure.equals(&language("(abab)*"), &budget).unwrap());
}
