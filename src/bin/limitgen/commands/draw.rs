use crate::arguments::Patterns;
use crate::console::{Console, Exit, Outcome};

/// Write the minimal automaton of some patterns' intersection, for Graphviz
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen draw '0|-?[1-9][0-9]*' | dot -Tsvg > integers.svg")]
pub struct Draw {
    #[command(flatten)]
    patterns: Patterns,
}

impl Draw {
    pub fn run(self, console: &mut Console) -> Outcome {
        let parts = self.patterns.read(console)?;
        let dot = parts.language().to_dot(&console.limits.budget()).map_err(|error| parts.blame(error))?;
        console.result(&dot, dot.trim_end())?;
        Ok(Exit::Done)
    }
}
