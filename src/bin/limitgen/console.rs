//! Results go to standard output; notes, summaries and progress to standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use limitgen::oracle::Calls;
use limitgen::text::literal;
use limitgen::{Error, ErrorKind, LimitReached, Limits, Spent, Syntax};
use serde::Serialize;

use crate::arguments::Common;
use crate::flags::flag;

const BUFFER: usize = 1 << 16;

#[derive(Clone, Copy)]
pub enum Exit {
    Done,
    TooFew,
    BadInput,
    Limit,
}

impl Exit {
    pub fn done_if(enough: bool) -> Self {
        if enough { Self::Done } else { Self::TooFew }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub enum Failure {
    Error(Error),
    /// Whoever read the output has had enough, which is no error.
    ClosedPipe,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub type Outcome<T = Exit> = Result<T, Failure>;

/// The output of a command, and the settings that all commands share.
pub struct Console {
    pub json: bool,
    pub syntax: Syntax,
    pub limits: Limits,
    /// The oracle calls, for `--stats`.
    pub calls: Option<Calls>,
    buffer: Vec<u8>,
    /// Notes that follow the summary.
    closing: Vec<String>,
    limits_reached: BTreeSet<LimitReached>,
    has_quoted: bool,
    outlives_reader: bool,
}

/// Unlike `eprintln!`, this does not panic if standard error is closed.
pub fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

/// Appends a value as a line of JSON.
pub fn push_json(buffer: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    serde_json::to_writer(&mut *buffer, value).expect("results serialise, and a buffer cannot fail");
    buffer.push(b'\n');
}

/// How many bytes are not printable ASCII. Sums of single bytes are vectorised best.
#[inline]
fn count_unprintable(bytes: &[u8]) -> usize {
    const CHUNK: usize = 192;
    let in_chunk =
        |chunk: &[u8]| chunk.iter().map(|byte| u8::from(!(b' '..=b'~').contains(byte))).sum::<u8>();
    bytes.chunks(CHUNK).map(|chunk| usize::from(in_chunk(chunk))).sum()
}

impl Console {
    pub fn new(common: &Common) -> Self {
        let (json, syntax, limits) = (common.json, common.syntax(), common.limits());
        Self {
            json,
            syntax,
            limits,
            calls: None,
            buffer: Vec::with_capacity(2 * BUFFER),
            closing: Vec::new(),
            limits_reached: BTreeSet::new(),
            has_quoted: false,
            outlives_reader: false,
        }
    }

    /// From now on a closed pipe drops the output, and does not end the command.
    pub fn outlive_reader(&mut self) {
        self.outlives_reader = true;
    }

    /// One string of a language.
    #[inline]
    pub fn string(&mut self, string: &str) -> Outcome<()> {
        if self.json {
            return self.value(string);
        }
        if count_unprintable(string.as_bytes()) > 0 && string.chars().any(|c| c.is_control() && c != '\t') {
            return self.quote(string);
        }
        self.buffer.extend_from_slice(string.as_bytes());
        self.buffer.push(b'\n');
        self.flush_if_full()
    }

    /// The same for many. Nearly always one check of them all finds nothing to quote.
    pub fn strings(&mut self, strings: &[&str]) -> Outcome<()> {
        let start = self.buffer.len();
        if !self.json {
            for string in strings {
                self.buffer.extend_from_slice(string.as_bytes());
                self.buffer.push(b'\n');
            }
            if count_unprintable(&self.buffer[start..]) == strings.len() {
                return self.flush_if_full();
            }
        }
        self.buffer.truncate(start);
        strings.iter().try_for_each(|string| self.string(string))
    }

    #[cold]
    fn quote(&mut self, string: &str) -> Outcome<()> {
        if !std::mem::replace(&mut self.has_quoted, true) {
            self.note_at_end(
                "strings with control characters are written as JSON literals; --json writes all of them so",
            );
        }
        self.line(literal(string))
    }

    /// A result that is `value` under `--json`, and `text` otherwise.
    pub fn result(&mut self, value: &impl Serialize, text: impl Display) -> Outcome<()> {
        if self.json { self.value(value) } else { self.line(text) }
    }

    pub fn value(&mut self, value: &(impl Serialize + ?Sized)) -> Outcome<()> {
        push_json(&mut self.buffer, value);
        self.flush_if_full()
    }

    pub fn line(&mut self, line: impl Display) -> Outcome<()> {
        self.bytes(format!("{line}\n").as_bytes())
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Outcome<()> {
        self.buffer.extend_from_slice(bytes);
        self.flush_if_full()
    }

    #[inline]
    fn flush_if_full(&mut self) -> Outcome<()> {
        if self.buffer.len() < BUFFER { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Outcome<()> {
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(&self.buffer).and_then(|()| stdout.flush());
        self.buffer.clear();
        match written {
            Ok(()) => Ok(()),
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Error::new(ErrorKind::Io, format!("cannot write the output: {error}")).into())
            }
            Err(_) if self.outlives_reader => Ok(()),
            Err(_) => Err(Failure::ClosedPipe),
        }
    }

    /// Says something now, below the results so far.
    pub fn note(&mut self, note: impl Display) {
        _ = self.flush();
        say(note);
    }

    /// Says something once the results are out, unless nobody reads them any more.
    pub fn summary(&mut self, summary: impl Display) -> Outcome<()> {
        self.flush().map(|()| say(summary))
    }

    pub fn note_at_end(&mut self, note: impl Display) {
        self.closing.push(format!("note: {note}"));
    }

    /// Each limit that cut an answer short is named once, at the end.
    pub fn note_limits(&mut self, limits: &[LimitReached]) {
        self.limits_reached.extend(limits.iter().cloned());
    }

    /// It shows only on a terminal.
    pub fn progress(&self, total: usize, what: &'static str) -> ProgressBar {
        let style =
            ProgressStyle::with_template("{pos}/{len} {msg} {wide_bar} {elapsed}").expect("a valid template");
        ProgressBar::new(total as u64)
            .with_style(style)
            .with_message(what)
            .with_finish(indicatif::ProgressFinish::AndClear)
    }

    /// The same, for questions whose number is not known beforehand.
    pub fn open_ended_progress(&self) -> ProgressBar {
        let style =
            ProgressStyle::with_template("{elapsed} {human_pos} questions: {msg}").expect("a valid template");
        self.progress(0, "").with_style(style)
    }

    pub fn finish(self, elapsed: Duration) {
        self.limits_reached.iter().for_each(|limit| say(limit.as_note(flag)));
        self.closing.iter().for_each(say);
        let Some(tally) = &self.limits.tally else { return };
        let Spent { steps, products, states, cache_hits, peak_bytes, .. } = tally.spent();
        // Commands without a generator ask the automata directly, so each product is a call.
        let (calls, hits) = match self.calls {
            Some(Calls { membership, inclusion, intersection, cache_hits, .. }) => (
                format!("{membership} membership, {inclusion} inclusion, {intersection} intersection"),
                cache_hits,
            ),
            None => (format!("{products} that needed a product"), cache_hits),
        };
        say(format_args!("oracle calls: {calls}; {hits} cache hits"));
        say(format_args!(
            "{states} states explored, {steps} steps, {peak_bytes} bytes in the largest question, {elapsed:.1?}"
        ));
    }
}
