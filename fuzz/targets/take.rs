//! A frozen take with some of its bytes changed. Its checksum is renewed, so that the reader looks further.
#![no_main]

use std::sync::LazyLock;
use trundle::{Shot, edit};
use trundle_fuzz::{Folder, bakes_soundly};

static FROZEN: LazyLock<[(Shot, Vec<u8>); 2]> = LazyLock::new(|| {
    ["throw", "draw-shot"].map(|name| {
        let (folder, mut shot) = (Folder::default(), Shot::example(name).unwrap());
        let (bake, middle) = (trundle::bake(&shot).unwrap(), shot.frames[1] / 2.0);
        let report = edit::freeze(&mut shot, &bake, folder.path(name), Some(middle)).unwrap();
        (shot, std::fs::read(report.file).unwrap())
    })
});

libfuzzer_sys::fuzz_target!(|input: (bool, Vec<(u16, u8)>)| {
    let (mut shot, mut bytes) = FROZEN[usize::from(input.0)].clone();
    let length = bytes.len() - 8;
    bytes.truncate(length);
    input.1.into_iter().for_each(|(place, byte)| bytes[usize::from(place) % length] = byte);
    let step = |hash: u64, byte: &u8| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
    bytes.extend(bytes.iter().fold(0xcbf2_9ce4_8422_2325, step).to_le_bytes());

    let folder = Folder::default();
    shot.frozen = Some(folder.write("in.take", &bytes).to_string_lossy().into_owned());
    bakes_soundly(&shot, &folder);
});
