//! Any bytes, as a CSV: a bake to compare, and a path to follow.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let folder = trundle_fuzz::Folder::default();
    let file = folder.write("in.csv", bytes);
    if let Ok(diff) = trundle::diff(&file, &file, trundle::Tolerance::DIFF) {
        assert!(diff.equal, "a file differs from itself: {diff}");
    }
    folder.follow("in.csv");
});
