//! What tests do when data or a tool is absent.

/// Says that a test cannot run here. Fails instead where PCTCHECK_NO_SKIPS is set, as in CI.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("PCTCHECK_NO_SKIPS").is_none(), "{reason}, and PCTCHECK_NO_SKIPS is set");
    eprintln!("skipped: {reason}");
}
