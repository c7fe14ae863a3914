//! Reading studies and questionnaires.

use std::collections::BTreeSet;

use sightline_design::{Kind, Questionnaire, Run, Study};
use sightline_files::{Library, Problems, Shelf, Source};

pub const HEAD: &str = "format = 'study/1'\ntitle = 'T'\ntask = 'toy'\nscene = 'kitchen'\n";

pub fn library() -> Library {
    Library::from_checkout(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).unwrap()
}

pub fn read(source: &Source) -> Result<Study, Problems> {
    let mut problems = Problems::default();
    let study = Study::read(source, &library(), &|_| Vec::new(), &mut problems);
    problems.or(study).map(Option::unwrap)
}

pub fn study(blocks: &str) -> Result<Study, Problems> {
    read(&Source::new("mine.toml", &format!("{HEAD}{blocks}")))
}

pub fn setting<'a>(run: &'a Run, key: &str) -> &'a str {
    run.settings.values[key].get_ref().as_str().unwrap()
}

pub fn runs(study: &Study, group: usize, seed: u64) -> Vec<&Run> {
    study.schedule(group, seed).iter().map(|slot| &study.runs[slot.run]).collect()
}

#[track_caller]
pub fn assert_problems(problems: &Problems, expected: &[(usize, &str)]) {
    assert_eq!(problems.iter().count(), expected.len(), "{problems}");
    for (problem, (line, words)) in problems.iter().zip(expected) {
        assert!(problem.line == Some(*line) && problem.to_string().contains(words), "{line} {words}:\n{problems}");
    }
}

#[test]
fn cooking_crosses_order_with_menu_and_hides_the_condition() {
    let study = read(&library().open(Shelf::Studies, "cooking").unwrap()).unwrap();
    assert_eq!((study.name.as_str(), study.groups()), ("cooking", 4));
    let mut firsts = BTreeSet::new();
    for group in 0..4 {
        let runs = runs(&study, group, 0);
        let flags: Vec<_> = runs.iter().map(|run| (run.practice, run.remember, run.questionnaires.len())).collect();
        assert_eq!(flags, [(true, false, 0), (true, true, 0), (false, false, 1), (false, false, 1)]);
        let (first, second) = (runs[2], runs[3]);
        assert!(first.condition != second.condition && setting(first, "menu") != setting(second, "menu"));
        assert!([first, second].iter().all(|run| run.condition == setting(run, "guidance")));
        assert_eq!((&first.title, &first.instructions), (&second.title, &second.instructions));
        firsts.insert((first.condition.as_str(), setting(first, "menu")));
    }
    assert_eq!(firsts.len(), 4);
    let shown = study.runs.iter().map(|run| format!("{} {}", run.title, run.instructions).to_lowercase());
    assert!(shown.into_iter().all(|text| !text.contains("adapt") && !text.contains("static")));
}

#[test]
fn the_most_particular_setting_holds() {
    let study = study(
        "settings = { a = 'study', b = 'study', c = 'study' }\n[[blocks]]\nname = 'x'\norder = 'Fixed'\n\
         settings = { b = 'block', c = 'block' }\n\
         conditions = [{ name = 'p', settings = { c = 'condition' } }, { name = 'q' }, { name = 'r' }]",
    )
    .unwrap();
    assert_eq!(Vec::from_iter(runs(&study, 0, 0).iter().map(|run| &run.label)), ["x/p", "x/q", "x/r"]);
    assert_eq!(["a", "b", "c"].map(|key| setting(&study.runs[0], key)), ["study", "block", "condition"]);
}

#[test]
fn all_problems_of_a_study_come_at_once_with_their_lines() {
    let problems = study(
        "[[blocks]]\nname = 'a'\npractise = true\nquestionnaires = ['nasa-txl']\n\
         [[blocks]]\nname = 'A'\norder = 'random'\nconditions = [{ name = 'p' }, { name = 'p', setings = {} }]\n\
         counterbalance = { menu = [1, 2, 3] }\nsettings = { menu = 1 }",
    );
    assert_problems(
        &problems.unwrap_err(),
        &[
            (7, "Did you mean `practice`?"),
            (8, "Did you mean `nasa-tlx`?"),
            (10, "block `A` is here twice"),
            (11, "unknown order"),
            (12, "condition `p` is here twice"),
            (12, "Did you mean `settings`?"),
            (13, "3 values for 2 conditions"),
            (14, "counterbalanced too"),
        ],
    );
}

#[test]
fn empty_huge_and_newer_studies_are_refused() {
    assert_problems(&study("").unwrap_err(), &[(1, "0 blocks")]);
    let block = |n| format!("[[blocks]]\nname = 'b{n}'\nconditions = [{{ name = 'p' }}, {{ name = 'q' }}]\n");
    assert_problems(&study(&String::from_iter((0..11).map(block))).unwrap_err(), &[(36, "more than 1024 groups")]);
    assert_problems(&read(&Source::new("new.toml", "format = 'study/2'\nfactors = 1")).unwrap_err(), &[(1, "study/2")]);
}

#[test]
fn a_study_saved_on_windows_reads_the_same() {
    let clean = library().open(Shelf::Studies, "cooking").unwrap();
    let saved = Source::new("cooking.toml", &format!("\u{feff}{}", clean.text().replace('\n', "\r\n")));
    let (clean, saved) = (read(&clean).unwrap(), read(&saved).unwrap());
    assert_eq!((clean.orders(), &clean.runs[0].instructions), (saved.orders(), &saved.runs[0].instructions));
}

#[test]
fn nasa_tlx_has_six_scales_of_21_points() {
    let tlx = Questionnaire::read(&library().open(Shelf::Questionnaires, "nasa-tlx").unwrap()).unwrap();
    assert_eq!(tlx.questions.len(), 6);
    for question in &tlx.questions {
        let Kind::Scale(scale) = &question.kind else { panic!("{question:?}") };
        assert_eq!(scale.points, Vec::from_iter((0..=20).map(|point| point * 5)));
        assert_eq!(scale.high, if question.name == "performance" { "Failure" } else { "Very high" });
    }
}

#[test]
fn all_problems_of_a_questionnaire_come_at_once() {
    let text = "format = 'questionnaire/1'\ntitle = 'Q'\nscores = [{ name = 's', method = 'median' }]\nquestions = [\n\
        { name = 'a', text = '?', low = 'l', high = 'h' },\n\
        { name = 'b', text = '?', low = 'l', high = 'h', scale = { min = 0, max = 100 } },\n\
        { name = 'c', text = '?', low = 'l', high = 'h', scale = { min = 1, max = 7, step = 0 } },\n\
        { name = 'c', text = '?', low = 'l', high = 'h', scale = { min = -3, max = 3 } },\n]";
    assert_problems(
        &Questionnaire::read(&Source::new("q.toml", text)).unwrap_err(),
        &[(3, "unknown method"), (5, "no scale"), (6, "2 to 21 points"), (7, "steps of 0"), (8, "twice")],
    );
}

#[test]
fn version_1_of_a_study_and_a_questionnaire_opens_whole() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/design/fixtures/study-1.toml");
    let study = read(&Source::open(path.as_ref()).unwrap()).unwrap();
    assert_eq!((study.thanks.as_str(), study.groups()), ("That was all.", 4));
    let runs = runs(&study, 0, 0);
    let trials: Vec<_> =
        runs.iter().map(|run| (setting(run, "menu"), setting(run, "guidance"), run.remember)).collect();
    let expected = [
        ("steak", "rotating", true),
        ("tomato-salad", "rotating", true),
        ("menu-fish", "adaptive", false),
        ("menu-chicken", "static", false),
    ];
    assert_eq!(trials, expected);
    assert_eq!(runs[3].questionnaires[0].questions.len(), 2);
}

#[test]
fn version_1_of_a_mixed_design_and_of_every_kind_of_question_opens_whole() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/design/fixtures/design-1.toml");
    let study = read(&Source::open(path.as_ref()).unwrap()).unwrap();
    assert_eq!((study.groups(), study.trials(), study.runs[0].auto_start_s), (12, 15, Some(0.5)));
    assert_eq!(Vec::from_iter(study.before.iter().chain(&study.after).map(|it| it.questions.len())), [5, 10, 8]);
}

#[test]
fn a_file_that_notepad_has_named_txt_is_not_passed_over_for_the_built_in_one() {
    for name in ["kitchen.toml.txt", "de.ftl.txt"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), "").unwrap();
        let study =
            Source::in_folder("s.toml", &format!("{HEAD}language = 'de'\n[[blocks]]\nname = 'b'"), folder.path());
        let problems = read(&study).unwrap_err().to_string();
        assert!(problems.contains(&format!("Rename it {}.", name.trim_end_matches(".txt"))), "{problems}");
    }
}
