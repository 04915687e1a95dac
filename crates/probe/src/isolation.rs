//! Keeps providers off the network.

use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Context, Result};

/// Holds the network namespace that the command was started in.
const OUTER_NETWORK: &str = "PLANSCOPE_OUTER_NETWORK";

/// Proof that this process has no network but loopback. No provider starts without it.
#[derive(Clone, Copy)]
pub struct Isolated(());

/// Starts this same command again in a network namespace of its own, unless it is in one already.
/// The namespace for processes makes the provider end with the command, however that ends.
pub fn isolate() -> Result<Isolated> {
    let needs = "the probe needs Linux, with `unshare` and `ip`, to keep the provider off the network";
    let network = std::fs::read_link("/proc/self/ns/net").context(needs)?;
    if std::env::var_os(OUTER_NETWORK).is_some_and(|outer| outer != network.as_os_str()) {
        return Ok(Isolated(()));
    }
    let error = Command::new("unshare")
        .args([
            "--map-root-user",
            "--net",
            "--pid",
            "--kill-child",
            "sh",
            "-c",
            r#"ip link set lo up && "$@""#,
            "sh",
        ])
        .arg(std::env::current_exe()?)
        .args(std::env::args_os().skip(1))
        .env(OUTER_NETWORK, network)
        .exec();
    Err(error).context(needs)
}
