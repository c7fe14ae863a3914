//! A sitting in the Extensible Data Format, version 1.0. Its times are the recording's, and need no further correction.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use sightline_recording::{
    ONSET, Reader, Record, Samples, StreamInfo, gaze_values, marker, pose_values, published_streams,
};

use super::{
    ExportOptions, bids,
    streams::{blocks, is_same},
};
use crate::{folder::Recording, participant::Participant, samples::micros};

#[derive(Clone, Copy)]
enum Tag {
    FileHeader = 1,
    StreamHeader = 2,
    Samples = 3,
    ClockOffset = 4,
    StreamFooter = 6,
}

struct Xdf {
    file: BufWriter<File>,
    is_anonymous: bool,
    /// Each with the number of its samples, and the times of the first and the last.
    streams: Vec<(StreamInfo, usize, [f64; 2])>,
}

/// One that is not among those `written`, in any letter case.
pub(super) fn path(out: &Path, participant: &Participant, sitting: &Recording, written: &[PathBuf]) -> PathBuf {
    let (header, file) = (&sitting.header, |name: &str| out.join(format!("{name}.xdf")));
    let name = format!(
        "{}_{}_{}{}",
        header.study,
        participant.id(),
        header.sitting,
        if header.simulated { "_simulated" } else { "" }
    );
    let name = name.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "_");
    file(&bids::unused(&name, |name| written.iter().any(|other| other.as_os_str().eq_ignore_ascii_case(file(name)))))
}

/// Under another name until it is whole.
pub(super) fn write(
    path: &Path,
    participant: &Participant,
    sitting: &Recording,
    options: &ExportOptions,
) -> io::Result<()> {
    let draft = path.with_added_extension("part");
    let written = File::create(&draft).and_then(|file| {
        let xdf = Xdf { file: BufWriter::new(file), is_anonymous: options.anonymise, streams: Vec::new() };
        xdf.fill(participant, sitting, options)
    });
    written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn element(name: &str, text: impl ToString) -> String {
    let text = sightline_svg::escape(&text.to_string());
    format!("<{name}>{text}</{name}>")
}

fn length(count: usize) -> Vec<u8> {
    u8::try_from(count).map_or_else(|_| [&[8], &(count as u64).to_le_bytes()[..]].concat(), |short| vec![1, short])
}

fn add(samples: &mut Samples, time_us: i64, values: Vec<f32>) {
    samples.times_us.push(time_us);
    samples.numbers.extend(values.into_iter().map(f64::from));
}

impl Xdf {
    fn fill(mut self, participant: &Participant, sitting: &Recording, options: &ExportOptions) -> io::Result<()> {
        let header = &sitting.header;
        let about = [("version", "1.0"), ("study", &header.study), ("participant", participant.id())];
        let about =
            String::from_iter(about.map(|(name, text)| element(name, text))) + &element("simulated", header.simulated);
        self.file.write_all(b"XDF:")?;
        self.info(Tag::FileHeader, &[], &about)?;
        self.own_streams(participant, sitting, !options.without_samples)?;
        for (info, samples) in blocks(sitting, !options.anonymise).take_while(|_| !options.without_samples) {
            self.samples(&info, &samples)?;
        }
        for ((_, count, span), id) in std::mem::take(&mut self.streams).into_iter().zip(1_u32..) {
            // Readers expect the offsets of each stream's clock.
            for time_s in [span[0], span[1].max(span[0] + 1.0)] {
                self.chunk(
                    Tag::ClockOffset,
                    &[&id.to_le_bytes()[..], &time_s.to_le_bytes(), &0_f64.to_le_bytes()].concat(),
                )?;
            }
            let footer = [
                element("first_timestamp", span[0]),
                element("last_timestamp", span[1]),
                element("sample_count", count),
            ];
            self.info(Tag::StreamFooter, &id.to_le_bytes(), &footer.concat())?;
        }
        self.file.flush()
    }

    /// Those that the session could have published.
    fn own_streams(&mut self, participant: &Participant, sitting: &Recording, has_samples: bool) -> io::Result<()> {
        let Ok(reader) = Reader::open(&sitting.path) else { return Ok(()) };
        let ([of_markers, of_gaze, of_poses], mut markers, mut last_gaze_us) =
            (published_streams(), Vec::new(), i64::MIN);
        let mut attempts = participant.attempts.iter().filter(|it| it.header.sitting == sitting.header.sitting);
        for (tick, record) in reader.filter(|(tick, _)| *tick >= sitting.consent_tick) {
            let Record::Inputs(inputs) = record else {
                // The tables' own start of the trial, which may have been made anonymous.
                let start = matches!(record, Record::TrialStart(_)).then(|| attempts.next()).flatten();
                let record = start.map_or(record, |attempt| Record::TrialStart(attempt.start.clone()));
                markers.extend(marker(&record).map(|marker| (micros(tick), marker)));
                continue;
            };
            let [mut gaze, mut poses] = <[Samples; 2]>::default();
            for (_, frame) in inputs.frames() {
                markers.extend(frame.displayed_us.map(|time_us| (time_us as i64, ONSET.into())));
                for sample in frame.samples.iter().filter(|_| has_samples) {
                    let (body, gaze_us) = (&sample.body, sample.time_us as i64 - i64::from(sample.body.gaze_age_us));
                    if gaze_us > last_gaze_us {
                        last_gaze_us = gaze_us;
                        add(&mut gaze, gaze_us, gaze_values(body));
                    }
                    add(&mut poses, sample.time_us as i64 + i64::from(body.lead_us), pose_values(body));
                }
            }
            self.samples(&of_gaze, &gaze)?;
            self.samples(&of_poses, &poses)?;
        }
        markers.sort_by_key(|(time_us, marker)| (*time_us, marker != ONSET));
        let (times_us, texts) = markers.into_iter().unzip();
        self.samples(&of_markers, &Samples { times_us, texts, numbers: Vec::new() })
    }

    fn chunk(&mut self, tag: Tag, content: &[u8]) -> io::Result<()> {
        [&length(content.len() + 2), &(tag as u16).to_le_bytes()[..], content]
            .iter()
            .try_for_each(|it| self.file.write_all(it))
    }

    fn info(&mut self, tag: Tag, id: &[u8], elements: &str) -> io::Result<()> {
        self.chunk(tag, &[id, format!("<?xml version=\"1.0\"?><info>{elements}</info>").as_bytes()].concat())
    }

    fn describe(&self, info: &StreamInfo) -> String {
        let format = if info.is_text {
            "string"
        } else if info.is_double {
            "double64"
        } else {
            "float32"
        };
        let channels = info
            .channels
            .iter()
            .map(|it| format!("<channel>{}{}</channel>", element("label", &it.label), element("unit", &it.unit)));
        // A device may be named after its serial number or its wearer.
        let is_named = !self.is_anonymous || published_streams().contains(info);
        let [name, source_id, hostname] =
            if is_named { [&*info.name, &info.source_id, &info.hostname] } else { [&*info.stream, "", ""] };
        let texts = [
            ("name", name),
            ("type", &info.kind),
            ("channel_format", format),
            ("source_id", source_id),
            ("hostname", hostname),
        ];
        String::from_iter(texts.map(|(name, text)| element(name, text)))
            + &element("channel_count", info.channels.len())
            + &element("nominal_srate", info.rate_hz)
            + &format!(
                "<desc>{}<channels>{}</channels></desc>",
                element("stream", &info.stream),
                String::from_iter(channels)
            )
    }

    fn samples(&mut self, info: &StreamInfo, Samples { times_us, numbers, texts }: &Samples) -> io::Result<()> {
        let times_s = Vec::from_iter(times_us.iter().map(|&time_us| time_us as f64 / 1e6));
        let Some((&first, &last)) = times_s.first().zip(times_s.last()) else { return Ok(()) };
        let is_it = |(known, ..): &(StreamInfo, _, _)| {
            is_same(known, info) && (known.is_double, known.rate_hz) == (info.is_double, info.rate_hz)
        };
        let at = self.streams.iter().position(is_it).unwrap_or(self.streams.len());
        let id = (at as u32 + 1).to_le_bytes();
        if at == self.streams.len() {
            self.info(Tag::StreamHeader, &id, &self.describe(info))?;
            self.streams.push((info.clone(), 0, [first; 2]));
        }
        let (_, count, span) = &mut self.streams[at];
        (*count, span[1]) = (*count + times_s.len(), last);

        let (mut bytes, width) = ([&id[..], &length(times_s.len())].concat(), info.channels.len());
        for (sample, time_s) in times_s.iter().enumerate() {
            bytes.extend([8].into_iter().chain(time_s.to_le_bytes()));
            for &number in numbers.iter().skip(sample * width).take(width) {
                match info.is_double {
                    true => bytes.extend(number.to_le_bytes()),
                    false => bytes.extend((number as f32).to_le_bytes()),
                }
            }
            for text in texts.iter().skip(sample * width).take(width) {
                bytes.extend(length(text.len()).into_iter().chain(text.bytes()));
            }
        }
        self.chunk(Tag::Samples, &bytes)
    }
}
