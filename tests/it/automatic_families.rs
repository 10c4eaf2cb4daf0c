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

fn entry() -> impl Strategy<Value = String> {
    select(&KINDS[..]).prop_flat_map(|(range, sets)| {
        let shapes = ["all = [A]", "all = [A, B]", "any = [A, B]", "all = [A]\nexcept = B", "except = A"];
        (select(shapes.to_vec()), select(sets), select(sets)).prop_map(move |(shape, a, b)| {
            format!("[[language]]\nfor.w = {range}\n{}\n", shape.replace('A', a).replace('B', b))
        })
    })
}

pub fn family() -> impl Strategy<Value = String> {
    let plain = select(vec![
        "",
        "[[language]]\npattern = '[ab]*'\n",
        "[[language]]\npattern = 'a*b*'\n",
        "[[language]]\nintegers = {}\n",
    ]);
    (plain, prop::collection::vec(entry(), 1..3))
        .prop_map(|(plain, entries)| format!("alphabet = '[-0-9ab]'\n{plain}{}", entries.concat()))
}
