//! The bake itself, on generated shots. With `SHOW_SHOT` set, it prints each one.
#![no_main]

use trundle_fuzz::{Folder, bakes_soundly, generate, rebakes_alike};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (folder, [shot, edited]) = (Folder::default(), generate(bytes));
    if std::env::var_os("SHOW_SHOT").is_some() {
        println!("{shot}\n{edited}");
    }
    let Ok(shot) = folder.open(&shot) else { return };
    bakes_soundly(&shot, &folder);
    if bytes.len().is_multiple_of(4)
        && let Ok(edited) = folder.open(&edited)
    {
        rebakes_alike(&shot, &edited);
    }
});
