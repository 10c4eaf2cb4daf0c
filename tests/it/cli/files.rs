//! Files as people and Windows save them read like clean ones, or the message names the cause.

use super::Folder;

const FAMILY: &str =
    "[[language]]\nname = 'café'\npattern = '''(?x)\n  [a-zé]+'''\n\n[[language]]\npattern = '[0-9]+'\n";
const LIST: &str = "[a-zé]+\n[0-9]+\n";
const EXAMPLES: &str = "café\nthé\n";

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// Each file with a command that reads it. The others are clean.
fn each_file(test: impl Fn(&str, &str, &dyn Fn(&[u8]) -> super::Ran)) {
    for (name, clean, family) in
        [("f.toml", FAMILY, "f.toml"), ("list.txt", LIST, "list.txt"), ("examples.txt", EXAMPLES, "f.toml")]
    {
        test(name, clean, &|content| {
            let folder = Folder::new();
            folder
                .write("f.toml", FAMILY)
                .write("examples.txt", EXAMPLES)
                .write(name, content)
                .run(&["generate", family, "examples.txt", "--json"], "")
        });
    }
}

#[test]
fn line_ends_marks_blank_rows_and_utf16_change_nothing() {
    each_file(|name, clean, run| {
        let (expected, windows) = (run(clean.as_bytes()), format!("\u{FEFF}{}", clean.replace('\n', "\r\n")));
        assert_eq!((expected.exit, expected.stdout.lines().count()), (0, 10));
        let variants = [
            clean.replace('\n', "\r\n").into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            format!("\n\n{}", clean.replace('\n', "\n\r\n")).into_bytes(),
            clean.trim_end().into(),
            windows.clone().into_bytes(),
            utf16(&windows, u16::to_le_bytes),
            utf16(&windows, u16::to_be_bytes),
        ];
        for variant in variants {
            let ran = run(&variant);
            assert_eq!(ran.stdout, expected.stdout, "{name} as {variant:?}: {}", ran.stderr);
        }
    });
}

#[test]
fn other_encodings_are_named_with_their_line() {
    each_file(|name, clean, run| {
        let line = 1 + clean.lines().position(|line| line.contains('é')).unwrap();
        let latin: Vec<u8> = clean.chars().map(|c| c as u8).collect();
        for (content, line, cause) in
            [(latin, line, "Windows-1252"), (utf16(clean, u16::to_le_bytes), 1, "UTF-16")]
        {
            let ran = run(&content);
            assert!(
                ran.exit == 2
                    && ran.stderr.contains(&format!("{name}:{line}: "))
                    && ran.stderr.contains(cause),
                "{}",
                ran.stderr
            );
        }
    });
}

#[test]
fn common_mistakes_get_a_message_that_names_them() {
    let folder = Folder::new();
    folder
        .write("f.toml.txt", FAMILY)
        .write("js.txt", "/^a+$/i\nb\n")
        .write("bad.txt", "a\n\n(b\n")
        .write("empty.txt", "\n")
        .write("spaced.txt", "a+ \n")
        .write("list.txt", LIST);
    for (arguments, stdin, exit, message) in [
        (&["list", "f.toml.txt"][..], "", 2, "must end in .toml"),
        (
            &["list", "js.txt"],
            "",
            0,
            "js.txt:1: the pattern \"/^a+$/i\" matches nothing; it looks like /…/flags",
        ),
        (&["generate", "spaced.txt"], "a\n", 1, "spaced.txt:1: the spaces around the pattern"),
        (&["generate", "list.txt"], " \n\n", 2, "no examples"),
        (&["count", "/^a$/"], "", 0, "/…/flags"),
        (&["list", "bad.txt"], "", 2, "bad.txt:3: unclosed group\n    (b\n    ^"),
        (&["list", "empty.txt"], "", 2, "no patterns"),
        (&["list", "formts"], "", 2, "formats"),
        (&["list", "."], "", 2, "cannot read"),
        (&["generate", "formats", "missing.txt"], "", 2, "missing.txt: cannot read"),
        (
            &["generate", "formats", "--from", "json"],
            "\"a\"\nb\n",
            2,
            "standard input:2: this is not a JSON string",
        ),
        (&["generate", "list.txt"], "12\n\n7 \n", 1, "without the spaces"),
        (&["generate", "list.txt"], "12\n\n7x\n", 1, "rejects line 3, \"7x\""),
        (&["generate", "list.txt"], "cafe\u{301}\n", 1, "combining"),
        (&["play", "slide", "--target", "9"], "", 2, "no language \"9\""),
        (&["audit", "rays"], "", 2, "--first"),
    ] {
        let ran = folder.run(arguments, stdin);
        assert!(
            ran.exit == exit && ran.stderr.contains(message),
            "{arguments:?}: exit {}: {}",
            ran.exit,
            ran.stderr
        );
    }
}
