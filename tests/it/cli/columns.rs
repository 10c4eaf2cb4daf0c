//! Examples from one column of a table.

use super::{Folder, Ran};

/// What `match` reads from the column `sku`.
fn read(table: impl AsRef<[u8]>) -> Ran {
    Folder::new().write("t.csv", table).run(&["match", "(?s).*", "t.csv", "--column", "sku", "--json"], "")
}

#[test]
fn a_table_reads_alike_however_it_is_saved() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let tables = [
        "note,sku\n\"Smith, J.\",A-1\nx,\ny,\"B,2\"\n".into(),
        "\u{FEFF}Stock list;\r\n\r\nNote;SKU \r\nSmith, J.;A-1\r\nshort\r\nx; \r\ny;B,2;;".into(),
        utf16("\u{FEFF}Sku\tnote\r\nA-1\t\"two\r\n\r\nlines\"\r\nB,2\t5\" disk\r\n"),
        "sep=;\n\"unit\nprice\";a;\" sku\";\"b\nc\"\n1;2; A-1;3\n4;5; B,2;6\n".into(),
        "sku\r\"A-1\"\r\rB,2\r".into(),
    ];
    for table in tables {
        let ran = read(&table);
        assert_eq!(ran.stdout, "\"A-1\"\n\"B,2\"\n", "{}{}", String::from_utf8_lossy(&table), ran.stderr);
    }
}

#[test]
fn a_damaged_table_is_refused_with_its_line() {
    let faults: [(&[u8], &str); 5] = [
        (b"Stock\nnote,id\nx,1\n", "it has no column \"sku\"; its header seems to be \"note\", \"id\""),
        (b"", "it is empty"),
        (b"note,sku\n\nSmith, J.,A-1\n", "t.csv:3: this row has 3 cells, but the header has 2"),
        (b"note,sku\nx,A-1\n\"y,B-2\nz,C-3\n", "t.csv:3: a quote in this row is never closed"),
        (b"note,sku\nx,A-1\nK\xF6ln,B-2\n", "t.csv:3: this is not valid UTF-8"),
    ];
    for (table, message) in faults {
        let ran = read(table);
        assert!(ran.exit == 2 && ran.stderr.contains(message), "{}", ran.stderr);
    }
}

#[test]
fn every_command_that_reads_examples_takes_a_column() {
    let folder = Folder::new();
    folder.write("t.csv", "note,n\na,4\nb,8\nc,26\n").write("out.txt", "4\n6\n");
    for (command, expected) in [
        ("generate --examples t.csv", "The 3 examples have 1 shape"),
        ("infer t.csv", "[0-9]"),
        ("list evens --fits t.csv", "even"),
        ("play evens --target 1 --inputs t.csv", "26"),
        ("score [0-9]+ out.txt --examples t.csv", "new       1"),
    ] {
        let ran = folder.run(&Vec::from_iter(command.split(' ').chain(["--column", "n"])), "");
        let both = ran.stdout + &ran.stderr;
        assert!(ran.exit == 0 && both.contains(expected), "{command}: {both}");
    }
}

#[test]
fn a_lone_file_of_examples_gets_a_hint() {
    let ran = Folder::new().write("e.txt", "A-1\nB-2\n").run(&["generate", "e.txt"], "");
    assert!(ran.exit == 2 && ran.stderr.contains("limitgen generate --examples e.txt"), "{}", ran.stderr);
}
