//! A running provider, and gRPC calls to it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use h2::client::SendRequest;
use tempfile::TempDir;
use tokio::runtime::Runtime;

use super::Method;
use crate::isolation::Isolated;

/// Providers refuse to serve without this well-known value.
const MAGIC_COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

const START_TIME: Duration = Duration::from_mins(5);

/// Lets a whole schema arrive without waiting on flow control.
const WINDOW_BYTES: u32 = 1 << 30;

/// gRPC puts a compression flag and a length before each message.
const FRAME_PREFIX_BYTES: usize = 5;

pub struct Process {
    _child: KillOnDrop,
    _home: TempDir,
    protocol: u8,
    runtime: Runtime,
    sender: SendRequest<Bytes>,
}

struct KillOnDrop(Child);

impl Process {
    /// The provider sees only `environment` and an empty home, so none of the user's credentials.
    pub fn start(_: Isolated, binary: &Path, environment: &[(String, String)]) -> Result<Self> {
        let home = TempDir::new()?;
        let child = Command::new(binary)
            .env_clear()
            .envs([("HOME", home.path()), ("TMPDIR", home.path())])
            .envs([("TF_PLUGIN_MAGIC_COOKIE", MAGIC_COOKIE), ("PLUGIN_PROTOCOL_VERSIONS", "5,6")])
            .envs(environment.iter().cloned())
            .current_dir(home.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut child = KillOnDrop(child.with_context(|| format!("cannot run {}", binary.display()))?);
        let (protocol, socket) = handshake(&mut child.0)
            .with_context(|| format!("{} does not answer as a provider", binary.display()))?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let sender = runtime.block_on(async {
            let stream = tokio::net::UnixStream::connect(socket).await?;
            let mut builder = h2::client::Builder::new();
            builder.initial_window_size(WINDOW_BYTES).initial_connection_window_size(WINDOW_BYTES);
            let (sender, connection) = builder.handshake(stream).await?;
            tokio::spawn(connection);
            anyhow::Ok(sender)
        })?;
        Ok(Self { _child: child, _home: home, protocol, runtime, sender })
    }

    /// The reply, or `None` if the provider refuses the call itself. An error means a crash or a hang.
    pub fn call(&mut self, method: Method, request: &[u8], limit: Duration) -> Result<Option<Vec<u8>>> {
        let uri =
            format!("http://localhost/tfplugin{}.Provider/{}", self.protocol, method.name(self.protocol));
        let head =
            http::Request::post(uri).header("content-type", "application/grpc").header("te", "trailers");
        let frame = [&[0], &u32::try_from(request.len())?.to_be_bytes()[..], request].concat();
        let exchange = async {
            let (response, mut stream) =
                self.sender.clone().ready().await?.send_request(head.body(())?, false)?;
            stream.send_data(frame.into(), true)?;
            let mut body = response.await?.into_body();
            let mut reply = Vec::new();
            while let Some(chunk) = body.data().await.transpose()? {
                body.flow_control().release_capacity(chunk.len())?;
                reply.extend_from_slice(&chunk);
            }
            Ok(reply.get(FRAME_PREFIX_BYTES..).map(<[u8]>::to_vec))
        };
        self.runtime.block_on(async { tokio::time::timeout(limit, exchange).await? })
    }
}

/// Reads the line in which the provider names its protocol and its socket.
fn handshake(child: &mut Child) -> Result<(u8, String)> {
    let output = BufReader::new(child.stdout.take().context("it has no output")?);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || output.lines().map_while(Result::ok).for_each(|line| drop(sender.send(line))));
    let line = receiver.recv_timeout(START_TIME).ok().context("it printed nothing")?;
    let [_, protocol, "unix", socket, ..] = line.split('|').collect::<Vec<_>>()[..] else {
        bail!("it printed {line:?}")
    };
    ensure!(matches!(protocol, "5" | "6"), "it speaks protocol {protocol}, and the probe speaks 5 and 6");
    Ok((protocol.parse()?, socket.to_owned()))
}

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        // Both fail only if the process is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
