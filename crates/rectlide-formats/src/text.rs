//! Bytes to text.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// How much of a stream is examined to learn its encoding and layout.
pub(crate) const HEAD_BYTES: usize = 1 << 20;

fn encoding(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    // The detector would say the same, much more slowly.
    if std::str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_whole);
    detector.guess(Some(b"es"), Utf8Detection::Allow)
}

/// The text of a whole file.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    encoding(head, head.len() < HEAD_BYTES).decode(bytes).0
}

/// Reads the first `limit` bytes, and returns them with a reader that starts over.
pub fn peek<'a>(
    mut reader: impl Read + Send + 'a,
    limit: usize,
) -> io::Result<(Vec<u8>, impl Read + Send + 'a)> {
    let mut head = Vec::new();
    reader.by_ref().take(limit as u64).read_to_end(&mut head)?;
    Ok((head.clone(), Cursor::new(head).chain(reader)))
}

/// The stream as UTF-8 without a byte-order mark. UTF-8 input passes through unchecked.
pub fn decoding<'a>(reader: impl Read + Send + 'a) -> io::Result<impl Read + Send + 'a> {
    let (head, reader) = peek(reader, HEAD_BYTES)?;
    let encoding = encoding(&head, head.len() < HEAD_BYTES);
    Ok(DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding).filter(|&encoding| encoding != UTF_8))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(reader))
}
