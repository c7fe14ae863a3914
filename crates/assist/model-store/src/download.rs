//! One file from the hub, or one small public document.

use std::{
    io::{self, Read},
    sync::Arc,
    time::Duration,
};

use sha2::{Digest, Sha256};
use ureq::{
    Agent,
    tls::{RootCerts, TlsConfig},
};

use crate::{Error, ModelFile, PretrainedModel, Store};

/// The verified bytes of `file`. They stay in memory until then, so an interrupted download leaves nothing behind.
pub(crate) fn download(
    store: &Store,
    model: &PretrainedModel,
    file: &ModelFile,
    mut progress: impl FnMut(u64),
) -> Result<Vec<u8>, Error> {
    let (place, path) = ((model.repository, file.path), store.path(model, file));
    // One byte more than is due shows a wrong file without reading an endless one.
    let (url, bytes) = from_hub(store, place, &path, file.bytes + 1, |done, _| progress(done.min(file.bytes)))?;
    if format!("{:x}", Sha256::digest(&bytes)) == file.sha256 { Ok(bytes) } else { Err(Error::Checksum { url }) }
}

/// The address of a repository's file, and at most `most_bytes` of it. `path` is where it will be kept, and `progress`
/// hears the bytes so far and in all.
pub(crate) fn from_hub(
    store: &Store,
    (repository, file): (&str, &str),
    path: &std::path::Path,
    most_bytes: u64,
    mut progress: impl FnMut(u64, u64),
) -> Result<(String, Vec<u8>), Error> {
    let url = format!("{}/{repository}/resolve/main/{file}", store.endpoint.trim().trim_end_matches('/'));
    // A mirror's address may hold a password, and errors reach the recording.
    let shown = url.rsplit('@').next().unwrap_or_default().to_owned();
    let failed = |cause: String| Error::Network { url: shown.clone(), cause, path: path.into() };

    progress(0, 0);
    let response = agent(store.patience).get(&url).call().map_err(|error| match error {
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
            failed("HF_ENDPOINT is not an address like https://host".into())
        }
        other => failed(other.to_string()),
    })?;
    let total = response.body().content_length().unwrap_or(0).min(most_bytes);
    let (mut body, mut bytes) =
        (response.into_body().into_reader().take(most_bytes), Vec::with_capacity(total as usize));
    while io::copy(&mut (&mut body).take(1 << 16), &mut bytes).map_err(|error| failed(error.to_string()))? > 0 {
        progress(bytes.len() as u64, total);
    }
    Ok((shown, bytes))
}

/// The document at `url`, if it has at most `max_bytes` and all of it comes within `patience`.
pub fn get(url: &str, patience: Duration, max_bytes: u64) -> Result<Vec<u8>, Error> {
    let response = agent(patience).get(url).config().timeout_global(Some(patience)).build().call();
    let body = response.and_then(|response| response.into_body().into_with_config().limit(max_bytes).read_to_vec());
    body.map_err(|error| match error {
        // These repeat the address, which may hold a key.
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => Error::Address,
        other => Error::Document(other.into()),
    })
}

#[allow(deprecated, reason = "ring has no post-quantum ciphers, which public files can do without")]
fn agent(patience: Duration) -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build();
    let patience = Some(patience);
    // No limit on the whole: a slow line is fine as long as it moves.
    let config = Agent::config_builder().timeout_resolve(patience).timeout_connect(patience);
    config.timeout_per_read(patience).timeout_per_write(patience).tls_config(tls).build().new_agent()
}
