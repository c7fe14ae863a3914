//! Makes one self-contained text of a glTF prop, its buffers and its images, so that a recording can hold it.

use std::{fs::File, io::Read, path::Path};

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::Value;

use crate::import::Fault;

/// For one prop, with all the files that it names.
const MAX_BYTES: u64 = 64 << 20;
const GLB_MAGIC: &[u8] = b"glTF";

/// The JSON of a `.gltf` or `.glb` file, with all its data in `data:` addresses.
pub(super) fn self_contained(path: &Path) -> Result<String, Fault> {
    let foreign = || {
        let remedy = "Export the model as glTF 2, to a .gltf or .glb file.";
        (format!("{} is not a glTF file", path.display()), remedy.to_owned())
    };
    if !path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gltf") || end.eq_ignore_ascii_case("glb")) {
        return Err(foreign());
    }
    let mut room = MAX_BYTES;
    let bytes = read(path, &mut room)?;
    let (json, binary) =
        if bytes.starts_with(GLB_MAGIC) { chunks(&bytes).ok_or_else(foreign)? } else { (&*bytes, None) };
    let mut document: Value = serde_json::from_slice(json).ok().filter(Value::is_object).ok_or_else(foreign)?;
    for list in ["buffers", "images"] {
        let entries = document.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for entry in entries.filter_map(Value::as_object_mut) {
            let data = match (entry.get("uri").and_then(Value::as_str), binary) {
                (Some(uri), _) if !uri.starts_with("data:") => {
                    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
                    &read(&path.with_file_name(&*name), &mut room)?
                }
                (None, Some(binary)) if list == "buffers" => binary,
                _ => continue,
            };
            let kind = match list {
                "buffers" => "application/octet-stream",
                _ if data.starts_with(b"\x89PNG") => "image/png",
                _ => "image/jpeg",
            };
            entry.insert("uri".into(), format!("data:{kind};base64,{}", STANDARD.encode(data)).into());
        }
    }
    Ok(document.to_string())
}

/// Takes the data out of the `data:` addresses of a list in such a text.
pub(super) fn take_data(document: &mut Value, list: &str) -> Vec<Vec<u8>> {
    let data = |entry: &mut Value| {
        let address = entry.get_mut("uri").map(|address| std::mem::replace(address, "".into()))?;
        STANDARD.decode(address.as_str()?.split_once(";base64,")?.1).ok()
    };
    let entries = document.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
    entries.map(|entry| data(entry).unwrap_or_default()).collect()
}

fn read(path: &Path, room: &mut u64) -> Result<Vec<u8>, Fault> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(*room + 1).read_to_end(&mut bytes)).map_err(|error| {
        (format!("{} cannot be read: {error}", path.display()), "Keep a glTF file together with its files.".to_owned())
    })?;
    *room = room.checked_sub(bytes.len() as u64).ok_or_else(|| {
        let message = format!("a glTF file has at most {} MiB, with its buffers and images", MAX_BYTES >> 20);
        (message, "Make its textures smaller: every recording holds a copy.".to_owned())
    })?;
    Ok(bytes)
}

/// The JSON and the buffer of a `.glb` file.
fn chunks(file: &[u8]) -> Option<(&[u8], Option<&[u8]>)> {
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }
    let (json, rest) = chunk(file.get(12..)?)?;
    Some((json, if rest.is_empty() { None } else { Some(chunk(rest)?.0) }))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    #[test]
    fn a_binary_file_and_its_image_become_one_text_and_a_missing_part_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let json = br#"{"buffers":[{"byteLength":3}],"images":[{"uri":"my%20wood.png"},{"bufferView":0}]}"#;
        let glb = [GLB_MAGIC, &[0; 8], &(json.len() as u32).to_le_bytes(), b"JSON", json, &[3, 0, 0, 0], b"BIN\0abc"];
        let path = folder.path().join("pan.GLB");
        fs::write(&path, glb.concat()).unwrap();
        assert!(self_contained(&path).unwrap_err().0.contains("my wood.png cannot be read"));

        fs::write(folder.path().join("my wood.png"), b"\x89PNG").unwrap();
        let whole = json!({
            "buffers": [{ "byteLength": 3, "uri": "data:application/octet-stream;base64,YWJj" }],
            "images": [{ "uri": "data:image/png;base64,iVBORw==" }, { "bufferView": 0 }],
        });
        assert_eq!(self_contained(&path).unwrap().parse::<Value>().unwrap(), whole);

        File::create(folder.path().join("my wood.png")).unwrap().set_len(MAX_BYTES).unwrap();
        assert!(self_contained(&path).unwrap_err().0.contains("at most 64 MiB"));
        fs::write(&path, &glb.concat()[..30]).unwrap();
        assert!(self_contained(&path).unwrap_err().0.contains("is not a glTF file"));
    }
}
