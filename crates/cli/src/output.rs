//! Printing. No control character from a user's text reaches the terminal.

use std::collections::BTreeSet;
use std::io::{self, Write};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use anyhow::Context;
use planscope_render::Page;
use serde_json::Value as Json;

use crate::arguments::Common;

/// In colour, if the stream is a terminal that wants it.
pub fn page(stream: &impl RawStream, no_color: bool) -> Page {
    Page::new(!no_color && AutoStream::choice(stream) != ColorChoice::Never)
}

/// A command's result, in the form that the options ask for.
pub fn print(
    common: &Common,
    json: impl FnOnce() -> Json,
    text: impl FnOnce(&mut Page),
) -> anyhow::Result<()> {
    let written = if common.json {
        write_json(&json())
    } else {
        let mut page = page(&io::stdout(), common.no_color);
        text(&mut page);
        write(&mut io::stdout(), &page.finish())
    };
    written.context("cannot write the output")
}

/// One line, which may hold names from users' files.
pub fn write_line(stream: &mut dyn Write, line: &str) -> io::Result<()> {
    let mut page = Page::default();
    page.push(line).push("\n");
    write(stream, &page.finish())
}

pub fn write_json(json: &Json) -> io::Result<()> {
    write_json_text(format!("{json}\n"))
}

pub fn write_json_text(mut text: String) -> io::Result<()> {
    // JSON allows these control characters raw, and a terminal would obey them.
    let controls: BTreeSet<char> = text.chars().filter(|c| c.is_control() && *c != '\n').collect();
    for control in controls {
        text = text.replace(control, &format!("\\u{:04x}", u32::from(control)));
    }
    write(&mut io::stdout(), &text)
}

/// A reader that stops early, such as `head`, is no error.
pub fn write(stream: &mut dyn Write, text: &str) -> io::Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
