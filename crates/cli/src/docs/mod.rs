//! Commands for documentation that holds embeds.

mod bundle;
mod fence;
mod mdbook;

pub use bundle::Bundle;
pub use mdbook::Mdbook;

use anyhow::{anyhow, bail};
use planscope_engine::Session;
use planscope_scenario::Embed;
use planscope_scenario::report::{Report, Request, Response};

/// Runs an embed as the page would, and names the pack files that it took.
fn run(embed: &Embed) -> anyhow::Result<(Report, Vec<String>)> {
    embed.view().map_err(|problem| anyhow!(problem))?;
    let scenario = match embed.link() {
        Some(link) => planscope_share::link::open(link)?.scenario,
        None => embed.scenario().map_err(|problem| anyhow!(problem))?,
    };
    let mut session = Session::default();
    let Response::Report(report) = session.handle_with(&Request::Run(scenario), planscope_packs::bytes)
    else {
        bail!("this build lacks a pack that it needs");
    };
    let packs = report.providers.iter().filter_map(|provider| {
        Some(planscope_provider::pack::catalogue::file_name(&provider.name, provider.version?))
    });
    let packs = packs.collect();
    Ok((report, packs))
}
