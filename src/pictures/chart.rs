//! What the charts of the pages share: a grid, a legend of players, and their lines.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::{Area, Drawn, FONT, GRID, colour, legend, svg};
use crate::text::abridge;

pub(super) const WIDTH: u32 = 960;
pub(super) const LEGEND: u32 = 190;
/// A long game is drawn with about this many points, whatever its length.
pub(super) const POINTS: usize = 800;

pub(super) type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

pub(super) struct Axis {
    title: &'static str,
    range: Range<f64>,
    pub label: fn(&f64) -> String,
}

impl Axis {
    /// From 0 to a little past `most`.
    pub fn counting(title: &'static str, most: f64) -> Self {
        let label = |value: &f64| {
            if (value - value.round()).abs() < 1e-6 { value.round().abs().to_string() } else { String::new() }
        };
        Self { title, range: -0.02 * most.max(1.0)..1.04 * most.max(1.0), label }
    }

    /// For shares from 0 to 1.
    pub fn percent(title: &'static str) -> Self {
        Self { title, range: -0.03..1.03, label: |share| format!("{:.0}%", 100.0 * share.abs()) }
    }

    pub fn end(&self) -> f64 {
        self.range.end
    }
}

/// A grid with the players' names beside it, on which `draw` puts their data.
pub(super) fn chart<'n>(
    players: impl IntoIterator<Item = &'n str>,
    (x, y): (Axis, Axis),
    draw: impl FnOnce(&mut Chart) -> Drawn,
) -> String {
    let names: Vec<String> = players.into_iter().map(|name| abridge(name, 23)).collect();
    svg((WIDTH, 320.max(60 + 19 * names.len() as u32)), |area: &Area| {
        let (main, side) = area.split_horizontally(WIDTH - LEGEND);
        legend(&side, names.iter().enumerate().map(|(player, name)| (name.as_str(), colour(player))))?;
        let mut chart = ChartBuilder::on(&main)
            .margin(14)
            .x_label_area_size(40)
            .y_label_area_size(60)
            .build_cartesian_2d(x.range, y.range)?;
        chart
            .configure_mesh()
            .x_desc(x.title)
            .y_desc(y.title)
            .x_label_formatter(&x.label)
            .y_label_formatter(&y.label)
            .label_style((FONT, 15))
            .max_light_lines(1)
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .draw()?;
        draw(&mut chart)
    })
}

/// Lines that coincide stay visible, since each later player's is thinner.
pub(super) fn stroke(player: usize, players: usize) -> ShapeStyle {
    colour(player).stroke_width((2 * (players - player)).min(6) as u32)
}

/// Some of the rounds, each with its number: all of the first ones, and then evenly spaced ones.
pub(super) fn thinned<T>(rounds: &[T]) -> impl Iterator<Item = (f64, &T)> {
    let stride = rounds.len().div_ceil(POINTS);
    (1..)
        .zip(rounds)
        .filter(move |&(round, _)| round <= POINTS / 4 || round % stride == 0 || round == rounds.len())
        .map(|(round, point)| (round as f64, point))
}
