//! What a game's results say about its players, and sweeps of many games.

use limitgen::game::{Entrant, Game, GameResult, Mistake, Rules, Strategy, Sweep, Turn};
use limitgen::generator::{Move, Output, Round};
use limitgen::oracle::{Oracle, Selection};
use limitgen::{Algorithm, Generator, Limits, Options, Result};

use crate::support::{built_in, language, list};

struct Script(fn(&Round) -> Move);

impl Generator for Script {
    fn name(&self) -> &str {
        "script"
    }

    fn play(&mut self, round: &Round, _: &mut dyn Oracle) -> Result<Move> {
        Ok(self.0(round))
    }
}

fn script(play: fn(&Round) -> Move) -> Entrant {
    Entrant::Own(Box::new(move || Box::new(Script(play))))
}

struct Played {
    turns: Vec<Turn>,
    results: Vec<GameResult>,
    remarks: String,
}

fn play(
    family: &str,
    target: &str,
    entrants: &[Entrant],
    strategy: Strategy,
    rounds: usize,
    rules: &Rules,
) -> Played {
    let family = built_in(family);
    let mut game = Game::new(&family, &family.find(target).unwrap(), rules).unwrap();
    entrants.iter().for_each(|entrant| entrant.join(&mut game).unwrap());
    let mut adversary = strategy.build(&game, rounds).unwrap();
    let turns = (0..rounds).map_while(|_| game.round(adversary.as_mut()).unwrap()).flatten().collect();
    Played { turns, results: game.results().unwrap(), remarks: adversary.remarks().concat() }
}

fn few_steps() -> Rules {
    let limits = Limits { steps: 20_000_000, ..Limits::default() };
    Rules { options: Options { limits, ..Options::default() }, no_repeat: false }
}

#[test]
fn a_mistake_is_invalid_or_a_copy_or_a_pass() {
    let player = script(|round| {
        [Move::string("1"), Move::string("0"), Output::Pass.into(), Move::string("8")][round.number - 1]
            .clone()
    });
    let played = play("evens", "evens", &[player], Strategy::Shortlex, 4, &Rules::default());
    let kinds: Vec<_> = played.turns.iter().map(|turn| turn.mistake).collect();
    assert_eq!(kinds, [Some(Mistake::Invalid), Some(Mistake::Copy), Some(Mistake::Pass), None]);
    assert!(
        played.results[0].conclusion().starts_with("script: wrong in rounds 1-3 of 4 (1 invalid, 1 copied)")
    );
}

#[test]
fn breadth_gives_no_credit_for_what_was_shown() {
    let players = [
        script(|_| Move::string("garbage")),
        script(|_| Move::draw(Selection::within(language("x+")))),
        Entrant::BuiltIn(Algorithm::Cautious),
    ];
    let played = play("evens", "evens", &players, Strategy::Shortlex, 1000, &Rules::default());
    let breadths =
        |round: usize| Vec::from_iter(played.turns[3 * (round - 1)..][..3].iter().map(|turn| turn.breadth));
    assert_eq!(breadths(999), [None, Some(0.0), Some(1.0)]);
    assert_eq!(breadths(1000), [None; 3]);
    assert!(played.turns.iter().all(|turn| !turn.closure));
}

#[test]
fn the_diagonal_adversary_claims_only_what_it_saw() {
    let right = script(|round| Move::string((1000 + round.number).to_string()));
    let played = play("rays", "integers", &[right], Strategy::Diagonal, 130, &Rules::default());
    assert_eq!((played.turns.len(), played.results[0].mistakes.len()), (130, 0));
    assert!(played.remarks.starts_with("In rounds 5, 10, 15, ") && !played.remarks.contains("Stalled"));
    let stubborn = play(
        "rays",
        "integers",
        &[script(|_| Move::string("-7"))],
        Strategy::Diagonal,
        130,
        &Rules::default(),
    );
    assert!(stubborn.remarks.contains("102 of its outputs in them would be wrong"), "{}", stubborn.remarks);
}

#[test]
fn results_name_failures_to_cover_and_wider_scopes() {
    let players = [Algorithm::Exhaustive, Algorithm::Cautious].map(Entrant::BuiltIn);
    let results = play("rays", "integers", &players, Strategy::Diagonal, 40, &Rules::default()).results;
    assert!(
        results[0].conclusion().contains("failed to cover the target in rounds 2-40")
            && results[0].notes.is_empty()
    );
    assert!(
        results[1].notes[0].starts_with("Saw up to 1002 languages more") && results[1].uncovered.is_none()
    );
    let level = Rules { options: Options { horizon: Some(5), ..Options::default() }, no_repeat: false };
    let notes = play("rays", "integers", &players, Strategy::Shortlex, 9, &level).results.remove(1).notes;
    assert!(notes.len() == 1 && notes[0].starts_with("Drew from the closure"));
}

#[test]
fn a_limit_stops_one_player_and_the_others_go_on() {
    let players = [Algorithm::CriticalMembership, Algorithm::Critical].map(Entrant::BuiltIn);
    let Played { turns, results, .. } =
        play("rays", "at least -5", &players, Strategy::Random, 20, &few_steps());
    assert_eq!(
        Vec::from_iter(results.iter().map(|result| (result.stopped, result.rounds))),
        [(true, 0), (false, 20)]
    );
    assert!(!results[0].limits_reached.is_empty() && turns.iter().all(|turn| turn.player == 1));
}

#[test]
fn a_sweep_sums_up_the_games_that_its_seeds_replay() {
    let (family, players) = (built_in("slide"), [Entrant::BuiltIn(Algorithm::FirstConsistent)]);
    let targets = Sweep::all_targets(&family, &Limits::default()).unwrap();
    let sweep =
        Sweep { family, targets, seeds: 4, rounds: 15, strategy: Strategy::Random, rules: Rules::default() };
    let standing = sweep.play(&players, || ()).unwrap().players.remove(0);
    let mut counts = Vec::new();
    for game in &standing.results {
        let rules = Rules { options: Options { seed: game.seed, ..Options::default() }, no_repeat: false };
        let alone =
            play("slide", &game.target.to_string(), &players, Strategy::Random, 15, &rules).results.remove(0);
        assert_eq!((&alone.mistakes, alone.density), (&game.result.mistakes, game.result.density));
        counts.push(alone.mistakes.len() as f64);
    }
    let (mean, spread) = (counts.iter().sum::<f64>() / 12.0, standing.mistakes.unwrap());
    let variance = (counts.iter().map(|count| count * count).sum::<f64>() - 12.0 * mean * mean) / 11.0;
    assert_eq!((standing.games, spread.mean), (12, mean));
    assert!(variance > 0.0 && (spread.deviation.powi(2) - variance).abs() < 1e-9);
}

#[test]
fn a_sweep_leaves_out_stopped_games_and_empty_targets_and_says_so() {
    let family = list(&["[ab]{40}[ab]*", "a^", "[ab]"]);
    let targets = Sweep::all_targets(&family, &Limits::default()).unwrap();
    let sweep =
        Sweep { family, targets, seeds: 1, rounds: 5, strategy: Strategy::Shortlex, rules: few_steps() };
    let result = sweep
        .play(&[Algorithm::CriticalMembership, Algorithm::Cautious].map(Entrant::BuiltIn), || ())
        .unwrap();
    assert_eq!(
        Vec::from_iter(result.players.iter().map(|player| (player.games, player.stopped))),
        [(1, 1), (2, 0)]
    );
    assert!(result.remarks[0].contains("use up 1 target") && result.remarks[1].contains("a limit stopped"));
}
