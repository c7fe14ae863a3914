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
    let url =
        format!("{}/{}/resolve/main/{}", store.endpoint.trim().trim_end_matches('/'), model.repository, file.path);
    // A mirror's address may hold a password, and errors reach the recording.
    let shown = url.rsplit('@').next().unwrap_or_default().to_owned();
    let failed = |cause: String| Error::Network { url: shown.clone(), cause, path: store.path(model, file) };

    progress(0);
    let response = agent(store.patience).get(&url).call().map_err(|error| match error {
        ureq::Error::BadUri(_) | ureq::Error::Http(_) => {
            failed("HF_ENDPOINT is not an address like https://host".into())
        }
        other => failed(other.to_string()),
    })?;
    // One byte more than is due shows a wrong file without reading an endless one.
    let mut body = response.into_body().into_reader().take(file.bytes + 1);
    let mut bytes = Vec::with_capacity(file.bytes as usize + 1);
    while io::copy(&mut (&mut body).take(1 << 16), &mut bytes).map_err(|error| failed(error.to_string()))? > 0 {
        progress(file.bytes.min(bytes.len() as u64));
    }
    if format!("{:x}", Sha256::digest(&bytes)) == file.sha256 { Ok(bytes) } else { Err(Error::Checksum { url: shown }) }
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
