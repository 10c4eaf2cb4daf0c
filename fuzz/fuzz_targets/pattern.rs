//! Any text as a pattern: no panic, and where regex-automata reads it too, the same language.

#![no_main]

use limitgen::{Language, Limits, Sampling, Syntax};
use regex_automata::nfa::thompson::{self, pikevm::PikeVM};
use regex_automata::{Anchored, Input, MatchKind};

libfuzzer_sys::fuzz_target!(|pattern: &str| {
    let limits = Limits { steps: 300_000, ..Limits::default() };
    let language =
        match Language::parse(pattern, Syntax { unicode: true, ..Syntax::default() }, &limits.budget()) {
            Ok(language) => language,
            Err(error) => return assert!(!error.to_string().is_empty()),
        };
    let mut builder = PikeVM::builder();
    builder.configure(PikeVM::config().match_kind(MatchKind::All));
    let Ok(vm) = builder.thompson(thompson::Config::new().nfa_size_limit(Some(1 << 18))).build(pattern)
    else {
        return;
    };
    let mut cache = vm.create_cache();
    let samples = language.samples(Sampling { any_characters: true, ..Sampling::default() }, &limits);
    let members: Vec<String> = samples.take(4).map_while(Result::ok).collect();
    let near = members
        .iter()
        .flat_map(|member| [member.to_uppercase(), member.chars().skip(1).collect(), member.repeat(2)]);
    let pieces = pattern.chars().take(12).map(String::from).chain([String::new(), pattern.into()]);
    for probe in members.iter().cloned().chain(near).chain(pieces).filter(|probe| probe.len() < 200) {
        let longest = vm.find(&mut cache, Input::new(&probe).anchored(Anchored::Yes));
        if let Ok(verdict) = language.contains(&probe, &limits.budget()) {
            assert_eq!(
                verdict,
                longest.is_some_and(|found| found.end() == probe.len()),
                "{pattern:?} on {probe:?}"
            );
        }
    }
});
