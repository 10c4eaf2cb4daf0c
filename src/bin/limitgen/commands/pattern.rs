use crate::arguments::Patterns;
use crate::console::{Console, Exit, Outcome};

/// Write some patterns' intersection as one plain regex, for other tools
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen pattern '[a-z]{3,8}' --except 'root|admin'")]
pub struct Pattern {
    #[command(flatten)]
    patterns: Patterns,
}

impl Pattern {
    pub fn run(self, console: &mut Console) -> Outcome {
        let parts = self.patterns.read(console)?;
        let written = parts.language().to_pattern(&console.limits.budget());
        let pattern = written.map_err(|error| parts.blame(error))?;
        console.result(&serde_json::json!({ "pattern": pattern }), &pattern)?;
        Ok(Exit::Done)
    }
}
