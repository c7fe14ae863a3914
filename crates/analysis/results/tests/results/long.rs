//! Long tables as people save them.

use sightline_results::{Columns, read_long};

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

/// A table of two conditions in which the people of each have these ids.
fn two_lists(column: &str, first: &[&str], second: &[&str]) -> String {
    let rows = |level: &'static str, ids: &[&str], shift: usize| {
        String::from_iter(
            ids.iter().enumerate().map(|(at, id)| format!("{id},{level},{}\n", 10 + shift * (at % 2 + 1) + at)),
        )
    };
    format!("participant,{column},value\n{}{}", rows("x", first, 0), rows("y", second, 3))
}

#[test]
fn an_id_that_a_spreadsheet_changed_is_the_same_person() {
    let clean = read(&two_lists("condition", &["7", "8", "10"], &["7", "8", "10"]), |_| {}).unwrap().0;
    let spellings = [
        (["007", "008", "010"], ["7", "8", "10"]),
        (["7.0", "8.0", "10.0"], ["7", "8", "10"]),
        (["S07", "S-08", "S 10"], ["s7", "S8", "S_010"]),
    ];
    for (first, second) in spellings {
        let (found, notes) = read(&two_lists("condition", &first, &second), |_| {}).unwrap();
        assert_eq!(found["pairs"][0]["paired_t"]["df"], 2.0);
        assert!(found["means"] == clean["means"] && notes.contains("is taken to be"), "{notes}");
    }
    let fault = |first: &[&str], second: &[&str]| read(&two_lists("condition", first, second), |_| {}).unwrap_err();
    assert!(fault(&["01", "1", "2"], &["01", "1", "2"]).contains(":3: `01` and `1` are in the same condition"));
    assert!(fault(&["P1", "P2", "P3"], &["1", "2", "3"]).contains("--between condition"));
    assert_eq!(read(&two_lists("condition", &["A1", "A2"], &["B1", "B2"]), |_| {}).unwrap().0["participants"], 4);
}

#[test]
fn groups_that_are_each_numbered_from_one_are_refused_until_declared() {
    let ids = ["1", "2", "3", "4", "5"];
    let by = |name: &'static str| move |columns: &mut Columns| columns.by = vec![name.into()];
    let (uneven, even) = (two_lists("condition", &ids[..3], &ids), two_lists("age_group", &ids, &ids));
    let sexes = "participant,condition,value,sex\n1,x,1,f\n2,x,2,m\n3,x,4,m\n1,y,3,m\n2,y,5,f\n3,y,6,m\n";
    for (table, name, people) in
        [(&*uneven, "condition", [8, 3]), (&even, "age_group", [10, 5]), (sexes, "condition", [6, 3])]
    {
        let fault = read(table, by(name)).unwrap_err();
        assert!(fault.contains(&format!("--between {name}")) && fault.contains("may be different people"), "{fault}");
        let between = read(table, |it| (it.by, it.between) = (vec![], vec![name.into()])).unwrap().0;
        let within = read(table, |it| (it.by, it.within) = (vec![], vec![name.into()])).unwrap().0;
        assert_eq!(json!([between["participants"], within["participants"]]), json!(people));
    }
    // One dropout, or dropouts anywhere but at the end, are ordinary.
    assert!(read(&two_lists("condition", &ids, &ids[..4]), |_| {}).unwrap().1.contains("--between condition"));
    assert_eq!(read(&two_lists("condition", &ids, &ids[2..]), |_| {}).unwrap().0["participants"], 3);
    let ordered = "participant,condition,value,n\n1,x,1,1\n1,y,3,2\n2,y,5,1\n2,x,2,2\n3,x,4,1\n4,x,6,1\n";
    assert_eq!(read(ordered, |columns| columns.order = Some("n".into())).unwrap().0["participants"], 2);
}

#[test]
fn codes_for_missing_values_are_left_out_or_refused() {
    let with = |code: &str| format!("{CLEAN}D,x,2.5\nD,y,{code}\n");
    let empty = read(&with(""), |_| {}).unwrap().0;
    for code in ["-999", "-99", "-9999.00", "-88", "-99.9", "#NULL!", ".", "#DIV/0!"] {
        let (found, notes) = read(&with(code), |_| {}).unwrap();
        assert!(
            found == empty && notes.contains(&format!("`{code}`, which is taken to be missing")),
            "{code}: {notes}"
        );
    }
    for code in ["999", "99", "9999", "-1", "-9"] {
        let fault = read(&with(code), |_| {}).unwrap_err();
        assert!(fault.contains(":9: ") && fault.contains(&format!("--missing={code}")), "{fault}");
        assert_eq!(read(&with(code), |columns| columns.missing = Some(vec![code.into()])).unwrap().0, empty);
        assert_eq!(read(&with(code), |columns| columns.missing = Some(Vec::new())).unwrap().0["participants"], 4);
    }
    for values in
        [[40, 99, 62, 88, 71, 95], [0, -1, 2, 1, 3, 2], [-120, -99, 40, 15, -9, 77], [870, 999, 640, 910, 720, 980]]
    {
        let rows = values.iter().enumerate().map(|(at, value)| format!("{},{},{value}\n", at / 2, at % 2));
        let (found, notes) =
            read(&format!("participant,condition,value\n{}", String::from_iter(rows)), |_| {}).unwrap();
        assert_eq!((&found["participants"], &*notes), (&json!(3), ""));
    }
}

/// Sightline's own trials. P2 timed out once, P3 did the meals in another order than planned, and P02 is someone else.
const OWN: &str =
    "participant,condition,trial,position,attempt,simulated,status,analysed,excluded_because,menu,guide,value
    P1,x,1,1,1,false,completed,true,,fish,x,31
    P1,y,2,2,1,false,completed,true,,hen,y,22
    P2,y,1,1,1,false,aborted,true,,fish,y,47
    P2,x,2,2,1,false,completed,true,,hen,x,25
    P02,x,1,1,1,false,completed,true,,hen,x,38
    P02,y,2,2,1,false,completed,true,,fish,y,37
    P3,x,1,2,1,false,completed,true,,fish,x,19
    P3,y,2,1,1,false,completed,true,,hen,y,33
    P4,x,1,1,1,false,completed,true,,hen,x,30
    P4,y,2,2,1,false,completed,true,,fish,y,28
    P4,y,2,3,2,false,completed,false,the assistant was gone,fish,y,999";

fn model(text: &str, change: impl FnOnce(&mut Columns)) -> Result<(String, Value), String> {
    let (lab, mut columns) = (Lab::new(), Columns::default());
    fs::write(lab.path("t.csv"), text).unwrap();
    change(&mut columns);
    let model = read_long(&lab.path("t.csv"), &columns).map_err(|problem| problem.to_string())?.0.model().unwrap();
    Ok((model.formula("value"), json!(model)))
}

#[test]
fn our_own_trials_count_by_their_analysed_column_alone() {
    let (found, notes) = read(OWN, |_| {}).unwrap();
    assert_eq!((&found["participants"], &found["means"]), (&json!(5), &json!([28.6, 33.4])));
    assert!(notes.contains("One row with `analysed` false (the assistant was gone) is left out."), "{notes}");
}

#[test]
fn our_own_trials_are_adjusted_for_the_real_order_and_the_material() {
    let named = |order: &'static str| {
        move |it: &mut Columns| (it.order, it.adjust) = (Some(order.into()), Some(vec!["Menu".into()]))
    };
    let found = model(OWN, |_| {}).unwrap();
    assert_eq!(found.0, "value ~ condition + period + menu + (1 | participant)");
    assert!(found == model(OWN, named("position")).unwrap() && found != model(OWN, named("trial")).unwrap());
    assert_eq!(model(&OWN.replace("position", "other"), |_| {}), model(OWN, named("trial")));
    let dated = String::from_iter(OWN.lines().enumerate().map(|(at, line)| format!("{line},day {at}\n")));
    assert_eq!(model(&dated, |_| {}).unwrap(), found);
    assert!(!model(OWN, |columns| columns.adjust = Some(Vec::new())).unwrap().0.contains("menu"));
}

#[test]
fn what_cannot_be_adjusted_for_names_its_remedy() {
    let adjust = |name: &'static str| move |columns: &mut Columns| columns.adjust = Some(vec![name.into()]);
    assert!(model(&OWN.replacen(",hen,", ",,", 1), adjust("menu")).unwrap_err().contains(":3: this row has no `menu`"));
    assert!(model(OWN, adjust("condition")).unwrap_err().contains("named twice"));
    assert!(model(OWN, |columns| columns.covariates = vec!["menu".into()]).unwrap_err().contains("--adjust"));
    let simulated = OWN.replace("1,false", "1,true");
    assert!(model(&simulated, |columns| columns.only_people = true).unwrap_err().contains("nothing about people"));
}
