//! Any text in each dialect: no panic, and both a respelling and a written regex keep the language.

#![no_main]

use limitgen::{Dialect, Error, Language, Limits, Syntax};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let limits = Limits { steps: 100_000, ..Limits::default() };
    let parse = |pattern: &str, dialect: Option<Dialect>| {
        let unicode = dialect == Some(Dialect::Rust) || dialect.is_none();
        Language::parse(pattern, Syntax { search: false, unicode, dialect }, &limits.budget())
    };
    let assert_spells = |spelling: &str, dialect, language: &Language| match parse(spelling, dialect)
        .and_then(|read| read.equals(language, &limits.budget()))
    {
        Ok(is_equal) => assert!(is_equal, "{text:?} as {spelling:?} in {dialect:?}"),
        Err(error) => assert!(error.is_limit(), "{text:?} as {spelling:?}: {error}"),
    };
    if let (Err(Error::Input(fault)), Ok(in_rust)) = (parse(text, None), parse(text, Some(Dialect::Rust)))
        && let Some(respelt) = fault.respelling()
    {
        assert_spells(respelt, None, &in_rust);
    }
    let (_, dialect) = Dialect::ALL[text.len() % Dialect::ALL.len()];
    if let Ok(language) = parse(text, Some(dialect))
        && let Ok(written) = language.to_pattern(&limits.budget())
    {
        for reader in [None, Some(Dialect::Python), Some(Dialect::JavaScript)] {
            assert_spells(&written, reader, &language);
        }
    }
});
