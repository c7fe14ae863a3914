//! From frames to sentences. It reads no clock, so the same frames and cues give the same sentences.
//!
//! At each cue, all the sound that has no final words yet is transcribed again, with some that has, for context. Words
//! become final when a sentence ends, or when so many wait that the transcription would grow slow.

use std::collections::VecDeque;

use sightline_tick::{Heard, Sentence};

use crate::{
    Error, Recogniser,
    cues::{Cue, Cuer, Pause},
    frames::{FRAME_US, Frame, frames},
    keywords,
    sentences::ends_sentence,
    tape::Tape,
    words::{Placed, mend_seam, place},
};

/// Sound before the first voiced frame, which holds a soft onset.
const LEAD_IN: u64 = frames(300);
/// Context is added up to this length, which the shortest call of the model has room for anyway.
const WITH_CONTEXT: u64 = frames(6400);
/// When more than this waits, the older words become final.
const MOST_OPEN: u64 = frames(5000);
/// That cut is made between these times before the cue: words nearer to it may still change.
const CUT_BEFORE_CUE: [u64; 2] = [frames(3200), frames(720)];
/// The most that one call takes in when catching up.
const LONGEST: u64 = frames(12_000);
/// A full stop in the middle of the sound counts once this much has followed it.
const SEQUEL: u64 = frames(320);
/// Whisper puts a full stop wherever the sound ends. It must be this sure of it at a short and at a clear pause.
const CERTAINTY: [f32; 2] = [0.9, 0.5];
/// Speech with no full stop is parted after about this many words: at a comma, or else anywhere.
const MOST_WORDS: [usize; 2] = [40, 60];

enum Work {
    Cue(Cue),
    Tell(Heard),
}

pub(crate) struct Transcriber<R, T> {
    recogniser: R,
    language: &'static str,
    tell: T,
    cuer: Cuer,
    tape: Tape,
    /// The number of the frame that should come next, once one has come.
    expected: Option<u64>,
    /// What is still to be done, each at its position.
    backlog: VecDeque<(u64, Work)>,
    /// Where sound was cut since the last long pause. The last is where the words that are not final begin.
    cuts: VecDeque<u64>,
    /// The words that are not final, and the position up to which they were heard.
    guess: (Vec<Placed>, u64),
    /// The final words of the open sentence, and their number.
    sentence: (Sentence, usize),
    partial: String,
}

impl<R: Recogniser, T: FnMut(Heard)> Transcriber<R, T> {
    pub(crate) fn new(recogniser: R, language: &'static str, tell: T) -> Self {
        Self {
            recogniser,
            language,
            tell,
            cuer: Cuer::new(),
            tape: Tape::default(),
            expected: None,
            backlog: VecDeque::new(),
            cuts: VecDeque::new(),
            guess: Default::default(),
            sentence: Default::default(),
            partial: String::new(),
        }
    }

    /// Takes in the frame of that number. Frames that were passed over are told as lost.
    pub(crate) fn push(&mut self, number: u64, frame: Frame) {
        self.skip_to(number);
        self.expected = Some(number + 1);
        let (reading, cue) = self.cuer.push(&frame);
        self.tape.push(number, frame, reading);
        self.backlog.extend(cue.map(|cue| (self.tape.end(), Work::Cue(cue))));
    }

    pub(crate) fn skip_to(&mut self, number: u64) {
        if let Some(expected) = self.expected.take_if(|expected| *expected < number) {
            self.break_off();
            let lost = Heard::Lost { start_us: expected * FRAME_US, end_us: number * FRAME_US };
            self.backlog.push_back((self.tape.end(), Work::Tell(lost)));
        }
    }

    /// Ends the sentence where the sound does.
    pub(crate) fn break_off(&mut self) {
        self.backlog.push_back((self.tape.end(), Work::Cue(self.cuer.finish())));
    }

    /// Likewise, and then tells that it has.
    pub(crate) fn break_off_for(&mut self, number: u64) {
        self.break_off();
        self.backlog.push_back((self.tape.end(), Work::Tell(Heard::Settled(number))));
    }

    pub(crate) fn has_work(&self) -> bool {
        !self.backlog.is_empty()
    }

    /// In frames.
    pub(crate) fn backlog(&self) -> u64 {
        self.backlog.front().map_or(0, |(at, _)| self.tape.end() - at)
    }

    /// The time up to which nothing is left to do.
    pub(crate) fn done_us(&self) -> u64 {
        self.tape.time_us(self.tape.end() - self.backlog())
    }

    /// Keeps the words that there are, and tells all the sound after them as lost.
    pub(crate) fn give_up(&mut self) {
        let start_us = self.tape.time_us(if self.cuts.is_empty() { self.tape.start() } else { self.guess.1 });
        self.backlog.clear();
        self.close(self.tape.end());
        self.tape.forget_before(self.tape.end() - 1);
        let end_us = self.done_us();
        (self.tell)(Heard::Lost { start_us, end_us });
    }

    /// Takes the next work, which is at most two calls of the recogniser.
    pub(crate) fn work(&mut self) -> Result<(), Error> {
        match self.next_work() {
            Some((at, Work::Cue(cue))) => self.follow(cue, at)?,
            Some((_, Work::Tell(heard))) => (self.tell)(heard),
            None if self.cuts.is_empty() => self.tape.forget_before(self.tape.end().saturating_sub(WITH_CONTEXT)),
            None => {}
        }
        let words = self.guess.0.iter().map(|word| word.text.as_str());
        let partial = String::from_iter([self.sentence.0.text.as_str()].into_iter().chain(words));
        if partial.trim() != self.partial {
            self.partial = partial.trim().into();
            (self.tell)(Heard::Partial(self.partial.clone()));
        }
        Ok(())
    }

    /// When behind, a transcription is passed over if a later one covers the same sound.
    fn next_work(&mut self) -> Option<(u64, Work)> {
        let is_news = |work: &Work| matches!(work, Work::Cue(Cue { is_news: true, .. }));
        let goes_on = |work: &Work| matches!(work, Work::Cue(cue) if cue.pause != Pause::Long);
        let work = self.backlog.pop_front()?;
        if !is_news(&work.1) || !goes_on(&work.1) {
            return Some(work);
        }
        let limit = self.open_from(work.0) + LONGEST;
        let within_reach = self.backlog.iter().take_while(|(at, work)| *at <= limit && goes_on(work));
        let last = within_reach.enumerate().filter(|(_, (_, work))| is_news(work)).last().map(|(index, _)| index);
        last.and_then(|last| self.backlog.drain(..=last).next_back()).or(Some(work))
    }

    /// Where the words that are not final begin. It opens a sentence if none is open.
    fn open_from(&mut self, at: u64) -> u64 {
        self.cuts.back().copied().unwrap_or_else(|| {
            let onset = self.tape.voiced(0..at).next().unwrap_or(0);
            let from = onset.saturating_sub(LEAD_IN).max(self.tape.start());
            self.cuts.push_back(from);
            self.guess.1 = from;
            from
        })
    }

    fn follow(&mut self, Cue { pause, is_news }: Cue, at: u64) -> Result<(), Error> {
        if is_news {
            self.transcribe(at)?;
            self.settle_sentences(pause);
        }
        let needed = match pause {
            Pause::None => f32::INFINITY,
            Pause::Short => CERTAINTY[0],
            Pause::Clear | Pause::Long => CERTAINTY[1],
        };
        match self.guess.0.last() {
            _ if pause == Pause::Long => self.close(at),
            Some(last) if last.certainty > needed && ends_sentence(&last.text, None) => self.settle_all(),
            _ if is_news => self.settle_older(at),
            // What came was no speech, though it may be the first sound of some.
            _ if self.cuts.is_empty() => self.tape.forget_before(at.saturating_sub(frames(1000))),
            _ => {}
        }
        Ok(())
    }

    fn transcribe(&mut self, at: u64) -> Result<(), Error> {
        let from = self.open_from(at);
        while self.cuts.len() > 1 && self.cuts[0] + WITH_CONTEXT < at {
            self.cuts.pop_front();
        }
        let start = self.cuts[0];
        self.tape.forget_before(start);
        let mut words = place(self.recogniser.recognise(&self.tape.sound(start..at))?, &(start..at), &self.tape);
        if start < from {
            words.drain(..words.iter().take_while(|word| word.is_before(from, &self.tape)).count());
            // Whisper sometimes stops after the first sentence, which here is only the context.
            let heard = words.last().map_or(from, |last| last.next);
            if words.is_empty() || self.tape.voiced(heard..at).count() as u64 > frames(800) {
                words = place(self.recogniser.recognise(&self.tape.sound(from..at))?, &(from..at), &self.tape);
            }
        }
        if self.sentence.1 > 0 {
            mend_seam(&self.guess.0, &mut words);
        }
        if !words.is_empty() {
            self.guess = (words, at);
        }
        Ok(())
    }

    /// Ends each sentence that speech has followed.
    fn settle_sentences(&mut self, pause: Pause) {
        let ended = |this: &Self| {
            let (words, heard) = &this.guess;
            (0..words.len()).find(|&index| {
                let (word, next) = (&words[index], words.get(index + 1));
                // Whisper leaves out a word that has only begun, but after a real end there is a gap.
                let around = word.end.saturating_sub(frames(100))..word.next + frames(200);
                let has_gap = (this.tape.voiced(around.clone()).count() as u64) < around.end - around.start;
                ends_sentence(&word.text, next.map(|next| next.text.as_str()))
                    && word.end + SEQUEL < *heard
                    && (next.is_some() || pause == Pause::None && has_gap)
            })
        };
        while let Some(index) = ended(self) {
            self.settle(index + 1, self.cut_after(index));
            self.finish_sentence();
        }
    }

    /// Cuts long speech at the quietest place between two words.
    fn settle_older(&mut self, at: u64) {
        let from = self.open_from(at);
        if at - from <= MOST_OPEN {
            return;
        }
        let [early, late] = CUT_BEFORE_CUE.map(|before| at.saturating_sub(before));
        let cuts = (1..self.guess.0.len()).map(|count| (count, self.cut_after(count - 1)));
        let level_db = |(_, cut): &(usize, u64)| self.tape.level_db(*cut);
        match cuts.filter(|(_, cut)| (early..late).contains(cut)).min_by(|a, b| level_db(a).total_cmp(&level_db(b))) {
            Some((count, cut)) => self.settle(count, cut),
            // Sound with few words or none, such as music.
            None if at - from > 2 * MOST_OPEN => self.settle(self.guess.0.len(), at),
            None => {}
        }
        let (sentence, words) = &self.sentence;
        if *words >= MOST_WORDS[usize::from(!sentence.text.ends_with([',', ';', ':']))] {
            self.finish_sentence();
        }
    }

    fn cut_after(&self, index: usize) -> u64 {
        let (words, heard) = &self.guess;
        words[index].cut(words.get(index + 1).map_or(*heard, |following| following.end), &self.tape)
    }

    /// Makes the first `count` words of the guess final, and the sound up to `cut`.
    fn settle(&mut self, count: usize, cut: u64) {
        let Some(&from) = self.cuts.back() else { return };
        let cut = cut.max(from);
        self.cuts.push_back(cut);
        if count == 0 {
            return;
        }
        let (sentence, words) = &mut self.sentence;
        if *words == 0 {
            sentence.start_us = self.tape.time_us(self.tape.voiced(from..cut).next().unwrap_or(from));
        }
        let last = self.tape.voiced(from..cut).next_back().unwrap_or(cut.saturating_sub(1).max(from));
        sentence.end_us = self.tape.time_us(last) + FRAME_US;
        sentence.text.extend(self.guess.0.drain(..count).map(|word| word.text));
        *words += count;
    }

    fn settle_all(&mut self) {
        self.settle(self.guess.0.len(), self.guess.1);
        self.finish_sentence();
    }

    fn close(&mut self, at: u64) {
        self.settle_all();
        self.cuts.clear();
        self.tape.forget_before(at.saturating_sub(LEAD_IN));
    }

    fn finish_sentence(&mut self) {
        let (sentence, _) = std::mem::take(&mut self.sentence);
        let mut letters = sentence.text.trim().chars();
        if let Some(first) = letters.next() {
            let text = String::from_iter(first.to_uppercase().chain(letters));
            (self.tell)(Heard::Sentence(Sentence { keywords: keywords(&text, self.language), text, ..sentence }));
        }
    }
}
