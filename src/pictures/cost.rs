//! The picture of `cost`.

use plotters::prelude::*;

use super::{Area, Drawn, FONT, GRID, colour, legend, svg};
use crate::cost::Measurement;

/// What a panel shows, for the rows of one kind and subfamily.
struct Panel {
    title: &'static str,
    kind: &'static str,
    subfamily: &'static str,
    figure: Figure,
}

#[derive(Clone, Copy, PartialEq)]
enum Figure {
    Time,
    States,
    Calls,
}

impl Figure {
    fn of(self, row: &Measurement) -> Option<f64> {
        match self {
            Self::Time => Some(row.seconds * 1e6),
            Self::States => Some(row.states),
            Self::Calls => row.calls,
        }
    }
}

const fn panel(title: &'static str, kind: &'static str, subfamily: &'static str, figure: Figure) -> Panel {
    Panel { title, kind, subfamily, figure }
}

const PANELS: [Panel; 6] = [
    panel("Microseconds, languages that share a string", "oracle", "sharing", Figure::Time),
    panel("States explored, languages that share a string", "oracle", "sharing", Figure::States),
    panel("Microseconds, random languages", "oracle", "random", Figure::Time),
    panel("States explored, random languages", "oracle", "random", Figure::States),
    panel("Microseconds a round", "algorithm", "sharing", Figure::Time),
    panel("Oracle calls a round", "algorithm", "sharing", Figure::Calls),
];

/// The measurements as SVG.
pub fn cost_plot(rows: &[Measurement]) -> String {
    let panels: Vec<&Panel> =
        PANELS.iter().filter(|panel| rows.iter().any(|row| row.kind == panel.kind)).collect();
    let bands = (panels.len() / 2).max(1);
    svg((1100, 340 * bands as u32 + 24), |page| {
        let (charts, footer) = page.split_vertically(340 * bands as u32);
        footer.draw(&Text::new("A time is the median of several runs, and a bar spans them. A cross marks where the budget ran out.", (60, 4), (FONT, 15)))?;
        for (band, pair) in charts.split_evenly((bands, 1)).iter().zip(panels.chunks(2)) {
            let shown = |row: &&Measurement| (row.kind, row.subfamily) == (pair[0].kind, pair[0].subfamily);
            let shown: Vec<&Measurement> = rows.iter().filter(shown).collect();
            let series: Vec<&[&Measurement]> = shown.chunk_by(|a, b| a.name == b.name).collect();
            let (left, side) = band.split_horizontally(920);
            left.split_evenly((1, 2))
                .iter()
                .zip(pair)
                .try_for_each(|(area, panel)| draw(area, panel, &series))?;
            legend(&side, series.iter().enumerate().map(|(number, rows)| (rows[0].name, colour(number))))?;
        }
        Ok(())
    })
}

fn draw(area: &Area, panel: &Panel, series: &[&[&Measurement]]) -> Drawn {
    let point = |row: &&Measurement| Some((row.languages, panel.figure.of(row)?.max(1.0)));
    let points = || series.iter().flat_map(|rows| rows.iter().filter_map(point));
    let (widest, highest) = points().fold((2, 500.0_f64), |(x, y), point| (x.max(point.0), y.max(point.1)));
    let mut chart = ChartBuilder::on(area)
        .caption(panel.title, (FONT, 17))
        .margin(12)
        .x_label_area_size(36)
        .y_label_area_size(56)
        .build_cartesian_2d(1..widest, (1.0..2.0 * highest).log_scale())?;
    let number = |value: &f64| if *value < 1e5 { format!("{value:.0}") } else { format!("{value:.0e}") };
    chart
        .configure_mesh()
        .x_desc("languages")
        .y_label_formatter(&number)
        .label_style((FONT, 14))
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(GRID)
        .draw()?;
    for (number, rows) in series.iter().enumerate() {
        let style = colour(number).stroke_width(2);
        chart.draw_series(LineSeries::new(rows.iter().filter_map(point), style))?;
        let times = rows.iter().filter(|_| panel.figure == Figure::Time);
        let range = |row: &&Measurement| {
            [row.fastest, row.slowest]
                .map(|seconds| (row.languages, (seconds * 1e6).clamp(1.0, 2.0 * highest)))
        };
        chart.draw_series(times.map(|row| PathElement::new(range(row), colour(number))))?;
        let cut_short = rows.iter().filter(|row| row.answer.is_none()).filter_map(point);
        chart.draw_series(cut_short.map(|point| Cross::new(point, 5, style)))?;
    }
    Ok(())
}
