//! `sightline streams`: what the Lab Streaming Layer offers on this network.

use anyhow::{Error, Result, ensure};
use toml::Value;

use crate::print;

/// Prints each as a study file would name it.
pub fn run() -> Result<()> {
    let all = sightline_sensors::on_the_network().map_err(Error::msg)?;
    ensure!(!all.is_empty(), "no stream was found\n    Start the sensor's program, and allow both in the firewall.");
    for (info, number) in all.iter().zip(1..) {
        print(format_args!("[lsl.streams.stream_{number}]  # {}", info.to_string().replace(char::is_control, " ")))?;
        let properties =
            [("name", &info.name), ("type", &info.kind), ("source_id", &info.source_id), ("hostname", &info.hostname)];
        for (key, value) in properties.into_iter().filter(|(_, value)| !value.is_empty()) {
            print(format_args!("{key} = {}", Value::from(value.as_str())))?;
        }
        let labels = Vec::from_iter(info.channels.iter().map(|channel| channel.label.as_str()));
        print(format_args!("channels = {}\n", Value::from(labels)))?;
    }
    Ok(())
}
