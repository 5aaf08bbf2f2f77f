//! The committed corpus, through the same bodies that libFuzzer runs.

use std::fs;
use std::path::Path;

fn replay(target: &str, body: fn(&[u8])) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus");
    assert!(corpus.join(target).with_extension("dict").is_file(), "{target} has no dictionary");
    let files: Vec<_> =
        fs::read_dir(corpus.join(target)).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!files.is_empty(), "{target} has no corpus");
    for file in files {
        println!("{}", file.display());
        body(&fs::read(file).unwrap());
    }
}

macro_rules! replays {
    ($($target:ident),*) => {$(
        #[test]
        fn $target() {
            replay(stringify!($target), crate::$target::run);
        }
    )*};
}

replays!(codec, parsers, round_trips, differential);
