//! The frames of a video or a webcam, as ffmpeg decodes them.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use image::{ImageBuffer, Pixel};

/// What a [`FrameReader`] reads.
#[derive(Debug, Clone, Copy)]
pub enum Video<'a> {
    /// A file, once, as fast as it is read.
    File(&'a Path),
    /// A file, over and over, at its own pace.
    Looped(&'a Path),
    /// `/dev/video0` on Linux, its name on Windows, or its number on macOS. No name stands for the usual one.
    Webcam(&'a str),
}

/// Gives RGB or RGBA frames, and blocks for each. Dropping it stops ffmpeg.
pub struct FrameReader<P> {
    process: Process,
    output: BufReader<ChildStdout>,
    complaints: File,
    pixel: std::marker::PhantomData<P>,
}

/// Shared, so that another thread can stop an ffmpeg that gives no frame.
#[derive(Clone)]
pub(crate) struct Process(Arc<Mutex<Child>>);

impl<P: Pixel<Subpixel = u8>> FrameReader<P> {
    /// `filters` are as ffmpeg's `-vf` takes them. Fails if ffmpeg cannot be run.
    pub fn start(video: Video, filters: &str) -> io::Result<Self> {
        let mut command = Command::new("ffmpeg");
        command.args(["-nostdin", "-v", "error"]);
        if let Video::Looped(_) = video {
            command.args(["-re", "-stream_loop", "-1"]);
        }
        match video {
            Video::File(path) | Video::Looped(path) => {
                // Whatever the file is called or names within it, nothing is taken for an option or an address.
                let mut file = OsString::from("file:");
                file.push(path);
                command.args(["-protocol_whitelist", "file", "-i"]).arg(file)
            }
            Video::Webcam(name) => {
                let (driver, device) = sightline_files::webcam(name);
                command.args(["-f", driver, "-i", &device])
            }
        };
        let format = if P::CHANNEL_COUNT == 4 { "rgba" } else { "rgb24" };
        command.args(["-an", "-vf", filters, "-pix_fmt", format, "-c:v", "pam", "-f", "image2pipe", "-"]);
        let complaints = tempfile::tempfile()?;
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(complaints.try_clone()?).spawn()?;
        let output = BufReader::new(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { process: Process(Arc::new(child.into())), output, complaints, pixel: Default::default() })
    }

    /// After the last frame: whether ffmpeg ended with no error.
    pub fn succeeded(&self) -> bool {
        self.process.child().wait().is_ok_and(|status| status.success())
    }

    /// The last line of ffmpeg's errors.
    pub fn last_complaint(&mut self) -> Option<String> {
        let mut bytes = Vec::new();
        self.complaints.rewind().and_then(|()| self.complaints.read_to_end(&mut bytes)).ok()?;
        String::from_utf8_lossy(&bytes).lines().last().map(|line| line.trim().into())
    }

    pub(crate) fn process(&self) -> Process {
        self.process.clone()
    }
}

impl<P: Pixel<Subpixel = u8>> Iterator for FrameReader<P> {
    type Item = ImageBuffer<P, Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        let lines = self.output.by_ref().lines().map_while(Result::ok);
        let header = Vec::from_iter(lines.take_while(|line| line != "ENDHDR"));
        let number = |key: &str| header.iter().find_map(|line| line.strip_prefix(key)?.trim().parse().ok());
        let mut frame = Self::Item::new(number("WIDTH")?, number("HEIGHT")?);
        self.output.read_exact(&mut frame).ok().map(|()| frame)
    }
}

impl<P> Drop for FrameReader<P> {
    fn drop(&mut self) {
        self.process.stop();
    }
}

impl Process {
    /// Blocks until it has ended.
    pub fn stop(&self) {
        let mut child = self.child();
        drop(child.kill().and_then(|()| child.wait()));
    }

    fn child(&self) -> MutexGuard<'_, Child> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
