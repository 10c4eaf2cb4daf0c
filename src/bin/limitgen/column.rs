//! One column of a table, such as a spreadsheet saves.

use std::io::{self, Cursor, Read};

use limitgen::text::{counted, quoted};
use limitgen::{Error, ErrorKind, Lines, Result};

const DELIMITERS: [u8; 3] = *b",;\t";
/// No UTF-8 has this byte. A table of one column has no delimiter, and its commas are text.
const NO_DELIMITER: u8 = 0xFF;
/// The header is among this many lines at the top.
const MOST_LINES_ABOVE: usize = 1000;
/// A row that no file has, put after the last. If it turns up inside a cell, a quote was left open.
const LAST_ROW: &str = "\0";
const CELLS_NAMED: usize = 20;

pub struct Column {
    rows: csv::Reader<Text>,
    row: csv::StringRecord,
    header: Header,
}

#[derive(Clone, Copy)]
struct Header {
    delimiter: u8,
    /// How many rows are above it.
    row: usize,
    cells: usize,
    column: usize,
    /// Whether the name has spaces around it. The cells below then have them for the same reason.
    is_padded: bool,
}

/// The decoded lines of a file, as bytes again.
struct Text {
    lines: Lines<'static>,
    unread: Cursor<Vec<u8>>,
    last_line: usize,
    has_ended: bool,
    failure: Option<Error>,
}

impl Text {
    /// Appends the next line to what is unread, after any blank ones, and returns it.
    fn take_line(&mut self) -> Result<Option<&str>> {
        let Some((number, line)) = self.lines.next_line()? else { return Ok(None) };
        let unread = self.unread.get_mut();
        unread
            .extend(std::iter::repeat_n(b'\n', number - std::mem::replace(&mut self.last_line, number) - 1));
        unread.extend(line.bytes().chain(*b"\n"));
        Ok(Some(line))
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.unread.position() == self.unread.get_ref().len() as u64 && !self.has_ended {
            self.unread.get_mut().clear();
            self.unread.set_position(0);
            match self.take_line().map(|line| line.is_none()) {
                Ok(has_ended) => self.has_ended = has_ended,
                Err(error) => return Err(io::Error::other(self.failure.insert(error).to_string())),
            }
            if self.has_ended {
                self.unread.get_mut().extend(LAST_ROW.bytes());
            }
        }
        self.unread.read(buffer)
    }
}

fn rows_of<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

/// The first row with a cell of this name, by the delimiter that gives that row the most cells.
fn find_header(text: &[u8], name: &str) -> Option<Header> {
    let by = |delimiter| {
        rows_of(text, delimiter).records().map_while(|row| row.ok()).enumerate().find_map(|(row, cells)| {
            let column = cells.iter().position(|cell| cell.trim().to_lowercase() == name)?;
            let (is_padded, cells) = (cells[column].trim() != &cells[column], cells.len());
            Some(Header {
                delimiter: if cells == 1 { NO_DELIMITER } else { delimiter },
                row,
                cells,
                column,
                is_padded,
            })
        })
    };
    DELIMITERS.into_iter().rev().filter_map(by).max_by_key(|header| header.cells)
}

/// Names the cells of the widest row near the top, which is likely to be the header.
fn no_such_column(text: &[u8], name: &str) -> Error {
    let top_rows = |delimiter| rows_of(text, delimiter).into_records().map_while(|row| row.ok()).take(5);
    let widest = DELIMITERS.into_iter().flat_map(top_rows).min_by_key(|row| std::cmp::Reverse(row.len()));
    let cells: Vec<String> =
        widest.iter().flatten().take(CELLS_NAMED).map(|cell| quoted(cell.trim())).collect();
    let known = if cells.is_empty() {
        "it is empty".into()
    } else {
        format!("its header seems to be {}", cells.join(", "))
    };
    Error::new(ErrorKind::NotFound, format!("it has no column {}; {known}", quoted(name)))
}

impl Column {
    pub fn new(lines: Lines<'static>, name: &str) -> Result<Self> {
        let mut text =
            Text { lines, unread: Cursor::default(), last_line: 0, has_ended: false, failure: None };
        let wanted = name.trim().to_lowercase();
        // A quote in a name is doubled in the file.
        let telltale = wanted.split('"').next().unwrap_or_default();
        for _ in 0..MOST_LINES_ABOVE {
            let Some(line) = text.take_line()? else { break };
            if line.to_lowercase().contains(telltale)
                && let Some(header) = find_header(text.unread.get_ref(), &wanted)
            {
                let mut column =
                    Self { rows: rows_of(text, header.delimiter), row: csv::StringRecord::new(), header };
                for _ in 0..=header.row {
                    column.next_row()?;
                }
                // The last cells of the header may have been on a later line.
                column.header.cells = column.row.len();
                return Ok(column);
            }
        }
        Err(no_such_column(text.unread.get_ref(), name).about(text.lines.origin()))
    }

    /// The next cell that is not blank, with the line on which its row begins.
    pub fn next(&mut self) -> Result<Option<(usize, &str)>> {
        let Header { cells, column, is_padded, .. } = self.header;
        while let Some(line) = self.next_row()? {
            if self.row.iter().skip(cells).any(|cell| !cell.trim().is_empty()) {
                let message = format!(
                    "this row has {}, but the header has {cells}; put quotes around a cell that holds the delimiter",
                    counted(self.row.len(), "cell")
                );
                return Err(self.fault(line, message));
            }
            if self.row.get(column).is_some_and(|cell| !cell.trim().is_empty()) {
                let cell = &self.row[column];
                return Ok(Some((line, if is_padded { cell.trim() } else { cell })));
            }
        }
        Ok(None)
    }

    fn next_row(&mut self) -> Result<Option<usize>> {
        let has_row = self.rows.read_record(&mut self.row).map_err(|error| {
            self.rows.get_mut().failure.take().unwrap_or_else(|| Error::new(ErrorKind::Io, error.to_string()))
        })?;
        let text = self.row.as_slice();
        if !has_row || text == LAST_ROW {
            return Ok(None);
        }
        let is_unclosed = text.ends_with(LAST_ROW);
        let lines_read = self.rows.position().line() as usize - usize::from(!is_unclosed);
        let line = lines_read - text.matches('\n').count();
        if is_unclosed {
            return Err(self.fault(line, "a quote in this row is never closed".into()));
        }
        Ok(Some(line))
    }

    fn fault(&self, line: usize, message: String) -> Error {
        Error::input(message).about(format!("{}:{line}", self.rows.get_ref().lines.origin()))
    }

    pub fn may_wait(&self) -> bool {
        self.rows.get_ref().lines.may_wait()
    }
}
