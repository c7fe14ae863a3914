//! Downloads and reads the open PDFs of recommended papers.

use std::{
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread,
};

use crate::{
    Setup,
    cache::{Cache, DAY},
    error::{Error, Result},
    net::download_pdf,
    paper::Paper,
    pdf::{Document, Reading},
    progress::{Listener, report},
};

const AT_ONCE: usize = 4;

/// The paper's own PDF. An address may lead to a whole volume or to another paper, whose words are not this one's.
pub(crate) fn fetch(paper: &Paper, setup: &Setup) -> Result<(Vec<u8>, Reading)> {
    let remedy = "Download it in your browser, and open the file.";
    let address = paper.pdf_url.as_ref().ok_or_else(|| Error::failed("no open PDF of this paper is known", remedy))?;
    let bytes = download_pdf(address, &setup.limits)?;
    let reading = Reading::of(&bytes, setup)?;
    let is_own = reading.is_of(paper);
    is_own
        .then_some((bytes, reading))
        .ok_or_else(|| Error::failed("the PDF at its address bears another title", remedy))
}

/// For each paper that has an address, its document or why there is none.
pub(crate) fn documents(
    papers: &[&Paper],
    setup: &Setup,
    cache: &Cache,
    listener: Listener,
) -> Result<Vec<Option<std::result::Result<Document, String>>>> {
    let document = |paper: &Paper| {
        let Some(address) = paper.pdf_url.as_ref().filter(|_| setup.limits.open_pdfs) else { return Ok(None) };
        let key =
            format!("pdf {} {} {address} {}", env!("CARGO_PKG_VERSION"), setup.settings.grobid_url.is_some(), paper.id);
        match cache.get::<std::result::Result<Document, String>>(&key)? {
            // A failure is kept for a day, or each search would wait for it again.
            Some((read, age)) if read.is_ok() || age < DAY => Ok(Some(read)),
            _ => {
                let read = fetch(paper, setup).map(|(_, reading)| reading.document);
                let read = read.map_err(|error| error.to_string().lines().next().unwrap_or_default().to_owned());
                cache.put(&key, &read).map(|()| Some(read))
            }
        }
    };
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || -> Result<Vec<_>> {
        let mut own = Vec::new();
        for (at, paper) in
            std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).map_while(|at| Some((at, papers.get(at)?)))
        {
            if paper.pdf_url.is_some() {
                report(listener, "Reading open PDFs", done.load(Relaxed), papers.len())?;
            }
            own.push((at, document(paper)?));
            done.fetch_add(1, Relaxed);
        }
        Ok(own)
    };
    let mut documents = vec![None; papers.len()];
    thread::scope(|scope| {
        for worker in [(); AT_ONCE].map(|()| scope.spawn(work)) {
            let read =
                worker.join().map_err(|_| Error::failed("reading a PDF crashed", "Search again with --no-pdfs."))??;
            read.into_iter().for_each(|(at, document)| documents[at] = document);
        }
        Ok(documents)
    })
}
