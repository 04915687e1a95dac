//! Hashes of strings and files, and identifiers.

use std::fmt::Write;

use base64::Engine;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::encoding::BASE64;
use super::files::{PATH, read};
use super::strings::{ONE, text};
use super::{Call, Function, Num, Outcome, Text, Trait, fail, function};

pub(super) const FUNCTIONS: &[Function] = &[
    function("md5", ONE, Text, "The MD5 hash of a string, in hexadecimal.", |call| {
        text(hex(&Md5::digest(call.text(0))))
    }),
    function("sha1", ONE, Text, "The SHA-1 hash of a string, in hexadecimal.", |call| {
        text(hex(&Sha1::digest(call.text(0))))
    }),
    function("sha256", ONE, Text, "The SHA-256 hash of a string, in hexadecimal.", |call| {
        text(hex(&Sha256::digest(call.text(0))))
    }),
    function("sha512", ONE, Text, "The SHA-512 hash of a string, in hexadecimal.", |call| {
        text(hex(&Sha512::digest(call.text(0))))
    }),
    function("base64sha256", ONE, Text, "The SHA-256 hash of a string, in Base64.", |call| {
        text(BASE64.encode(Sha256::digest(call.text(0))))
    }),
    function("base64sha512", ONE, Text, "The SHA-512 hash of a string, in Base64.", |call| {
        text(BASE64.encode(Sha512::digest(call.text(0))))
    }),
    of_file("filemd5", "The MD5 hash of a file, in hexadecimal.", |call| {
        text(hex(&Md5::digest(read(call)?)))
    }),
    of_file("filesha1", "The SHA-1 hash of a file, in hexadecimal.", |call| {
        text(hex(&Sha1::digest(read(call)?)))
    }),
    of_file("filesha256", "The SHA-256 hash of a file, in hexadecimal.", |call| {
        text(hex(&Sha256::digest(read(call)?)))
    }),
    of_file("filesha512", "The SHA-512 hash of a file, in hexadecimal.", |call| {
        text(hex(&Sha512::digest(read(call)?)))
    }),
    of_file("filebase64sha256", "The SHA-256 hash of a file, in Base64.", |call| {
        text(BASE64.encode(Sha256::digest(read(call)?)))
    }),
    of_file("filebase64sha512", "The SHA-512 hash of a file, in Base64.", |call| {
        text(BASE64.encode(Sha512::digest(read(call)?)))
    }),
    function(
        "uuid",
        &[],
        Text,
        "A random identifier. It is unknown in the plan, and changes with each run.",
        |call| text(hyphenated(&random_bytes(call))),
    )
    .with(Trait::IMPURE),
    function(
        "uuidv5",
        &[Text.named("namespace"), Text.named("name")],
        Text,
        "The identifier for a name, in the namespace dns, url, oid, x500 or that of a UUID.",
        |call| {
            let namespace =
                namespace(call.text(0)).ok_or("the namespace must be dns, url, oid, x500 or a UUID")?;
            let mut hash =
                Sha1::new_with_prefix(namespace.to_be_bytes()).chain_update(call.text(1)).finalize();
            hash[6] = hash[6] & 0x0f | 0x50;
            hash[8] = hash[8] & 0x3f | 0x80;
            text(hyphenated(&hash))
        },
    ),
    function(
        "bcrypt",
        &[Text.named("str"), Num.named("cost").repeated()],
        Text,
        "Hashes a password with a random salt. It is unknown in the plan, and changes with each run.",
        bcrypt,
    )
    .with(Trait::IMPURE),
];

const fn of_file(name: &'static str, help: &'static str, body: fn(&mut Call) -> Outcome) -> Function {
    function(name, PATH, Text, help, body).with(Trait::READS_FILES)
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut text, byte| {
        let _ = write!(text, "{byte:02x}");
        text
    })
}

fn hyphenated(bytes: &[u8]) -> String {
    [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hex(&bytes[group])).join("-")
}

fn random_bytes(call: &Call) -> Vec<u8> {
    let environment = call.evaluator.environment;
    Sha512::digest(format!("{} {}", environment.round, environment.draw())).to_vec()
}

fn namespace(name: &str) -> Option<u128> {
    // RFC 9562's four differ in one digit.
    if let Some(digit) =
        ["dns", "url", "oid", "", "x500"].iter().position(|known| *known == name && !name.is_empty())
    {
        return Some(0x6ba7_b810_9dad_11d1_80b4_00c0_4fd4_30c8 | (digit as u128) << 96);
    }
    let bare =
        name.strip_prefix("urn:uuid:").or_else(|| name.strip_prefix('{')?.strip_suffix('}')).unwrap_or(name);
    let groups: Vec<_> = bare.split('-').map(str::len).collect();
    let is_well_formed =
        (groups == [8, 4, 4, 4, 12] || (groups == [32] && bare == name)) && !bare.starts_with('+');
    u128::from_str_radix(&bare.replace('-', ""), 16).ok().filter(|_| is_well_formed)
}

/// A real hash is random too, and takes longer by design than a whole simulated run.
fn bcrypt(call: &mut Call) -> Outcome {
    let cost = match call.arguments.len() {
        1 => 10,
        2 => Some(call.integer(1)?).filter(|cost| *cost >= 4).unwrap_or(10),
        _ => return fail("it takes a password and at most one cost"),
    };
    if cost > 31 || call.text(0).len() > 72 {
        return fail("the cost can be at most 31, and the password at most 72 bytes");
    }
    call.approximate("This has the form of a bcrypt hash, but it is made up: no password matches it.");
    let (bytes, encoding) = (random_bytes(call), GeneralPurpose::new(&base64::alphabet::BCRYPT, NO_PAD));
    text(format!("$2a${cost:02}${}{}", encoding.encode(&bytes[..16]), encoding.encode(&bytes[16..39])))
}
