//! Any text as an ABNF file and as a grok file: no panic, and each error names the file.

#![no_main]

use limitgen::{Family, FamilyFile, FileFormat, Limits, Loading};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let limits = Limits { steps: 200_000, ..Limits::default() };
    let loading =
        Loading { limits: limits.clone(), depth: Some(2), skip_invalid: true, ..Loading::default() };
    for format in [FileFormat::Abnf, FileFormat::Grok] {
        match Family::from_file(&FamilyFile::new("fuzzed", text, format), &loading) {
            Err(error) => assert!(error.to_string().contains("fuzzed"), "{error}"),
            Ok(family) => {
                for member in family.members(6).map_while(Result::ok) {
                    if let Ok(Some(string)) = member.language.witness(&limits.budget()) {
                        assert!(member.language.contains(string, &limits.budget()).unwrap_or(true));
                    }
                }
            }
        }
    }
});
