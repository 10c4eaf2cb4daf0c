//! `vote`, `patient` and density, each against its definition.

use limitgen::analysis::check;
use limitgen::game::{Game, GameResult, Rules, Strategy as Opponent};
use limitgen::{Algorithm, Family, Limits, Options};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::reference::{Reference, references, subsets};
use crate::support::{built_in, families, list, seeded};

fn game(family: &Family, target: usize, algorithm: Algorithm, rules: &Rules) -> Game {
    let mut game = Game::new(family, &family.get(target).unwrap().unwrap(), rules).unwrap();
    game.add_algorithm(algorithm).unwrap();
    game
}

fn result(mut game: Game, opponent: Opponent, rounds: usize) -> GameResult {
    let mut adversary = opponent.build(&game, rounds).unwrap();
    (0..rounds).for_each(|_| _ = game.round(adversary.as_mut()).unwrap());
    game.results().unwrap().remove(0)
}

/// The paper's steps, with every list made afresh. All languages are in scope.
struct PatientTwin {
    scope: usize,
    focus: usize,
    tau: u32,
    age: u64,
}

fn critical(twins: &[(usize, Reference)], shown: &[String], scope: usize) -> Vec<usize> {
    let mut chain: Vec<&(usize, Reference)> = Vec::new();
    for twin in twins.iter().filter(|(index, language)| *index <= scope && fits(language, shown)) {
        if chain.iter().all(|earlier| twin.1.is_subset(&earlier.1)) {
            chain.push(twin);
        }
    }
    chain.iter().map(|(index, _)| *index).collect()
}

fn fits(language: &Reference, shown: &[String]) -> bool {
    language.is_infinite() && shown.iter().all(|input| language.contains(input))
}

impl PatientTwin {
    fn take(&mut self, twins: &[(usize, Reference)], shown: &[String]) {
        let old = self.focus;
        if !fits(&twins[old - 1].1, shown) {
            let before = critical(twins, &shown[..shown.len() - 1], self.scope);
            let both = critical(twins, shown, self.scope).into_iter().rfind(|index| before.contains(index));
            self.focus = both.unwrap_or(critical(twins, shown, usize::MAX)[0]);
            (self.scope, self.tau) = (self.focus, self.tau + 1);
        } else if self.age >= 1 << self.tau {
            self.scope += 1;
            self.focus = critical(twins, shown, self.scope).pop().unwrap();
            self.tau += u32::from(self.focus != old);
        }
        self.age = if self.focus == old { self.age + 1 } else { 1 };
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn vote_writes_a_string_of_the_greatest_weight_and_keeps_its_bound(patterns in families(7), target in any::<Index>(), picks in prop::collection::vec(any::<Index>(), 12)) {
        let (family, twins) = (list(&patterns), references(&patterns));
        let (index, target) = target.get(&twins);
        let mut game = game(&family, *index, Algorithm::Vote, &Rules::default());
        let (mut weights, mut shown, mut last_output, mut mistakes) = (vec![1u32; twins.len()], Vec::new(), None::<String>, 0);
        for pick in picks {
            let input = pick.get(&target.first(8)).clone();
            let turn = game.show(&input)?.remove(0);
            if shown.contains(&input) {
                prop_assert_eq!(&turn.output, &last_output);
                continue;
            }
            for (weight, (_, language)) in weights.iter_mut().zip(&twins) {
                let lacked_output = last_output.as_ref().is_some_and(|output| !language.contains(output));
                *weight *= u32::from(language.contains(&input)) << u32::from(lacked_output);
            }
            shown.push(input);
            let weight_of = |some: &[&(usize, Reference)]| some.iter().map(|(index, _)| weights[index - 1]).sum::<u32>();
            let all: Vec<_> = twins.iter().collect();
            let sharing = subsets(&all).filter(|some| Reference::all(some.iter().map(|(_, language)| language)).least_outside(&shown).is_some());
            let greatest = sharing.map(|some| weight_of(&some)).max().unwrap_or(0);
            let holders: Vec<_> = twins.iter().filter(|(_, language)| turn.output.as_ref().is_some_and(|output| language.contains(output))).collect();
            prop_assert_eq!(weight_of(&holders), greatest);
            (last_output, mistakes) = (turn.output, mistakes + usize::from(!turn.correct));
        }
        if target.is_infinite() {
            let bound = patterns.len().ilog2() as usize;
            prop_assert_eq!(game.results()?[0].mistake_bound, Some(bound));
            prop_assert!(mistakes <= bound);
        }
    }

    #[test]
    fn patient_plays_as_its_definition_does(patterns in families(7), target in any::<Index>(), picks in prop::collection::vec(any::<Index>(), 30)) {
        let (family, twins) = (list(&patterns), references(&patterns));
        let (index, target) = target.get(&twins);
        prop_assume!(target.is_infinite());
        let rules = Rules { options: Options { horizon: Some(7), ..Options::default() }, no_repeat: false };
        let mut game = game(&family, *index, Algorithm::Patient, &rules);
        let (mut twin, mut shown, mut used) = (PatientTwin { scope: 1, focus: 1, tau: 1, age: 0 }, Vec::new(), Vec::new());
        for (round, pick) in picks.iter().enumerate() {
            // Few strings at first, so that it has time to settle on too small a language.
            let input = pick.get(&target.first(1 + round / 5)).clone();
            let turn = game.show(&input)?.remove(0);
            shown.push(input.clone());
            used.push(input);
            twin.take(&twins, &shown);
            prop_assert_eq!((turn.guess, &turn.output), (Some(twin.focus), &twins[twin.focus - 1].1.least_outside(&used)));
            used.extend(turn.output);
        }
    }

    #[test]
    fn density_and_the_race_are_as_defined(patterns in families(4), target in any::<Index>(), algorithm in select(vec![Algorithm::Cautious, Algorithm::Patient, Algorithm::FirstConsistent]), no_repeat in any::<bool>()) {
        let (family, twins) = (list(&patterns), references(&patterns));
        let (index, target) = target.get(&twins);
        let mut game = game(&family, *index, algorithm, &Rules { no_repeat, ..Rules::default() });
        let mut race = Opponent::Race.build(&game, 10)?;
        let (mut shown, mut written, mut won) = (Vec::new(), Vec::new(), Vec::new());
        for round in 1..=10 {
            let turn = game.round(race.as_mut())?.unwrap().remove(0);
            let ahead = target.least_outside(&[&shown[..], &written].concat()).filter(|_| ![4, 9].contains(&round));
            if let Some(expected) = ahead.or(target.least_outside(&shown)) {
                prop_assert_eq!(&turn.input, &expected);
            }
            shown.push(turn.input);
            won.extend(turn.output.clone().filter(|output| !shown.contains(output)));
            written.extend(turn.output);
            let first = target.first(round);
            prop_assert_eq!(turn.density, first.iter().filter(|string| won.contains(string)).count() as f64 / first.len() as f64);
        }
    }

    #[test]
    fn check_gives_the_bound_that_the_default_generator_is_held_to(patterns in families(6)) {
        let family = list(&patterns);
        // A game holds a duplicate to the bound of its first copy.
        for row in check(&family, 1, &Limits::default())?.languages.into_iter().filter(|row| row.duplicate_of.is_none()) {
            let proved = result(game(&family, row.index, Algorithm::Cautious, &Rules::default()), Opponent::Shortlex, 1).bound;
            prop_assert_eq!(row.t_cautious.map(|bound| bound.value), proved);
        }
    }
}

#[test]
fn vote_errs_once_where_the_others_err_on_every_language() {
    let staircase =
        list(&Vec::from_iter(('A'..='T').map(|last| format!("[A-{last}]|{}+", last.to_ascii_lowercase()))));
    let mistakes = |algorithm| {
        result(game(&staircase, 20, algorithm, &Rules::default()), Opponent::Shortlex, 30).mistakes.len()
    };
    assert_eq!([Algorithm::Vote, Algorithm::Cautious, Algorithm::Critical].map(mistakes), [1, 19, 19]);
}

#[test]
fn vote_keeps_its_bound_on_infinite_families() {
    for (name, target) in [("holes", 9), ("rays", 30), ("regular", 40), ("multiples", 12)] {
        let played =
            result(game(&built_in(name), target, Algorithm::Vote, &Rules::default()), Opponent::Delay, 40);
        let most = 3.0 * (target as f64).log2() + 0.72;
        assert!(
            played.mistake_bound.is_some_and(|bound| played.mistakes.len() <= bound && bound as f64 <= most),
            "{played:?}"
        );
    }
}

#[test]
fn on_the_tens_critical_reaches_a_tenth_and_patient_half() {
    let rules = Rules { no_repeat: true, ..Rules::default() };
    let percent = |algorithm| {
        (100.0 * result(game(&built_in("tens"), 1, algorithm, &rules), Opponent::Race, 1000).density).round()
    };
    assert_eq!([Algorithm::Critical, Algorithm::Patient].map(percent), [10.0, 51.0]);
}
