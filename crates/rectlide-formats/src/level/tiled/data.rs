//! The tile numbers of a layer or chunk, in each of Tiled's encodings.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use crate::Result;
use crate::level::node::Node;

/// Exactly `count` gids from `chunk`, which is `layer` itself in a finite map.
pub(super) fn gids(layer: Node, chunk: Node, count: u64) -> Result<Vec<u32>> {
    let name = layer.text("name");
    let error = |why: String| chunk.error(format!("the tile data of layer \"{name}\" {why}"));
    let gids = match chunk.get("data").and_then(|data| data.value.as_str()) {
        Some(text) if layer.text("encoding") == "base64" => {
            let bytes = unpack(text, &layer.text("compression"), count.saturating_mul(4));
            let bytes = bytes.map_err(|why| error(format!("cannot be unpacked: {why}")))?;
            let (gids, rest) = bytes.as_chunks();
            (rest.is_empty()).then(|| gids.iter().map(|&gid| u32::from_le_bytes(gid)).collect())
        }
        Some(text) => (text.trim().trim_end_matches(',').split(','))
            .map(|gid| gid.trim().parse().ok())
            .collect(),
        None => chunk.list("data")?.map(Node::as_whole).collect(),
    };
    let gids: Vec<u32> = gids.ok_or_else(|| error("is not a list of tile numbers".into()))?;
    // An infinite layer with nothing on it has no chunks and no data.
    if gids.len() as u64 != count && !gids.is_empty() {
        return Err(error(format!("has {} tiles, not {count}", gids.len())));
    }
    Ok(gids)
}

fn unpack(text: &str, compression: &str, expected_bytes: u64) -> io::Result<Vec<u8>> {
    let text: String = text.split_whitespace().collect();
    let packed = STANDARD.decode(text).map_err(io::Error::other)?;
    let packed = packed.as_slice();
    let source: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
        other => return Err(io::Error::other(format!("unknown compression {other}"))),
    };
    let mut bytes = Vec::new();
    (source.take(expected_bytes.saturating_add(1))).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > expected_bytes {
        let why = "it inflates past the limit that the layer's width and height set";
        return Err(io::Error::other(why));
    }
    Ok(bytes)
}
