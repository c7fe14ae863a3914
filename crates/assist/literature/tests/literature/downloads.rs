//! Open PDFs, and the guard on their addresses. Nothing is sent but to the test's own server.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread,
    time::Duration,
};

use axum::response::IntoResponse;
use sightline_literature::{Findings, Limits};

use crate::{
    Lab, assert_says,
    mock::{Mock, reply},
    query,
    sample::{self, CLIP},
};

#[test]
fn only_public_addresses_are_admitted() {
    let admits = |address: &str| (Limits::default().admits)(address.parse().unwrap());
    let refused = "0.0.0.0 0.1.2.3 127.0.0.1 127.9.9.9 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 \
        100.64.0.1 192.0.0.8 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fc00::1 fd00:ec2::254 ff02::1 \
        ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::7f00:1 2002:7f00:1:: 2001::1";
    assert_eq!(Vec::from_iter(refused.split(' ').filter(|address| admits(address))), [""; 0]);
    assert!("1.1.1.1 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:1.1.1.1 64:ff9b::101:101".split(' ').all(admits));
}

/// Gives the papers from `p1` on these addresses.
fn search(lab: &mut Lab, addresses: &[String]) -> Findings {
    lab.setup.limits.open_pdfs = true;
    for (address, at) in addresses.iter().zip(1..) {
        lab.rewrite("papers.jsonl", |text| {
            text.replace(&format!("\"id\":\"p{at}\""), &format!("\"id\":\"p{at}\",\"pdf_url\":\"{address}\""))
        });
    }
    query(CLIP, &["p0"]).run(&lab.setup, &|_| true).unwrap()
}

#[test]
fn this_machine_is_refused_however_it_is_spelt() {
    let mock = Mock::start(|_| reply(200, "%PDF-1.4"));
    let spellings = ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"];
    let found = search(&mut Lab::new(), &spellings.map(|host| mock.address.replace("127.0.0.1", host)));
    assert_says(
        found.notices.concat(),
        "5 of the open PDFs could not be used. The first: the PDF was not downloaded: its address is local or private",
    );
    assert_eq!(mock.asked().len(), 0);
}

#[test]
fn a_redirect_is_judged_anew() {
    static IS_FIRST: AtomicBool = AtomicBool::new(true);
    let inner = Mock::start(|_| reply(200, "%PDF-1.4"));
    let target = inner.address.clone();
    let outer = Mock::start(move |_| ([("location", target.clone())], reply(302, "")).into_response());
    let mut lab = Lab::new();
    lab.setup.limits.admits = |_| IS_FIRST.swap(false, Relaxed);
    assert_says(search(&mut lab, std::slice::from_ref(&outer.address)).notices.concat(), "local or private");
    assert_eq!([outer.asked().len(), inner.asked().len()], [1, 0]);
}

#[test]
fn contexts_come_from_a_papers_own_open_pdf_within_limits() {
    let mock = Mock::start(|asked| match asked.url.path() {
        "/moved" => ([("location", "/own")], reply(302, "")).into_response(),
        "/own" => sample::paper(sample::papers()[1][0]).into_response(),
        "/other" => sample::paper("Some Other Paper Altogether").into_response(),
        "/large" => [sample::paper(sample::papers()[3][0]), vec![b' '; 2 << 20]].concat().into_response(),
        "/slow" => {
            thread::sleep(Duration::from_secs(7));
            sample::paper(sample::papers()[4][0]).into_response()
        }
        _ => reply(200, "<html>Buy this article</html>"),
    });
    let mut lab = Lab::new();
    lab.setup.limits = Limits {
        admits: |address| address.is_loopback(),
        pdf_bytes: 1 << 20,
        pdf_time: Duration::from_secs(6),
        ..lab.setup.limits
    };
    let found =
        search(&mut lab, &["moved", "other", "large", "slow", "page"].map(|path| format!("{}/{path}", mock.address)));
    assert_says(found.notices.concat(), "4 of the open PDFs could not be used");
    let read =
        Vec::from_iter(found.threads.iter().flat_map(|thread| thread.all_excerpts()).filter(|it| it.page.is_some()));
    assert!(read.iter().all(|it| it.paper == "p1" && it.section == "2 Related Work"), "{read:?}");
    assert_eq!(read.iter().find(|it| it.text.starts_with("Selecting by gaze")).unwrap().cites, ["p0", "p1", "p3"]);
    assert_eq!(mock.asked().len(), 6);
    assert_eq!((search(&mut lab, &[]), mock.asked().len()), (found, 0));
}
