//! Each incremental generator against a twin that starts from scratch in every round.

use limitgen::game::{Game, Rules};
use limitgen::session::Hint;
use limitgen::{Algorithm, Budget, Family, Options, Pick, Session};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::reference::{Reference, references};
use crate::support::{built_in, families, language, list, seeded, toml};

/// The languages that an algorithm draws from, as its definition says.
fn from_scratch(
    algorithm: Algorithm,
    scope: &[(usize, Reference)],
    shown: &[String],
    used: &[String],
) -> Vec<usize> {
    let misses = |language: &Reference| {
        shown
            .iter()
            .collect::<std::collections::HashSet<_>>()
            .into_iter()
            .filter(|input| !language.contains(input))
            .count()
    };
    let counted: Vec<_> = scope
        .iter()
        .filter(|(_, language)| algorithm == Algorithm::Cautious || language.is_infinite())
        .collect();
    let fitting: Vec<_> = counted.iter().copied().filter(|(_, language)| misses(language) == 0).collect();
    let core = |some: &[&(usize, Reference)]| Reference::all(some.iter().map(|(_, language)| language));
    let greedy = |enough: &dyn Fn(Reference) -> bool| {
        fitting.iter().fold(Vec::new(), |kept, &next| {
            Some([kept.clone(), vec![next]].concat()).filter(|more| enough(core(more))).unwrap_or(kept)
        })
    };
    let critical: Vec<_> = (0..fitting.len())
        .filter(|&n| fitting[n].1.is_subset(&core(&fitting[..n])))
        .map(|n| fitting[n])
        .collect();
    let kept = match algorithm {
        Algorithm::Cautious => greedy(&|core| core.least_outside(used).is_some()),
        Algorithm::NonUniform => greedy(&|core| core.is_infinite()),
        Algorithm::FirstConsistent => fitting.first().copied().into_iter().collect(),
        Algorithm::Uniform => fitting.clone(),
        Algorithm::Critical => critical.last().copied().into_iter().collect(),
        Algorithm::Exhaustive => critical
            .iter()
            .copied()
            .find(|wider| !wider.1.minus(&critical[critical.len() - 1].1).is_infinite())
            .into_iter()
            .collect(),
        Algorithm::Noisy => {
            let level = |i| {
                counted
                    .iter()
                    .copied()
                    .filter(|(index, language)| *index <= i && misses(language) <= i)
                    .collect::<Vec<_>>()
            };
            (1..=shown.len())
                .rev()
                .map(level)
                .find(|some| !some.is_empty() && core(some).is_infinite())
                .unwrap_or_default()
        }
        _ => unreachable!(),
    };
    if core(&kept).least_outside(used).is_none() {
        Vec::new()
    } else {
        kept.iter().map(|(index, _)| *index).collect()
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn incremental_generators_play_as_their_definitions_do(
        patterns in families(6),
        algorithm in select(vec![Algorithm::Cautious, Algorithm::Cautious, Algorithm::NonUniform, Algorithm::NonUniform, Algorithm::FirstConsistent, Algorithm::Uniform, Algorithm::Critical, Algorithm::Exhaustive, Algorithm::Noisy]),
        target in any::<Index>(),
        picks in prop::collection::vec(any::<Index>(), 10),
        no_repeat in any::<bool>(),
    ) {
        let (family, twins) = (list(&patterns), references(&patterns));
        let (index, target) = target.get(&twins);
        let rules = Rules { options: Options { horizon: Some(0), ..Options::default() }, no_repeat };
        let mut game = Game::new(&family, &family.get(*index)?.unwrap(), &rules)?;
        game.add_algorithm(algorithm)?;
        let (mut shown, mut used, mut written) = (Vec::new(), Vec::new(), Vec::new());
        for pick in picks {
            let input = pick.get(&target.first(7)).clone();
            let turn = game.show(&input)?.remove(0);
            shown.push(input.clone());
            used.push(input);
            let scope = if algorithm == Algorithm::Uniform { twins.len() } else { twins.len().min(shown.len()) };
            let kept = from_scratch(algorithm, &twins[..scope], &shown, &used);
            prop_assert_eq!((&turn.kept, turn.fallback), (&kept, kept.is_empty()));
            if !kept.is_empty() {
                // The referee's verdicts, by brute force too.
                let set = Reference::all(kept.iter().map(|index| &twins[index - 1].1));
                prop_assert_eq!(&turn.output, &set.least_outside(&used));
                prop_assert_eq!(turn.correct, target.contains(turn.output.as_ref().unwrap()));
                let excess = set.minus(target);
                let ahead = excess.small_size().map(|size| excess.first(size).iter().filter(|string| !used.contains(string)).count());
                prop_assert_eq!(turn.wrong_ahead, Some(ahead.map_or(limitgen::Size::Infinite, Into::into)));
                let known = [shown.clone(), written.clone()].concat();
                prop_assert_eq!(&turn.missed, &target.minus(&set).least_outside(&known));
                prop_assert_eq!(turn.covered, Some(turn.missed.is_none()));
            }
            written.extend(turn.output.clone());
            used.extend(turn.output.filter(|_| no_repeat || algorithm == Algorithm::Exhaustive));
        }
    }

    #[test]
    fn outputs_are_new_and_certainty_is_exact(
        patterns in families(5),
        examples in prop::collection::vec("c?[abc]?", 0..4),
        pick in select(vec![Pick::Similar, Pick::Shortest, Pick::Random]),
        noise in 0..2usize,
        certain_only in any::<bool>(),
    ) {
        let mut session = Session::new(&list(&patterns), Algorithm::Cautious, &Options { pick: Some(pick), noise, certain_only, ..Options::default() })?;
        let mut used: Vec<String> = examples.into_iter().collect::<std::collections::BTreeSet<_>>().into_iter().collect();
        used.iter().for_each(|example| session.observe(example));
        let twins = references(&patterns).into_iter().map(|(_, twin)| twin);
        let fitting: Vec<Reference> = twins.filter(|twin| used.iter().filter(|example| !twin.contains(example)).count() <= noise).collect();
        for _ in 0..10 {
            let any_certain = !fitting.is_empty() && Reference::all(&fitting).least_outside(&used).is_some();
            let any_left = fitting.iter().any(|twin| twin.least_outside(&used).is_some());
            let new = session.generate()?;
            prop_assert_eq!(new.is_some(), if certain_only { any_certain } else { any_left });
            let Some(new) = new else { break };
            prop_assert!(!used.contains(&new.string) && fitting.iter().any(|twin| twin.contains(&new.string)));
            prop_assert_eq!((new.certain, fitting.iter().all(|twin| twin.contains(&new.string))), (Some(any_certain), any_certain));
            used.push(new.string);
        }
        prop_assert_eq!(session.summary()?.fitting, fitting.len());
    }
}

fn session(family: &Family, algorithm: Algorithm, options: &Options, examples: &[&str]) -> Session {
    let mut session = Session::new(family, algorithm, options).unwrap();
    examples.iter().for_each(|example| session.observe(example));
    session
}

fn write(session: &mut Session, count: usize) -> Vec<limitgen::Generated> {
    (0..count).map_while(|_| session.generate().unwrap()).collect()
}

const DATES: [&str; 5] = ["2022-03-14", "2023-11-02", "2024-07-21", "2025-01-09", "2024-12-25"];

#[test]
fn similar_strings_stay_within_what_the_examples_show_and_spread_over_them() {
    for seed in 0..20 {
        let dates = write(
            &mut session(
                &built_in("formats"),
                Algorithm::Cautious,
                &Options { seed, ..Options::default() },
                &DATES,
            ),
            300,
        );
        let years: std::collections::BTreeSet<&str> = dates.iter().map(|date| &date.string[..4]).collect();
        assert_eq!(Vec::from_iter(years), ["2022", "2023", "2024", "2025"]);
    }
    let from_one =
        write(&mut session(&built_in("formats"), Algorithm::Cautious, &Options::default(), &DATES[..1]), 10);
    assert!(from_one.iter().all(|date| date.string.starts_with("202")), "{from_one:?}");
}

#[test]
fn similar_strings_are_readable_while_those_last() {
    let strings = write(&mut session(&list(&["é."]), Algorithm::Cautious, &Options::default(), &["éü"]), 98);
    assert!(
        strings[..96]
            .iter()
            .all(|new| language("é[ -~é]").contains(&new.string, &Budget::default()).unwrap())
    );
    assert_eq!(strings.len(), 98);
}

#[test]
fn generation_needs_no_dfa_and_no_product() {
    let mut patterns: Vec<String> = (30..60).map(|n| format!("[ab]*a[ab]{{{n}}}")).collect();
    patterns.extend((2..40).map(|n| format!("[ab]*a{{{n}}}[ab]*")));
    let strings = write(
        &mut session(&list(&patterns), Algorithm::Cautious, &Options::default(), &[&"a".repeat(70)]),
        20,
    );
    assert!(strings.len() == 20 && strings.iter().all(|new| new.certain == Some(true)));
}

#[test]
fn cautious_skips_what_passes_its_allowance_and_says_so() {
    for (_, pick) in Pick::ALL {
        let limits = limitgen::Limits { steps: 50_000_000, ..Default::default() };
        let mut session = session(
            &built_in("multiples"),
            Algorithm::Cautious,
            &Options { pick: Some(pick), limits, ..Options::default() },
            &["0"],
        );
        assert_eq!(write(&mut session, 3).iter().filter(|new| new.certain == Some(false)).count(), 3);
        let summary = session.summary().unwrap();
        assert!(
            summary.abandoned > 900 && summary.to_string().starts_with("Tried 1001 languages"),
            "{summary}"
        );
    }
}

#[test]
fn the_closure_makes_strings_certain_far_past_the_horizon() {
    for (range, algorithm) in
        [("[a-z]+", Algorithm::Cautious), ("[a-z]+", Algorithm::Uniform), ("[a-z]{3}er", Algorithm::Cautious)]
    {
        let family = toml(&format!("[[language]]\nfor.w = '{range}'\npattern = '${{w}}-[0-9]+'")).unwrap();
        let strings = write(&mut session(&family, algorithm, &Options::default(), &["order-17"]), 5);
        assert!(
            strings.len() == 5
                && strings.iter().all(|new| new.string.starts_with("order-") && new.certain == Some(true))
        );
    }
    assert!(Session::new(&built_in("regular"), Algorithm::Uniform, &Options::default()).is_err());
}

#[test]
fn the_summary_points_at_a_stray_example() {
    let examples = [&DATES[..], &["2024-13-01"]].concat();
    let summary =
        session(&built_in("formats"), Algorithm::Cautious, &Options::default(), &examples).summary().unwrap();
    assert!(summary.to_string().contains(r#""date" is much tighter, but it rejects line 6, "2024-13-01". If that is a mistake in the examples, try `Options::noise` = 1"#), "{summary}");
    let summary = session(
        &built_in("formats"),
        Algorithm::Cautious,
        &Options { noise: 1, ..Options::default() },
        &examples,
    )
    .summary()
    .unwrap();
    assert_eq!(
        (&*summary.tightest[0], summary.rejected.as_slice()),
        ("date", &[(6, "2024-13-01".to_owned())][..])
    );
    assert!(
        session(&built_in("formats"), Algorithm::Cautious, &Options::default(), &DATES)
            .summary()
            .unwrap()
            .nearest
            .is_none()
    );
}

#[test]
fn the_summary_says_what_would_make_a_language_fit() {
    for (examples, hint) in [
        (&["12 ", "\u{A0}7"][..], Some(Hint::OuterSpaces)),
        (&["12", " ", "7"], Some(Hint::OuterSpaces)),
        (&["\"12\"", "'7'"], Some(Hint::Quotes)),
        (&["number", "12", "7"], Some(Hint::Header)),
        (&["12", "x", "7"], None),
    ] {
        let summary =
            session(&list(&["[a-z]{3}", "[0-9]+"]), Algorithm::Cautious, &Options::default(), examples)
                .summary()
                .unwrap();
        assert_eq!((summary.nothing_fits(), summary.hint), (true, hint), "{examples:?}");
        assert!(summary.nearest.is_some());
    }
}

#[test]
fn a_thousand_languages_that_each_lack_one_string_need_no_product() {
    let limits = limitgen::Limits { steps: 100_000_000, ..Default::default() };
    let options = Options { pick: Some(Pick::Shortest), limits, ..Options::default() };
    assert_eq!(
        write(&mut session(&built_in("holes"), Algorithm::Cautious, &options, &["0"]), 1)[0].string,
        "902"
    );
}

#[test]
fn a_catch_all_does_not_hide_a_messy_file() {
    let hint = |examples: &[&str]| {
        session(&built_in("formats"), Algorithm::Cautious, &Options::default(), examples)
            .summary()
            .unwrap()
            .hint
    };
    assert_eq!(hint(&["2022-03-14 ", "2023-11-02 "]), Some(Hint::OuterSpaces));
    assert_eq!(hint(&["'2022-03-14'", "'2023-11-02'"]), Some(Hint::Quotes));
    // Here the quotes make them JSON strings.
    assert_eq!(hint(&["\"2022-03-14\""]), None);
}

#[test]
fn every_pick_asks_the_oracle() {
    for (_, pick) in Pick::ALL {
        let options = Options { pick: Some(pick), ..Options::default() };
        let mut session =
            session(&list(&["[0-9]+", "[0-9a-f]+"]), Algorithm::NonUniform, &options, &["1234", "5678"]);
        session.generate().unwrap();
        let before = session.calls();
        for _ in 0..50 {
            session.generate().unwrap().unwrap();
        }
        let after = session.calls();
        assert!(
            after.membership + after.intersection >= before.membership + before.intersection + 50,
            "{pick:?}"
        );
    }
}

#[test]
fn a_tolerance_may_be_written_in_any_usual_way() {
    use limitgen::generator::Fraction;
    for (text, parts) in [
        ("1/3", (1, 3)),
        ("0.25", (1, 4)),
        (".5", (1, 2)),
        ("1", (1, 1)),
        ("1e-09", (1, 1_000_000_000)),
        ("2.5E-1", (1, 4)),
    ] {
        assert_eq!(text.parse::<Fraction>().unwrap().parts(), parts);
    }
    assert!(["", "e", "1/0", "-1", "1e99", "nan"].iter().all(|text| text.parse::<Fraction>().is_err()));
}
