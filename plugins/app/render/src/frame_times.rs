//! Measures what each frame costs the processor and the GPU.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    render::{
        RenderApp,
        renderer::{PendingCommandBuffers, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue},
    },
};
use wgpu::{Buffer, BufferUsages, Features, MapMode, QuerySet};

/// Two timestamps.
const BYTES: u64 = 16;

/// Keeps [`FrameTimes`].
pub struct FrameTimesPlugin;

/// Nothing is measured until [`FrameTimes::take`] is first called, or after [`FrameTimes::stop`].
#[derive(Resource, Clone, Default)]
pub struct FrameTimes(Arc<Mutex<Shared>>);

#[derive(Default)]
struct Shared {
    is_on: bool,
    began: Option<Instant>,
    cpu: Vec<Duration>,
    gpu: Vec<Duration>,
    query: Query,
}

/// One frame at a time is timed on the GPU.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum Query {
    #[default]
    Free,
    Begun,
    Sent,
    Answered,
}

#[derive(Resource)]
struct Timestamps {
    set: QuerySet,
    resolved: Buffer,
    readable: Buffer,
}

impl FrameTimes {
    /// The processor's and the GPU's times since the last call. The first run from the frame's start, after any wait for
    /// a headset, until its work is with the GPU. The second are of some frames only, or of none if the GPU has no clock.
    pub fn take(&self) -> [Vec<Duration>; 2] {
        let shared = &mut *self.lock();
        shared.is_on = true;
        [&mut shared.cpu, &mut shared.gpu].map(std::mem::take)
    }

    /// Ends the measuring.
    pub fn stop(&self) {
        self.lock().is_on = false;
    }

    fn lock(&self) -> MutexGuard<'_, Shared> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Plugin for FrameTimesPlugin {
    fn build(&self, app: &mut App) {
        let times = FrameTimes::default();
        app.insert_resource(times.clone()).add_systems(First, begin_frame);
        if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
            use RenderGraphSystems::*;
            let systems = (stamp_start.in_set(Begin), stamp_end.after(Render).before(Submit), end_frame.in_set(Finish));
            renderer.insert_resource(times).add_systems(RenderGraph, systems);
        }
    }

    fn cleanup(&self, app: &mut App) {
        let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
        let needed = Features::TIMESTAMP_QUERY | Features::TIMESTAMP_QUERY_INSIDE_ENCODERS;
        let device = renderer.world().get_resource::<RenderDevice>().filter(|it| it.features().contains(needed));
        let Some(device) = device.map(RenderDevice::wgpu_device) else { return };
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: BYTES, usage, mapped_at_creation: false })
        };
        let timestamps = Timestamps {
            set: device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readable: buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ),
        };
        renderer.insert_resource(timestamps);
    }
}

fn begin_frame(times: Res<FrameTimes>) {
    let mut shared = times.lock();
    shared.began = shared.is_on.then(Instant::now);
}

fn stamp_start(
    times: Res<FrameTimes>,
    stamps: If<Res<Timestamps>>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut pending: ResMut<PendingCommandBuffers>,
) {
    let mut shared = times.lock();
    if shared.query == Query::Answered {
        let bytes = stamps.readable.get_mapped_range(..).to_vec();
        stamps.readable.unmap();
        if let ([start, end], true) = (bytes.as_chunks().0, shared.is_on) {
            let ticks = u64::from_le_bytes(*end).checked_sub(u64::from_le_bytes(*start));
            let tick_ns = f64::from(queue.get_timestamp_period());
            shared.gpu.extend(ticks.map(|ticks| Duration::from_nanos((ticks as f64 * tick_ns) as u64)));
        }
        shared.query = Query::Free;
    }
    if shared.is_on && shared.query == Query::Free {
        let mut encoder = device.create_command_encoder(&default());
        encoder.write_timestamp(&stamps.set, 0);
        pending.push([encoder.finish()]);
        shared.query = Query::Begun;
    }
}

fn stamp_end(
    times: Res<FrameTimes>,
    stamps: If<Res<Timestamps>>,
    device: Res<RenderDevice>,
    mut pending: ResMut<PendingCommandBuffers>,
) {
    if times.lock().query == Query::Begun {
        let mut encoder = device.create_command_encoder(&default());
        encoder.write_timestamp(&stamps.set, 1);
        encoder.resolve_query_set(&stamps.set, 0..2, &stamps.resolved, 0);
        encoder.copy_buffer_to_buffer(&stamps.resolved, 0, &stamps.readable, 0, BYTES);
        pending.push_encoder(encoder);
    }
}

fn end_frame(times: Res<FrameTimes>, stamps: Option<Res<Timestamps>>) {
    let mut shared = times.lock();
    let took = shared.began.take().map(|began| began.elapsed());
    shared.cpu.extend(took);
    if let Some(stamps) = stamps.filter(|_| shared.query == Query::Begun) {
        shared.query = Query::Sent;
        drop(shared);
        let times = times.clone();
        let answer = move |mapped: Result<_, _>| times.lock().query = mapped.map_or(Query::Free, |()| Query::Answered);
        stamps.readable.map_async(MapMode::Read, .., answer);
    }
}
