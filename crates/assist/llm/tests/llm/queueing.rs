//! Priorities, deadlines, cancellation and the queue's bound, behind a server that has stalled.

use std::time::Duration;

use sightline_llm::{Jobs, MAX_REQUESTS, Settings};
use sightline_tick::{Fault, Priority, Reply, Request};

use crate::{
    answers, failure, request,
    server::{Act, Server, error, events, text},
};

fn at(priority: Priority, words: &str) -> Request {
    let mut request = request(words);
    request.priority = priority;
    request
}

/// Request 0 is at the server, which fails all later ones at once.
fn stalled(priority: Priority) -> (Server, Jobs) {
    let server = Server::start(&[Act::Stall(events(&[text("Well")])), error(401, "invalid_api_key")]);
    let mut jobs = Jobs::new(&server.settings());
    jobs.ask(0, at(priority, "first"));
    server.next();
    (server, jobs)
}

fn order(jobs: &mut Jobs) -> Vec<u64> {
    answers(jobs).0.into_iter().map(|(id, _)| id).collect()
}

#[test]
fn the_urgent_go_first_and_the_cancelled_never() {
    let (server, mut jobs) = stalled(Priority::Normal);
    let priorities = [Priority::Background, Priority::Normal, Priority::Urgent, Priority::Normal, Priority::Urgent];
    (1..).zip(priorities).for_each(|(id, priority)| jobs.ask(id, at(priority, "later")));
    jobs.cancel(5);
    jobs.cancel(0);
    assert_eq!(order(&mut jobs), [3, 2, 4, 1]);
    server.await_hang_up();
    assert_eq!(server.seen.len(), 4);
}

#[test]
fn a_background_request_gives_way_and_starts_again() {
    let (server, mut jobs) = stalled(Priority::Background);
    jobs.ask(1, request("second"));
    let (answers, streamed) = answers(&mut jobs);
    assert_eq!(Vec::from_iter(answers.iter().map(|(id, it)| (*id, it.cost.attempts))), [(1, 1), (0, 2)]);
    assert_eq!(streamed, "");
    server.await_hang_up();
}

#[test]
fn a_number_used_again_hears_nothing_of_its_first_request() {
    let (server, mut jobs) = stalled(Priority::Normal);
    jobs.ask(0, request("again"));
    let (answers, streamed) = answers(&mut jobs);
    assert_eq!((answers.len(), failure(&answers[0].1).fault, streamed.as_str()), (1, Fault::Key, ""));
    assert_eq!(server.next().body["messages"][0]["content"], "again");
}

#[test]
fn a_deadline_runs_in_the_queue_and_dropping_hangs_up() {
    let (server, mut jobs) = stalled(Priority::Normal);
    assert_eq!(jobs.wait(), Some(Reply::Text(0, "Well".into())));
    let mut hasty = request("hasty");
    hasty.deadline = Duration::from_millis(50);
    jobs.ask(1, hasty);
    let Some(Reply::Done(1, answer)) = jobs.wait() else { panic!("the hasty request did not end") };
    assert_eq!((failure(&answer).fault, answer.cost.attempts), (Fault::Deadline, 0));
    assert!(answer.cost.latency_us >= 50_000);
    drop(jobs);
    server.await_hang_up();
}

#[test]
fn a_full_queue_sheds_what_matters_least() {
    let (_server, mut jobs) = stalled(Priority::Normal);
    assert!(matches!(jobs.wait(), Some(Reply::Text(..))));
    jobs.ask(1, at(Priority::Background, "idle"));
    (2..MAX_REQUESTS as u64).for_each(|id| jobs.ask(id, request("usual")));
    jobs.ask(100, request("takes the idle one's place"));
    jobs.ask(101, request("finds none"));
    jobs.ask(102, at(Priority::Urgent, "takes the newest one's"));
    for shed in [1, 101, 100] {
        let Some(Reply::Done(id, answer)) = jobs.wait() else { panic!("{shed} was kept") };
        assert_eq!((id, failure(&answer).fault), (shed, Fault::Crowded));
    }
    assert_eq!(jobs.pending(), MAX_REQUESTS);
}

#[test]
fn a_setting_sends_several_at_once() {
    let server = Server::start(&[Act::Stall(Vec::new())]);
    let mut jobs = Jobs::new(&Settings { parallel_requests: Some(3), ..server.settings() });
    (0..3).for_each(|id| jobs.ask(id, request("together")));
    (0..3).for_each(|_| drop(server.next()));
    assert_eq!(jobs.poll(), None);
}
