//! The command line, run as a user would.

mod cases;
mod columns;
mod extremes;
mod files;
mod grammars;
mod limits;
mod manual;
mod output;
mod pictures;
mod shortfalls;

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const BINARY: &str = env!("CARGO_BIN_EXE_limitgen");

struct Ran {
    exit: i32,
    stdout: String,
    stderr: String,
}

/// A folder of its own, for a test's files.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.0.path().join(name), content).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &[&str], stdin: &str) -> Ran {
        self.spawn(Command::new(BINARY).args(arguments), stdin)
    }

    /// Runs a script in which `limitgen` is the binary under test.
    fn shell(&self, script: &str) -> Ran {
        let path =
            format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
        self.spawn(Command::new("sh").args(["-c", script]).env("PATH", path), "")
    }

    fn spawn(&self, command: &mut Command, stdin: &str) -> Ran {
        let mut child = command
            .current_dir(self.0.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that fails early never reads its input.
        _ = child.stdin.take().unwrap().write_all(stdin.as_bytes());
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { exit: output.status.code().unwrap_or_else(|| panic!("killed: {stderr}")), stdout, stderr }
    }
}

fn run(arguments: &[&str], stdin: &str) -> Ran {
    Folder::new().run(arguments, stdin)
}
