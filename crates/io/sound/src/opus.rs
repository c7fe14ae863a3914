//! The adapter for Opus, in which a participant's voice is kept: packets of 20 ms, mono, at 16 kHz.

use opusic_c::{Application, Bitrate, Channels, Decoder, Encoder, SampleRate};

/// Samples in a second of the voice.
pub const VOICE_RATE_HZ: u32 = 16_000;
/// Samples in a packet.
pub const PACKET_SAMPLES: usize = 320;
const PACKET_US: u64 = 20_000;
const BITS_PER_S: u32 = 24_000;
/// The encoder looks this far ahead, so all that is decoded is late by as much.
pub const ENCODER_DELAY_US: u64 = 6_500;

/// Makes packets of a sound as it comes.
pub struct VoiceEncoder {
    encoder: Encoder,
    waiting: Vec<f32>,
}

impl Default for VoiceEncoder {
    fn default() -> Self {
        let mut encoder =
            Encoder::new(Channels::Mono, SampleRate::Hz16000, Application::Voip).expect("Opus has this format");
        encoder.set_bitrate(Bitrate::Value(BITS_PER_S)).and(encoder.set_complexity(5)).expect("and these settings");
        Self { encoder, waiting: Vec::new() }
    }
}

impl VoiceEncoder {
    /// Takes samples from -1 to 1, and gives the packets that they complete.
    pub fn push(&mut self, samples: &[f32]) -> Vec<Vec<u8>> {
        self.waiting.extend_from_slice(samples);
        let encode = |sound: &[f32]| {
            let mut packet = [0; 400];
            // An empty packet is one that was lost.
            let length = self.encoder.encode_float_to_slice(sound, &mut packet).unwrap_or(0);
            packet[..length].to_vec()
        };
        let packets = Vec::from_iter(self.waiting.chunks_exact(PACKET_SAMPLES).map(encode));
        self.waiting.drain(..packets.len() * PACKET_SAMPLES);
        packets
    }
}

/// Decodes packets that have their times. Gives each one's sound with its place in samples: straight after the one
/// before if its time is within a packet's length of that, and otherwise at its time.
pub fn decode_voice<P: AsRef<[u8]>>(
    packets: impl IntoIterator<Item = (u64, P)>,
) -> impl Iterator<Item = (u64, [f32; PACKET_SAMPLES])> {
    let mut decoder = Decoder::new(Channels::Mono, SampleRate::Hz16000).expect("Opus has this format");
    let mut next: Option<u64> = None;
    packets.into_iter().map(move |(time_us, packet)| {
        let own = (u128::from(time_us) * PACKET_SAMPLES as u128 / u128::from(PACKET_US)) as u64;
        let place = next.filter(|next| next.abs_diff(own) < PACKET_SAMPLES as u64).unwrap_or(own);
        next = Some(place + PACKET_SAMPLES as u64);
        let mut sound = [0.0; PACKET_SAMPLES];
        // One that is damaged stays silent.
        _ = decoder.decode_float_to_slice(packet.as_ref(), &mut sound, false);
        (place, sound)
    })
}
