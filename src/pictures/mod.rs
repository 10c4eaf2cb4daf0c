//! Pages of games and the plot of costs. Plotters draws the charts as SVG, and escapes the text in them.

mod chart;
mod cost;
mod game;
mod page;
mod sweep;

pub use cost::cost_plot;
pub use game::GamePage;
pub use sweep::sweep_page;

use plotters::coord::Shift;
use plotters::prelude::*;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), Box<dyn std::error::Error>>;

const FONT: &str = "sans-serif";
const GRID: RGBColor = RGBColor(230, 230, 230);

/// Okabe and Ito's colours, which stay apart for colour-blind readers; then the same darker, and then lighter.
fn colour(number: usize) -> RGBColor {
    const PALETTE: [(u8, u8, u8); 7] = [
        (0, 114, 178),
        (213, 94, 0),
        (0, 158, 115),
        (204, 121, 167),
        (230, 159, 0),
        (86, 180, 233),
        (130, 130, 130),
    ];
    let shade = |part: u8| [part, part / 2, 128 + part / 2][number / PALETTE.len() % 3];
    let (red, green, blue) = PALETTE[number % PALETTE.len()];
    RGBColor(shade(red), shade(green), shade(blue))
}

fn svg(size: (u32, u32), draw: impl FnOnce(&Area) -> Drawn) -> String {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, size).into_drawing_area();
    let drawn = area.fill(&WHITE).map_err(Into::into).and_then(|()| draw(&area));
    drawn.expect("drawing into a string cannot fail");
    drop(area);
    text
}

/// Names beside their colours, down the side of a chart.
fn legend<'a>(area: &Area, entries: impl IntoIterator<Item = (&'a str, RGBColor)>) -> Drawn {
    for (row, (name, colour)) in (0..).zip(entries) {
        let top = 40 + 19 * row;
        area.draw(&Rectangle::new([(4, top), (16, top + 12)], colour.filled()))?;
        area.draw(&Text::new(name, (22, top + 1), (FONT, 15)))?;
    }
    Ok(())
}
