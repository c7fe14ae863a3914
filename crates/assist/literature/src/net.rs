//! HTTP clients: one for servers that the user named, and a wary one for addresses that come from outside.

use std::{
    net::{IpAddr, Ipv4Addr},
    sync::Arc,
    time::Duration,
};

use ureq::{
    Agent,
    config::{Config, ConfigBuilder},
    http::Uri,
    tls::{RootCerts, TlsConfig},
    typestate::AgentScope,
    unversioned::{
        resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver},
        transport::{DefaultConnector, NextTimeout},
    },
};
use url::{Host, Url};

use crate::{
    error::{Error, Result},
    pdf::is_pdf,
    text::tidied,
};

/// How patient and how wary to be with other machines.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// The least time between two requests to Semantic Scholar. OpenAlex gets a tenth of it.
    pub pace: Duration,
    /// Before a refused request is sent again. It doubles each time.
    pub first_wait: Duration,
    /// Whether open PDFs are downloaded at all.
    pub open_pdfs: bool,
    /// The largest that is downloaded.
    pub pdf_bytes: u64,
    /// For the whole of one download.
    pub pdf_time: Duration,
    /// Whether a PDF may come from an address.
    pub admits: fn(IpAddr) -> bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            pace: Duration::from_millis(1100),
            first_wait: Duration::from_secs(5),
            open_pdfs: true,
            pdf_bytes: 50 << 20,
            pdf_time: Duration::from_secs(45),
            admits: is_public,
        }
    }
}

/// Whether an address is on the open internet: not this machine's, a private network's, or a reserved one.
fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let is_reserved =
                matches!(v4.octets(), [0 | 224.., ..] | [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18 | 19, ..]);
            !(is_reserved || v4.is_loopback() || v4.is_private() || v4.is_link_local() || v4.is_documentation())
        }
        IpAddr::V6(v6) => match v6.segments() {
            // NAT64 leads to the IPv4 address at its end.
            [0x64, 0xff9b, 0, 0, 0, 0, ..] => is_public(Ipv4Addr::from_bits(v6.to_bits() as u32).into()),
            // Tunnels and examples.
            [0x2002, ..] | [0x2001, 0..=0x1ff | 0xdb8, ..] => false,
            [first, ..] => (0x2000..0x3fff).contains(&first),
        },
    }
}

/// Judges the very addresses that will be connected to, so neither a redirect nor a name that changes gets past it.
#[derive(Debug)]
struct Guard(fn(IpAddr) -> bool);

impl Resolver for Guard {
    fn resolve(
        &self,
        uri: &Uri,
        config: &Config,
        timeout: NextTimeout,
    ) -> std::result::Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        let is_admitted = addresses.iter().all(|address| self.0(address.ip()));
        is_admitted.then_some(addresses).ok_or_else(|| ureq::Error::Other("its address is local or private".into()))
    }
}

#[allow(deprecated, reason = "the provider with post-quantum ciphers needs a far longer build")]
fn config(patience: Duration) -> ConfigBuilder<AgentScope> {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let agent = concat!("Sightline/", env!("CARGO_PKG_VERSION"));
    Agent::config_builder().tls_config(tls.build()).timeout_global(Some(patience)).user_agent(agent)
}

/// It follows no redirect, which could take a key elsewhere, and gives every status as a reply.
pub(crate) fn service_agent(base: &Url, patience: Duration) -> Agent {
    let is_local = match base.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        name => name == Some(Host::Domain("localhost")),
    };
    let config = config(patience).http_status_as_error(false).max_redirects(0).max_redirects_will_error(false);
    if is_local { config.proxy(None) } else { config }.build().new_agent()
}

/// The address in the setting `name`.
pub(crate) fn plain_address(name: &str, address: &str) -> Result<Url> {
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().is_none()
            && url.query().is_none()
    };
    let unusable =
        || Error::input(format_args!("{name} is not a plain address"), "Write it like http://localhost:8070.");
    Url::parse(address).ok().filter(is_plain).ok_or_else(unusable)
}

/// The start of what another machine said, fit for a message.
pub(crate) fn quoted(reply: &str) -> String {
    tidied(reply).chars().take(200).collect()
}

pub(crate) fn download_pdf(address: &str, limits: &Limits) -> Result<Vec<u8>> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::failed(
            format_args!("the PDF was not downloaded: {cause}"),
            "Download it in your browser, and open the file.",
        )
    };
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| failed(&"its address is not a web address"))?;
    if !limits.open_pdfs {
        return Err(failed(&"downloads are turned off"));
    }
    // A proxy would resolve the name itself, out of the guard's sight.
    let config = config(limits.pdf_time).proxy(None).max_redirects(5).build();
    let agent = Agent::with_parts(config, DefaultConnector::new(), Guard(limits.admits));
    let reply = agent.get(url.as_str()).call();
    match reply.and_then(|reply| reply.into_body().into_with_config().limit(limits.pdf_bytes).read_to_vec()) {
        Ok(bytes) if is_pdf(&bytes) => Ok(bytes),
        Ok(_) => Err(failed(&"its address leads to a web page")),
        Err(ureq::Error::BodyExceedsLimit(_)) => {
            Err(failed(&format_args!("it is over {} MiB", limits.pdf_bytes >> 20)))
        }
        Err(ureq::Error::Timeout(_)) => Err(failed(&format_args!("it took over {} s", limits.pdf_time.as_secs()))),
        Err(ureq::Error::Other(cause)) => Err(failed(&cause)),
        Err(cause) => Err(failed(&cause)),
    }
}
