//! Text files, as editors on any system save them.

use std::io::{self, BufRead, BufReader, Read};

use crate::error::{Error, ErrorKind, Resource, Result};
use crate::limits::Limits;

/// Parsing a family takes about this many times the size of its text.
const PARSED_BYTES_PER_BYTE: u64 = 32;

/// Reads the lines of a file one at a time, each exactly as it stands. Empty lines are skipped;
/// line ends of any kind, a byte order mark, and UTF-16 with one, change nothing.
///
/// ```
/// use limitgen::{Limits, Lines};
///
/// let mut lines = Lines::new("\u{FEFF}a\r\n\r\n b\n".as_bytes(), "notes.txt", &Limits::default())?;
/// assert_eq!(lines.next_line()?, Some((1, "a")));
/// assert_eq!(lines.next_line()?, Some((3, " b")));
/// # Ok::<(), limitgen::Error>(())
/// ```
pub struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    origin: String,
    longest: u64,
    line: Vec<u8>,
    batch: String,
    number: usize,
    /// Whether the last line ended in `\r`, so that a `\n` after it belongs to that line.
    after_return: bool,
    is_utf16: bool,
}

impl<'a> Lines<'a> {
    /// `origin` names the source in messages.
    ///
    /// # Errors
    /// [`ErrorKind::Io`] if the source cannot be read.
    pub fn new(source: impl Read + 'a, origin: &str, limits: &Limits) -> Result<Self> {
        let mut source = BufReader::new(source);
        let start = source.fill_buf().map_err(|error| unreadable(origin, &error))?;
        let (mark_length, code_unit): (usize, Option<CodeUnit>) = match start {
            [0xEF, 0xBB, 0xBF, ..] => (3, None),
            [0xFF, 0xFE, ..] => (2, Some(u16::from_le_bytes)),
            [0xFE, 0xFF, ..] => (2, Some(u16::from_be_bytes)),
            _ => (0, None),
        };
        source.consume(mark_length);
        let utf8: Box<dyn Read> = match code_unit {
            Some(code_unit) => Box::new(Utf16 { source, code_unit }),
            None => Box::new(source),
        };
        Ok(Self {
            reader: BufReader::with_capacity(1 << 16, utf8),
            origin: origin.into(),
            longest: limits.line_length,
            line: Vec::new(),
            batch: String::new(),
            number: 0,
            after_return: false,
            is_utf16: code_unit.is_some(),
        })
    }

    /// Opens a file.
    ///
    /// # Errors
    /// [`ErrorKind::Io`] if the file cannot be read.
    pub fn open(path: &std::path::Path, limits: &Limits) -> Result<Self> {
        let origin = path.display().to_string();
        let file = std::fs::File::open(path).map_err(|error| unreadable(&origin, &error))?;
        Self::new(file, &origin, limits)
    }

    /// The name of the source.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// Whether the next line may have to be waited for, so that output should be flushed first.
    pub fn may_wait(&self) -> bool {
        let unread = self.reader.buffer();
        let start = unread.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        memchr::memchr2(b'\n', b'\r', &unread[start..]).is_none()
    }

    /// The next line that is not empty, with its number.
    ///
    /// # Errors
    /// [`ErrorKind::Io`], [`ErrorKind::Encoding`], or a limit if the line is too long.
    pub fn next_line(&mut self) -> Result<Option<(usize, &str)>> {
        self.next_line_where(|line| !line.is_empty())
    }

    /// The next lines that are not empty: at least one before the end, and all that need no waiting.
    ///
    /// # Errors
    /// As for [`next_line`](Self::next_line).
    pub fn next_lines(&mut self) -> Result<Vec<&str>> {
        // A line with a fault, or one that goes on past the buffer, is left to `next_line`.
        let unread = self.reader.buffer();
        let unread = &unread[..memchr::memchr(0, unread).unwrap_or(unread.len()).min(self.longest as usize)];
        let whole = &unread[..memchr::memrchr2(b'\n', b'\r', unread).map_or(0, |end| end + 1)];
        let valid = str::from_utf8(whole)
            .unwrap_or_else(|_| whole.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        let text = &valid[..valid.rfind(['\n', '\r']).map_or(0, |end| end + 1)];
        if text.trim_start_matches(['\n', '\r']).is_empty() {
            return Ok(Vec::from_iter(self.next_line()?.map(|(_, line)| line)));
        }
        text.clone_into(&mut self.batch);
        self.reader.consume(self.batch.len());
        let (mut lines, mut start) = (Vec::with_capacity(self.batch.len() / 16), 0);
        for end in memchr::memchr2_iter(b'\n', b'\r', self.batch.as_bytes()) {
            let is_return = self.batch.as_bytes()[end] == b'\r';
            self.number += usize::from(start < end || is_return || !self.after_return);
            lines.extend((start < end).then(|| &self.batch[start..end]));
            (start, self.after_return) = (end + 1, is_return);
        }
        Ok(lines)
    }

    /// [`next_line`](Self::next_line), but a line of nothing but white space counts as empty too.
    ///
    /// # Errors
    /// As for [`next_line`](Self::next_line).
    pub fn next_visible_line(&mut self) -> Result<Option<(usize, &str)>> {
        self.next_line_where(|line| {
            line.first().is_some_and(u8::is_ascii_graphic) || !String::from_utf8_lossy(line).trim().is_empty()
        })
    }

    fn next_line_where(&mut self, is_wanted: impl Fn(&[u8]) -> bool) -> Result<Option<(usize, &str)>> {
        while self.advance()? {
            if is_wanted(&self.line) {
                return Ok(Some((self.number, self.text()?)));
            }
        }
        Ok(None)
    }

    /// The whole text, with `\n` after each line.
    pub(crate) fn read_all(mut self, limits: &Limits) -> Result<String> {
        let mut all = String::new();
        while self.advance()? {
            all.extend([self.text()?, "\n"]);
            if PARSED_BYTES_PER_BYTE * all.len() as u64 > limits.memory {
                return Err(Error::limit(Resource::Memory, limits.memory).about(&self.origin));
            }
        }
        Ok(all)
    }

    /// Reads the next line into `self.line`, and says whether there was one.
    fn advance(&mut self) -> Result<bool> {
        self.line.clear();
        self.number += 1;
        loop {
            let unread = self.reader.fill_buf().map_err(|error| unreadable(&self.origin, &error))?;
            if unread.is_empty() {
                return Ok(!self.line.is_empty());
            }
            if std::mem::take(&mut self.after_return) && unread[0] == b'\n' {
                self.reader.consume(1);
                continue;
            }
            let end = memchr::memchr3(b'\n', b'\r', 0, unread);
            let (taken, ending) = (end.unwrap_or(unread.len()), end.map(|at| unread[at]));
            self.line.extend_from_slice(&unread[..taken]);
            self.reader.consume(taken + usize::from(end.is_some()));
            if self.line.len() as u64 > self.longest {
                return Err(Error::limit(Resource::LineLength, self.longest).about(self.place()));
            }
            match ending {
                None => {}
                Some(0) => {
                    let message = "this line holds a NUL byte, so the file is binary, or UTF-16 without a byte order mark; save it as UTF-8";
                    return Err(Error::new(ErrorKind::Encoding, message).about(self.place()));
                }
                Some(ending) => {
                    self.after_return = ending == b'\r';
                    return Ok(true);
                }
            }
        }
    }

    fn text(&self) -> Result<&str> {
        std::str::from_utf8(&self.line).map_err(|error| {
            let at = error.valid_up_to();
            let message = if self.is_utf16 {
                "this is not valid UTF-16, so the file is damaged or cut short"
            } else {
                "this is not valid UTF-8; the file may be in an older encoding such as Windows-1252, so save it as UTF-8"
            };
            let line = String::from_utf8_lossy(&self.line);
            Error::new(ErrorKind::Encoding, message).underline(&line, at..at + 1).about(self.place())
        })
    }

    fn place(&self) -> String {
        format!("{}:{}", self.origin, self.number)
    }
}

fn unreadable(origin: &str, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot read it: {error}")).about(origin)
}

type CodeUnit = fn([u8; 2]) -> u16;

/// Reads UTF-16 as UTF-8. Damage comes out as a byte that is not UTF-8, so its line gets the error.
struct Utf16<R> {
    source: BufReader<R>,
    code_unit: CodeUnit,
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Only what has arrived is decoded, so that a dialogue does not wait for more.
        self.source.fill_buf()?;
        let mut written = 0;
        while !self.source.buffer().is_empty() && written + char::MAX.len_utf8() <= buffer.len() {
            let units = std::iter::from_fn(|| {
                let mut bytes = [0; 2];
                self.source.read_exact(&mut bytes).ok().map(|()| (self.code_unit)(bytes))
            });
            let Some(Ok(c)) = char::decode_utf16(units).next() else {
                buffer[written] = 0xFF;
                return Ok(written + 1);
            };
            written += c.encode_utf8(&mut buffer[written..]).len();
        }
        Ok(written)
    }
}
