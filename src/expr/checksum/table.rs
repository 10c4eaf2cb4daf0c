//! The check digits that are known by name. Those that say the most about a number come first.

use std::ops::RangeInclusive;

use super::scheme::{Letters, Scheme, append_mod_97, digit, digit_or_capital, digit_sum};
use super::{CheckPlaces, Checksum};

const ANY_LENGTH: RangeInclusive<usize> = 2..=usize::MAX;

// The check character for each remainder.
const REMAINDER_OF_10: &str = "0123456789";
const UP_TO_10: &str = "0987654321";
const REMAINDER_OF_11: &str = "0123456789?";
const UP_TO_11: &str = "0?987654321";
const UP_TO_11_OR_0: &str = "00987654321";

pub(crate) static CHECKSUMS: &[Checksum] = &[
    named("iban", 15..=34, &[Scheme::Iban]).checked_at(CheckPlaces::From(2, 2)),
    named("lei", 20..=20, &[MOD_97]).checked_at(CheckPlaces::Last(2)),
    named("vin", 17..=17, &[VIN]).checked_at(CheckPlaces::From(8, 1)),
    named("cnpj", 14..=14, &CNPJ).checked_at(CheckPlaces::Last(2)),
    named("cpf", 11..=11, &CPF).checked_at(CheckPlaces::Last(2)),
    named("nir", 15..=15, &[NIR]).checked_at(CheckPlaces::Last(2)),
    named("abn", 11..=11, &[ABN]).checked_at(CheckPlaces::From(0, 2)),
    named("luhn", ANY_LENGTH, &[luhn("", Letters::Refused)]),
    named("gtin", 8..=18, &[GTIN]),
    named("isbn-10", 10..=10, &[weighted(&[1, 2, 3, 4, 5, 6, 7, 8, 9], digit, "0123456789X")]),
    named("issn", 8..=8, &[weighted(&[8, 7, 6, 5, 4, 3, 2], digit, "0X987654321")]),
    named("isin", 12..=12, &[luhn("", Letters::TwoPlaces), ends_in_digit::<12>()]),
    named("cusip", 9..=9, &[luhn("", Letters::OnePlace), ends_in_digit::<9>()]),
    named("figi", 12..=12, &[FIGI, ends_in_digit::<12>()]),
    named("sedol", 7..=7, &[weighted(&[1, 3, 1, 7, 3, 9], digit_or_capital, UP_TO_10)]),
    named("aba", 9..=9, &[weighted(&[3, 7, 1, 3, 7, 1, 3, 7], digit, UP_TO_10)]),
    named("cas", 5..=10, &[CAS]),
    named("imo", 7..=7, &[weighted(&[7, 6, 5, 4, 3, 2], digit, REMAINDER_OF_10)]),
    named("container", 11..=11, &[CONTAINER]),
    named("s10", 9..=9, &[weighted(&[8, 6, 4, 2, 3, 5, 9, 7], digit, "50987654321")]),
    named("npi", 10..=10, &[luhn("80840", Letters::Refused)]),
    named("nhs", 10..=10, &[weighted(&[10, 9, 8, 7, 6, 5, 4, 3, 2], digit, UP_TO_11)]),
    named("aadhaar", 12..=12, &[VERHOEFF_12]),
    named("bsn", 9..=9, &[weighted(&[9, 8, 7, 6, 5, 4, 3, 2], digit, REMAINDER_OF_11)]),
    named("dni", 9..=9, &[weighted(&[14, 6, 19, 18, 11, 8, 10, 1], digit, "TRWAGMYFPDXBNJZSQVHLCKE")]),
    named("nip", 10..=10, &[weighted(&[6, 5, 7, 2, 3, 4, 5, 6, 7], digit, REMAINDER_OF_11)]),
    named("orgnr", 9..=9, &[weighted(&[3, 2, 7, 6, 5, 4, 3, 2], digit, UP_TO_11)]),
    named("pesel", 11..=11, &[weighted(&[1, 3, 7, 9, 1, 3, 7, 9, 1, 3], digit, UP_TO_10)]),
    named("rut", 9..=9, &[weighted(&[3, 2, 7, 6, 5, 4, 3, 2], digit, "0K987654321")]),
    named("mod-11-2", ANY_LENGTH, &[MOD_11_2]),
    named("mod-11-10", ANY_LENGTH, &[MOD_11_10]),
    named("mod-97-10", 3..=usize::MAX, &[MOD_97]).checked_at(CheckPlaces::Last(2)),
];

const fn named(name: &'static str, lengths: RangeInclusive<usize>, schemes: &'static [Scheme]) -> Checksum {
    Checksum { name, lengths, schemes, check_places: CheckPlaces::Last(1) }
}

impl Checksum {
    const fn checked_at(self, check_places: CheckPlaces) -> Self {
        Self { check_places, ..self }
    }
}

const fn luhn(prefix: &'static str, letters: Letters) -> Scheme {
    Scheme::Alternating { prefix, alternate: |value| digit_sum(2 * value), letters }
}

const GTIN: Scheme =
    Scheme::Alternating { prefix: "", alternate: |value| 3 * value, letters: Letters::Refused };

const fn ends_in_digit<const LENGTH: usize>() -> Scheme {
    let next = |_, c: char, position| (position + 1 < LENGTH || c.is_ascii_digit()).then_some(0);
    Scheme::Running { start: 0, next, is_valid: |_| true }
}

/// The check character follows the weighted ones.
const fn weighted(weights: &'static [u32], value: fn(char) -> Option<u32>, checks: &'static str) -> Scheme {
    Scheme::Weighted { weights, value, check_at: weights.len(), checks }
}

const CPF: [Scheme; 2] = [
    weighted(&[10, 9, 8, 7, 6, 5, 4, 3, 2], digit, UP_TO_11_OR_0),
    weighted(&[11, 10, 9, 8, 7, 6, 5, 4, 3, 2], digit, UP_TO_11_OR_0),
];

const CNPJ: [Scheme; 2] = [
    weighted(&[5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2], digit, UP_TO_11_OR_0),
    weighted(&[6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2], digit, UP_TO_11_OR_0),
];

const VIN: Scheme = Scheme::Weighted {
    weights: &[8, 7, 6, 5, 4, 3, 2, 10, 0, 9, 8, 7, 6, 5, 4, 3, 2],
    value: |c| match digit_or_capital(c)? {
        value @ 0..10 => Some(value),
        // I, O and Q are not used.
        letter => digit(b"12345678?12345?7?923456789"[letter as usize - 10].into()),
    },
    check_at: 8,
    checks: "0123456789X",
};

/// ISO 6346. The letters count from 10, and skip the multiples of 11.
const CONTAINER: Scheme = weighted(
    &[1, 2, 4, 8, 16, 32, 64, 128, 256, 512],
    |c| digit_or_capital(c).map(|value| value + value.saturating_sub(1) / 10),
    "01234567890",
);

// Three systems of ISO 7064.

const MOD_97: Scheme =
    Scheme::Running { start: 0, next: |sum, c, _| append_mod_97(sum, c), is_valid: |sum| sum == 1 };

const MOD_11_10: Scheme = Scheme::Running {
    start: 5,
    next: |sum, c, _| Some((if sum == 0 { 10 } else { sum } * 2 % 11 + digit(c)?) % 10),
    is_valid: |sum| sum == 1,
};

const ENDED_IN_X: u32 = 11;
const MOD_11_2: Scheme = Scheme::Running {
    start: 0,
    next: |sum, c, _| match c {
        _ if sum == ENDED_IN_X => None,
        'X' => ((2 * sum + 10) % 11 == 1).then_some(ENDED_IN_X),
        _ => Some((2 * sum + digit(c)?) % 11),
    },
    is_valid: |sum| sum == 1 || sum == ENDED_IN_X,
};

/// The weights count up from the right, so the weighted sum is the sum of the running sums. The state's
/// three digits say whether the last digit was the check, the weighted sum, and the plain one.
const CAS: Scheme = Scheme::Running {
    start: 0,
    next: |state, c, _| {
        let (value, weighted) = (digit(c)?, state / 10 % 10);
        let plain = (state + value) % 10;
        Some(100 * u32::from(value == weighted) + (weighted + plain) % 10 * 10 + plain)
    },
    is_valid: |state| state >= 100,
};

/// The first thirteen digits and the last two add up to a multiple of 97.
const NIR: Scheme = Scheme::Running {
    start: 0,
    next: |sum, c, position| match position {
        13 => Some((sum + 10 * digit(c)?) % 97),
        14 => Some((sum + digit(c)?) % 97),
        _ => Some((10 * sum + digit(c)?) % 97),
    },
    is_valid: |sum| sum == 0,
};

/// As a CUSIP, but the check digit and the character before it both count plainly.
const FIGI: Scheme = Scheme::Running {
    start: 0,
    next: |sum, c, position| {
        let factor = if position % 2 == 1 && position < 11 { 2 } else { 1 };
        Some((sum + digit_sum(factor * digit_or_capital(c)?)) % 10)
    },
    is_valid: |sum| sum == 0,
};

const ABN: Scheme = Scheme::Running {
    start: 0,
    next: |sum, c, position| {
        let weight = if position == 0 { 10 } else { 2 * position as u32 - 1 };
        Some((sum + weight * digit(c).filter(|&value| position > 0 || value > 0)?) % 89)
    },
    is_valid: |sum| sum == 10,
};

/// Verhoeff's product in the symmetries of a pentagon: 0 to 4 turn it, and 5 to 9 also flip it.
const VERHOEFF_12: Scheme = Scheme::Running {
    start: 0,
    next: |product, c, position| {
        const PERMUTATION: [u32; 10] = [1, 5, 7, 6, 2, 8, 3, 0, 9, 4];
        let factor = (position..11).fold(digit(c)?, |value, _| PERMUTATION[value as usize]);
        let turn = if factor < 5 { factor + product } else { factor + 10 - product } % 5;
        Some(turn + 5 * u32::from((factor < 5) != (product < 5)))
    },
    is_valid: |product| product == 0,
};
