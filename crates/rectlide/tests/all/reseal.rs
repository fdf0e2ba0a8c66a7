//! Gives changed bytes a right checksum, as the manual describes it. The fuzzer uses this too.

pub fn reseal(bytes: &mut [u8]) {
    let odd = 0x9e37_79b9_7f4a_7c15u64;
    let mix = |hash: u64, word: u64| {
        (hash ^ word.wrapping_mul(odd))
            .rotate_left(31)
            .wrapping_mul(odd)
    };
    let (covered, sum) = bytes.split_at_mut(bytes.len() - 8);
    let (mut padded, mut lanes) = (covered.to_vec(), [1, 2, 3, 4]);
    padded.resize(covered.len() / 32 * 32 + 32, 0);
    for (at, word) in padded.chunks(8).enumerate() {
        lanes[at % 4] = mix(lanes[at % 4], u64::from_le_bytes(word.try_into().unwrap()));
    }
    sum.copy_from_slice(
        &lanes
            .into_iter()
            .fold(covered.len() as u64, mix)
            .to_le_bytes(),
    );
}
