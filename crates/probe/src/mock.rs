//! The only server that a provider can reach. It signs anyone in, has no objects, and as a proxy leads nowhere.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use anyhow::{Context, Result};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::json;

use crate::isolation::Isolated;

/// The namespace is ours alone, so a fixed port is free, and keeps requests the same from run to run.
pub const ADDRESS: &str = "127.0.0.1:4580";

pub fn start(_: Isolated) -> Result<()> {
    let listener = TcpListener::bind(ADDRESS).context("cannot start the mock")?;
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            std::thread::spawn(move || serve(&stream));
        }
    });
    Ok(())
}

fn serve(mut stream: &TcpStream) -> std::io::Result<u64> {
    let mut request = BufReader::new(stream);
    let mut line = String::new();
    request.read_line(&mut line)?;
    let (status, body) = match line.split(' ').collect::<Vec<_>>()[..] {
        // Go's clients take this phrase for their error, and it is one after which they do not retry.
        ["CONNECT", ..] => ("403 unsupported protocol scheme", String::new()),
        ["GET", path, ..] if path.starts_with("/token") => ("200 OK", token()),
        _ => ("404 Not Found", json!({"__type": "ResourceNotFoundException"}).to_string()),
    };
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 {status}\r\nContent-Type: application/json\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
    )?;
    // Closing with the request unread would reset the connection, and providers retry after a reset.
    std::io::copy(&mut request, &mut std::io::sink())
}

/// An unsigned token, in the shape of a managed identity's. The provider only reads its claims.
fn token() -> String {
    let id = "00000000-0000-0000-0000-000000000001";
    let claims = BASE64_URL_SAFE_NO_PAD
        .encode(json!({"oid": id, "tid": id, "appid": id, "exp": 4_102_444_800_u64}).to_string());
    json!({"access_token": format!("e30.{claims}.e30"), "token_type": "Bearer", "expires_in": "86400", "expires_on": "4102444800"}).to_string()
}
