//! `rsadecrypt`. The key is the user's own and never leaves the run, so timing gives nothing away.

use num_bigint::BigUint;

use super::encoding::decode_base64;
use super::strings::text;
use super::{Blame, Call, Function, Outcome, Text, function};

/// 8192 bits. The time to decrypt grows with the cube of this.
const MAX_KEY_BYTES: usize = 1024;

pub(super) const FUNCTIONS: &[Function] = &[function(
    "rsadecrypt",
    &[Text.named("ciphertext"), Text.named("privatekey")],
    Text,
    "Decrypts Base64 ciphertext (PKCS #1 v1.5) with a PEM-encoded RSA private key.",
    decrypt,
)];

fn decrypt(call: &mut Call) -> Outcome {
    let ciphertext = BigUint::from_bytes_be(&decode_base64(call.text(0)).blaming(0)?);
    let (modulus, exponent) = private_key(call.text(1))
        .ok_or("an RSA private key of up to 8192 bits is required, in PEM form and without a passphrase")
        .blaming(1)?;
    call.evaluator.environment.spend(MAX_KEY_BYTES * 100)?;
    // The padded message is 0, 2, eight or more other bytes, 0 and the text. A number drops the first 0.
    let padded = ciphertext.modpow(&exponent, &modulus).to_bytes_be();
    let is_padded = ciphertext < modulus && padded.len() + 1 == modulus.to_bytes_be().len() && padded[0] == 2;
    let end = padded.iter().position(|byte| *byte == 0).filter(|end| is_padded && *end > 8);
    text(String::from_utf8_lossy(&padded[end.ok_or("the ciphertext was not made for this key")? + 1..]))
}

/// The modulus and the private exponent.
fn private_key(pem: &str) -> Option<(BigUint, BigUint)> {
    let (label, rest) = pem.split_once("-----BEGIN ")?.1.split_once("-----")?;
    let bytes = decode_base64(&rest.split_once("-----END ")?.0.replace([' ', '\t'], "")).ok()?;
    let [modulus, exponent] = match label {
        "RSA PRIVATE KEY" => pkcs1(&bytes)?,
        "PRIVATE KEY" => pkcs1(der_fields(der_fields(&bytes).next()?).nth(2)?)?,
        "OPENSSH PRIVATE KEY" => openssh(&bytes)?,
        _ => return None,
    };
    let is_sound = modulus.len().max(exponent.len()) <= MAX_KEY_BYTES + 1 && modulus.last()? % 2 == 1;
    is_sound.then(|| (BigUint::from_bytes_be(modulus), BigUint::from_bytes_be(exponent)))
}

/// RFC 8017: a sequence of the version, the modulus, the public and the private exponent, and more.
fn pkcs1(bytes: &[u8]) -> Option<[&[u8]; 2]> {
    let mut fields = der_fields(der_fields(bytes).next()?);
    Some([fields.nth(1)?, fields.nth(1)?])
}

/// The contents of consecutive DER values, whatever their tags.
fn der_fields(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let [_tag, first, rest @ ..] = bytes else { return None };
        let (length, rest) = match first.checked_sub(0x80) {
            Some(count) => rest.split_at_checked(count.into())?,
            None => (std::slice::from_ref(first), rest),
        };
        let content;
        (content, bytes) = rest.split_at_checked(big_endian(length))?;
        Some(content)
    })
}

/// OpenSSH's `PROTOCOL.key`.
fn openssh(bytes: &[u8]) -> Option<[&[u8]; 2]> {
    // No cipher, no key derivation, and one key.
    let keys = bytes.strip_prefix(b"openssh-key-v1\0\0\0\0\x04none\0\0\0\x04none\0\0\0\0\0\0\0\x01")?;
    let mut fields = ssh_fields(ssh_fields(keys).nth(1)?.get(8..)?);
    fields.next().filter(|kind| kind == b"ssh-rsa")?;
    Some([fields.next()?, fields.nth(1)?])
}

fn ssh_fields(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (length, rest) = bytes.split_at_checked(4)?;
        let content;
        (content, bytes) = rest.split_at_checked(big_endian(length))?;
        Some(content)
    })
}

fn big_endian(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, byte| number.saturating_mul(256).saturating_add((*byte).into()))
}
