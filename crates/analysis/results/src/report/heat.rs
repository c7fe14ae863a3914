//! Heat maps: where people looked in each condition, pooled over participants and on one scale.

use std::{
    collections::BTreeSet,
    f32::consts::{FRAC_PI_2, TAU},
    sync::Arc,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use bevy_math::{Quat, UVec2, Vec2, Vec3, Vec3Swizzles, ops};
use sightline_replay::View;
use sightline_scene::Stimulus;
use sightline_stats::fixed;
use sightline_svg::{INK, Svg, fitted};
use sightline_tick::Pose;

use super::{
    Part, counted, distinct,
    landing::Landed,
    measures,
    page::{Block, Entry},
};
use crate::participant::Attempt;

const MOST_MAPS: usize = 16;
const MOST_STIMULI: usize = 40;
const WIDTH: f32 = 720.0;
const GAP: f32 = 8.0;
/// Pixels to each of the figure's units.
const SHARPNESS: f32 = 1.25;
/// People who stay this near to one spot get the view from there, and others a plan.
const STAYING_M: f32 = 0.5;
/// A plan is also for those who often look further aside than that view reaches.
const WIDEST_DEG: f32 = 56.0;
/// The plan shows what is below this height: worktops and tables, but no hood or cupboard above them.
const CUT_M: f32 = 1.2;
/// How far around it a sample counts, in a plan and in a view.
const REACH_M: f32 = 0.1;
const REACH_DEG: f32 = 2.0;
/// A map is cropped to leave out this share of the gaze on each side.
const CROPPED: f32 = 0.005;
/// From the least to the most, growing darker all the way, so that it reads in grey too.
const RAMP: [[f32; 3]; 5] =
    [[255.0, 255.0, 255.0], [255.0, 232.0, 130.0], [255.0, 165.0, 50.0], [235.0, 70.0, 35.0], [165.0, 15.0, 70.0]];

/// One participant's gaze in one attempt.
struct Source<'a> {
    member: usize,
    attempt: &'a Attempt,
    landed: &'a Landed,
}

/// How a map shows the room.
struct Projection {
    view: View,
    /// The eyes, if it is a panorama that is unrolled round them. Its view is then in radians, and not in metres.
    unrolled_from: Option<Pose>,
    /// How many such maps fit side by side.
    in_row: usize,
}

impl Projection {
    fn place(&self, point: Vec3) -> Option<Vec2> {
        self.view.place(
            self.unrolled_from
                .map_or(point, |eyes| (turned(eyes.inverse().point(point)) * Vec2::new(-1.0, 1.0)).extend(0.0)),
        )
    }

    fn is_plan(&self) -> bool {
        !self.view.has_perspective && self.unrolled_from.is_none()
    }
}

/// To the left and up from -z.
fn turned(to: Vec3) -> Vec2 {
    Vec2::new(ops::atan2(-to.x, -to.z), ops::atan2(to.y, to.xz().length()))
}

/// One condition's.
struct Map {
    title: String,
    /// For each pixel, the mean over the participants of the share of their gaze that was within reach of it.
    shares: Vec<f32>,
}

/// An entry for each stimulus in each scene. There is only one scene, unless it was changed during the study.
pub(super) fn entries(part: &Part) -> Vec<Entry> {
    let mut scenes = Vec::<Vec<Source>>::new();
    for (member, own) in part.members.iter().enumerate() {
        for &(at, attempt) in own.outcomes.iter().filter(|(_, attempt)| attempt.analysed) {
            let Some(landed) = own.tracking.get(at).and_then(|it| it.landed.as_ref()) else { continue };
            let is_same = |it: &Landed| Arc::ptr_eq(&it.scene, &landed.scene) && it.stimulus == landed.stimulus;
            match scenes.iter_mut().find(|sources| is_same(sources[0].landed)) {
                Some(sources) => sources.push(Source { member, attempt, landed }),
                None => scenes.push(vec![Source { member, attempt, landed }]),
            }
        }
    }
    let versions = distinct(scenes.iter().map(|sources| Arc::as_ptr(&sources[0].landed.scene)));
    let title = |landed: &Landed| {
        let version = versions.iter().position(|it| *it == Arc::as_ptr(&landed.scene)).filter(|_| versions.len() > 1);
        let version = version.map(|at| format!(", in version {} of the scene", at + 1)).unwrap_or_default();
        format!(
            "Where people looked{}{version}",
            String::from_iter(landed.stimulus.iter().map(|it| format!(" at {it}")))
        )
    };
    let rest = scenes.len().saturating_sub(MOST_STIMULI);
    let rest =
        (rest > 0).then(|| Entry::new("", [Block::aside(format!("The maps of {rest} more stimuli are left out."))]));
    let maps = scenes.iter().take(MOST_STIMULI).filter_map(|sources| entry(part, sources, title(sources[0].landed)));
    maps.chain(rest).collect()
}

fn entry(part: &Part, sources: &[Source], title: String) -> Option<Entry> {
    let looks = Vec::from_iter(sources.iter().flat_map(|source| &source.landed.looks).copied());
    let (Landed { scene, stage, stimulus, .. }, first) = (sources[0].landed, sources[0].landed);
    let projection = (!looks.is_empty()).then(|| projection(&looks, first))?;
    let (blocks, mut places) = (part.blocks(), distinct(sources.iter().map(|source| source.attempt.place())));
    if places.len() > MOST_MAPS {
        return Some(Entry::new(title, [Block::aside(format!("Heat maps take at most {MOST_MAPS} conditions."))]));
    }
    places.sort_by_key(|place| (blocks.iter().position(|block| place.split('/').next() == Some(block)), place.clone()));
    let maps = Vec::from_iter(places.iter().map(|place| {
        let name = place.split_once('/').filter(|_| blocks.len() == 1).map_or(&**place, |(_, condition)| condition);
        Map::of(name, &Vec::from_iter(sources.iter().filter(|source| source.attempt.place() == *place)), &projection)
    }));
    let most = maps.iter().flat_map(|map| &map.shares).fold(f32::MIN_POSITIVE, |most, &share| most.max(share));
    let panorama = stimulus.as_ref().filter(|_| projection.unrolled_from.is_some());
    let room = panorama.map_or_else(|| projection.view.sketch(scene, stage), |it| projection.view.unrolled(scene, it));

    let (how, reach) = match projection.is_plan() {
        false if panorama.is_some() => {
            ("The photo is unrolled, with straight ahead in its middle.".into(), format!("{REACH_DEG}°"))
        }
        false => ("It is seen from where the participants’ eyes were on average.".into(), format!("{REACH_DEG}°")),
        true => (
            format!("The room is seen from above and cut off at {CUT_M} m. Gaze at any height is drawn straight down."),
            format!("{:.0} cm", REACH_M * 100.0),
        ),
    };
    let gaze = BTreeSet::from_iter(sources.iter().flat_map(|source| source.attempt.gaze_source.split('+')));
    let about = format!(
        "The gaze of the analysed trials, with each participant counting equally and all maps on one scale. {how} \
         Things are drawn where they stood at the start of one trial. Gaze on a heads-up display is not on the map. \
         Source of the gaze: {}.",
        Vec::from_iter(gaze).join(", ")
    );
    let figures = maps.chunks(projection.in_row).enumerate().map(|(at, maps)| {
        let svg = draw(maps, &projection, &room, (most, &reach), part.header.simulated);
        Block::figure(svg, &measures::file_name(part, &format!("{title} {}", at + 1)), "")
    });
    let blocks = Vec::from_iter([Block::aside(about)].into_iter().chain(figures));
    Some(Entry::new(title, blocks))
}

/// One that shows nearly all of the gaze.
fn projection(looks: &[[Vec3; 2]], landed: &Landed) -> Projection {
    let eyes = looks.iter().map(|[eyes, _]| eyes.as_dvec3()).sum::<bevy_math::DVec3>().as_vec3() / looks.len() as f32;
    if landed.stimulus.as_ref().is_some_and(|model| landed.scene.stimulus(model) == Some(Stimulus::Panorama)) {
        let (width, unrolled_from) = (WIDTH * SHARPNESS, Some(Pose::new(eyes, landed.scene.room().start.rotation)));
        let size = Vec2::new(width, width / 2.0).as_uvec2();
        let view = View { camera: Pose::default(), size, scale: width / TAU, has_perspective: false };
        return Projection { view, unrolled_from, in_row: 1 };
    }
    // Angles count from the mean direction, so that they do not wrap around in the middle of the gaze.
    let mean = Quat::from_rotation_y(turned(looks.iter().map(|[_, at]| (at - eyes).normalize_or_zero()).sum()).x);
    let angles = Vec::from_iter(looks.iter().map(|[_, point]| turned(mean.inverse() * (point - eyes))));
    let has_perspective = quantile(looks.iter().map(|[own, _]| own.xz().distance(eyes.xz())), 0.95) < STAYING_M
        && quantile(angles.iter().map(|angles| angles.x.abs()), 0.8) < WIDEST_DEG.to_radians();
    let (camera, extent) = if has_perspective {
        let bound = |axis: usize, share| quantile(angles.iter().map(|angles| angles[axis]), share);
        let [yaw, pitch] = [0, 1].map(|axis| bound(axis, 0.02).midpoint(bound(axis, 0.98)));
        let camera = Pose::new(eyes, mean * Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch));
        let seen = || looks.iter().map(|[_, point]| camera.inverse().point(*point));
        let [across, up] = [0, 1].map(|axis| quantile(seen().map(|at| at[axis].abs() / (-at.z).max(0.01)), 0.98));
        let width = (2.5 * across.max(1.5 * up)).clamp(0.8, 3.0);
        (camera, Vec2::new(width, width / 1.5))
    } else {
        let inside =
            landed.stimulus.as_ref().and_then(|it| landed.scene.room_of(it)).unwrap_or(landed.scene.room()).inside;
        let bound = |share| Vec2::from([0, 2].map(|axis| quantile(looks.iter().map(|[_, at]| at[axis]), share)));
        let min = (bound(CROPPED) - 0.5).max(inside.min.xz() - REACH_M);
        let max = (bound(1.0 - CROPPED) + 0.5).min(inside.max.xz() + REACH_M);
        let (middle, extent) = (min.midpoint(max), (max - min).max(Vec2::ONE));
        let camera = Pose::new(Vec3::new(middle.x, inside.min.y + CUT_M, middle.y), Quat::from_rotation_x(-FRAC_PI_2));
        (camera, extent.with_x(extent.x.max(extent.y / 1.5)))
    };
    let in_row = if extent.x > 1.55 * extent.y { 1 } else { 2 };
    let scale = ((WIDTH + GAP) / in_row as f32 - GAP) * SHARPNESS / extent.x;
    let size = (extent * scale).round().as_uvec2().max(UVec2::ONE);
    Projection { view: View { camera, size, scale, has_perspective }, unrolled_from: None, in_row }
}

/// Of some numbers.
fn quantile(numbers: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut numbers = Vec::from_iter(numbers);
    let at = ((numbers.len() - 1) as f32 * share) as usize;
    *numbers.select_nth_unstable_by(at, f32::total_cmp).1
}

impl Map {
    /// A participant's `sources` are next to each other.
    fn of(name: &str, sources: &[&Source], projection @ Projection { view, .. }: &Projection) -> Self {
        let people = Vec::from_iter(sources.chunk_by(|a, b| a.member == b.member));
        let (mut shares, mut shown) = (vec![0.0; view.size.element_product() as usize], 0.0);
        for own in &people {
            let weight = 1.0 / (people.len() * own.iter().map(|source| source.landed.samples).sum::<usize>()) as f32;
            let places =
                own.iter().flat_map(|source| &source.landed.looks).filter_map(|[_, point]| projection.place(*point));
            for at in places.filter(|at| at.min_element() >= 0.0 && at.cmplt(view.size.as_vec2()).all()) {
                shares[at.y as usize * view.size.x as usize + at.x as usize] += weight;
                shown += f64::from(weight);
            }
        }
        let reach = view.scale * if projection.is_plan() { REACH_M } else { REACH_DEG.to_radians() };
        let (who, percent) = (counted(people.len(), "participant"), fixed(100.0 * shown, 0));
        Self { title: format!("{name} ({who}, {percent}% of their gaze)"), shares: spread(&shares, view.size, reach) }
    }
}

/// Turns each pixel into a bell of its own height, which covers as much as a disc with the radius `reach` would.
fn spread(pixels: &[f32], size: UVec2, reach: f32) -> Vec<f32> {
    let bell = Vec::from_iter((0..=(2.5 * reach) as usize).map(|step| ops::exp(-(step as f32 / reach).powi(2))));
    let (width, height) = (size.x as usize, size.y as usize);
    let along = |pixels: &[f32], stride: usize, length: usize| {
        let mut spread = vec![0.0; pixels.len()];
        for (at, value) in pixels.iter().enumerate().filter(|(_, value)| **value > 0.0) {
            let own = at / stride % length;
            for other in own.saturating_sub(bell.len() - 1)..length.min(own + bell.len()) {
                spread[at + other * stride - own * stride] += value * bell[other.abs_diff(own)];
            }
        }
        spread
    };
    along(&along(pixels, width, height), 1, width)
}

/// `most` is the share at the top of the scale, whose colours go by the square root so that glances show.
fn draw(
    maps: &[Map],
    projection @ Projection { view, .. }: &Projection,
    room: &[f32],
    (most, reach): (f32, &str),
    simulated: bool,
) -> String {
    let (mut svg, top) = (Svg::new(), if simulated { 38.0 } else { 22.0 });
    let [wide, tall] = (view.size.as_vec2() / SHARPNESS).to_array().map(f64::from);
    for (at, map) in maps.iter().enumerate() {
        let left = at as f64 * (wide + f64::from(GAP));
        svg.text([left, top - 11.0], "start", &fitted(&map.title, wide));
        // The heat tints the room and does not cover it.
        let pixel = |(share, lightness): (&f32, &f32)| {
            (colour((share / most).sqrt()) * (0.55 + 0.45 * lightness)).to_array().map(|part| part as u8)
        };
        let link = picture(&Vec::from_iter(map.shares.iter().zip(room).flat_map(pixel)), view.size);
        svg.add(format!("<image x='{left:.1}' y='{top}' width='{wide:.1}' height='{tall:.1}' href='{link}'/>"));
    }
    let (y, steps) = (top + tall + 8.0, 60);
    for step in 0..steps {
        let [red, green, blue] = (colour(step as f32 / (steps - 1) as f32) * 0.92).to_array().map(|part| part as u8);
        svg.add(format!("<path d='M{} {y:.1}h4.5v10h-4.5z' fill='rgb({red},{green},{blue})'/>", 12 + 4 * step));
    }
    for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
        let percent = 100.0 * f64::from(most) * share * share;
        let digits = if share == 0.0 { 0 } else { usize::from(percent < 10.0) + usize::from(percent < 1.0) };
        svg.text([12.0 + 240.0 * share, y + 20.0], "middle", &fixed(percent, digits));
    }
    svg.text([264.0, y + 5.0], "start", &format!("% of the gaze within about {reach}"));
    if projection.is_plan() {
        let (right, metre) = (f64::from(WIDTH) - 4.0, f64::from(view.scale / SHARPNESS));
        let (length, label) = if metre > 200.0 { (metre / 4.0, "25 cm") } else { (metre, "1 m") };
        svg.line([right - length, y + 5.0], [right, y + 5.0], INK, 2.0);
        svg.text([right - length / 2.0, y + 20.0], "middle", label);
    }
    let titles = Vec::from_iter(maps.iter().map(|map| map.title.as_str())).join("; ");
    svg.finish([WIDTH.into(), y + 30.0], &format!("Heat map of the gaze: {titles}"), simulated)
}

/// At a place from 0 to 1 on the scale.
fn colour(place: f32) -> Vec3 {
    let place = place * (RAMP.len() - 1) as f32;
    let from = (place as usize).min(RAMP.len() - 2);
    Vec3::from(RAMP[from]).lerp(RAMP[from + 1].into(), place - from as f32)
}

/// A link that holds it.
fn picture(rgb: &[u8], size: UVec2) -> String {
    let mut jpeg = Vec::new();
    let encoder = jpeg_encoder::Encoder::new(&mut jpeg, 90);
    encoder.encode(rgb, size.x as u16, size.y as u16, jpeg_encoder::ColorType::Rgb).expect("it has that size");
    format!("data:image/jpeg;base64,{}", STANDARD.encode(jpeg))
}
