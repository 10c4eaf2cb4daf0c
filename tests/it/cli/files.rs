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
        (
            &["list", "bad.txt"],
            "",
            2,
            "bad.txt:3: unclosed group; write \\( for the character\n    (b\n    ^",
        ),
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

#[test]
fn a_report_or_a_plot_never_replaces_an_input() {
    let folder = Folder::new();
    folder.write("list.txt", LIST).write("in.txt", "12\n");
    for command in [
        "limitgen cost list.txt --plot ./list.txt",
        "ln list.txt link.svg; limitgen cost list.txt --plot link.svg",
        "limitgen play list.txt --target 1 --report list.txt",
        "ln -s in.txt link.html; limitgen play list.txt --target 1 --inputs in.txt --report link.html",
        "limitgen play list.txt --target 1 --inputs - --report in.txt < in.txt",
    ] {
        let ran = folder.shell(command);
        assert!(ran.exit == 2 && ran.stderr.contains("will not write over it"), "{command}: {}", ran.stderr);
        assert_eq!((folder.read("list.txt").as_str(), folder.read("in.txt").as_str()), (LIST, "12\n"));
    }
}

#[test]
fn a_report_and_a_plot_are_written_when_nobody_reads_the_output() {
    let folder = Folder::new();
    folder.shell("limitgen play slide --target 3 --rounds 1500 --json --report game.html | head -1");
    assert!(folder.read("game.html").contains("of 1500") || folder.read("game.html").contains("1500 rounds"));
    folder.shell("limitgen cost slide --plot cost.svg | true");
    assert!(folder.read("cost.svg").contains("</svg>"));
}

#[test]
fn lines_that_look_empty_are_no_examples() {
    let folder = Folder::new();
    folder.write("list.txt", LIST).write("blank.txt", " \n\t\n\u{A0}\n");
    for (format, examples) in [("text", "12\n  \n\t\n7\n"), ("json", "\"12\"\n  \n\t\n\"7\"\n")] {
        let ran = folder.run(&["generate", "list.txt", "--from", format], examples);
        assert!(ran.exit == 0 && ran.stderr.contains("the 2 examples"), "{}", ran.stderr);
    }
    for command in [
        "generate list.txt",
        "generate list.txt --online",
        "list list.txt --fits",
        "play list.txt --target 1 --inputs",
    ] {
        let ran = folder.shell(&format!("limitgen {command} blank.txt"));
        assert!(ran.exit == 2 && ran.stderr.contains("blank.txt: there are no"), "{command}: {}", ran.stderr);
    }
    assert_eq!(folder.run(&["match", " +"], "a\n  \n").stdout, "  \n");
}

#[test]
fn damaged_utf16_is_refused_with_its_line() {
    let folder = Folder::new();
    let lone_surrogate: &[u8] = b"\xFF\xFE1\0\n\0\x00\xD82\0\n\0";
    for damaged in [lone_surrogate, b"\xFF\xFE1\0\n\x002"] {
        let ran = folder.write("e.txt", damaged).run(&["generate", "formats", "e.txt"], "");
        assert!(ran.exit == 2 && ran.stderr.contains("e.txt:2: this is not valid UTF-16"), "{}", ran.stderr);
    }
}

#[test]
fn swapped_arguments_and_json_taken_as_text_get_a_hint() {
    let folder = Folder::new();
    folder
        .write("list.txt", LIST)
        .write("e.txt", "12\n")
        .write("f.toml", FAMILY)
        .write("j.txt", "{\"string\": \"12\"}\n");
    for (command, hint) in [
        ("generate e.txt formats", "limitgen generate formats e.txt"),
        ("generate dates formats", "limitgen generate formats dates"),
        ("generate e.txt f.toml", "limitgen generate f.toml e.txt"),
        ("generate e.txt list.txt", "limitgen generate list.txt e.txt"),
        ("match e.txt [0-9]+", "limitgen match '[0-9]+' e.txt"),
        ("score e.txt [0-9]+", "limitgen score '[0-9]+' e.txt"),
        ("generate formats j.txt", "--from json"),
        ("list formats --fits j.txt", "--from json"),
        ("match [0-9]+ j.txt", "--from json"),
        ("score [0-9]+ j.txt", "--from json"),
        ("play list.txt --target 1 --inputs j.txt", "--from json"),
    ] {
        let ran = folder.run(&command.split(' ').collect::<Vec<_>>(), "");
        assert!(ran.stderr.contains(hint), "{command}: {}", ran.stderr);
    }
}
