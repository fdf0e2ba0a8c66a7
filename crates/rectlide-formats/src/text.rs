//! Bytes to text.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Boxed, so that each reader is compiled once, whatever it reads from.
pub(crate) type Stream<'a> = Box<dyn Read + Send + 'a>;

/// How much of a stream is examined to learn its encoding and layout.
pub(crate) const HEAD_BYTES: usize = 1 << 20;

fn encoding(head: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(head, head.len() < HEAD_BYTES);
    detector.guess(Some(b"es"), Utf8Detection::Allow)
}

/// The text of a whole file.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // ASCII tells nothing, but the detector weighs the letters just before an accent.
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(16)..];
    encoding(&rest[..rest.len().min(HEAD_BYTES)])
        .decode(bytes)
        .0
}

/// Reads the first `limit` bytes, and returns them with a reader that starts over.
pub(crate) fn peek(mut reader: Stream<'_>, limit: usize) -> io::Result<(Vec<u8>, Stream<'_>)> {
    let mut head = Vec::new();
    reader.by_ref().take(limit as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(reader))))
}

/// A stream as UTF-8 without a byte-order mark. UTF-8 input passes through unchecked.
///
/// ASCII is the same in every encoding, so the choice of one waits until something else comes:
/// a spreadsheet's first accent may be in its last row.
pub(crate) struct Decoder<'a> {
    source: Stream<'a>,
    has_chosen: bool,
}

impl<'a> Decoder<'a> {
    pub fn over(source: Stream<'a>) -> Stream<'a> {
        let has_chosen = false;
        Box::new(Self { source, has_chosen })
    }
}

impl Read for Decoder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.read(buffer)?;
        if self.has_chosen || buffer[..count].is_ascii() {
            return Ok(count);
        }
        let unread = std::mem::replace(&mut self.source, Box::new(io::empty()));
        let rest = Cursor::new(buffer[..count].to_vec()).chain(unread);
        let (head, rest) = peek(Box::new(rest), HEAD_BYTES)?;
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding(&head)).filter(|&encoding| encoding != UTF_8))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(rest);
        (self.source, self.has_chosen) = (Box::new(decoded), true);
        self.source.read(buffer)
    }
}
