//! Protocol buffers without a schema. The two plugin protocols give one field number different types,
//! and reading by wire type serves both.

use anyhow::{Context, Result, bail};

/// A decoded message: its fields in order, by number.
pub struct Message<'a>(Vec<(u64, Field<'a>)>);

#[derive(Clone, Copy)]
enum Field<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

impl<'a> Message<'a> {
    pub fn parse(mut bytes: &'a [u8]) -> Result<Self> {
        let mut fields = Vec::new();
        while !bytes.is_empty() {
            let (key, number) = (varint(&mut bytes)?, varint(&mut bytes)?);
            let field = match key & 7 {
                0 => Field::Number(number),
                2 => {
                    Field::Bytes(bytes.split_off(..usize::try_from(number)?).context("a field is cut short")?)
                }
                other => bail!("the plugin protocol has no wire type {other}"),
            };
            fields.push((key >> 3, field));
        }
        Ok(Self(fields))
    }

    pub fn number(&self, tag: u64) -> Option<u64> {
        self.0.iter().find_map(|&field| match field {
            (found, Field::Number(number)) if found == tag => Some(number),
            _ => None,
        })
    }

    pub fn flag(&self, tag: u64) -> bool {
        self.number(tag) == Some(1)
    }

    pub fn bytes(&self, tag: u64) -> Option<&'a [u8]> {
        self.repeated(tag).next()
    }

    pub fn text(&self, tag: u64) -> String {
        String::from_utf8_lossy(self.bytes(tag).unwrap_or_default()).into_owned()
    }

    /// An absent message reads as an empty one.
    pub fn message(&self, tag: u64) -> Result<Self> {
        Self::parse(self.bytes(tag).unwrap_or_default())
    }

    pub fn messages(&self, tag: u64) -> impl Iterator<Item = Result<Self>> {
        self.repeated(tag).map(Self::parse)
    }

    fn repeated(&self, tag: u64) -> impl Iterator<Item = &'a [u8]> {
        self.0.iter().filter_map(move |&field| match field {
            (found, Field::Bytes(bytes)) if found == tag => Some(bytes),
            _ => None,
        })
    }
}

/// Encodes a message whose fields are all strings, bytes or messages.
pub fn encode(fields: &[(usize, &[u8])]) -> Vec<u8> {
    let mut message = Vec::new();
    for &(tag, bytes) in fields {
        // Postcard writes an unsigned number as the same varint.
        message = postcard::to_extend(&(tag << 3 | 2, bytes.len()), message).expect("a vector has room");
        message.extend(bytes);
    }
    message
}

fn varint(bytes: &mut &[u8]) -> Result<u64> {
    let (number, rest) = postcard::take_from_bytes(bytes).ok().context("a number is cut short")?;
    *bytes = rest;
    Ok(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_and_writes_the_examples_of_the_encoding_guide() {
        assert_eq!(Message::parse(&[0x08, 0x96, 0x01]).unwrap().number(1), Some(150));
        assert_eq!(encode(&[(2, b"testing")]), b"\x12\x07testing");
        assert_eq!(Message::parse(b"\x12\x07testing").unwrap().text(2), "testing");
        assert!(Message::parse(b"\x12\x07test").is_err());
    }
}
