//! Generating and inferring from a column of values alone.

use limitgen::{Algorithm, Budget, ErrorKind, Generated, Limits, Options, Pick, Session, infer};
use proptest::prelude::*;
use regex::Regex;

use crate::support::{built_in, language, seeded};

fn generate_on(
    family: &str,
    options: &Options,
    examples: &[impl AsRef<str>],
    count: usize,
) -> Vec<Generated> {
    let mut session = Session::new(&built_in(family), Algorithm::Cautious, options).unwrap();
    examples.iter().for_each(|example| session.observe(example.as_ref()));
    (0..count).map_while(|_| session.generate().unwrap()).collect()
}

/// All of `count` strings from examples that stand between semicolons.
fn generate(examples: &str, count: usize) -> Vec<String> {
    let written = generate_on("shapes", &Options::default(), &Vec::from_iter(examples.split(';')), count);
    assert_eq!(written.len(), count);
    written.into_iter().map(|new| new.string).collect()
}

#[track_caller]
fn assert_all(strings: &[String], holds: impl Fn(&str) -> bool) {
    assert_eq!(strings.iter().find(|string| !holds(string)), None);
}

fn matches(pattern: &str) -> impl Fn(&str) -> bool + use<> {
    let regex = Regex::new(&format!("^(?:{pattern})$")).unwrap();
    move |string| regex.is_match(string)
}

fn is_in_format(name: &str) -> impl Fn(&str) -> bool + use<> {
    let format = built_in("formats").find(name).unwrap().language;
    move |string| format.contains(string, &Budget::default()).unwrap()
}

fn numbers(string: &str) -> Vec<u32> {
    string.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

const CARDS: &str = "4872671496276960;4674053375404478;4831982593092709;4111111111111111;4012888888881881";
const DATES: [&str; 5] = ["2022-03-14", "2023-11-02", "2024-07-21", "2025-01-09", "2024-12-25"];

#[test]
fn certain_strings_come_first_with_any_pick_and_are_all_written() {
    for pick in [Pick::Similar, Pick::Shortest, Pick::Random] {
        let options = Options { pick: Some(pick), ..Options::default() };
        let written = generate_on("shapes", &options, &["ab-10", "cd-12", "ab-19"], 30);
        let (certain, others) = written.split_at(17);
        assert!(
            certain.iter().all(|new| new.certain == Some(true) && matches("(ab|cd)-1[0-9]")(&new.string))
        );
        assert!(others.len() == 13 && others.iter().all(|new| new.certain == Some(false)));
        assert!(others.iter().all(|new| matches("[a-z]{2}-[1-9][0-9]")(&new.string)));
        let only_certain = Options { certain_only: true, ..options };
        assert_eq!(generate_on("shapes", &only_certain, &["ab-10", "cd-12", "ab-19"], 30).len(), 17);
    }
}

#[test]
fn a_counter_goes_on_at_its_width_and_only_then_grows() {
    assert_all(&generate("LOT-0001;LOT-0002;LOT-0003;LOT-0004", 200), matches("LOT-0[0-4][0-9]{2}"));
    assert_all(&generate("INV-2024-00017", 20), matches("INV-[0-9]{4}-[0-9]{5}"));
    assert_all(&generate("1;2;3", 500), matches("0|[1-9][0-9]{0,3}"));
}

#[test]
fn check_digits_are_right_and_survive_narrowing() {
    assert_all(&generate(CARDS, 300), is_in_format("card-number"));
    let spaced =
        "card 4872 6714 9627 6960;card 4674 0533 7540 4478;card 4831 9825 9309 2709;card 4012 8888 8888 1881";
    assert_all(&generate(spaced, 100), |line| is_in_format("card-number")(&line[4..].replace(' ', "")));
    let ibans =
        "DE89370400440532013000;GB82WEST12345698765432;FR1420041010050500013M02606;NL91ABNA0417164300";
    assert_all(&generate(ibans, 100), is_in_format("iban"));
    let options = Options { matching: Some(language("5.*")), ..Options::default() };
    let others = generate_on("shapes", &options, &Vec::from_iter(CARDS.split(';')), 20);
    let is_card = is_in_format("card-number");
    assert!(
        others.len() == 20 && others.iter().all(|new| new.string.starts_with('5') && is_card(&new.string))
    );
}

#[test]
fn dates_exist_in_any_layout_and_have_their_weekdays() {
    let is_date = is_in_format("date");
    let exists = |year: u32, month: u32, day: u32| is_date(&format!("{year:04}-{month:02}-{day:02}"));
    assert_all(
        &generate("31.1.2023;1.2.2024;28.12.2021;30.4.2022;9.7.2023", 2000),
        |date| matches!(numbers(date)[..], [day, month, year] if exists(year, month, day)),
    );
    assert_all(&generate("20230131235900;20240201000059;20211228120030;20220430083000", 500), |stamp| {
        let part = |at: usize, width: usize| stamp[at..at + width].parse().unwrap();
        exists(part(0, 4), part(4, 2), part(6, 2)) && part(8, 2) < 24 && part(10, 2) < 60 && part(12, 2) < 60
    });
    // 1 January 2024 was a Monday.
    assert_all(
        &generate("2024年1月1日月曜日;2024年1月31日水曜日;2024年1月20日土曜日", 25),
        |date| {
            let weekday = "月火水木金土日".chars().nth((numbers(date)[2] as usize - 1) % 7).unwrap();
            date.starts_with("2024年1月") && date.ends_with(&format!("{weekday}曜日"))
        },
    );
    assert_all(&generate("May 1st, 2021;May 22nd, 2020;May 3rd, 2020;May 30th, 2022", 60), |date| {
        matches("May ([23]?1st|2?2nd|2?3rd|([4-9]|1[0-9]|2[04-9]|30)th), 202[0-2]")(date)
    });
}

#[test]
fn every_family_keeps_to_the_years_shown_while_they_last() {
    for family in ["shapes", "formats"] {
        let written = generate_on(family, &Options::default(), &DATES, 1000);
        assert!(written.iter().all(|new| ("2022".."2026").contains(&new.string.as_str())), "{family}");
    }
}

#[test]
fn layouts_keep_their_proportions_and_stray_lines_yield_nothing() {
    let mut examples: Vec<String> = (0..30).map(|n| format!("{:05}", n * n * 101 + n)).collect();
    examples.extend((0..10).map(|n| format!("AB{n} {}CD", 9 - n)).chain(["zip".into(), "N/A".into()]));
    let written = generate(&examples.join(";"), 200);
    assert_all(&written, matches("[0-9]{5}|AB[0-9] [0-9]CD"));
    assert!((45..=55).contains(&written.iter().filter(|string| string.contains(' ')).count()));
}

#[test]
fn variable_parts_are_drawn_afresh() {
    let uuids = "76359d4d-3ec3-49e5-a095-78b7a122dab6;ffe4970b-4f54-42ab-b3b0-4118786ed4d6;0c49c999-e93c-4617-a707-7e668ae7a701";
    let written = generate(uuids, 200);
    assert_all(&written, is_in_format("uuid-v4"));
    assert!(written.iter().map(|uuid| &uuid[..8]).collect::<std::collections::HashSet<_>>().len() > 150);
}

#[test]
fn ties_that_every_example_shows_are_kept() {
    assert_all(&generate("10..70;35..36;61..95;12..20;48..83;77..79", 500), |range| {
        numbers(range).is_sorted()
    });
    assert_all(
        &generate("09:15 to 17:40;13:05 to 13:30;00:20 to 08:00;18:45 to 23:10;07:55 to 21:25", 300),
        |shift| shift[..5] <= shift[9..],
    );
    assert_all(&generate("libpango;libcairo2;libsodium;libarchive;libxcursor", 300), |name| {
        name.starts_with("lib")
    });
    assert_all(&generate("U01 100;U11 734;U01 259;U11 918", 300), matches("U[01]1 [0-9]{3}"));
    assert_all(
        &generate("NO Oslo 17;PT Porto 905;NO Oslo 388;PT Porto 52", 300),
        matches("(NO Oslo|PT Porto) .*"),
    );
    assert_all(&generate("a/apple 17;b/berry 905;c/cherry 388;d/damson 52;e/elder 640", 300), |path| {
        path[..1] == path[2..3]
    });
    assert_all(&generate("10.8.0.0/16;172.16.4.0/22;192.168.7.0/24;100.64.128.0/18", 300), |network| {
        let (address, length) = network.split_once('/').unwrap();
        address.parse::<std::net::Ipv4Addr>().unwrap().to_bits() << length.parse::<u32>().unwrap() == 0
    });
}

#[test]
fn letters_come_from_the_script_of_the_examples() {
    assert_all(&generate("КВР-104;МСК-229;ТЛД-305;ЖЗЯ-977;БГН-561", 300), matches("[А-Я]{3}-[0-9]{3}"));
}

#[test]
fn matching_narrows_the_outputs_of_any_algorithm_but_not_what_fits() {
    let options = Options { matching: Some(language(".*7")), ..Options::default() };
    for algorithm in [Algorithm::Cautious, Algorithm::NonUniform, Algorithm::CriticalMembership] {
        let mut session = Session::new(&built_in("evens"), algorithm, &options).unwrap();
        ["4", "3"].into_iter().for_each(|example| session.observe(example));
        assert!((0..5).all(|_| session.generate().unwrap().unwrap().string.ends_with('7')), "{algorithm}");
        assert_eq!(session.summary().unwrap().fitting, 1);
    }
    let february = Options { matching: Some(language("1999-02-.*")), ..Options::default() };
    assert_eq!(generate_on("shapes", &february, &DATES, 40).len(), 28);
}

#[test]
fn what_needs_numbered_languages_is_refused() {
    let (shapes, options) = (built_in("shapes"), Options::default());
    let refusals = [
        shapes.get(1).err(),
        Session::new(&shapes, Algorithm::Critical, &options).err(),
        Session::new(&shapes.first(3), Algorithm::Cautious, &options).err(),
        Session::new(&shapes, Algorithm::Cautious, &Options { noise: 1, ..options }).err(),
    ];
    assert!(
        refusals
            .iter()
            .all(|error| error.as_ref().is_some_and(|error| error.kind() == ErrorKind::Unsupported))
    );
}

#[test]
fn inferred_patterns_are_what_a_person_would_write() {
    for (examples, pattern) in [
        ("KÖL-104;MÜN-229;BER-305", "[A-ZÀ-ÖØ-öø-ž]{3}-[0-9]{3}"),
        ("5d41402abc4b;7d793037a076;9e107d9d372b", "[0-9a-f]{12}"),
        ("-1.5;12.0;3.25;-40.75;7.5", r"-?[0-9]{1,3}\.[0-9]{1,3}"),
        ("on 1;off 7;on 2;off 3;on 9;off 4", "(off|on) [0-9]"),
        ("09:15;23:40;00:05", "([01][0-9]|2[0-3]):[0-5][0-9]"),
        ("zip;10001;94105;60614;02139;73301;98101;30301;N/A", "([0-9]{5}|zip|N/A)"),
    ] {
        assert_eq!(infer(&examples.split(';').collect(), &Limits::default()).unwrap().pattern, pattern);
    }
    let notes = infer(&CARDS.split(';').collect(), &Limits::default()).unwrap().notes;
    assert_eq!(notes, ["`luhn` check digits"]);
}

#[test]
fn an_inferred_pattern_holds_the_rare_examples_among_many() {
    let examples: Vec<String> =
        (0..5000).map(|n| if n % 1700 == 3 { format!("x_{n}?") } else { format!("id-{n}") }).collect();
    assert_all(&examples, matches(&infer(&examples.iter().collect(), &Limits::default()).unwrap().pattern));
}

/// Columns of strings that are made of a few parts, in a few layouts.
fn columns() -> impl Strategy<Value = Vec<String>> {
    const PARTS: &[&str] = &[
        "[0-9]{1,3}",
        "0[0-9]",
        "20[0-2][0-9]",
        "[0-9]{14}",
        "[0-9]{30}",
        "[0-9a-f]{1,8}",
        "[A-Z]{2}",
        "[a-zß]{1,6}",
        "Jan|Mon|st|月|é|Ж",
        "[-./: ]",
        "[-./: ]",
        "[-+=&~^\\\\\\[\\]\t\n\u{301}😀]",
        r"10\.[0-9]\.0\.0/1[0-9]",
        "2a0[0-5]:[0-9]::/[0-9]{1,2}",
        "",
    ];
    let layout = prop::collection::vec(prop::sample::select(PARTS), 1..7)
        .prop_map(|parts| parts.iter().map(|part| format!("({part})")).collect::<String>());
    prop::collection::vec(layout, 1..3).prop_flat_map(|layouts| {
        prop::collection::vec(prop::string::string_regex(&layouts.join("|")).unwrap(), 1..25)
    })
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_column_gets_a_pattern_that_holds_it_and_new_strings_with_the_certain_first(examples in columns()) {
        let pattern = infer(&examples.iter().collect(), &Limits::default())?.pattern;
        prop_assert!(examples.iter().map(String::as_str).all(matches(&pattern)), "{}", pattern);
        let written = generate_on("shapes", &Options::default(), &examples, 40);
        let strings: std::collections::HashSet<&String> = written.iter().map(|new| &new.string).collect();
        prop_assert!(strings.len() == written.len() && !examples.iter().any(|example| strings.contains(example)));
        prop_assert!(written.is_sorted_by_key(|new| new.certain != Some(true)));
        prop_assert!(written.len() == 40 || !examples.concat().contains(char::is_alphanumeric) || examples.concat().contains('月'));
    }
}
