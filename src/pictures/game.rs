//! The page of one game.

use plotters::prelude::*;

use super::chart::{Axis, LEGEND, POINTS, WIDTH, chart, stroke, thinned};
use super::page::{Page, Row};
use super::{Area, Drawn, FONT, colour, legend, svg};
use crate::family::{Family, Member};
use crate::game::{GameResult, Mistake, Turn};
use crate::text::{abridge, cell, counted, or_dash};

/// The fates of this many languages are drawn, and the target's.
const LANGUAGES: usize = 32;
/// The table has this many first turns, and as many mistakes after them.
const ROWS: usize = 300;

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    Skipped,
    Refuted,
    OutOfScope,
}

const FATES: [(&str, RGBColor); 4] = [
    ("kept", RGBColor(0, 114, 178)),
    ("skipped", RGBColor(230, 159, 0)),
    ("refuted", RGBColor(170, 170, 170)),
    ("not yet in scope", RGBColor(243, 243, 243)),
];
const WRONG: (&str, RGBColor) = ("wrong", RGBColor(213, 94, 0));
const COPY: (&str, RGBColor) = ("wrong: a copy", RGBColor(204, 121, 167));

/// One player's round, as far as the charts need it.
struct Point {
    distinct: usize,
    mistakes: usize,
    mistake: Option<Mistake>,
    breadth: Option<f64>,
    density: f64,
    fates: Vec<Fate>,
}

/// Takes the turns of a game as they come, and draws them.
pub struct GamePage {
    title: String,
    /// The index and the label of each language that is drawn.
    languages: Vec<(usize, String)>,
    players: Vec<Vec<Point>>,
    rows: Vec<Row>,
    turns: usize,
}

impl GamePage {
    /// `origin` names the family.
    pub fn new(origin: &str, family: &Family, target: &Member) -> Self {
        let members = family
            .members(LANGUAGES)
            .map_while(Result::ok)
            .chain((target.index > LANGUAGES).then(|| target.clone()));
        let label = |member: Member| {
            let mark = if member.index == target.index { " (target)" } else { "" };
            (member.index, format!("{}: {}{mark}", member.index, abridge(&cell(&member.name), 20)))
        };
        let title = format!("A game on {origin}, with the target {}", cell(&target.name));
        Self {
            title,
            languages: members.map(label).collect(),
            players: Vec::new(),
            rows: Vec::new(),
            turns: 0,
        }
    }

    /// Takes the next turn.
    pub fn add(&mut self, turn: &Turn) {
        let player = turn.player;
        self.players.resize_with(self.players.len().max(player + 1), Vec::new);
        let last = self.players[player].last();
        let fate = |(row, (index, _)): (usize, &(usize, String))| match last.map(|last| last.fates[row]) {
            _ if *index > turn.scope => Fate::OutOfScope,
            Some(Fate::Refuted) => Fate::Refuted,
            _ if turn.refuted.contains(index) => Fate::Refuted,
            _ if turn.skipped.contains(index) => Fate::Skipped,
            _ => Fate::Kept,
        };
        let mistakes = last.map_or(0, |last| last.mistakes) + usize::from(!turn.correct);
        let fates = self.languages.iter().enumerate().map(fate).collect();
        self.players[player].push(Point {
            distinct: turn.distinct,
            mistakes,
            mistake: turn.mistake,
            breadth: turn.breadth,
            density: turn.density,
            fates,
        });
        self.turns += 1;
        if self.turns <= ROWS || (!turn.correct && self.rows.len() < 2 * ROWS) {
            let output = or_dash(turn.output.as_deref().map(cell));
            let (round, name) = (turn.round.to_string(), turn.algorithm.clone());
            let cells = vec![round, cell(&turn.input), name, turn.describe_kept(), output, turn.verdict()];
            self.rows.push((cells, !turn.correct));
        }
    }

    /// The page as HTML.
    pub fn finish(self, results: &[GameResult], remarks: &[String]) -> String {
        let mut page = Page::new(&self.title);
        page.list(results.iter().map(GameResult::conclusion).chain(remarks.iter().cloned()));
        page.figure(
            "Mistakes against the bound",
            "A dashed line marks the round from which an algorithm is proved right, or the most mistakes that it can make.",
            &self.mistakes(results),
        );
        page.figure(
            "Density",
            "After n rounds, the share of the target's first n strings that a player wrote before they were shown. \
             Repeating an output gains nothing.",
            &self.density(results),
        );
        page.element("h2", "Languages, round by round");
        for (result, points) in results.iter().zip(&self.players).filter(|(_, points)| !points.is_empty()) {
            let languages = if result.scope == "none" { &[] } else { self.languages.as_slice() };
            page.element("h3", &result.algorithm);
            let height = (84 + 17 * languages.len() as u32).max(if languages.is_empty() { 0 } else { 160 });
            page.picture(&svg((WIDTH, height), |area| self.fates(area, points, languages)));
        }
        page.figure(
            "Validity against breadth",
            "Each line runs through the game and ends in a dot. Of the target's first 1,000 strings that have not \
             been shown, breadth is the share that a player has written or could still write. It is not known for \
             a player that names single strings.",
            &self.trade_off(results),
        );
        page.element("h2", "The rounds");
        if self.rows.len() < self.turns {
            page.element(
                "p",
                &format!("Of {}, the first {ROWS} and the next mistakes.", counted(self.turns, "turn")),
            );
        }
        page.table(&["round", "input", "algorithm", "kept", "output", "verdict"], &self.rows);
        page.finish()
    }

    fn rounds(&self) -> usize {
        self.players.iter().map(Vec::len).max().unwrap_or(1)
    }

    fn round_axis(&self) -> Axis {
        Axis::counting("round", self.rounds() as f64)
    }

    fn mistakes(&self, results: &[GameResult]) -> String {
        let most =
            results.iter().map(|result| result.mistakes.len().max(result.mistake_bound.unwrap_or(0))).max();
        let axes = (self.round_axis(), Axis::counting("mistakes so far", most.unwrap_or(0) as f64));
        let (right, top) = (axes.0.end(), axes.1.end());
        chart(names(results), axes, |chart| {
            for (player, (points, result)) in self.players.iter().zip(results).enumerate() {
                let line = thinned(points).map(|(round, point)| (round, point.mistakes as f64));
                chart.draw_series(LineSeries::new(
                    [(0.0, 0.0)].into_iter().chain(line),
                    stroke(player, results.len()),
                ))?;
                let reaches = |point: &Point| {
                    result.bound.as_ref().is_some_and(|bound| *bound <= point.distinct.into())
                };
                let proved_from = points.iter().position(reaches).map(|before| before as f64 + 1.0);
                let upright = proved_from.map(|round| [(round, 0.0), (round, top)]);
                let level = result.mistake_bound.map(|most| [(0.0, most as f64), (right, most as f64)]);
                for ends in upright.into_iter().chain(level) {
                    let style = colour(player).stroke_width(2);
                    chart.draw_series(DashedLineSeries::new(ends, 6 + 3 * player as u32, 5, style))?;
                }
            }
            Ok(())
        })
    }

    fn density(&self, results: &[GameResult]) -> String {
        chart(names(results), (self.round_axis(), Axis::percent("density")), |chart| {
            for (player, points) in self.players.iter().enumerate() {
                let line = thinned(points).map(|(round, point)| (round, point.density));
                chart.draw_series(LineSeries::new(line, stroke(player, results.len())))?;
            }
            Ok(())
        })
    }

    fn fates(&self, area: &Area, points: &[Point], languages: &[(usize, String)]) -> Drawn {
        let (area, side) = area.split_horizontally(WIDTH - LEGEND);
        legend(&side, [WRONG, COPY].into_iter().chain(FATES.into_iter().filter(|_| !languages.is_empty())))?;
        let rows = languages.len() + 1;
        let mut chart = ChartBuilder::on(&area)
            .margin(14)
            .x_label_area_size(40)
            .y_label_area_size(190)
            .build_cartesian_2d(0.5..self.rounds() as f64 + 0.5, rows as f64..0.0)?;
        chart
            .configure_mesh()
            .disable_mesh()
            .disable_y_axis()
            .x_desc("round")
            .x_label_formatter(&self.round_axis().label)
            .label_style((FONT, 15))
            .draw()?;
        let stride = self.rounds().div_ceil(POINTS);
        for (row, label) in
            ["output"].into_iter().chain(languages.iter().map(|(_, label)| label.as_str())).enumerate()
        {
            let (_, top) = chart.backend_coord(&(0.5, row as f64));
            area.draw(&Text::new(label, (4, top + 3), (FONT, 14)))?;
            // Where one column stands for several rounds, any mistake among them shows.
            let paint = |rounds: &[Point]| match row {
                0 => match rounds.iter().find_map(|point| point.mistake) {
                    None => WHITE,
                    Some(Mistake::Copy) => COPY.1,
                    Some(_) => WRONG.1,
                },
                _ => FATES[rounds[0].fates[row - 1] as usize].1,
            };
            let columns: Vec<(usize, RGBColor)> = points.chunks(stride).map(paint).enumerate().collect();
            let edge = |column: usize| (column * stride).min(points.len()) as f64 + 0.5;
            chart.draw_series(columns.chunk_by(|a, b| a.1 == b.1).map(|run| {
                Rectangle::new(
                    [(edge(run[0].0), row as f64 + 0.08), (edge(run[0].0 + run.len()), row as f64 + 0.92)],
                    run[0].1.filled(),
                )
            }))?;
        }
        Ok(())
    }

    fn trade_off(&self, results: &[GameResult]) -> String {
        chart(names(results), (Axis::percent("breadth"), Axis::percent("rounds right so far")), |chart| {
            for (player, points) in self.players.iter().enumerate() {
                let place = |(round, point): (f64, &Point)| {
                    Some((point.breadth?, 1.0 - point.mistakes as f64 / round))
                };
                let path: Vec<(f64, f64)> = thinned(points).filter_map(place).collect();
                let radius = 3 + stroke(player, results.len()).stroke_width;
                chart.draw_series(LineSeries::new(path.clone(), colour(player).mix(0.6).stroke_width(2)))?;
                chart
                    .draw_series(path.last().map(|&end| Circle::new(end, radius, colour(player).filled())))?;
            }
            Ok(())
        })
    }
}

fn names(results: &[GameResult]) -> impl Iterator<Item = &str> {
    results.iter().map(|result| result.algorithm.as_str())
}
