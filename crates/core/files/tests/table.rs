//! Tables as they are really saved.

use std::path::PathBuf;

use sightline_files::{LongTable, Problem, Source, Table};

fn read(text: &str, required: &[&str]) -> Result<Table, Problem> {
    Table::read(&Source::new("t.csv", text), required)
}

#[test]
fn every_way_of_saving_gives_the_same_table() {
    let saved = [
        ("name,size_deg\na,1.5\nb,-2\n", [2, 3]),
        ("\u{feff}Name;Size deg\r\na;1,5\r\nb;-2\r\n", [2, 3]),
        ("NAME\tSIZE-DEG\ra\t1,5\rb\t\u{2212}2", [2, 3]),
        ("My trials,\n,\n\nname,size_deg\n\na,\"1,5\"\n,\n\nb,-2\n,\n", [6, 9]),
        ("sep=;\r\nname;size_deg;\r\n\r\na;1.5;\r\nb;-2;\r\n", [4, 5]),
        ("Trials, second try\nname | size_deg\na | 1.5\nname | size_deg\nb | -2e0", [3, 5]),
        ("\"name\", \"size_deg\"\n\"a\", \"1.5\"\n\"b\", \"-2\"\n", [2, 3]),
    ];
    for (text, lines) in saved {
        for required in [&[][..], &["name", "size_deg"]] {
            let table = read(text, required).unwrap();
            assert_eq!(table.columns()[..2], ["name", "size_deg"], "{text}");
            assert_eq!(table.numbers(1).unwrap(), [Some(1.5), Some(-2.0)], "{text}");
            let rows = table.rows().iter().map(|row| (row.cells[0].as_str(), row.line));
            assert!(rows.eq(["a", "b"].into_iter().zip(lines)), "{text}: {table:?}");
        }
    }
}

#[test]
fn one_column_and_cells_that_hold_separators_are_not_split() {
    for text in ["size\n1,5\n2,25\nNA", "Sizes\n\nsize\n1.5\n2.25\nn/a"] {
        assert_eq!(read(text, &[]).unwrap().numbers(0).unwrap(), [Some(1.5), Some(2.25), None]);
    }
    let table = read("id,words\nx,a;b\ny,\"c;d\ne\"\nz,f;g\n", &[]).unwrap();
    assert_eq!((table.rows()[1].cells[1].as_str(), table.rows()[2].line), ("c;d\ne", 5));
    assert!(!table.is_numeric(1));
}

#[test]
fn what_cannot_be_known_is_refused_with_its_line() {
    let faults = [
        ("a,b\nx,1\ny,\"1,234\"", 3, "decimals or thousands"),
        ("a;b\nx;1,5\ny;1.234", 2, "a point in `1.234` on line 3"),
        ("a\tb\nx\t950\ny\t1.200", 3, "decimals or thousands"),
        ("a;b\n0,5;1.350\n0,7;1.200", 2, "decimals or thousands"),
        ("a,b\nx,1\ny,1,5", 3, "3 cells"),
        ("a,b\nx,inf", 2, "not a number"),
        ("a,b\n\"x,1\ny,2\nz,3\n", 2, "runs on"),
        ("Title\na,c\nx,1", 2, "no column `b` among a, c"),
        ("a,b,B\nx,1,2", 1, "two columns"),
    ];
    for (text, line, words) in faults {
        let problem = read(text, &["a", "b"]).and_then(|table| table.numbers(1)).unwrap_err();
        assert!(problem.line == Some(line) && problem.message.contains(words), "{problem}");
    }
    assert_eq!(read("a;b\nx;1,234", &[]).unwrap().numbers(1).unwrap(), [Some(1.234)]);
    for sure in ["b\n2\n1.125", "b\n100\n108.333", "b\n950\n1.125\n2.5"] {
        assert!(read(sure, &[]).unwrap().numbers(0).is_ok(), "{sure}");
    }
    assert!(read("", &[]).is_err() && read("1,2\n3,4", &[]).is_err());
}

#[test]
fn a_note_beside_the_table_does_not_hide_its_header() {
    for rows in ["1,2,,corner\n", "1,2,,\n3,4,,edge\n5,6,,corner\n", "left,top,,corner\n"] {
        let table = read(&format!("row,column,,\n{rows}"), &[]).unwrap();
        assert_eq!(table.columns(), ["row", "column", "", ""], "{rows}");
        assert_eq!(table.rows().len(), rows.lines().count());
    }
    assert_eq!(read("Study:,Pointing,\nrow,column,mode\n1,2,gaze\n", &[]).unwrap().header_line(), 2);
}

/// `fixtures/workbooks.py` shows what each holds.
fn workbook(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests/fixtures", name].iter().collect()
}

#[test]
fn a_workbook_gives_the_table_on_its_first_visible_sheet() {
    let path = workbook("trials.xlsx");
    let table = Table::open(&path, &["name"]).unwrap();
    assert_eq!(table.columns(), ["name", "size_deg", "mode", "shown", "limit"]);
    let rows = Vec::from_iter(table.rows().iter().map(|row| (row.line, row.cells.join("|"))));
    let expected = [(4, "a, \"b\"|1.234|gaze|true|0:05:00"), (5, "007|-2|gaze|false|2024-02-01 00:00:00")];
    assert_eq!(rows, expected.map(|(line, cells)| (line, cells.to_owned())));
    assert_eq!(table.numbers(1).unwrap(), [Some(1.234), Some(-2.0)]);
    assert_eq!(table.numbers(4).unwrap_err().line, Some(4));

    assert_eq!(Table::read(&Source::open(&path).unwrap(), &[]).unwrap(), table);
    let (mut sizes, (long, _)) = (Vec::new(), LongTable::open(&path, &[&["size_deg"]]).unwrap());
    long.rows(|cells| cells.number(1).map(|size| sizes.push(size))).unwrap();
    assert_eq!(sizes, [Some(1.234), Some(-2.0)]);
}

#[test]
fn a_workbook_that_could_be_misread_is_refused() {
    for (name, cause) in [("sheet-each.xlsx", "`P1` and `P2`"), ("formulas.xlsx", "row 3, have no results")] {
        let problem = Table::open(&workbook(name), &[]).unwrap_err();
        assert!(problem.message.contains(cause), "{problem}");
    }
}
