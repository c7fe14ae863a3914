//! The moment at a tick, however one gets there.

use std::{fs, time::Duration};

use bevy_math::Vec3;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sightline_recording::Ending;
use sightline_replay::{Moment, Playhead, Replay, clock};
use sightline_tick::{Body, Pose, Stage, Thing};

use crate::{Tape, frame};

const TICKS: u64 = 12_000;

/// Things that come, go and move, and a head that has up to three samples a tick and none for a minute.
fn eventful() -> (Tape, Vec<Moment>) {
    let (mut rng, mut live, mut truth) = (ChaCha8Rng::seed_from_u64(4), Moment::default(), Vec::new());
    let tape = Tape::new(|recorder| {
        for tick in 0..TICKS {
            let mut place = || Pose::upright(Vec3::X * f32::from(rng.random_range(0..4_u8)) / 16.0, 0.0);
            let (heads, pose) = ([place(), place(), place()], place());
            let count = if tick < 5 || (3000..8400).contains(&tick) { 0 } else { rng.random_range(0..4) };
            let frame = frame(heads[..count].iter().map(|&head| Body { head: Some(head), ..Body::default() }));
            live.body = frame.samples.last().map_or(live.body, |sample| sample.body);
            let id = rng.random_range(0..12);
            live.stage.things.retain(|thing| thing.id != id);
            live.stage.things.extend(rng.random_bool(0.8).then(|| Thing::new(id, "cube".into(), pose)));
            recorder.input(tick, frame);
            if tick % 3 == 0 {
                recorder.stage(tick, &live.stage);
            }
            truth.push(live.clone());
        }
    });
    (tape, truth)
}

fn sorted(mut moment: Moment) -> Moment {
    moment.stage.things.sort_by_key(|thing| thing.id);
    moment
}

#[test]
fn seeking_and_playing_at_any_frame_rate_give_what_was_recorded() {
    let (tape, truth) = eventful();
    let mut replay = tape.open();
    assert_eq!((replay.ticks(), replay.ending()), (TICKS, &Ending::Complete));
    let played: Vec<Moment> = (0..TICKS).map(|tick| replay.moment(tick).unwrap()).collect();
    for (tick, (played, truth)) in played.iter().zip(truth).enumerate() {
        assert!(played.body == truth.body && (tick % 3 > 0 || sorted(played.clone()) == sorted(truth)), "{tick}");
    }

    let mut rng = ChaCha8Rng::seed_from_u64(5);
    for tick in (0..300).map(|_| rng.random_range(0..TICKS)).chain((880..920).rev()) {
        assert!(replay.moment(tick).unwrap() == played[tick as usize], "{tick}");
    }
    for (rate_hz, speed, frames, reaches) in [(5, 16.0, 40, 11_520), (144, 0.1, 1440, 90), (60, 1.0, 1800, 2700)] {
        let (mut replay, mut playhead) = (tape.open(), Playhead::new(TICKS));
        playhead.set_speed(speed);
        playhead.set_playing(true);
        for _ in 0..frames {
            playhead.advance(Duration::from_nanos(1_000_000_000_u64.div_ceil(rate_hz)));
            assert!(replay.moment(playhead.tick()).unwrap() == played[playhead.tick() as usize]);
        }
        assert_eq!(playhead.tick(), reaches);
    }
}

#[test]
fn the_stage_is_the_same_whether_none_some_or_all_of_it_is_held() {
    let (tape, _) = eventful();
    let mut plain = tape.open();
    let mut holding = [30_000, usize::MAX].map(|bytes| Replay::open_holding(&tape.path(), bytes).unwrap());
    for tick in (0..TICKS).chain((0..TICKS).rev().step_by(101)) {
        for replay in &mut holding {
            assert!(replay.stage(tick).unwrap() == plain.stage(tick).unwrap(), "{tick}");
        }
    }
}

#[test]
fn a_cut_file_plays_up_to_there_and_a_damaged_one_to_its_end() {
    let (tape, _) = eventful();
    let (bytes, mut whole) = (fs::read(tape.path()).unwrap(), tape.open());
    let mut changed = bytes.clone();
    // Within a chunk: damage to the index between two of them is reported too, but loses no record.
    let chunk = (bytes.len() / 2..).find(|&at| bytes[at..].starts_with(b"zstd")).unwrap();
    changed[chunk + 32..][..64].fill(0x5a);
    let broken = Tape::new(|_| {});
    for (bytes, is_cut) in [(&bytes[..bytes.len() / 2], true), (&changed[..], false)] {
        fs::write(broken.path(), bytes).unwrap();
        let mut replay = broken.open();
        assert!(if is_cut { *replay.ending() == Ending::Cut } else { matches!(replay.ending(), Ending::Damaged(_)) });
        assert!(if is_cut { (1000..TICKS).contains(&replay.ticks()) } else { replay.ticks() == TICKS });
        assert_eq!(replay.story().marks().iter().filter(|mark| mark.matches("damaged")).count(), usize::from(!is_cut));
        assert!(replay.scene().is_ok());
        let tick = replay.ticks() / 3 * 3 - 3;
        assert!(replay.moment(tick).unwrap() == whole.moment(tick).unwrap());
        assert!(replay.moment(u64::from(u32::MAX)).is_ok());
    }
    fs::File::options().write(true).open(tape.path()).unwrap().set_len(100).unwrap();
    assert!(whole.moment(TICKS / 4 * 3).unwrap_err().to_string().contains("cannot be read"));
}

#[test]
fn things_glide_between_stored_stages_unless_they_leap() {
    let at = |x: f32| Thing::new(1, "cube".into(), Pose::upright(Vec3::X * x, 0.0));
    let tape = Tape::new(|recorder| {
        (0..9).for_each(|tick| recorder.input(tick, frame([])));
        for (tick, x) in [(0, 0.0), (3, 0.03), (6, 1.0)] {
            recorder.stage(tick, &Stage { things: vec![at(x)], ..Stage::default() });
        }
    });
    let mut replay = tape.open();
    let centimetres = (0..9).map(|tick| (replay.moment(tick).unwrap().stage.things[0].pose.position.x * 100.0).round());
    assert_eq!(Vec::from_iter(centimetres), [0.0, 1.0, 2.0, 3.0, 3.0, 3.0, 100.0, 100.0, 100.0]);
}

#[test]
fn the_playhead_keeps_within_its_recording_and_its_speeds() {
    let mut playhead = Playhead::new(100);
    playhead.set_speed(99.0);
    playhead.skip(-5);
    playhead.advance(Duration::from_secs(1));
    assert_eq!((playhead.tick(), playhead.speed()), (0, 16.0));
    playhead.set_playing(true);
    playhead.advance(Duration::from_secs(1));
    assert_eq!((playhead.tick(), playhead.is_playing()), (99, false));
    playhead.set_playing(true);
    assert_eq!(playhead.tick(), 0);
    assert!((0..3_240_000).step_by(7).all(|tick| Playhead::tick_at(sightline_tick::seconds(tick)) == tick));
    assert_eq!([clock(5399, 2), clock(9, 1), clock(324_450, 0)], ["0:59.98", "0:00.1", "1:00:05"]);
}

#[test]
fn version_1_still_plays() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../study/recording/tests/fixtures/version-1.mcap");
    let mut replay = sightline_replay::Replay::open(path.as_ref()).unwrap();
    assert!(replay.scene().unwrap().model("ball").is_some());
    let last = replay.story().trials()[0].ticks.end - 1;
    let Moment { stage, body } = replay.moment(last).unwrap();
    assert_eq!((&*stage.things[0].model, body.head.unwrap().position), ("ball", Vec3::new(1.0, 1.6, 2.0)));
    assert_eq!(replay.soundtrack().speech_from(sightline_tick::seconds(last)).unwrap().samples[..3], [0, 258, -2]);
}
