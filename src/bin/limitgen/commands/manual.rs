use clap::CommandFactory;
use limitgen::{Error, ErrorKind};

use crate::Cli;
use crate::console::{Console, Exit, Outcome};

/// Write a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen completions bash > limitgen.bash")]
pub struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, console: &mut Console) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "limitgen", &mut script);
        console.bytes(&script).map(|()| Exit::Done)
    }
}

/// Write the man page, or one for each command into a folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  limitgen man > limitgen.1")]
pub struct Man {
    /// Write limitgen.1, limitgen-generate.1 and so on here
    #[arg(long, value_name = "FOLDER")]
    into: Option<std::path::PathBuf>,
}

impl Man {
    pub fn run(self, console: &mut Console) -> Outcome {
        let mut page = Vec::new();
        let written = match &self.into {
            Some(folder) => std::fs::create_dir_all(folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), folder)),
            None => clap_mangen::Man::new(Cli::command()).render(&mut page),
        };
        written.map_err(|error| Error::new(ErrorKind::Io, format!("cannot write the man pages: {error}")))?;
        console.bytes(&page).map(|()| Exit::Done)
    }
}
