//! The page of many games.

use plotters::prelude::*;

use super::chart::{Axis, chart, stroke, thinned};
use super::colour;
use super::page::{Page, Row};
use crate::game::{GameResult, Spread, Standing, Sweep, SweepResult};
use crate::text::{cell, counted, or_dash};

/// The table by target has this many.
const TARGETS_LISTED: usize = 100;

/// The page of a sweep, as HTML. `origin` names the family.
pub fn sweep_page(origin: &str, sweep: &Sweep, result: &SweepResult) -> String {
    let players = &result.players;
    let mut page = Page::new(&format!("Games on {origin}"));
    page.element(
        "p",
        &format!(
            "Each player faced the adversary {} on {}, with {} and {} a game. A figure is a mean over its games, \
             beside the standard deviation. The scope is how many languages it saw in round t.",
            sweep.strategy.name(),
            counted(sweep.targets.len(), "target"),
            counted(sweep.seeds, "seed"),
            counted(sweep.rounds, "round"),
        ),
    );
    page.table(
        &Standing::COLUMNS,
        &Vec::from_iter(players.iter().map(|player| (player.cells().into(), false))),
    );
    page.list(result.remarks.iter().cloned());
    page.figure(
        "Mistakes by round",
        "The share of a player's games in which it was wrong in that round.",
        &by_round(players),
    );
    let most =
        players.iter().filter_map(|player| player.mistakes).map(|spread| spread.max).fold(0.0, f64::max);
    page.figure(
        "Mistakes and density",
        "Each dot is a game, and each ring a player's mean. Density is the share of the target's first n strings \
         that the player wrote before they were shown, after n rounds. Repeating an output gains nothing.",
        &games_as_dots(players, most),
    );
    page.element("h2", "By target");
    if sweep.targets.len() > TARGETS_LISTED {
        page.element("p", &format!("The first {TARGETS_LISTED} targets."));
    }
    page.table(
        &["target", "algorithm", "mistakes", "invalid", "copies", "density"],
        &by_target(sweep, players),
    );
    page.finish()
}

fn names(players: &[Standing]) -> impl Iterator<Item = &str> {
    players.iter().map(|player| player.algorithm.as_str())
}

fn by_round(players: &[Standing]) -> String {
    let shares: Vec<Vec<f64>> = players.iter().map(share_wrong_by_round).collect();
    let rounds = shares.iter().map(Vec::len).max().unwrap_or(0);
    chart(names(players), (Axis::counting("round", rounds as f64), Axis::percent("games wrong")), |chart| {
        for (player, shares) in shares.iter().enumerate() {
            let line = thinned(shares).map(|(round, &share)| (round, share));
            chart.draw_series(LineSeries::new(line, stroke(player, players.len())))?;
        }
        Ok(())
    })
}

fn share_wrong_by_round(player: &Standing) -> Vec<f64> {
    let longest = player.results.iter().map(|game| game.result.rounds).max().unwrap_or(0);
    let (mut wrong, mut played) = (vec![0.0; longest], vec![0.0; longest]);
    for game in &player.results {
        game.result.mistakes.iter().for_each(|round| wrong[round - 1] += 1.0);
        played[..game.result.rounds].iter_mut().for_each(|games| *games += 1.0);
    }
    wrong.iter().zip(played).map(|(wrong, played)| wrong / played).collect()
}

fn games_as_dots(players: &[Standing], most_mistakes: f64) -> String {
    chart(names(players), (Axis::counting("mistakes", most_mistakes), Axis::percent("density")), |chart| {
        for (number, player) in players.iter().enumerate() {
            let width = stroke(number, players.len()).stroke_width;
            let mut dots: Vec<(f64, f64)> = player
                .results
                .iter()
                .map(|game| (game.result.mistakes.len() as f64, game.result.density))
                .collect();
            dots.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
            dots.dedup();
            chart.draw_series(
                dots.into_iter().map(|dot| Circle::new(dot, 2 + width / 2, colour(number).mix(0.6).filled())),
            )?;
            let mean =
                player.mistakes.zip(player.density).map(|(mistakes, density)| (mistakes.mean, density.mean));
            chart
                .draw_series(mean.map(|mean| Circle::new(mean, 6 + width, colour(number).stroke_width(2))))?;
        }
        Ok(())
    })
}

fn by_target(sweep: &Sweep, players: &[Standing]) -> Vec<Row> {
    let mut rows = Vec::new();
    for target in sweep.targets.iter().take(TARGETS_LISTED) {
        for (number, player) in players.iter().enumerate() {
            let mean = |figure: fn(&GameResult) -> f64| {
                let games = player.results.iter().filter(|game| game.target == target.index);
                Spread::of(games.map(|game| figure(&game.result))).map(|spread| spread.mean)
            };
            let count = |figure| or_dash(mean(figure).map(|mean| format!("{mean:.1}")));
            let cells = vec![
                if number == 0 { format!("{}: {}", target.index, cell(&target.name)) } else { String::new() },
                cell(&player.algorithm),
                count(|result| result.mistakes.len() as f64),
                count(|result| result.invalid as f64),
                count(|result| result.copies as f64),
                or_dash(mean(|result| result.density).map(|mean| format!("{:.0}%", 100.0 * mean))),
            ];
            rows.push((cells, false));
        }
    }
    rows
}
