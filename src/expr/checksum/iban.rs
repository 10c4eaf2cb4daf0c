//! International bank account numbers (ISO 13616): a country, two check digits, and an account in the
//! country's layout.

use std::sync::LazyLock;

use num_bigint::BigUint;

use super::scheme::{Sums, append_mod_97, digit, digit_or_capital};
use crate::automaton::CharSet;
use crate::expr::Expr;

/// The layouts of SWIFT's IBAN registry, release 101. `n` is a digit, `a` a capital, and `c` either.
const REGISTRY: &str = "\
    AD:8n12c AE:19n AL:8n16c AT:16n AZ:4a20c BA:16n BE:12n BG:4a6n8c BH:4a14c BI:23n BR:23n1a1c BY:4c4n16c \
    CH:5n12c CR:18n CY:8n16c CZ:20n DE:18n DJ:23n DK:14n DO:4c20n EE:16n EG:25n ES:20n FI:14n FK:2a12n \
    FO:14n FR:10n11c2n GB:4a14n GE:2a16n GI:4a15c GL:14n GR:7n16c GT:24c HN:4a20n HR:17n HU:24n IE:4a14n \
    IL:19n IQ:4a15n IS:22n IT:1a10n12c JO:4a4n18c KW:4a22c KZ:3n13c LB:4n20c LC:4a24c LI:5n12c LT:16n \
    LU:3n13c LV:4a13c LY:21n MC:10n11c2n MD:20c ME:18n MK:3n10c2n MN:16n MR:23n MT:4a5n18c MU:4a19n3a \
    NI:4a20n NL:4a10n NO:11n OM:3n16c PK:4a16c PL:24n PS:4a21c PT:21n QA:4a21c RO:4a16c RS:18n RU:14n15c \
    SA:2n18c SC:4a20n3a SD:14n SE:20n SI:15n SK:20n SM:1a10n12c SO:19n ST:21n SV:4a20n TL:19n TN:20n \
    TR:6n16c UA:6n19c VA:18n VG:4a16n XK:16n YE:4a4n18c";

const HEAD_LENGTH: usize = 4;
/// The arithmetic would also pass 00, 01 and 99, but no IBAN is issued with them.
const CHECK_DIGITS: std::ops::RangeInclusive<u32> = 2..=98;

/// For each pair of letters, the characters of each place of its account. It is empty for no country.
static ACCOUNTS: LazyLock<Vec<Vec<CharSet>>> = LazyLock::new(|| {
    let mut accounts = vec![Vec::new(); 26 * 26];
    for (country, layout) in REGISTRY.split(' ').filter_map(|entry| entry.split_once(':')) {
        let number = country.bytes().fold(0, |number, letter| 26 * number + usize::from(letter - b'A'));
        for run in layout.split_inclusive(char::is_alphabetic) {
            let (count, kind) = run.split_at(run.len() - 1);
            let class = match kind {
                "n" => CharSet::range('0', '9'),
                "a" => CharSet::range('A', 'Z'),
                _ => CharSet::ascii(&[(b'0', b'9'), (b'A', b'Z')]),
            };
            accounts[number].extend(std::iter::repeat_n(class, count.parse().expect("a count")));
        }
    }
    accounts
});

/// The first sum is the head, as 100 times the country's number plus the check digits. The second is the
/// remainder of the account.
pub(super) fn step((head, account): Sums, c: char, position: usize) -> Option<Sums> {
    match position {
        0 | 1 => Some((26 * head + digit_or_capital(c)?.checked_sub(10)?, 0)),
        2 => Some((10 * head + digit(c).filter(|_| !ACCOUNTS[head as usize].is_empty())?, 0)),
        3 => Some((10 * head + digit(c)?, 0)).filter(|(head, _)| CHECK_DIGITS.contains(&(head % 100))),
        _ => {
            let class = ACCOUNTS[head as usize / 100].get(position - HEAD_LENGTH)?;
            Some((head, append_mod_97(account, c).filter(|_| class.contains(c))?))
        }
    }
}

/// The head counts as if it stood at the end.
pub(super) fn accepts((head, account): Sums, length: usize) -> bool {
    let (country, check) = (head / 100, head % 100);
    let head_as_digits = (country / 26 + 10) * 10_000 + (country % 26 + 10) * 100 + check;
    length == HEAD_LENGTH + ACCOUNTS[country as usize].len()
        && (account * 1_000_000 + head_as_digits) % 97 == 1
}

/// The layouts of all countries, with any check digits that are issued.
pub(super) fn layouts() -> Expr {
    let places = |classes: &[CharSet]| Expr::Concat(classes.iter().cloned().map(Expr::Chars).collect());
    let letter = |number: usize| CharSet::single(char::from(b'A' + number as u8));
    let check_digits = [(('0', '0'), ('2', '9')), (('1', '8'), ('0', '9')), (('9', '9'), ('0', '8'))]
        .map(|(tens, units)| places(&[CharSet::range(tens.0, tens.1), CharSet::range(units.0, units.1)]));
    let countries = ACCOUNTS.iter().enumerate().filter(|(_, account)| !account.is_empty());
    let layouts = countries.map(|(number, account)| {
        let country = places(&[letter(number / 26), letter(number % 26)]);
        Expr::Concat(vec![country, Expr::Either(check_digits.to_vec()), places(account)])
    });
    Expr::Either(layouts.collect())
}

/// Each account has exactly one pair of check digits.
pub(super) fn count() -> BigUint {
    let accounts = ACCOUNTS.iter().filter(|account| !account.is_empty());
    accounts.map(|account| account.iter().map(CharSet::len).product::<BigUint>()).sum()
}
