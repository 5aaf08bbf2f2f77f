//! The entry point of a target's binary.

/// Makes `$body` libFuzzer's target. Without `cargo fuzz`, the binary runs it on the files that it is given.
#[macro_export]
macro_rules! target {
    ($body:expr) => {
        #[cfg(fuzzing)]
        libfuzzer_sys::fuzz_target!(|data: &[u8]| $body(data));

        #[cfg(not(fuzzing))]
        fn main() -> std::io::Result<()> {
            std::env::args_os().skip(1).try_for_each(|path| std::fs::read(path).map(|data| $body(&data)))
        }
    };
}
