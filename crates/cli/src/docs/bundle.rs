//! `planscope bundle`: the embed's files, with only the packs that some pages need.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, ensure};
use planscope_scenario::Embed;
use scraper::{ElementRef, Html, Selector};
use walkdir::WalkDir;

use crate::{disk, output};

pub const SCRIPT: &str = "planscope-embed.js";

#[derive(Debug, clap::Args)]
pub struct Bundle {
    /// HTML or Markdown pages, or folders of them
    #[arg(value_name = "PAGE", required = true)]
    pages: Vec<PathBuf>,
    /// The built site or the npm package [default: `node_modules/planscope`, or else `dist`]
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// The folder to copy into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Bundle {
    pub fn run(&self) -> anyhow::Result<()> {
        let source = self.source()?;
        let (mut packs, mut embeds) = (BTreeSet::new(), 0);
        for entry in self.pages.iter().flat_map(WalkDir::new) {
            let entry = entry?;
            let extension = entry.path().extension().and_then(|extension| extension.to_str());
            if entry.file_type().is_file()
                && (entry.depth() == 0 || matches!(extension, Some("html" | "htm" | "md" | "mdx")))
            {
                for (index, embed) in embeds_in(&disk::read_text(entry.path())?).iter().enumerate() {
                    let place = || format!("embed {} of {} cannot run", index + 1, entry.path().display());
                    packs.extend(super::run(embed).with_context(place)?.1);
                    embeds += 1;
                }
            }
        }
        ensure!(embeds > 0, "those pages have no <planscope-embed>");

        let mut bytes = 0;
        let mut missing = packs.clone();
        for entry in WalkDir::new(&source) {
            let entry = entry?;
            let path = entry.path().strip_prefix(&source)?;
            let name = entry.file_name().to_string_lossy();
            let pack = packs.iter().find(|pack| name.starts_with(pack.as_str()));
            missing.retain(|wanted| Some(wanted) != pack);
            if entry.file_type().is_file() && (pack.is_some() || !path.starts_with("packs")) {
                bytes += copy(entry.path(), &self.out.join(path))?;
            }
        }
        ensure!(missing.is_empty(), "{} lacks {missing:?}; it is from another release", source.display());
        let packs = if packs.is_empty() { "no pack".to_owned() } else { Vec::from_iter(packs).join(", ") };
        let summary = format!(
            "Copied {} KB to {} for {embeds} embeds, with {packs}.",
            bytes / 1000,
            self.out.display()
        );
        Ok(output::write_line(&mut io::stdout(), &summary)?)
    }

    fn source(&self) -> anyhow::Result<PathBuf> {
        let tops = self
            .from
            .clone()
            .map_or_else(|| vec!["node_modules/planscope".into(), "dist".into()], |from| vec![from]);
        let mut folders = tops.into_iter().flat_map(|top| [top.join("embed"), top]);
        let source = folders.find(|folder| folder.join(SCRIPT).is_file());
        let source = source.with_context(|| {
            format!("cannot find {SCRIPT}; name the built site or the npm package with --from")
        })?;
        // Copying a file onto itself would empty it.
        let out = fs::canonicalize(&self.out).or_else(|_| std::path::absolute(&self.out))?;
        ensure!(
            !out.starts_with(fs::canonicalize(&source)?),
            "--out is inside {}; choose another folder",
            source.display()
        );
        Ok(source)
    }
}

fn copy(from: &Path, to: &Path) -> anyhow::Result<u64> {
    let copied = fs::create_dir_all(to.parent().unwrap_or(to)).and_then(|()| fs::copy(from, to));
    copied.with_context(|| format!("cannot write {}", to.display()))
}

/// Reads each element as `web/js/embed/element.ts` does.
fn embeds_in(page: &str) -> Vec<Embed> {
    let [embed, pre, code, anchor] = ["planscope-embed", "pre", "code", ":scope > a, :scope > p > a"]
        .map(|text| Selector::parse(text).expect("the selector is sound"));
    let attributes = |element: ElementRef| {
        element.value().attrs().map(|(name, value)| (name.into(), value.into())).collect()
    };
    let read = |element: ElementRef| {
        let text = |pre: ElementRef| pre.select(&code).next().unwrap_or(pre).text().collect();
        let sources = element.select(&pre).map(|pre| (attributes(pre), text(pre))).collect();
        let mut embed = Embed { attributes: attributes(element), sources };
        if let Some(link) = element.select(&anchor).next().and_then(|anchor| anchor.attr("href")) {
            embed.attributes.entry("link".into()).or_insert(link.into());
        }
        embed
    };
    if page.contains("planscope-embed") {
        Html::parse_document(page).select(&embed).map(read).collect()
    } else {
        vec![]
    }
}
