//! The stored forms of a [`Link`]: a URL's fragment, and a scenario file.
//!
//! A fragment is the format's number, a dot, and the JSON of the link, deflated with zlib's checksum
//! and written in URL-safe Base64. A file is the same JSON, with the format's number under `planscope`.

use std::fmt;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use planscope_scenario::Link;
use serde::Deserialize;
use serde::de::IgnoredAny;

const FORMAT: u32 = 1;
/// Of the JSON, once inflated.
pub const MAX_MEGABYTES: usize = 64;
const MAX_REVISIONS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OpenError {
    NotOurs,
    Newer(u32),
    CutOff,
    Damaged,
    TooLarge,
    TooManySteps,
}

/// What is read before anything is built: three bytes of JSON make a whole revision.
#[derive(Deserialize)]
struct Outline {
    scenario: Steps,
}

#[derive(Deserialize)]
struct Steps {
    revisions: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Header {
    planscope: u32,
}

/// What follows the `#`.
pub fn to_fragment(link: &Link) -> String {
    let mut deflated = compress_to_vec_zlib(to_json(link).as_bytes(), 9);
    // Makes the last character a letter: chat and Markdown leave a final `-` or `_` out of a link.
    deflated.push(0);
    format!("{FORMAT}.{}", BASE64_URL_SAFE_NO_PAD.encode(deflated))
}

pub fn to_file(link: &Link) -> String {
    // The number comes first, so that the file is known by how it starts.
    format!("{{\"planscope\":{FORMAT},{}\n", &to_json(link)[1..])
}

fn to_json(link: &Link) -> String {
    serde_json::to_string(link).expect("a link is plain data")
}

/// Opens a URL, its fragment alone, or the text of a scenario file.
pub fn open(text: &str) -> Result<Link, OpenError> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let json = if text.starts_with('{') { file_json(text)? } else { fragment_json(text)? };
    let outline: Outline = serde_json::from_slice(&json).map_err(|_| OpenError::Damaged)?;
    match outline.scenario.revisions.len() {
        0 => Err(OpenError::Damaged),
        1..=MAX_REVISIONS => serde_json::from_slice(&json).map_err(|_| OpenError::Damaged),
        _ => Err(OpenError::TooManySteps),
    }
}

fn file_json(text: &str) -> Result<Vec<u8>, OpenError> {
    if text.len() > MAX_MEGABYTES << 20 {
        return Err(OpenError::TooLarge);
    }
    let header: Header = serde_json::from_str(text).map_err(|error| match error {
        _ if error.is_eof() => OpenError::CutOff,
        _ if error.is_data() => OpenError::NotOurs,
        _ => OpenError::Damaged,
    })?;
    check_format(header.planscope)?;
    Ok(text.into())
}

fn fragment_json(url: &str) -> Result<Vec<u8>, OpenError> {
    let fragment = url.rsplit_once('#').map_or(url, |(_, fragment)| fragment);
    let (format, written) = fragment.split_once('.').ok_or(OpenError::NotOurs)?;
    check_format(format.parse().map_err(|_| OpenError::NotOurs)?)?;

    // Mail wraps a long link, and a sentence leaves its punctuation on the end.
    let mut written: String = written.replace("%20", "").replace("%0A", "").split_whitespace().collect();
    written.truncate(written.trim_end_matches(|last: char| !last.is_ascii_alphanumeric()).len());
    // Filling the last group lets the inflater, which can tell a cut from damage, be the judge.
    written.extend(std::iter::repeat_n('A', written.len().next_multiple_of(4) - written.len()));
    let deflated = BASE64_URL_SAFE_NO_PAD.decode(written).map_err(|_| OpenError::Damaged)?;
    let inflate = |bytes| decompress_to_vec_zlib_with_limit(bytes, MAX_MEGABYTES << 20);
    inflate(&deflated).map_err(|error| {
        let without_last_group = || inflate(&deflated[..deflated.len().saturating_sub(3)]);
        match error.status {
            TINFLStatus::HasMoreOutput => OpenError::TooLarge,
            _ if without_last_group()
                .is_err_and(|error| error.status == TINFLStatus::FailedCannotMakeProgress) =>
            {
                OpenError::CutOff
            }
            _ => OpenError::Damaged,
        }
    })
}

fn check_format(format: u32) -> Result<(), OpenError> {
    match format {
        0 => Err(OpenError::NotOurs),
        FORMAT => Ok(()),
        newer => Err(OpenError::Newer(newer)),
    }
}

impl fmt::Display for OpenError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotOurs => f.write_str("It is not a Planscope link or scenario file."),
            Self::Newer(format) => write!(
                f,
                "A newer Planscope made it, in format {format}. This one reads format {FORMAT}: update it, or \
                 reload the page."
            ),
            Self::CutOff => f.write_str("Its end is cut off. Copy all of it, or ask for a scenario file."),
            Self::Damaged => f.write_str("It was changed or damaged on its way. Ask for it again."),
            Self::TooLarge => write!(f, "It holds more than {MAX_MEGABYTES} MB, which is the limit."),
            Self::TooManySteps => write!(f, "It has more than {MAX_REVISIONS} steps, which is the limit."),
        }
    }
}

impl std::error::Error for OpenError {}

#[cfg(test)]
mod tests {
    use planscope_scenario::Scenario;

    use super::*;

    fn link() -> Link {
        let text = "resource \"terraform_data\" \"naïve\" {\r\n  input = [1, 22, 333, 4444]\r\n}\r\n";
        Link { scenario: Scenario::from_files([("main.tf", text)]), ..Link::default() }
    }

    #[test]
    fn opens_a_link_as_people_pass_it_on() {
        let fragment = to_fragment(&link());
        let (start, end) = fragment.split_at(40);
        for text in [
            format!("https://example.org/planscope/#{fragment}"),
            format!("(see https://example.org/#{fragment})."),
            format!("{start}\r\n  {end}\n"),
            format!("{start}%20{end}"),
            format!("\u{feff}{}", to_file(&link()).replace('\n', "\r\n")),
        ] {
            assert_eq!(open(&text), Ok(link()), "{text}");
        }
    }

    #[test]
    fn says_that_a_link_is_cut_off_wherever_the_cut_is() {
        let (fragment, file) = (to_fragment(&link()), to_file(&link()));
        for length in 2..fragment.len() - 4 {
            assert_eq!(open(&fragment[..length]), Err(OpenError::CutOff), "at {length}");
        }
        assert_eq!(open(&file[..30]), Err(OpenError::CutOff));
    }

    #[test]
    fn never_opens_a_changed_link_as_something_else() {
        let fragment = to_fragment(&link());
        for at in 2..fragment.len() {
            let mut changed = fragment.clone();
            changed.replace_range(at..=at, "q");
            assert!(open(&changed).ok().is_none_or(|opened| opened == link()), "at {at}");
        }
        assert_eq!(open(&fragment.replacen("1.e", "1.q", 1)), Err(OpenError::Damaged));
    }

    #[test]
    fn names_what_it_cannot_open() {
        let bomb = compress_to_vec_zlib(&vec![b' '; (MAX_MEGABYTES << 20) + 1], 1);
        let mut long = link();
        long.scenario.revisions.resize(MAX_REVISIONS + 1, long.scenario.revisions[0].clone());
        for (text, error) in [
            (format!("1.{}", BASE64_URL_SAFE_NO_PAD.encode(bomb)), OpenError::TooLarge),
            (to_fragment(&long), OpenError::TooManySteps),
            (
                format!("{{\"planscope\":1,\"scenario\":{{\"revisions\":[{}7]}}}}", "{},".repeat(1000)),
                OpenError::TooManySteps,
            ),
            (to_fragment(&Link::default()), OpenError::Damaged),
            ("#2.abcd".to_owned(), OpenError::Newer(2)),
            ("{\"planscope\": 7, \"scenario\": 1}".to_owned(), OpenError::Newer(7)),
            ("{\"version\": 4}".to_owned(), OpenError::NotOurs),
            ("https://example.org/".to_owned(), OpenError::NotOurs),
        ] {
            assert_eq!(open(&text), Err(error), "{text:.60}");
        }
    }
}
