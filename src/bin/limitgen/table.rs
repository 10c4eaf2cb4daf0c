//! Rows of results: aligned columns for people to read, or lines of JSON.

use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use crate::console::{Console, Outcome};

/// Rows are held back this long so as to line them up.
const ROWS_AT_ONCE: usize = 2000;

pub struct Table {
    rows: Vec<Vec<String>>,
    widths: Vec<usize>,
}

impl Table {
    pub fn new<S: ToString>(header: impl IntoIterator<Item = S>) -> Self {
        let header: Vec<String> = header.into_iter().map(|title| title.to_string()).collect();
        Self { widths: vec![0; header.len()], rows: vec![header] }
    }

    /// A row that is `value` under `--json`, and `cells` otherwise.
    pub fn row<C: Into<Vec<String>>>(
        &mut self,
        console: &mut Console,
        value: &impl Serialize,
        cells: impl FnOnce() -> C,
    ) -> Outcome<()> {
        if console.json {
            return console.value(value);
        }
        self.rows.push(cells().into());
        if self.rows.len() < ROWS_AT_ONCE { Ok(()) } else { self.flush(console) }
    }

    pub fn flush(&mut self, console: &mut Console) -> Outcome<()> {
        if console.json {
            return Ok(());
        }
        for row in &self.rows {
            for (width, cell) in self.widths.iter_mut().zip(row) {
                *width = cell.width().max(*width);
            }
        }
        for row in self.rows.drain(..) {
            let padded =
                |(cell, &width): (&String, &usize)| cell.clone() + &" ".repeat(width + 2 - cell.width());
            console.line(row.iter().zip(&self.widths).map(padded).collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
