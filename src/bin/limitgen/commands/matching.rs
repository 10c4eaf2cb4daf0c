use std::path::PathBuf;

use crate::arguments::Narrowing;
use crate::console::{Console, Exit, Outcome};
use crate::input::From;
use crate::swapped;

/// Write the lines that are in a language
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen match '2024-.*' dates")]
pub struct Match {
    /// The pattern. Put -- before one that starts with a dash
    #[arg(value_name = "P")]
    pattern: String,
    /// One string a line [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    from: From,
}

impl Match {
    pub fn run(self, console: &mut Console) -> Outcome {
        swapped::check_pattern_comes_first("match", &self.pattern, self.file.as_deref())?;
        let parts = self.narrowing.read(&[self.pattern], console)?;
        let matcher = parts.language().matcher(&console.limits)?;
        let (mut input, mut any) = (self.from.open(self.file.as_deref(), &console.limits)?, false);
        loop {
            let mut strings = input.next_batch()?;
            if strings.is_empty() {
                break;
            }
            let verdicts = matcher.matches_each(&strings).map_err(|error| parts.blame(error))?;
            // The verdicts cannot be predicted, so the matches are moved to the front without a branch.
            let mut kept = 0;
            for (place, matches) in verdicts.into_iter().enumerate() {
                strings[kept] = strings[place];
                kept += usize::from(matches);
            }
            console.strings(&strings[..kept])?;
            any |= kept > 0;
            if input.may_wait() {
                console.flush()?;
            }
        }
        if !any {
            input.note_if_json(console);
        }
        Ok(Exit::done_if(any))
    }
}
