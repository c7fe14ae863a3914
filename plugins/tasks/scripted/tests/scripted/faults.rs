//! A script that raises, hangs or dies pauses its trial, and nothing is lost.

use sightline_tick::{Button, Command};

use crate::{Bench, IMPORTS, folder};

/// A script that does `fault` in its first attempt only, on its line 9.
fn failing(fault: &str) -> Bench {
    let script = format!(
        "{IMPORTS}import os, threading\n@task(Measure('a'), patience_s=2)\ndef run(trial):\n    trial.wait_for(Press())\n    \
         trial.measure(a=7); trial.event('before'); trial.show('ball')\n    if not os.path.exists('once'):\n        \
         open('once', 'w').close()\n        {fault}\n    trial.wait(0.1)"
    );
    let mut bench = Bench::of(folder(&script, ""));
    bench.press(Button::Ask);
    bench.ticks(3);
    bench
}

fn reason(bench: &Bench) -> &str {
    bench.session.progress().paused.unwrap()
}

#[test]
fn each_fault_names_its_line_cannot_be_resumed_and_can_be_redone() {
    let faults = [
        ("1 / 0", "mine.py:9: ZeroDivisionError: division by zero"),
        ("raise SystemExit(3)", "mine.py:9: SystemExit: 3"),
        ("input()", "mine.py:9: EOFError"),
        ("trial.show('bal' + '')", "mine.py:9: ValueError: there is no model `bal`. Did you mean `ball`?"),
        ("trial.show('ball', (0, float('nan'), 0))", "mine.py:9: ValueError: `at` is nan"),
        ("while True: trial.event('flood')", "mine.py:9: RuntimeError: 10000 commands were given without a wait"),
        ("while True: pass", "has not answered for 2 s, and is at mine.py:9."),
        ("os._exit(1)", "mine.py: Python ended without an answer"),
    ];
    for (fault, told) in faults {
        let mut bench = failing(fault);
        assert!(reason(&bench).contains(told), "{}", reason(&bench));
        bench.order(Command::Resume);
        assert!(reason(&bench).contains(told));
        bench.order(Command::Redo);
        bench.order(Command::Resume);
        while bench.session.trial().is_none() {
            let frame = sightline_session::Driver::default().frame(&bench.session);
            let panel = &bench.session.stage().panels[0];
            let start = panel.point(panel.widgets.last().unwrap().rect.center());
            bench.body.head = frame.samples[0].body.head;
            bench.look(start);
            bench.ticks(30);
            bench.press(Button::Select);
        }
        bench.ticks(5);
        bench.press(Button::Ask);
        bench.ticks(12);
        assert_eq!((bench.session.trial_number(), bench.session.progress().paused), (2, None), "{fault}");
    }
}

#[test]
fn what_was_recorded_before_an_exception_is_kept_and_what_was_to_be_shown_is_not() {
    let mut bench = failing("1 / 0");
    assert_eq!((bench.events("task_before").len(), bench.events("stimulus_shown").len()), (1, 0));
    bench.order(Command::Skip);
    assert_eq!(bench.measures()["a"], 7.0);
}

#[test]
fn a_script_that_answers_after_all_can_be_resumed() {
    let mut bench = failing("while not os.path.exists('go'): threading.Event().wait(0.01)");
    assert!(reason(&bench).contains("mine.py:9"));
    std::fs::write(bench.folder.path().join("go"), "").unwrap();
    while bench.session.progress().paused.is_some() {
        std::thread::sleep(std::time::Duration::from_millis(20));
        bench.order(Command::Resume);
    }
    assert_eq!(bench.measures()["a"], 7.0);
}

#[test]
fn a_trial_that_runs_out_of_time_keeps_its_measures_and_the_next_starts_afresh() {
    let script = "@task(Measure('a'))\ndef run(trial):\n    trial.measure(a=trial.number)\n    try:\n        \
                  trial.wait_for(Press())\n    except Exception:\n        trial.event('caught')";
    let mut bench = Bench::of(folder(&[IMPORTS, script].concat(), "settings.time_limit_s = 0.5"));
    bench.ticks(50);
    assert_eq!(bench.session.trial().unwrap().outcome().measures["a"], 2.0);
    assert_eq!((bench.measures()["a"], bench.events("task_caught").len()), (1.0, 0));
}
