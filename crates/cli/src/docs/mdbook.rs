//! `planscope mdbook`: a preprocessor that runs fenced examples and turns them into embeds.

use std::io;
use std::process::ExitCode;

use anyhow::Context;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::Value as Json;

use super::bundle::SCRIPT;
use super::fence::Fence;
use crate::output;

#[derive(Debug, clap::Args)]
pub struct Mdbook {
    /// `supports RENDERER`, as mdBook asks it
    #[arg(hide = true, num_args = 2)]
    question: Vec<String>,
}

impl Mdbook {
    pub fn run(&self) -> anyhow::Result<ExitCode> {
        if let [_, renderer] = &self.question[..] {
            return Ok(ExitCode::from(u8::from(renderer != "html")));
        }
        let [_, mut book]: [Json; 2] =
            serde_json::from_reader(io::stdin().lock()).context("this command is for mdBook to run")?;
        convert_chapters(&mut book)?;
        output::write_json(&book)?;
        Ok(ExitCode::SUCCESS)
    }
}

fn convert_chapters(json: &mut Json) -> anyhow::Result<()> {
    if let (Some(path), Some(content)) = (json["path"].as_str(), json["content"].as_str()) {
        json["content"] = convert(&path.replace('\\', "/"), content)?.into();
    }
    match json {
        Json::Array(items) => items.iter_mut().try_for_each(convert_chapters),
        Json::Object(fields) => fields.values_mut().try_for_each(convert_chapters),
        _ => Ok(()),
    }
}

fn convert(path: &str, markdown: &str) -> anyhow::Result<String> {
    let (mut converted, mut copied) = (String::new(), 0);
    let mut events = Parser::new(markdown).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event else { continue };
        let texts = events
            .by_ref()
            .map_while(|(event, _)| if let Event::Text(text) = event { Some(text) } else { None });
        let body: String = texts.map(|text| text.to_string()).collect();
        let place = || {
            format!("the example at {path}:{} is wrong", markdown[..range.start].matches('\n').count() + 1)
        };
        if let Some(fence) = Fence::read(&info, &body).with_context(place)? {
            super::run(&fence.embed).and_then(|(report, _)| fence.check(&report)).with_context(place)?;
            // The blank line ends the HTML.
            converted.extend([&markdown[copied..range.start], &fence.html(), "\n"]);
            copied = range.end;
        }
    }
    if copied == 0 {
        return Ok(markdown.to_owned());
    }
    let to_top = "../".repeat(path.matches('/').count());
    Ok(format!(
        "{converted}{}\n\n<script defer src=\"{to_top}planscope/{SCRIPT}\"></script>\n",
        &markdown[copied..]
    ))
}
