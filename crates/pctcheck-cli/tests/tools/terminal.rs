//! Output to a real pseudo-terminal, which util-linux's `script` provides.

use std::process::{Command, Stdio};

use crate::support::{PCTCHECK, skip};

#[test]
fn a_terminal_gets_a_newline_and_nothing_hidden() {
    let warning = |what: &str, shown: &str| {
        format!(
            "warning: the result holds {what}, shown here as {shown}; a pipe or a file gets the real bytes\n"
        )
    };
    let one = "1 control or unprintable character";
    for (command, expected) in [
        ("$P encode 'a b'", "a%20b\n".to_owned()),
        ("echo a b | $P encode", "a%20b%0A\n".into()),
        ("echo a%20b | $P decode", "a b\n".into()),
        ("printf 'a\\nb' | $P encode --lines", "a\nb\n".into()),
        ("$P decode %E0%A4%A6%E0%A4%BF%E0%A4%B2%E0%A5%8D%E0%A4%B2%E0%A5%80", "दिल्ली\n".into()),
        (
            "$P decode a%1B[2J%0D%0A",
            "a\\x1B[2J\\r\\n\n".to_owned() + &warning("3 control or unprintable characters", "\\x1B \\r \\n"),
        ),
        ("printf 'a%%0Ab\\nc\\n' | $P decode", "a\\nb\nc\n".to_owned() + &warning(one, "\\n")),
        ("$P decode a%E2%80%AEb", "a\\u{202E}b\n".to_owned() + &warning(one, "\\u{202E}")),
        ("$P decode --bytes a%C3", "a\\xC3\n".to_owned() + &warning(one, "\\xC3")),
        ("printf '\\033é' | $P encode -p non-ascii", "\\x1B%C3%A9\n".to_owned() + &warning(one, "\\x1B")),
        ("$P decode a%09b | cat", "a\tb".into()),
    ] {
        let mut script = Command::new("script");
        script.args(["--quiet", "--return", "--command", command, "/dev/null"]).stdin(Stdio::null());
        let Ok(output) = script.env("SHELL", "/bin/sh").env("P", PCTCHECK).env("NO_COLOR", "1").output()
        else {
            return skip("`script` is missing");
        };
        assert!(output.status.success(), "{command}");
        assert_eq!(String::from_utf8(output.stdout).unwrap().replace("\r\n", "\n"), expected, "{command}");
    }
}
