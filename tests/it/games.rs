//! The runs of the theory, and each algorithm held to its guarantee.

use limitgen::analysis::check;
use limitgen::game::{Game, GameResult, MembershipGame, Rules, Strategy as Opponent, Turn};
use limitgen::generator::{Fraction, Groups};
use limitgen::{Algorithm, Budget, Family, Limits, Options, Pick, Size};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::reference::{Reference, largest_finite_core, references};
use crate::support::{built_in, families, language, list, seeded, toml, worked};

fn game(family: &Family, target: usize, algorithm: Algorithm, rules: &Rules) -> Game {
    let mut game = Game::new(family, &family.get(target).unwrap().unwrap(), rules).unwrap();
    game.add_algorithm(algorithm).unwrap();
    game
}

fn on_inputs(mut game: Game, inputs: &[String]) -> (Vec<Turn>, GameResult) {
    (inputs.iter().flat_map(|input| game.show(input).unwrap()).collect(), game.results().unwrap().remove(0))
}

fn against(mut game: Game, opponent: Opponent, rounds: usize) -> (Vec<Turn>, GameResult, String) {
    let mut adversary = opponent.build(&game, rounds).unwrap();
    let turns = (0..rounds).map_while(|_| game.round(adversary.as_mut()).unwrap()).flatten().collect();
    (turns, game.results().unwrap().remove(0), adversary.remarks().concat())
}

fn inputs(numbers: std::ops::RangeInclusive<i32>, then: &[&str]) -> Vec<String> {
    numbers.map(|number| number.to_string()).chain(then.iter().map(|&string| string.to_owned())).collect()
}

fn run(name: &str, target: usize, algorithm: Algorithm, inputs: &[String]) -> (Vec<Turn>, GameResult) {
    on_inputs(game(&worked(name), target, algorithm, &Rules::default()), inputs)
}

#[test]
fn the_bound_of_101_is_tight() {
    let inputs = inputs(0..=99, &["a", "aa", "aaa"]);
    let (turns, result) = run("slide", 3, Algorithm::NonUniform, &inputs);
    assert_eq!((result.mistakes, result.bound), (vec![96, 97, 98, 99, 100], Some(101u32.into())));
    assert!(turns[95..100].iter().all(|turn| turn.output.as_deref() == Some("b")));
    assert_eq!(run("slide", 3, Algorithm::Cautious, &inputs).1.mistakes, [100]);
}

#[test]
fn withholding_zero_misleads_critical_but_not_non_uniform() {
    let inputs = inputs(1..=20, &["0", "21", "22"]);
    let (turns, result) = run("zero", 2, Algorithm::Critical, &inputs);
    assert_eq!(result.mistakes, Vec::from_iter(9..=20));
    assert!(turns[8..20].iter().all(|turn| turn.output.as_deref() == Some("-1")));
    assert_eq!(run("zero", 2, Algorithm::NonUniform, &inputs).1.mistakes, [0; 0]);
}

#[test]
fn the_delay_adversary_keeps_critical_wrong_for_as_long_as_it_likes() {
    let mistakes = |algorithm, rounds| {
        against(game(&built_in("zero"), 2, algorithm, &Rules::default()), Opponent::Delay, rounds).1.mistakes
    };
    for rounds in [30, 300, 3000] {
        assert_eq!(mistakes(Algorithm::Critical, rounds), Vec::from_iter(9..=rounds * 2 / 3));
        assert_eq!(mistakes(Algorithm::NonUniform, rounds), [0; 0]);
    }
}

#[test]
fn critical_loses_breadth_down_a_chain_while_exhaustive_covers() {
    let chain: String =
        (0..20).map(|n| format!("[[language]]\nintegers = {{ min = {} }}\n", 10 * n)).collect();
    let play = |algorithm| {
        on_inputs(game(&toml(&chain).unwrap(), 1, algorithm, &Rules::default()), &inputs(500..=519, &[])).0
    };
    // Round t draws from "at least 10 (t - 1)", has written one string of each earlier ten, and has been shown t.
    for (earlier, turn) in play(Algorithm::Critical).iter().enumerate() {
        assert_eq!(turn.breadth, Some((999 - 10 * earlier) as f64 / (999 - earlier) as f64));
    }
    assert!(
        play(Algorithm::Exhaustive)
            .iter()
            .all(|turn| turn.covered == Some(true) && turn.breadth == Some(1.0))
    );
}

#[test]
fn the_pareto_order_saves_three_mistakes() {
    let rules = Rules { options: Options { horizon: Some(3), ..Options::default() }, no_repeat: false };
    let play = |algorithm| {
        on_inputs(
            game(&worked("pareto"), 3, algorithm, &rules),
            &["x", "y", "z", "c", "cc"].map(String::from),
        )
    };
    assert_eq!(play(Algorithm::NonUniform).1.mistakes, [1, 2, 3]);
    let (turns, result) = play(Algorithm::Pareto);
    assert_eq!((result.mistakes, result.bound, &turns[0].kept), (vec![], Some(1u32.into()), &vec![3]));
}

#[test]
fn exhaustive_generation_errs_once_on_the_holes() {
    let (turns, result) = run("holes", 2, Algorithm::Exhaustive, &inputs(1..=12, &[]));
    assert!(turns.iter().all(|turn| turn.kept == [1] && turn.covered == Some(true)));
    assert_eq!(
        (turns[0].output.as_deref(), &turns[0].wrong_ahead, &turns[1].wrong_ahead),
        (Some("0"), &Some(1.into()), &Some(0.into()))
    );
    assert_eq!(result.mistakes, [1]);
}

#[test]
fn golds_adversary_ends_a_phase_every_other_round() {
    for algorithm in [Algorithm::Critical, Algorithm::Exhaustive] {
        let (turns, _, remarks) =
            against(game(&built_in("rays"), 1, algorithm, &Rules::default()), Opponent::Diagonal, 11);
        assert_eq!(
            turns.iter().take(6).map(|turn| &turn.input).collect::<Vec<_>>(),
            ["1", "2", "0", "3", "-1", "4"]
        );
        assert!(remarks.contains("rounds 2, 4, 6, 8, 10."), "{remarks}");
        assert!(
            turns
                .iter()
                .skip(1)
                .step_by(2)
                .all(|turn| turn.covered == Some(false) && turn.breadth.is_some_and(|breadth| breadth < 1.0))
        );
    }
}

#[test]
fn the_rays_can_be_neither_identified_nor_covered_in_24_phases() {
    let ends: Vec<String> = (1..=24).map(|phase| (2 * phase).to_string()).collect();
    for algorithm in [Algorithm::Identify, Algorithm::Exhaustive] {
        let (turns, _, remarks) =
            against(game(&built_in("rays"), 1, algorithm, &Rules::default()), Opponent::Diagonal, 49);
        assert!(remarks.contains(&ends.join(", ")), "{remarks}");
        assert!(turns[1..].iter().all(|turn| turn.covered == Some(false) && turn.guess != Some(1)));
    }
}

#[test]
fn the_diagonal_adversary_beats_identifiers_or_stalls_them() {
    let (_, result, _) =
        against(game(&built_in("holes"), 1, Algorithm::Identify, &Rules::default()), Opponent::Diagonal, 60);
    assert!(
        result.mistakes.last() > Some(&50) && result.notes.concat().contains("provisional"),
        "{result:?}"
    );
    let (turns, _, remarks) = against(
        game(&built_in("rays"), 1, Algorithm::FirstConsistent, &Rules::default()),
        Opponent::Diagonal,
        500,
    );
    assert!(turns.len() < 500 && remarks.contains("Stalled"));
}

#[test]
fn true_tell_tales_reach_past_the_scope() {
    // In scope, "at least -1" looks minimal. The whole family has "at least 0" below it as well.
    let family = toml("[[language]]\nintegers = { min = -1 }\n[[language]]\nfor.i = { integers = { min = 0 } }\nintegers = { min = '${i}' }").unwrap();
    let (turns, result) =
        on_inputs(game(&family, 1, Algorithm::Identify, &Rules::default()), &["5", "-1"].map(String::from));
    assert_eq!((turns[0].guess, turns[1].guess, result.notes.len()), (None, Some(1), 0));
}

#[test]
fn every_algorithm_that_the_theory_allows_runs_on_an_infinite_family() {
    let groups =
        Groups::new(&[("negative".into(), language("-.*"))], Fraction::new(1, 2), &Budget::default())
            .unwrap();
    let rules = Rules { options: Options { groups: Some(groups), ..Options::default() }, no_repeat: false };
    let rays =
        toml("[[language]]\nfor.i = { integers = { min = -9 } }\nintegers = { min = '${i}' }").unwrap();
    for (name, algorithm) in Algorithm::ALL
        .into_iter()
        .filter(|&(_, algorithm)| ![Algorithm::Feedback, Algorithm::FirstConsistent].contains(&algorithm))
    {
        let (turns, ..) = against(game(&rays, 4, algorithm, &rules), Opponent::Shortlex, 30);
        assert!(turns[20..].iter().all(|turn| turn.correct && turn.algorithm == name), "{name}");
    }
    assert!(Algorithm::Feedback.build(&rays, &rules.options).is_err());
}

#[test]
fn the_membership_adversary_wins_every_round_and_its_languages_replay_the_run() {
    for (algorithm, rounds) in [Algorithm::CriticalMembership, Algorithm::FirstConsistent]
        .into_iter()
        .flat_map(|algorithm| [1, 2, 9].map(|rounds| (algorithm, rounds)))
    {
        let mut duel = MembershipGame::new(algorithm, &Options::default()).unwrap();
        let turns: Vec<_> = (0..rounds).map(|_| duel.round().unwrap()).collect();
        assert!(turns.iter().all(|turn| !turn.correct));
        let result = duel.result();
        let family = toml(&result.family).unwrap();
        let (replayed, _) =
            on_inputs(game(&family, result.target, algorithm, &Rules::default()), &result.inputs);
        assert!(replayed.iter().map(|turn| &turn.output).eq(turns.iter().map(|turn| &turn.output)));
        assert!(!replayed[rounds - 1].correct);
        let (_, safe) =
            on_inputs(game(&family, result.target, Algorithm::NonUniform, &Rules::default()), &result.inputs);
        assert!(safe.bound.unwrap() <= 2u32.into() && safe.mistakes.iter().all(|&round| round < 2));
    }
    assert!(MembershipGame::new(Algorithm::NonUniform, &Options::default()).is_err());
}

#[test]
fn overlapping_groups_are_refused_with_a_shared_string() {
    let groups = ["a+", "b", "aa|c"].map(|pattern| (pattern.to_owned(), language(pattern)));
    let message = Groups::new(&groups, "0.1".parse().unwrap(), &Budget::default()).unwrap_err().to_string();
    assert!(message.ends_with(r#""a+" and "aa|c" share "aa""#), "{message}");
}

/// A list, and the index of one of its infinite languages.
fn targets() -> impl Strategy<Value = (Vec<String>, usize)> {
    (families(5), any::<Index>()).prop_filter_map("no infinite language", |(patterns, pick)| {
        let infinite: Vec<usize> = references(&patterns)
            .into_iter()
            .filter(|(_, twin)| twin.is_infinite())
            .map(|(index, _)| index)
            .collect();
        (!infinite.is_empty()).then(|| (patterns, *pick.get(&infinite)))
    })
}

fn opponents() -> impl Strategy<Value = Opponent> {
    select(vec![Opponent::Shortlex, Opponent::Random, Opponent::Delay])
}

fn assert_right_from_the_bound(turns: &[Turn], result: &GameResult, judged_by_guess: bool) {
    let bound = result.bound.as_ref().expect("a bound");
    for turn in turns.iter().filter(|turn| *bound <= turn.distinct.into()) {
        assert!(turn.correct && (judged_by_guess || turn.safe == Some(true)), "bound {bound}: {turn:?}");
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn bounds_hold_in_any_order(
        (patterns, target) in targets(),
        algorithm in select(vec![Algorithm::NonUniform, Algorithm::Cautious, Algorithm::Pareto, Algorithm::Uniform, Algorithm::Feedback, Algorithm::IdentifyFeedback]),
        opponent in opponents(),
        pick in select(vec![Pick::Similar, Pick::Shortest, Pick::Random]),
        (seed, no_repeat) in (any::<u64>(), any::<bool>()),
    ) {
        let rules = Rules { options: Options { seed, pick: Some(pick), ..Options::default() }, no_repeat: no_repeat && algorithm != Algorithm::Feedback };
        let (turns, result, _) = against(game(&list(&patterns), target, algorithm, &rules), opponent, 24);
        assert_right_from_the_bound(&turns, &result, algorithm == Algorithm::IdentifyFeedback);
        if algorithm == Algorithm::NonUniform {
            let twins = references(&patterns);
            let own = &twins[target - 1].1;
            let z = twins.iter().position(|(_, twin)| twin.is_subset(own) && own.is_subset(twin)).unwrap();
            let earlier: Vec<&Reference> = twins[..z].iter().map(|(_, twin)| twin).filter(|twin| twin.is_infinite()).collect();
            prop_assert_eq!(result.bound, Some((1 + z.max(largest_finite_core(own, &earlier))).into()));
        }
    }

    /// A round is settled once the target is in scope and every earlier language that misses part of
    /// it is refuted. Then these algorithms are right, given the tell-tale that they need.
    #[test]
    fn algorithms_without_a_bound_are_right_in_settled_rounds(
        (mut patterns, target) in targets(),
        algorithm in select(vec![Algorithm::Identify, Algorithm::Critical, Algorithm::CriticalMembership, Algorithm::Exhaustive, Algorithm::ExhaustiveMembership]),
        order in Just(Vec::from_iter(0..25)).prop_shuffle(),
    ) {
        // Membership alone must ask about every string up to its output, so its languages must be dense.
        if algorithm == Algorithm::CriticalMembership {
            patterns.iter_mut().for_each(|pattern| *pattern = format!("({pattern})[ab]*"));
        }
        let (family, twins) = (list(&patterns), references(&patterns));
        let (own, row) = (&twins[target - 1].1, check(&family, 0, &Limits::default())?.languages.remove(target - 1));
        let inputs: Vec<String> = order.iter().map(|&at| own.first(25)[at].clone()).collect();
        let exhaustive = [Algorithm::Exhaustive, Algorithm::ExhaustiveMembership].contains(&algorithm);
        let needed = if exhaustive { row.weak_tell_tale } else { row.tell_tale.filter(|_| algorithm == Algorithm::Identify) };
        for turn in &on_inputs(game(&family, target, algorithm, &Rules::default()), &inputs).0[target - 1..] {
            let shown = &inputs[..turn.round];
            let settled = twins[..target].iter().all(|(_, earlier)| own.is_subset(earlier) || !shown.iter().all(|input| earlier.contains(input)));
            if settled && needed.iter().flatten().all(|string| shown.contains(string)) {
                let covers = turn.covered == Some(true) && turn.breadth.is_none_or(|breadth| breadth == 1.0) && matches!(turn.wrong_ahead, Some(Size::Finite(_)));
                prop_assert!(if exhaustive { covers } else { turn.correct && turn.safe != Some(false) }, "{:?}", turn);
            }
        }
    }

    #[test]
    fn noise_is_outlasted((patterns, target) in targets(), noise in 1..3usize, known in any::<bool>(), opponent in opponents(), seed in any::<u64>()) {
        let rules = Rules { options: Options { noise, seed, ..Options::default() }, no_repeat: false };
        let (turns, result, _) = against(game(&list(&patterns), target, if known { Algorithm::Uniform } else { Algorithm::Noisy }, &rules), opponent, 40);
        let own = Reference::new(&patterns[target - 1]);
        let strays: std::collections::HashSet<_> = turns.iter().map(|turn| &turn.input).filter(|input| !own.contains(input)).collect();
        prop_assert_eq!(strays.len(), noise);
        assert_right_from_the_bound(&turns, &result, false);
    }

    #[test]
    fn representative_output_keeps_the_shares_in_every_round(
        (patterns, target) in targets(),
        tolerance in select(vec![(1, 1), (1, 2), (1, 5)]),
        opponent in opponents(),
        seed in any::<u64>(),
    ) {
        let named = ["a.*", "c.*"].map(|pattern| (pattern.to_owned(), language(pattern)));
        let groups = Groups::new(&named, Fraction::new(tolerance.0, tolerance.1), &Budget::default())?;
        let rules = Rules { options: Options { groups: Some(groups), seed, ..Options::default() }, no_repeat: false };
        let (turns, result, _) = against(game(&list(&patterns), target, Algorithm::Representative, &rules), opponent, 35);
        assert_right_from_the_bound(&turns, &result, false);
        let mut shown = std::collections::HashSet::new();
        for turn in &turns {
            shown.insert(&turn.input);
            prop_assert_eq!(turn.representative, Some(true));
            for letter in ['a', 'c'].into_iter().filter(|_| !turn.distribution.is_empty()) {
                let share = shown.iter().filter(|input| input.starts_with(letter)).count() as f64 / shown.len() as f64;
                let chances = turn.distribution.iter().filter(|(string, _)| string.starts_with(letter)).map(|(_, chance)| chance.parts());
                let chance: f64 = chances.map(|(above, below)| above as f64 / below as f64).sum();
                prop_assert!((chance - share).abs() <= tolerance.0 as f64 / tolerance.1 as f64 + 1e-9);
            }
        }
    }

    #[test]
    fn adversaries_enumerate_the_target((patterns, target) in targets(), opponent in opponents(), seed in any::<u64>()) {
        let rules = Rules { options: Options { seed, ..Options::default() }, no_repeat: false };
        let (turns, ..) = against(game(&list(&patterns), target, Algorithm::FirstConsistent, &rules), opponent, 40);
        for string in Reference::new(&patterns[target - 1]).first(10) {
            prop_assert!(turns.iter().any(|turn| turn.input == string));
        }
    }
}
