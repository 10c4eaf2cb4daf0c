use limitgen::Sampling;
use limitgen::text::counted;

use crate::arguments::Patterns;
use crate::console::{Console, Exit, Outcome};

/// Write distinct random strings that some patterns share
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen sample --family formats ipv4 -n 3")]
pub struct Sample {
    /// How many to write
    #[arg(short, default_value_t = 10)]
    n: usize,
    /// Make all strings equally likely, not all lengths
    #[arg(long)]
    uniform: bool,
    /// Take the alternatives and optional parts in turn, so that a few strings reach them all
    #[arg(long)]
    cover: bool,
    /// Write strings that are not in the language, but one edit away from it
    #[arg(long)]
    outside: bool,
    /// The same seed gives the same strings
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    patterns: Patterns,
}

impl Sample {
    pub fn run(self, console: &mut Console) -> Outcome {
        let parts = self.patterns.read(console)?;
        let sampling = Sampling {
            seed: self.seed,
            uniform: self.uniform,
            any_characters: self.patterns.narrowing.alphabet.is_some(),
        };
        let mut samples = parts.language().samples(sampling, &console.limits);
        if self.cover {
            samples = samples.covering();
        }
        if self.outside {
            samples = samples.outside();
        }
        let which = if self.outside { " just outside it" } else { "" };
        for written in 0..self.n {
            let Some(string) = samples.next_str().map_err(|error| parts.blame(error))? else {
                console.note_at_end(format_args!("the language has {}{which}", counted(written, "string")));
                return Ok(Exit::done_if(written > 0));
            };
            console.string(string)?;
        }
        Ok(Exit::Done)
    }
}
