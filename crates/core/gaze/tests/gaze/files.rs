use std::fs;

use bevy_math::Vec2;
use sightline_files::Problem;
use sightline_gaze::{GazeFile, Label, Multiples, azimuth_elevation_deg};

use crate::{eyes, lund};

fn open(text: &str) -> Result<GazeFile, Problem> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("gaze.csv"), text).unwrap();
    GazeFile::open(&folder.path().join("gaze.csv"))
}

fn printed(file: &GazeFile) -> String {
    let mut out = Vec::new();
    file.write_labels(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

fn samples() -> Vec<(f64, Option<Vec2>)> {
    let (points, _) = eyes::watch(5.0, 200.0, 0.03, 2);
    let rounded = |time_s: f64| (time_s * 1e6).round() / 1e6;
    points.iter().map(|it| (rounded(it.time_s), it.direction.map(azimuth_elevation_deg))).collect()
}

fn rows() -> Vec<String> {
    let cells = |gaze: Option<Vec2>| gaze.map_or(",".into(), |gaze| format!("{},{}", gaze.x, gaze.y));
    samples().into_iter().map(|(time_s, gaze)| format!("{time_s},{}\n", cells(gaze))).collect()
}

fn plain(rows: &[String]) -> String {
    format!("t_s,x_deg,y_deg\n{}", rows.concat())
}

#[sightline_public_data::test]
fn a_real_file_gets_the_labels_that_its_samples_do() {
    for recording in lund::load("img") {
        let labels = GazeFile::open(&recording.path).unwrap().labels();
        let expected = recording.pairs(Multiples::default(), 0);
        let differing = labels.iter().zip(&expected).filter(|(label, [wanted, _])| label.name() != *wanted).count();
        assert_eq!((labels.len(), differing), (expected.len(), 0), "{:?}", recording.path);
    }
}

#[test]
fn every_way_of_saving_gives_the_same_table() {
    let clean = plain(&rows());
    let expected = printed(&open(&clean).unwrap());
    assert!(expected.starts_with("t_s,label\n0,fixation\n") && expected.contains(",saccade\n"));
    assert!(expected.contains(",lost\n") && expected.lines().count() == clean.lines().count());
    let saved = [
        format!("\u{feff}{}", clean.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        format!("Participant 3\n\n{}", clean.to_uppercase().replace(',', "\t").replace('\n', "\n\n")),
        clean.replace(",,", ",NaN,nan"),
        clean.replace(",,", ", . ,-inf"),
        clean.replace(",,", ""),
    ];
    for text in saved {
        assert!(printed(&open(&text).unwrap()) == expected, "{}", &text[..80]);
    }
}

#[test]
fn imperfect_rows_keep_their_places_and_are_counted() {
    let (clean, mut rows) = (open(&plain(&rows())).unwrap().labels(), rows());
    let saccade = clean.iter().position(|&label| label == Label::Saccade).unwrap();
    let mut expected = clean.clone();
    rows.swap(saccade + 2, saccade - 9);
    expected.swap(saccade + 2, saccade - 9);
    rows.extend(rows.clone());
    expected.extend(expected.clone());
    for (row, label) in
        [(rows[5].clone(), clean[5]), (",1,1\n".into(), Label::Lost), ("0.01,9999,0\n".into(), Label::Lost)]
    {
        rows.insert(6, row);
        expected.insert(6, label);
    }
    let file = open(&plain(&rows)).unwrap();
    assert_eq!(file.labels(), expected);
    assert_eq!(Vec::from_iter(file.notes().iter().map(|note| note.chars().last().unwrap())), ['1', '1', '5', '1', '1']);
}

#[test]
fn a_neon_export_is_read_by_its_angles_or_its_pixels() {
    let expected = printed(&open(&plain(&rows())).unwrap());
    let mut text =
        "section id,recording id,timestamp [ns],gaze x [px],gaze y [px],worn,fixation id,blink id,".to_owned();
    text += "azimuth [deg],elevation [deg]\n";
    for (at, (time_s, gaze)) in samples().into_iter().enumerate() {
        // Neon goes on giving a gaze in a blink, and while it lies on the table.
        let (worn, blink) =
            [("1.0", "4"), ("0.0", "")].get(if gaze.is_some() { 2 } else { at % 2 }).unwrap_or(&("1.0", ""));
        let (Vec2 { x, y }, time_ns) =
            (gaze.unwrap_or(Vec2::NEG_Y), 1_689_685_431_123_456_789 + (time_s * 1e9).round() as i64);
        let (left, top) = (800.0 + x * 1600.0 / 103.0, 600.0 - y * 1200.0 / 77.0);
        text += &format!("a-1,b-2,{time_ns},{left},{top},{worn},,{blink},{x},{y}\n");
    }
    assert!(printed(&open(&text).unwrap()) == expected);
    let by_pixels = open(&text.replacen("azimuth", "other", 1)).unwrap();
    assert!(printed(&by_pixels) == expected && by_pixels.notes()[0].contains("pixels"));
}

#[test]
fn what_cannot_be_known_is_refused_with_its_cause() {
    let many = |row: fn(u32) -> String| plain(&Vec::from_iter((0..50).map(row)));
    let cases = [
        ("time,x_deg,y_deg\n0,1,1\n".into(), Some(1), "no column `t_s`"),
        ("t_s,x_deg,y_deg\n".into(), None, "no samples"),
        ("t_s,x_deg,y_deg\n0,1,1\n\n0.01,left,1\n".into(), Some(4), "`x_deg` is `left`"),
        ("t_s,x_deg,y_deg\n0,1,1\n0,01,1,5,2,5\n".into(), Some(3), "6 cells"),
        ("t_s;x_deg;y_deg\n0;1,5;1\n1;2.5;1\n".into(), Some(2), "point in `2.5` on line 3"),
        (many(|at| format!("{},1,1\n", 2 * at)), None, "2 s apart"),
        (many(|at| format!("0.{at:03},512,384\n")), None, "beyond 180°"),
        (many(|_| "1.68969E+9,1,1\n".into()), None, "time of another"),
    ];
    for (text, line, cause) in cases {
        let problem = open(&text).unwrap_err();
        assert!(problem.line == line && problem.message.contains(cause), "{problem}");
    }
}
