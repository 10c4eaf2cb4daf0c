use std::path::PathBuf;
use std::time::Duration;

use limitgen::cost::{Measurement, Plan, cost};
use limitgen::text::{or_dash, size};

use crate::console::{Console, Exit, Outcome};
use crate::family::Kept;
use crate::output_file::OutputFile;
use crate::table::Table;

/// Measure what each oracle and algorithm costs as the number of languages grows
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen cost words -n 8 --plot cost.svg")]
pub struct Cost {
    /// A .toml, .abnf or .grok file, a list of patterns, or a built-in family
    family: PathBuf,
    /// The largest number of languages
    #[arg(short, default_value_t = Plan::default().languages)]
    n: usize,
    /// The rounds that each algorithm plays; 0 measures only the oracles
    #[arg(long, value_name = "N", default_value_t = Plan::default().rounds)]
    rounds: usize,
    /// Chooses the random subfamilies
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Also draw the measurements
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    #[command(flatten)]
    kept: Kept,
}

impl Cost {
    pub fn run(self, console: &mut Console) -> Outcome {
        let files_read: Vec<_> = self.kept.files(&self.family).collect();
        let plot = self.plot.map(|path| OutputFile::new(&path, &files_read, console)).transpose()?;
        let family = self.kept.open(&self.family, console)?;
        let plan =
            Plan { languages: self.n, rounds: self.rounds, seed: self.seed, limits: console.limits.clone() };
        let (mut rows, progress) = (Vec::new(), indicatif::ProgressBar::new_spinner());
        let caveats = cost(&family, &plan, |row| -> Outcome<()> {
            progress.set_message(format!("{}, {} languages", row.name, row.languages));
            rows.push(row);
            Ok(())
        })?;
        progress.finish_and_clear();
        tables(&rows, console)?;
        console.note_limits(&caveats.limits_reached);
        if caveats.sharing < caveats.languages {
            let (sharing, languages) = (caveats.sharing, caveats.languages);
            console.note_at_end(format_args!("{sharing} of {languages} languages were found to share a string, so the `sharing` rows end there"));
        }
        if let Some(plot) = plot {
            plot.write(&limitgen::pictures::cost_plot(&rows))?;
        }
        Ok(Exit::Done)
    }
}

fn tables(rows: &[Measurement], console: &mut Console) -> Outcome<()> {
    for (number, rows) in rows.chunk_by(|a, b| a.kind == b.kind).enumerate() {
        let per = if rows[0].kind == "oracle" { "" } else { "/round" };
        let titles = [
            rows[0].kind,
            "subfamily",
            "languages",
            &format!("calls{per}"),
            &format!("states{per}"),
            "bytes",
            &format!("time{per}"),
            "range",
            "answer",
        ];
        let mut table = Table::new(titles);
        if number > 0 && !console.json {
            console.line("")?;
        }
        for row in rows {
            table.row(console, row, || cells(row))?;
        }
        table.flush(console)?;
    }
    Ok(())
}

fn cells(row: &Measurement) -> [String; 9] {
    let time = |seconds| format!("{:.1?}", Duration::from_secs_f64(seconds));
    let rounded = |mean: f64| (mean * 10.0).round() / 10.0;
    [
        row.name.into(),
        row.subfamily.into(),
        row.languages.to_string(),
        or_dash(row.calls.map(rounded)),
        rounded(row.states).to_string(),
        row.bytes.to_string(),
        time(row.seconds),
        format!("{} to {}", time(row.fastest), time(row.slowest)),
        row.answer.as_ref().map_or_else(|| "over budget".into(), size),
    ]
}
