//! The text of random families in which an example or two leave finitely many languages.

use proptest::prelude::*;
use proptest::sample::select;

use crate::automatic_families::with_plain;

const TEXT: [&str; 9] = [
    "for.w = '[ab]*'\npattern = '[ab]*${w}'",
    "for.w = '[ab]+'\npattern = '[ab]*${w}[ab]*'",
    "for.w = 'b[ab]*'\npattern = 'a*${w}b*'\nexcept = '.*aab.*'",
    "for.w = '[ab]+'\npattern = '${w}+'",
    "for.w = '[ab]+'\npattern = '${w}${w}|b*${w}a'",
    "for.w = '[ab]*'\npattern = '(?=.*${w})a[ab]*'",
    "for.n = { integers = { min = 1 } }\npattern = '(a{${n}})+b?'",
    "for.n = { integers = { min = 0 } }\npattern = 'a{${n}}b{${n}}a*'",
    "for.u = 'a*'\nfor.v = '${u}|b+'\npattern = '${u}[ab]*${v}'",
];

const DIVISORS: [&str; 4] = ["{ min = 1 }", "{}", "{ min = 2, multiple_of = 2 }", "{ max = -2 }"];
/// D stands for a range of divisors.
const ARITHMETIC: [&str; 9] = [
    "for.d = { integers = D }\nintegers = { multiple_of = '${d}' }",
    "for.d = { integers = D }\nintegers = { multiple_of = '${d}', remainder = 1, min = -3 }",
    "for.d = { integers = D }\nintegers = { multiple_of = '${d}', min = '${d}' }\nexcept = '4'",
    "for.d = { integers = D }\nfor.r = { integers = { min = 0, max = '${d}' } }\nintegers = { multiple_of = '${d}', remainder = '${r}' }",
    "for.d = { integers = D }\nfor.r = { integers = { min = 0, max = 2 } }\nintegers = { multiple_of = '${d}', remainder = '${r}' }",
    "for.d = { integers = D }\nfor.a = { integers = {} }\nintegers = { multiple_of = '${d}', remainder = '${a}', min = '${a}' }",
    "for.d = { integers = D }\nfor.a = { integers = { max = 1 } }\nintegers = { multiple_of = '${d}', remainder = '${a}', min = '${a}' }",
    "for.d = { integers = D }\nfor.b = { integers = { min = 0 } }\nintegers = { multiple_of = '${d}', max = '${b}' }",
    "for.a = { integers = {} }\nintegers = { multiple_of = 3, remainder = '${a}', min = '${a}' }",
];

pub fn of_text() -> impl Strategy<Value = String> {
    with_plain(select(&TEXT[..]).prop_map(|entry| format!("[[language]]\n{entry}\n")))
}

pub fn of_integers() -> impl Strategy<Value = String> {
    let entry = (select(&ARITHMETIC[..]), select(&DIVISORS[..]));
    with_plain(
        entry.prop_map(|(entry, divisors)| format!("[[language]]\n{}\n", entry.replace('D', divisors))),
    )
}
