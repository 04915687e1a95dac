//! Text in other character encodings. Tables for all that IANA lists would double the engine's size.

use base64::Engine;

use super::encoding::{BASE64, decode_base64};
use super::strings::text;
use super::{Blame, Call, Failure, Function, Text, blame, function};

/// Bytes 0x80 to 0x9F of Windows-1252. Elsewhere it agrees with Latin-1.
const WINDOWS_1252: &str = "€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";
/// How the names of the other encodings that Terraform knows begin.
const UNMODELLED: &str = "big5 cp4 cp8 cp9 cs euc- gb hz-gb ibm iso-2022-jp iso-8859- iso_8859- koi8- latin macintosh ms_kanji shift_jis windows-";

pub(super) const FUNCTIONS: &[Function] = &[
    function(
        "textencodebase64",
        &[Text.named("string"), Text.named("encoding")],
        Text,
        "Encodes a string in a character encoding such as UTF-16LE, then as Base64.",
        |call| {
            let Some(charset) = Charset::named(call)? else { return Ok(call.unknown()) };
            text(
                BASE64.encode(
                    charset
                        .encode(call.text(0))
                        .ok_or("this encoding lacks some of its characters")
                        .blaming(0)?,
                ),
            )
        },
    ),
    function(
        "textdecodebase64",
        &[Text.named("source"), Text.named("encoding")],
        Text,
        "Decodes Base64 that holds text in a character encoding such as UTF-16LE.",
        |call| {
            let Some(charset) = Charset::named(call)? else { return Ok(call.unknown()) };
            let decoded = charset.decode(&decode_base64(call.text(0)).blaming(0)?);
            if decoded.contains(char::REPLACEMENT_CHARACTER) {
                blame(0, "its bytes are not text in this encoding")
            } else {
                text(decoded)
            }
        },
    ),
];

#[derive(Clone, Copy, PartialEq)]
enum Charset {
    Utf8,
    /// With a byte order mark.
    Utf16,
    Utf16Big,
    Utf16Little,
    Ascii,
    Latin1,
    Windows1252,
}

impl Charset {
    /// `None` for an encoding that only Terraform has.
    fn named(call: &Call) -> Result<Option<Self>, Failure> {
        Ok(Some(match call.text(1).trim().to_ascii_lowercase().as_str() {
            "utf-8" | "csutf8" => Self::Utf8,
            "utf-16" | "csutf16" => Self::Utf16,
            "utf-16be" | "csutf16be" => Self::Utf16Big,
            "utf-16le" | "csutf16le" => Self::Utf16Little,
            "us-ascii" | "us" | "iso646-us" | "csascii" => Self::Ascii,
            "iso-8859-1" | "iso_8859-1" | "latin1" | "l1" | "csisolatin1" => Self::Latin1,
            "windows-1252" | "cswindows1252" => Self::Windows1252,
            name if UNMODELLED.split(' ').any(|start| name.starts_with(start)) => {
                call.approximate(
                    "Planscope does not have this character encoding, so the result is left unknown.",
                );
                return Ok(None);
            }
            _ => {
                return blame(
                    1,
                    "this is not the IANA name of an encoding that Terraform has, such as UTF-16LE",
                );
            }
        }))
    }

    fn encode(self, text: &str) -> Option<Vec<u8>> {
        match self {
            Self::Utf8 => Some(text.into()),
            Self::Utf16 => Self::Utf16Big.encode(&format!("\u{feff}{text}")),
            Self::Utf16Big => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Self::Utf16Little => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            _ if text.contains(char::REPLACEMENT_CHARACTER) => None,
            _ => {
                let byte_for = |character| {
                    u8::try_from(character)
                        .into_iter()
                        .chain(0x80..0xa0)
                        .find(|byte| self.character(*byte) == character)
                };
                text.chars().map(byte_for).collect()
            }
        }
    }

    /// What can't be decoded becomes the replacement character.
    fn decode(self, bytes: &[u8]) -> String {
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            let units = bytes.chunks(2).map(|pair| pair.try_into().map_or(0xfffd, unit));
            String::from_utf16_lossy(&units.collect::<Vec<_>>())
        };
        match (self, bytes) {
            (Self::Utf8, _) => String::from_utf8_lossy(bytes).into(),
            (Self::Utf16, [0xff, 0xfe, rest @ ..]) => Self::Utf16Little.decode(rest),
            (Self::Utf16, [0xfe, 0xff, rest @ ..]) => Self::Utf16Big.decode(rest),
            (Self::Utf16 | Self::Utf16Big, _) => utf16(u16::from_be_bytes),
            (Self::Utf16Little, _) => utf16(u16::from_le_bytes),
            _ => bytes.iter().map(|byte| self.character(*byte)).collect(),
        }
    }

    fn character(self, byte: u8) -> char {
        match (self, byte) {
            (Self::Ascii, 0x80..) => char::REPLACEMENT_CHARACTER,
            (Self::Windows1252, 0x80..) => {
                WINDOWS_1252.chars().nth(usize::from(byte - 0x80)).unwrap_or(byte.into())
            }
            _ => byte.into(),
        }
    }
}
