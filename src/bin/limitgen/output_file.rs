//! Files that a command writes beside its output, such as a report.

use std::path::{Path, PathBuf};

use limitgen::{Error, ErrorKind, Result};
use same_file::Handle;

use crate::console::Console;

pub struct OutputFile(PathBuf);

impl OutputFile {
    /// Refuses a path that is one of the `inputs`, or standard input, under any name. From now on the
    /// command runs to its end even if nobody reads its output.
    pub fn new(path: &Path, inputs: &[&Path], console: &mut Console) -> Result<Self> {
        // Opening a pipe could block, and only a regular file can be overwritten.
        let open = |path: &Path| if path.is_file() { Handle::from_path(path).ok() } else { None };
        let mut read = inputs.iter().filter_map(|input| open(input)).chain(Handle::stdin().ok());
        if open(path).is_some_and(|output| read.any(|input| input == output)) {
            return Err(Error::input("this command reads that file, so it will not write over it")
                .about(path.display()));
        }
        console.outlive_reader();
        Ok(Self(path.to_owned()))
    }

    pub fn write(self, content: &str) -> Result<()> {
        std::fs::write(&self.0, content).map_err(|error| {
            Error::new(ErrorKind::Io, format!("cannot write it: {error}")).about(self.0.display())
        })
    }
}
