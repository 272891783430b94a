//! Any bytes, as a chan file's path to follow.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = trundle_fuzz::Folder::default();
    folder.write("in.chan", bytes);
    folder.follow("in.chan");
});
