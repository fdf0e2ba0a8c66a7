//! The table reader, on files as people save them.

use std::io::BufReader;

use super::records::Records;
use super::{Field, Table};
use crate::{Decimal, Result};

const FIELDS: [Field; 2] = [
    Field::text(&["id", "name"]),
    Field::number(&["angle", "angulo"]),
];

fn read(bytes: &[u8], decimal: Option<Decimal>) -> Result<Vec<(String, f64)>> {
    let mut table = Table::open("t.csv", Box::new(bytes), &FIELDS, decimal)?;
    let [Some(id), Some(angle)] = [0, 1].map(|field| table.columns()[field].clone()) else {
        return Err(table.header_error("no column for angle"));
    };
    let mut rows = Vec::new();
    while let Some(row) = table.next_row()? {
        rows.push((row.text(&id)?.into_owned(), row.number(&angle)?));
    }
    Ok(rows)
}

fn numbers(text: &str, decimal: Option<Decimal>) -> Vec<f64> {
    let rows = read(text.as_bytes(), decimal).unwrap();
    rows.into_iter().map(|row| row.1).collect()
}

fn complaint(text: &str) -> String {
    read(text.as_bytes(), None).unwrap_err().to_string()
}

#[test]
fn every_spelling_reads_as_the_clean_file() {
    let spanish =
        "Almacén, planta 1\r\n\r\nID;Ángulo (rad);Notas\r\n;;\r\ncañón;-1,5;x\r\nb;2;\r\n";
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        let units = "\u{feff}".encode_utf16().chain(spanish.encode_utf16());
        units.flat_map(to_bytes).collect::<Vec<u8>>()
    };
    let files: [Vec<u8>; 9] = [
        "id,angle\ncañón,-1.5\nb,2".into(),
        "\u{feff}\"id\",\"angle\"\r\"cañón\",\"-1,5\"\rb,2\r".into(),
        "sep=\t\nangle_rad\tName\n−1.5\tcañón\n# note\n2e0\tb\n".into(),
        "name, id, angle,\n,,rad\nx, \"cañón\", -1.5,\ny, b, +2,\n".into(),
        "id,A\u{301}ngulo\ncañón,-1.5\n   \nb,2\n\n".into(),
        spanish.into(),
        spanish.chars().map(|c| c as u8).collect(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for file in files {
        let expected = [("cañón".to_owned(), -1.5), ("b".to_owned(), 2.0)];
        assert_eq!(read(&file, None).unwrap(), expected, "{file:?}");
    }
}

#[test]
fn thousands_are_read_only_when_the_file_or_the_user_settles_them() {
    let settled = "id;angle\na;1.234\nb;1.234,5\nc;1\u{a0}234,5";
    assert_eq!(numbers(settled, None), [1234.0, 1234.5, 1234.5]);
    assert_eq!(numbers("id;angle\na;1.234\nb;0.5", None), [1.234, 0.5]);
    assert_eq!(numbers("id;angle\na;1,234", None), [1.234]);
    let open = "id;angle\na;1.234";
    assert_eq!(numbers(open, Some(Decimal::Comma)), [1234.0]);
    assert_eq!(numbers(open, Some(Decimal::Point)), [1.234]);
    for text in [open, "id,angle\na,\"1,234\"", "id;angle\na;1.234\nb;0,5"] {
        assert!(complaint(text).contains("`decimal`"), "{text}");
    }
}

#[test]
fn plain_and_quoted_rows_can_alternate_across_buffers() {
    let id = |row: usize| format!("{}¬{row}", "x".repeat(row % 271));
    let line = |row: usize| match row % 3 {
        0 => format!("\"{}\",{row}\r\n", id(row)),
        _ => format!("{},{row}\r\n", id(row)),
    };
    let text = format!("id,angle\r\n{}", (0..20_000).map(line).collect::<String>());
    let rows = read(text.as_bytes(), None).unwrap();
    assert!(
        rows.into_iter()
            .eq((0..20_000).map(|row| (id(row), row as f64)))
    );
    assert!(complaint(&(text + "a,b")).contains("line 20002"));
}

#[test]
fn errors_name_the_line_whatever_ends_it() {
    for end in ["\n", "\r\n", "\r"] {
        let text = ["id,Angle", "", "\"a\nb\",1", "", "c,NaN"].join(end);
        assert_eq!(
            complaint(&text),
            "t.csv, line 6, column \"Angle\", value \"NaN\": expected a finite number"
        );
    }
}

#[test]
fn what_would_be_misread_is_refused() {
    let endless = format!("id,angle\n\"{}", "a".repeat(2 << 20));
    for (text, cause) in [
        ("id,angle\na,1,5", "3 cells"),
        ("id,angle,note\na,1,\"5 inch\nb,2,x\n", "never closes"),
        ("id,angle,angle_deg\n", "the same thing"),
        ("id,angle\na,1 2", "finite number"),
        ("id,size\n", "no column for angle"),
        ("", "empty"),
        (&endless, "longer than 1 MB"),
    ] {
        assert!(complaint(text).contains(cause), "{}", complaint(text));
    }
}

#[test]
fn numbers_of_every_length_round_as_the_standard_library_does() {
    let mut digits = 1_u64;
    let mut cells = Vec::from(["-0", ".5", "5.", "007"].map(String::from));
    for case in 0..20_000 {
        digits = digits.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        let mut cell = format!("{digits:020}")[2 + case % 18..].to_owned();
        cell.insert(case / 18 % cell.len(), '.');
        cells.push(if case % 7 < 3 {
            format!("-{cell}")
        } else {
            cell
        });
    }
    let expected: Vec<u64> = cells
        .iter()
        .map(|it| it.parse::<f64>().unwrap().to_bits())
        .collect();
    let text = format!("id;angle\na;{}", cells.join("\na;"));
    for (text, mark) in [
        (text.replace('.', ","), Decimal::Comma),
        (text, Decimal::Point),
    ] {
        assert!(
            numbers(&text, Some(mark))
                .into_iter()
                .map(f64::to_bits)
                .eq(expected.clone())
        );
    }
    for cell in ["-", ".", "1.2.3", "1..2", "--1", "1-2"] {
        assert!(
            complaint(&format!("id,angle\na,1\na,{cell}")).contains("finite number"),
            "{cell}"
        );
    }
}

#[test]
fn rows_that_are_split_ahead_are_those_that_the_parser_gives() {
    let rows = |text: &[u8], buffer: usize| {
        let mut records = Records::new(BufReader::with_capacity(buffer, text), b',');
        let mut rows = Vec::new();
        while records.advance().unwrap() {
            let row = records.current();
            let cells = Vec::from_iter((0..row.len()).map(|at| row.cell(at).to_vec()));
            rows.push((row.line, cells));
        }
        rows
    };
    let pieces = [
        ",",
        "1.5",
        "\n",
        "abc",
        "\r\n",
        "\r",
        "#",
        " ",
        ",\"a,\nb\",",
    ];
    let mut state = 1_u64;
    for case in 0..200 {
        let mut text = String::new();
        for _ in 0..3000 {
            state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
            // Later pieces are rare in some texts, so that rows and plain stretches get long.
            let kinds = match (state >> 20) % (1 << (case % 12)) {
                0 => pieces.len(),
                _ => 1 + case % 7,
            };
            text += pieces[(state >> 40) as usize % kinds];
        }
        // A buffer that holds no whole block leaves every row to the parser.
        assert!(
            rows(text.as_bytes(), 1 << 13) == rows(text.as_bytes(), 63),
            "{case}"
        );
    }
}
