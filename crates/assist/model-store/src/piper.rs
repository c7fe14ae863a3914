//! Any Piper voice, by its name. Only the English one is pinned, but a recording keeps the sound of all that was said.

use std::path::PathBuf;

use crate::{
    Error, Store, VOICE, VOICE_WEIGHTS,
    download::from_hub,
    store::{make_folder, write_whole},
};

/// The largest of them has about a quarter of this.
const MOST_BYTES: u64 = 512 << 20;

impl Store {
    /// Downloads a voice such as `de_DE-thorsten-medium` unless it is here, and gives the path of its `.onnx` file.
    /// `progress` hears the bytes so far and in all.
    pub fn fetch_voice(&self, name: &str, mut progress: impl FnMut(u64, u64)) -> Result<PathBuf, Error> {
        if name == VOICE.name {
            self.fetch(&VOICE, |done| progress(done, VOICE.bytes()))?;
            return Ok(self.path(&VOICE, &VOICE_WEIGHTS));
        }
        let (folder, language) = (self.folder().join(name), name.split('_').next().unwrap_or_default());
        // The first byte tells each from the page of a network that wants a login.
        for (ending, first_byte) in [("onnx.json", b'{'), ("onnx", 8)] {
            let (path, file) = (
                folder.join(format!("{name}.{ending}")),
                format!("{language}/{}/{name}.{ending}", name.replace('-', "/")),
            );
            if !path.is_file() {
                make_folder(&folder)?;
                let (url, bytes) = from_hub(self, (VOICE.repository, &file), &path, MOST_BYTES, &mut progress)?;
                if bytes.first() != Some(&first_byte) || bytes.len() as u64 == MOST_BYTES {
                    return Err(Error::Network { url, cause: "it is no part of a Piper voice".into(), path });
                }
                write_whole(&path, &bytes)?;
            }
        }
        Ok(folder.join(format!("{name}.onnx")))
    }
}
