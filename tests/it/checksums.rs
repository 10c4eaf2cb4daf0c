//! Check digits as sets: they test, count, intersect and sample like any other.

use limitgen::{BigUint, Budget, Finiteness, Language, Limits, Relation, Sampling, Size};

use crate::support::{built_in, first, language, toml};

/// A valid number of each scheme. All but `s10` and `vin` were confirmed with python-stdnum 2.2.
const VALID: [(&str, &str); 32] = [
    ("luhn", "99829185255099806"),
    ("gtin", "67378474537885"),
    ("isbn-10", "8353959151"),
    ("issn", "1563-7271"),
    ("isin", "US87101ESAL1"),
    ("cusip", "MGBSPUUJ1"),
    ("figi", "BBGM67K39DB1"),
    ("lei", "L1N5H8EOQ6OYNAMSKK21"),
    ("iban", "GB84BQLG47792429102452"),
    ("cas", "1840018-42-9"),
    ("imo", "1676741"),
    ("container", "BAAU1384090"),
    ("aadhaar", "132515067831"),
    ("mod-97-10", "0LZJ2C5L80"),
    ("mod-11-2", "6926565162490951"),
    ("mod-11-10", "88099872504"),
    ("cpf", "728.996.502-70"),
    ("cnpj", "41905847311360"),
    ("nir", "178633157895721"),
    ("abn", "11667867841"),
    ("sedol", "B7GB771"),
    ("nhs", "9432408531"),
    ("aba", "457932941"),
    ("bsn", "434674631"),
    ("dni", "56348721D"),
    ("nip", "2838924461"),
    ("pesel", "73061546941"),
    ("orgnr", "914013151"),
    ("rut", "28626525-1"),
    ("npi", "5284592651"),
    ("vin", "HJ6G6N1F4GD54CW66"),
    ("s10", "637713451"),
];

fn checked(name: &str) -> Language {
    toml(&format!("[[language]]\nchecksum = '{name}'")).unwrap().get(1).unwrap().unwrap().language
}

fn size(language: &Language) -> Size {
    language.size(&Budget::default()).unwrap()
}

#[test]
fn each_scheme_allows_one_last_character_by_arithmetic_and_by_automaton() {
    for (name, number) in VALID {
        let (set, body) = (checked(name), &number[..number.len() - 1]);
        let passes = |last: &char| set.contains(&format!("{body}{last}"), &Budget::default()).unwrap();
        let endings: String = ('0'..='9').filter(passes).collect();
        let expected = number.chars().last().filter(char::is_ascii_digit);
        assert_eq!(endings, String::from_iter(expected), "{name}");
        let last = if expected.is_some() { "[0-9]" } else { "[0-9A-Z]" };
        assert_eq!(
            first(&(&set & &language(&format!("{}{last}", regex::escape(body)))), 2),
            [number],
            "{name}"
        );
    }
}

#[test]
fn they_count_and_complement() {
    let cards = language("4[0-9]{3}( [0-9]{4}){3}");
    assert_eq!(size(&(&cards & &checked("luhn"))), 10usize.pow(14).into());
    assert_eq!(size(&(&cards - &checked("luhn"))), (9 * 10usize.pow(14)).into());
    assert_eq!(size(&(&language("[0-9]{9}[0-9X]") & &checked("isbn-10"))), 10usize.pow(9).into());
    assert_eq!(size(&checked("luhn")), Size::Infinite);
    assert_eq!(size(&(&checked("iban") & &language("NO.*"))), 10usize.pow(11).into());
    assert_eq!(size(&(&language("NO93[0-9]{11}") - &checked("iban"))).to_string().len(), 11);
}

#[test]
fn all_ibans_together_need_no_automaton() {
    let (iban, budget) = (built_in("formats").find("iban").unwrap().language, Budget::default());
    let remainder = |iban: &str| {
        let digits: String =
            iban[4..].chars().chain(iban[..4].chars()).map(|c| c.to_digit(36).unwrap().to_string()).collect();
        digits.parse::<BigUint>().unwrap() % 97u32
    };
    let samples: Vec<String> =
        iban.samples(Sampling::default(), &Limits::default()).take(50).map(Result::unwrap).collect();
    assert!(
        samples.len() == 50
            && samples.iter().chain(&first(&iban, 5)).all(|own| remainder(own) == 1u32.into())
    );
    assert_eq!(iban.least(&budget).unwrap(), Some("NO0200000000004"));
    assert_eq!(iban.finiteness(&budget).unwrap(), Finiteness::Finite);
    assert_eq!(size(&iban).to_string().len(), 44);
    assert_eq!(iban.compare(&language("[0-9A-Z]+"), &budget).unwrap().relation, Relation::Subset);
    // Too short, a wrong digit, and letters where Germany has digits.
    for invalid in ["DE8937040044053201300", "DE89370400440532013001", "DE82WEST12345698765432"] {
        assert!(!iban.contains(invalid, &budget).unwrap(), "{invalid}");
    }
    assert!(iban.equals(&checked("iban"), &budget).unwrap());
    assert!(iban.dfa_states(&budget).unwrap_err().is_limit());
}

#[test]
fn an_unknown_scheme_is_refused_with_the_known_ones() {
    let message = toml("[[language]]\nchecksum = 'lunh'").unwrap_err().to_string();
    assert!(message.contains("test.toml:2") && message.contains("luhn, gtin"), "{message}");
}
