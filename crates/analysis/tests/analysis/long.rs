//! Long tables as people save them.

use sightline_analysis::{Columns, read_long};

use super::*;

const CLEAN: &str = "participant,condition,value\nA,x,1.5\nA,y,2\nB,x,2.25\nB,y,4\nC,x,3\nC,y,3.5\n";

fn read(text: &str, change: impl FnOnce(&mut Columns)) -> Result<(Value, String), String> {
    let (lab, mut columns) = (Lab::new(), Columns::default());
    fs::write(lab.path("t.csv"), text).unwrap();
    change(&mut columns);
    let (sample, notes) = read_long(&lab.path("t.csv"), &columns).map_err(|problem| problem.to_string())?;
    Ok((json!(sample.analyse()), notes.join(" ")))
}

#[test]
fn the_way_it_was_saved_changes_nothing() {
    let clean = read(CLEAN, |_| {}).unwrap().0;
    assert_eq!(clean["means"], json!([2.25, 9.5 / 3.0]));
    let variants = [
        format!("\u{feff}My results\r\n\r\n{}", CLEAN.replace(',', ";").replace('.', ",").replace('\n', "\r\n")),
        CLEAN.replace(',', "\t").replace("participant", " Participant ") + "\n\t\t\nCollected in May\n",
        CLEAN.replace("B,x", "b,X"),
        CLEAN.replace("A,y,2", "A,y,1\nA,y,3\nA,y,NA"),
    ];
    variants.iter().for_each(|variant| assert_eq!(read(variant, |_| {}).unwrap().0, clean, "{variant}"));
}

#[test]
fn faults_name_their_line_and_remedy() {
    let cases = [
        (CLEAN.replace("2.25", "fast"), ":4: `value` is `fast`"),
        (CLEAN.replace("B,y", ",y"), ":5: this row has no `participant`"),
        (CLEAN.replace("A,y", "A,X"), ":3: this participant has both `x` and `X`"),
        (CLEAN.replace("value", "time"), "--value"),
        ("participant,condition,value\n".into(), "no rows"),
        (CLEAN.to_owned() + &String::from_iter((0..70).map(|level| format!("A,{level},1\n"))), "72 conditions"),
    ];
    for (text, cause) in cases {
        let fault = read(&text, |_| {}).unwrap_err();
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn a_misspelt_condition_is_pointed_out() {
    assert!(read(&CLEAN.replace("B,y", "B,y."), |_| {}).unwrap().1.contains("Only B has the condition `y.`"));
}

#[test]
fn groups_are_recognised_or_declared() {
    let found = read("participant,condition,value\nA,x,1\nB,x,2\nC,y,4\nD,y,7\n", |_| {}).unwrap().0;
    assert_eq!((&found["one_way_anova"]["df2"], &found["pairs"][0]["mann_whitney"]["u_a"]), (&json!(2), &json!(0.0)));
    let declared = read(CLEAN, |columns| columns.between = vec!["Condition".into()]).unwrap().0;
    assert_eq!((&declared["participants"], &declared["one_way_anova"]["df2"]), (&json!(6), &json!(4)));
}

#[test]
fn practice_and_earlier_attempts_are_left_out_and_kinds_never_pooled() {
    let table = "participant,condition,value,trial,attempt,status,practice,simulated,device
        A,x,90,1,1,completed,TRUE,false,desktop
        A,x,80,2,1,completed,false,false,desktop
        A,x,1,2,2,completed,false,false,desktop
        A,x,70,2,3,aborted,false,false,desktop
        A,y,2,3,1,completed,false,false,desktop
        B,x,3,1,1,completed,false,false,headset
        B,y,8,2,1,completed,false,false,headset
        C,x,60,1,1,skipped,false,false,headset
        S,x,50,1,1,completed,false,true,simulated";
    let people = |columns: &mut Columns| columns.only.push(("simulated".into(), "false".into()));
    assert!(read(table, |columns| columns.pool_devices = true).unwrap_err().contains("never pooled"));
    assert!(read(table, people).unwrap_err().contains("--pool-devices"));
    let (found, notes) = read(table, |columns| {
        people(columns);
        columns.pool_devices = true;
    })
    .unwrap();
    assert_eq!((&found["means"], &found["incomplete"]), (&json!([2.0, 5.0]), &json!(["C"])));
    assert!(notes.contains("One row of practice") && notes.contains("3 rows not completed"), "{notes}");
}
