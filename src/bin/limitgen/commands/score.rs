use std::path::PathBuf;

use limitgen::analysis::{self, Scorer};
use limitgen::text::quoted;
use limitgen::{Error, Sampling, StringSet};

use crate::arguments::Narrowing;
use crate::console::{Console, Exit, Outcome};
use crate::input::{From, is_standard_input};
use crate::swapped;

/// Judge another generator's outputs: validity, novelty and breadth
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  limitgen generate formats dates -n 100 | limitgen score --family formats date --examples dates"
)]
pub struct Score {
    /// The target. Put -- before a pattern that starts with a dash
    #[arg(value_name = "P")]
    pattern: String,
    /// One output a line [default: standard input]
    outputs: Option<PathBuf>,
    /// The examples that the generator was shown
    #[arg(long, value_name = "FILE")]
    examples: Option<PathBuf>,
    /// Seeds the uniform samples that the outputs are set beside
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    from: From,
}

impl Score {
    pub fn run(self, console: &mut Console) -> Outcome {
        if self.examples.is_some()
            && is_standard_input(self.examples.as_deref())
            && is_standard_input(self.outputs.as_deref())
        {
            return Err(
                Error::input("the examples and the outputs cannot both come from standard input").into()
            );
        }
        if self.from.column.is_some() && self.examples.is_none() {
            return Err(Error::input("--column names a column of --examples, which is missing").into());
        }
        swapped::check_pattern_comes_first("score", &self.pattern, self.outputs.as_deref())?;
        let parts = self.narrowing.read(&[self.pattern], console)?;
        let mut examples = StringSet::default();
        if let Some(path) = &self.examples {
            let mut input = self.from.open_examples(Some(path), &console.limits)?;
            examples = input.read_all()?;
            input.note_if_json(console);
        }
        let mut scorer = Scorer::new(&parts.language(), examples, &console.limits)?;
        let mut outputs = self.from.open_lines(self.outputs.as_deref(), &console.limits)?;
        let (is_text, mut last_line) = (outputs.is_text(), None);
        while let Some((line, output)) = outputs.next()? {
            // An empty line between outputs is one that came out empty.
            if is_text && let Some(last) = last_line {
                (last + 1..line).try_for_each(|blank| scorer.add(blank, ""))?;
            }
            last_line = Some(line);
            scorer.add(line, output).map_err(|error| parts.blame(error))?;
        }
        let score = scorer.finish(Sampling {
            seed: self.seed,
            uniform: false,
            any_characters: self.narrowing.alphabet.is_some(),
        })?;
        if score.valid < score.outputs {
            outputs.note_if_json(console);
        }
        console.note_limits(&score.limits_reached);
        console.result(&score, lines(&score).join("\n"))?;
        Ok(Exit::Done)
    }
}

fn lines(score: &analysis::Score) -> Vec<String> {
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let width = score.outputs.to_string().len();
    let mut lines = vec![format!("outputs   {}", score.outputs)];
    for (name, count) in [("valid", score.valid), ("distinct", score.distinct), ("new", score.new)] {
        lines.push(format!(
            "{name:9} {count:width$}  {:>6}",
            percent(count as f64 / score.outputs.max(1) as f64)
        ));
    }
    for invalid in &score.invalid {
        let fault = match invalid.position {
            Some(position) if position > invalid.string.chars().count() && !invalid.string.ends_with('…') => {
                "ends too early".into()
            }
            Some(position) => format!("goes wrong at character {position}"),
            None => "is not in the target".into(),
        };
        lines.push(format!("invalid   line {}: {} {fault}", invalid.line, quoted(&invalid.string)));
    }
    if let Some(breadth) = &score.breadth {
        let (own, uniform) = (percent(breadth.coverage), percent(breadth.uniform_coverage));
        lines.push(format!(
            "coverage  {own} of {} transitions; uniform samples use {uniform}",
            breadth.transitions
        ));
        lines.push(format!(
            "distance  {:.3} from uniform frequencies; uniform samples lie at {:.3}",
            breadth.distance, breadth.uniform_distance
        ));
        let unreached: Vec<String> = breadth.unreached.iter().map(|string| quoted(string)).collect();
        if !unreached.is_empty() {
            lines.push(format!("unreached {}", unreached.join(", ")));
        }
    }
    lines
}
