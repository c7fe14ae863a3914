//! One sitting: its order, clock, seeds and recording.

use std::{
    io,
    sync::atomic::{AtomicBool, Ordering},
    thread,
    time::Duration,
};

use sightline_recording::{Disk, Status};
use sightline_tick::InputFrame;

use crate::*;

#[test]
fn a_study_runs_in_order_and_only_remembered_trials_teach() {
    let records = play_out(Lab::new(STUDY).start(0));
    let done = ends(&records).into_iter().map(|end| (end.status, end.measures["presses"], end.measures["known"]));
    let expected =
        [(2.0, 0.0), (3.0, 0.0), (4.0, 3.0), (5.0, 3.0)].map(|(done, known)| (Status::Completed, done, known));
    assert_eq!(Vec::from_iter(done), expected);
    let count = |is: fn(&Record) -> bool| records.iter().filter(|record| is(record)).count();
    assert_eq!((count(|it| matches!(it, Record::Source(_))), count(|it| matches!(it, Record::Responses(_)))), (3, 2));
    assert!(matches!(records.last(), Some(Record::End(end)) if end.finished));
}

#[test]
fn the_study_s_and_the_task_s_problems_come_together() {
    let problems = load(&STUDY.replace("presses = 2", "presses = 'two'").replace("remember", "remembr")).err().unwrap();
    assert_eq!(Vec::from_iter(problems.iter().map(|problem| problem.line)), [Some(6), Some(7)], "{problems}");
    assert!(load(&STUDY.replace("\"toy\"", "\"toys\"")).err().unwrap().to_string().contains("Did you mean `toy`?"));
}

#[test]
fn the_seed_decides_the_results() {
    let run = |seed| results(play_out(Lab::new(STUDY).start(seed)));
    assert_eq!(run(1), run(1));
    assert_ne!(run(1), run(2));
}

#[test]
fn paused_time_and_presses_never_reach_the_trial() {
    let (lab, mut driver) = (Lab::new(STUDY), Driver::default());
    let mut session = lab.start(0);
    play(&mut session, &mut driver, &[], at(1, Phase::Trial, 0.2));
    play(&mut session, &mut driver, &[Command::Pause("door".into())], |_| true);
    for _ in 0..999 {
        let mut frame = InputFrame::default();
        frame.click(session.time_us(), sightline_tick::Button::Switch(0));
        session.tick(frame);
    }
    assert_eq!((session.progress().paused, session.progress().elapsed_s), (Some("door"), 0.2));
    assert!(session.stage().hums.is_empty() && session.stage().beacon.is_none());
    play(&mut session, &mut driver, &[Command::Resume], at(2, Phase::Instructions, 0.0));
    let (paused, plain) = (close(session), play_out(Lab::new(STUDY).start(0)));
    assert_eq!(*ends(&paused)[0], TrialEnd { paused_ticks: 1000, ..ends(&plain)[0].clone() });
}

#[test]
fn a_trial_that_runs_out_of_time_is_aborted_and_not_done_again() {
    let records = play_out(Lab::new(&STUDY.replace("presses = 2", "presses = 99")).start(0));
    let ends = ends(&records);
    assert_eq!((ends[0].status, ends[0].interrupted, ends[0].ticks), (Status::Aborted, false, toy::LIMIT_TICKS));
    assert_eq!(Vec::from_iter(ends.iter().map(|end| end.trial)), [1, 2, 3, 4]);
}

struct Flaky(Arc<AtomicBool>);

impl io::Write for Flaky {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.sync().map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Disk for Flaky {
    fn sync(&mut self) -> io::Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(io::Error::other("disk full")) } else { Ok(()) }
    }
}

#[test]
fn a_failed_write_pauses_until_the_disk_is_well_and_the_operator_resumes() {
    let (lab, mut driver, full) = (Lab::new(STUDY), Driver::default(), Arc::new(AtomicBool::new(false)));
    let mut session = lab.open("P1", true, 0).unwrap().start_on(equipment(), Box::new(Flaky(full.clone()))).unwrap();
    let failing = |wanted: bool| {
        move |session: &Session| {
            thread::sleep(Duration::from_millis(5));
            session.progress().write_failure.is_some() == wanted
        }
    };
    full.store(true, Ordering::Relaxed);
    play(&mut session, &mut driver, &[], failing(true));
    play(&mut session, &mut driver, &[Command::Resume], |_| true);
    assert!(session.progress().paused.unwrap().contains("disk full"));

    full.store(false, Ordering::Relaxed);
    play(&mut session, &mut driver, &[], failing(false));
    assert!(session.progress().paused.is_some());
    play(&mut session, &mut driver, &[Command::Resume], Session::is_finished);
    full.store(true, Ordering::Relaxed);
    assert!(session.finish().unwrap_err().to_string().contains("disk full"));
}
