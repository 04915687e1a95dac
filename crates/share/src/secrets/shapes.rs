//! Names and texts that look like secrets wherever they stand.

use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex_lite::{Captures, Match, Regex};

const SECRET_NAME: &str = concat!(
    "pass(word|wd|phrase)|pwd|(?:\\b|_)pass|secret|token|credentials?|connection_?string|",
    "(api|app|access|account|admin|auth|client|encryption|integration|licen[cs]e|master|primary|private|",
    "routing|secondary|secret|shared|signing)[_-]?key|secret_(string|binary|value|data)|external_id"
);

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is sound")
}

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!("(?i)({SECRET_NAME})(_(wo|pem|base64|b64|id_?key|\\d+))?$|(?i)access_key_id$"))
});

/// `PASSWORD=value`, `token: value` or `--password value`, in a script, a comment or a file of any kind.
pub static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
    regex(&format!(
        r#"(?i)(?:(?:{SECRET_NAME})["']?[ \t]*[=:]|--[\w-]*(?:{SECRET_NAME}) )[ \t]*(?:"(?<double>[^"\n]+)"|'(?<single>[^'\n]+)'|(?<bare>[^\s"'\\,;&<>|{{\[(][^\s"'\\;&]*))"#
    ))
});

/// The prefixes that services give their tokens, a password in a URL, and an HTTP credential.
pub static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"\b((?:AKIA|ASIA)[0-9A-Z]{16}|(?:gh[pousr]_|github_pat_|gl[a-z]{2,4}-|xox[a-z]-|[sr]k_(?:live|test)_|sk-|",
        r"AIza|ya29\.|hv[sbr]\.|npm_|dop_v1_|dckr_pat_|pypi-|hf_)[\w-]{16,}|SG\.[\w-]{16,}\.[\w-]{16,}|",
        r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|\w{14}\.atlasv1\.[\w-]{30,})",
        r"|hooks\.slack\.com/services/([\w/]{16,})|://[^\s:/@]*:([^\s/@$]+)@|(?:Bearer|Basic) ([\w.~+/=-]{12,})",
        r"|[?&](?:sig|X-Amz-Signature)=([\w%+/=]{16,})"
    ))
});

/// The body is all up to the closing line or the end of the string.
pub static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\+[nr])*)((?:[^"-]|-[^-"]){40,}?)((?:\s|\\+[nr])*(?:--|"|$))"#,
    )
});

pub static REFERENCE: LazyLock<Regex> = LazyLock::new(|| regex(r"\b(var|local)\.[\w.-]+"));

pub static STAND_IN: LazyLock<Regex> = LazyLock::new(|| regex(r"Secret(\d{1,9})x+"));

/// The value in a match of [`ASSIGNMENT`].
pub fn assigned<'a>(groups: &Captures<'a>) -> Match<'a> {
    ["double", "single", "bare"].iter().find_map(|name| groups.name(name)).expect("one of them matches")
}

pub fn is_secret_name(name: &str) -> bool {
    NAME.is_match(name)
}

/// A map or list whose values are secrets, whatever their keys.
pub fn holds_secrets(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["passwords", "secrets", "credentials", "api_keys", "api_tokens"].iter().any(|end| name.ends_with(end))
}

/// A name for something that may look random, but gives no access.
pub fn is_public_name(name: &str) -> bool {
    const WORDS: [&str; 26] = [
        "arn",
        "certificate",
        "checksum",
        "description",
        "digest",
        "etag",
        "fingerprint",
        "hash",
        "hashes",
        "id",
        "ids",
        "image",
        "lineage",
        "md5",
        "name",
        "private",
        "public",
        "ref",
        "sha",
        "sha1",
        "sha256",
        "source",
        "thumbprint",
        "type",
        "valuefrom",
        "version",
    ];
    name.to_ascii_lowercase()
        .split(['_', '.'])
        .any(|word| WORDS.contains(&word) || word.starts_with("base64sha"))
}

/// The long runs of letters and digits that are not mostly words.
pub fn random_runs(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|next: char| !next.is_ascii_alphanumeric() && !"+/".contains(next));
    runs.filter(|run| {
        let words = run.split(|next: char| !next.is_ascii_lowercase()).filter(|word| word.len() >= 4);
        (32..=200).contains(&run.len())
            && run.contains(|next: char| next.is_ascii_digit())
            && run.matches('/').count() * 12 < run.len()
            && words.map(str::len).sum::<usize>() * 2 < run.len()
    })
}

/// The text that this is the Base64 of.
pub fn decoded(text: &str) -> Option<String> {
    let text = String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()?;
    (text.len() >= 6 && text.chars().all(|next| next.is_whitespace() || !next.is_control())).then_some(text)
}
