//! Reading lines in batches changes nothing.

use limitgen::{Limits, Lines};
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::seeded;

const PIECES: &[&[u8]] = &[b"a", b"bc", b" ", b"\n", b"\n", b"\r", b"\r\n", "é".as_bytes()];
const ENDINGS: &[&[u8]] = &[b"", b"\0\n", b"\xFF\nz\n", &[b'x'; 100]];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn batches_have_the_same_lines_and_the_same_error(
        pieces in prop::collection::vec(select(PIECES), 0..20),
        copies in select(&[1, 2, 9000][..]),
        ending in select(ENDINGS),
    ) {
        let text = [&pieces.concat().repeat(copies), ending].concat();
        let read = |in_batches: bool| {
            let limits = Limits { line_length: if ending.len() == 100 { 90 } else { 1 << 20 }, ..Limits::default() };
            let (mut lines, mut all) = (Lines::new(text.as_slice(), "text", &limits).unwrap(), Vec::new());
            loop {
                let next = if in_batches { lines.next_lines() } else { lines.next_line().map(|line| Vec::from_iter(line.map(|line| line.1))) };
                match next {
                    Ok(some) if !some.is_empty() => all.extend(some.into_iter().map(str::to_owned)),
                    end => return (all, end.err().map(|error| error.to_string())),
                }
            }
        };
        prop_assert_eq!(read(true), read(false));
    }
}
