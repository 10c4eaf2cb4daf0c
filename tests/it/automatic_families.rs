//! The text of random automatic families. The library's unit tests use these too.

use proptest::prelude::*;
use proptest::sample::select;

/// A range, and the sets that can go with it in one entry.
const KINDS: [(&str, &[&str]); 5] = [
    ("'[ab]*'", &["'${w}'", "'${w}[ab]*'", "'^${w}b?$'", "'(${w})a+|b'", "'a*'", "'[ab]*b'"]),
    ("'a+|b'", &["'[ab]${w}'", "'(a|b)${w}[ab]*'", "'b${w}a'", "'[ab]{0,3}'"]),
    (
        "{ integers = { min = 0 } }",
        &["'a{${w}}b*'", "'[ab]{${w},}'", "'a{0,${w}}b*'", "'[ab]{0,${w}}a?'", "'a*b*'"],
    ),
    (
        "{ integers = { min = 1, multiple_of = 2 } }",
        &["'ba{${w}}'", "'[ab]a{0,${w}}(ab)*'", "'ba{${w},}b'", "'b[ab]*'"],
    ),
    (
        "{ integers = { max = 12 } }",
        &[
            "{ integers = { min = '${w}' } }",
            "{ integers = { max = '${w}' } }",
            "'${w}'",
            "'${w}[0-9]'",
            "{ integers = { multiple_of = 2 } }",
        ],
    ),
];

/// The keys of an entry that combines one or two of these sets.
fn combination(sets: &'static [&str]) -> impl Strategy<Value = String> {
    let shapes = ["all = [A]", "all = [A, B]", "any = [A, B]", "all = [A]\nexcept = B", "except = A"];
    (select(shapes.to_vec()), select(sets), select(sets))
        .prop_map(|(shape, a, b)| shape.replace('A', a).replace('B', b))
}

/// A family of these entries, perhaps after one plain language.
pub fn with_plain(entries: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let plain = select(vec![
        "",
        "[[language]]\npattern = '[ab]*'\n",
        "[[language]]\npattern = 'a*b*'\n",
        "[[language]]\nintegers = {}\n",
    ]);
    (plain, entries).prop_map(|(plain, entries)| format!("alphabet = '[-0-9ab]'\n{plain}{entries}"))
}

pub fn family() -> impl Strategy<Value = String> {
    let entry = select(&KINDS[..]).prop_flat_map(|(range, sets)| {
        combination(sets).prop_map(move |set| format!("[[language]]\nfor.w = {range}\n{set}\n"))
    });
    with_plain(prop::collection::vec(entry, 1..3).prop_map(|entries| entries.concat()))
}

/// Like [`KINDS`], with the ranges of two parameters, a and b.
const PAIRS: [(&[&str], &[&str]); 3] = [
    (
        &[
            "for.a = { integers = {} }\nfor.b = { integers = {} }",
            "for.a = { integers = {} }\nfor.b = { integers = { min = '${a}' } }",
            "for.a = { integers = { max = 1 } }\nfor.b = { integers = { min = -2 }, except = '${a}' }",
        ],
        &[
            "{ integers = { min = '${a}' } }",
            "{ integers = { max = '${a}' } }",
            "{ integers = { min = '${b}' } }",
            "{ integers = { min = '${a}', max = '${b}' } }",
            "{ integers = { max = '${b}', multiple_of = 2, remainder = 1 } }",
            "'${a}|${b}'",
            "{ integers = {} }",
        ],
    ),
    (
        &[
            "for.a = { integers = { min = 0 } }\nfor.b = { integers = { min = 1 } }",
            "for.a = { integers = { min = 0 } }\nfor.b = { integers = { min = '${a}' } }",
        ],
        &["'a{${a},}b*'", "'[ab]{0,${b}}a*'", "'a{${b}}b*'", "'[ab]{${a}}'"],
    ),
    (
        &["for.a = '[ab]*'\nfor.b = '[ab]*'", "for.a = '[ab]*'\nfor.b = '${a}[ab]+'"],
        &["'${a}[ab]*'", "'${b}[ab]*'", "'${b}'", "'${a}b*'"],
    ),
];

pub fn family_with_two_parameters() -> impl Strategy<Value = String> {
    let entry = select(&PAIRS[..]).prop_flat_map(|(ranges, sets)| {
        (select(ranges), combination(sets))
            .prop_map(|(ranges, set)| format!("[[language]]\n{ranges}\n{set}\n"))
    });
    with_plain(entry)
}
