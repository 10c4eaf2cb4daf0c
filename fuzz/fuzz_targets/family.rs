//! Any text as a family file: no panic in reading it, in expanding its templates, or in deciding it.

#![no_main]

use limitgen::{Family, Limits, Loading};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let limits = Limits { steps: 200_000, ..Limits::default() };
    let family =
        match Family::from_toml(text, "fuzz.toml", &Loading { limits: limits.clone(), ..Loading::default() })
        {
            Ok(family) => family,
            Err(error) => return assert!(error.to_string().contains("fuzz.toml"), "{error}"),
        };
    for member in family.members(6).map_while(Result::ok) {
        if let Ok(Some(string)) = member.language.witness(&limits.budget()) {
            assert!(member.language.contains(string, &limits.budget()).unwrap_or(true), "{}", member.name);
        }
    }
    _ = limitgen::analysis::check(&family, 1, &limits);
});
