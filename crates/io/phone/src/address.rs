//! Where to listen: at the address that was set, or on the one interface that a phone can most likely reach.

use std::fmt::Display;
use std::net::{IpAddr, SocketAddr};

/// How the names of bridges, tunnels and virtual machines' adapters begin, in lower case.
const VIRTUAL: [&str; 16] = [
    "br-", "cni", "docker", "flannel", "lxc", "lxd", "podman", "tap", "tun", "utun", "vbox", "veth", "virbr", "vm",
    "wg", "zt",
];

pub(crate) fn resolve(setting: Option<&str>) -> Result<SocketAddr, ServeError> {
    let Some(setting) = setting.map(str::trim) else {
        let interfaces = if_addrs::get_if_addrs()
            .map_err(|error| problem(format_args!("this machine's networks cannot be listed: {error}")))?;
        let up = interfaces.iter().filter(|interface| interface.is_oper_up());
        let ip = choose(up.map(|interface| (interface.name.as_str(), interface.ip())))
            .ok_or_else(|| problem("this machine is on no private network that a phone could join"))?;
        return Ok(SocketAddr::new(ip, 0));
    };
    let address = setting
        .parse()
        .or_else(|_| setting.parse().map(|ip| SocketAddr::new(ip, 0)))
        .map_err(|_| problem(format_args!("the phone's address {setting:?} is not an IP address")))?;
    if address.ip().is_unspecified() {
        return Err(problem(format_args!("a phone cannot open {setting}, which stands for every network")));
    }
    Ok(address)
}

/// Why the phone's page cannot be served. Prints as the cause, then the remedy on a line of its own.
#[derive(Debug, thiserror::Error)]
#[error(
    "{0}\n    Set `phone_address` or SIGHTLINE_PHONE_ADDRESS to this machine's IP address on the phone's \
     network, with a free port or none: 192.168.1.20 or 192.168.1.20:8321."
)]
pub struct ServeError(String);

pub(crate) fn problem(cause: impl Display) -> ServeError {
    ServeError(cause.to_string())
}

/// A private IPv4 address of a real interface: Wi-Fi's before a cable's, and otherwise the first.
fn choose<'a>(interfaces: impl IntoIterator<Item = (&'a str, IpAddr)>) -> Option<IpAddr> {
    interfaces
        .into_iter()
        .map(|(name, ip)| (name.to_lowercase(), ip))
        .filter(|(_, ip)| matches!(ip, IpAddr::V4(ip) if ip.is_private()))
        .filter(|(name, _)| !VIRTUAL.iter().any(|start| name.starts_with(start)))
        .min_by_key(|(name, _)| !(name.starts_with("wl") || name.starts_with("wi-fi")))
        .map(|(_, ip)| ip)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chooses_the_network_that_a_phone_can_join() {
        let chosen = |interfaces: &[(&str, &str)]| {
            choose(interfaces.iter().map(|(name, ip)| (*name, ip.parse().unwrap()))).map(|ip| ip.to_string())
        };
        let mut interfaces = vec![
            ("lo", "127.0.0.1"),
            ("eth1", "169.254.3.4"),
            ("eth2", "203.0.113.9"),
            ("wlan0", "fe80::1"),
            ("docker0", "172.17.0.1"),
            ("br-1f2e", "172.18.0.1"),
            ("virbr0", "192.168.122.1"),
            ("vEthernet (WSL)", "172.20.0.1"),
            ("tun0", "10.8.0.2"),
        ];
        assert_eq!(chosen(&interfaces), None);
        interfaces.extend([("enp3s0", "10.1.2.3"), ("enp4s0", "10.4.5.6")]);
        assert_eq!(chosen(&interfaces).unwrap(), "10.1.2.3");
        interfaces.push(("wlp2s0", "192.168.1.20"));
        assert_eq!(chosen(&interfaces).unwrap(), "192.168.1.20");
    }

    #[test]
    fn reads_the_setting() {
        assert_eq!(resolve(Some("10.1.2.3")).unwrap().to_string(), "10.1.2.3:0");
        assert_eq!(resolve(Some(" 10.1.2.3:8321 ")).unwrap().to_string(), "10.1.2.3:8321");
        for bad in ["", "my laptop", "10.1.2.3:99999", "0.0.0.0", "[::]:80"] {
            assert!(resolve(Some(bad)).unwrap_err().to_string().contains("\n    Set `phone_address`"), "{bad}");
        }
    }
}
