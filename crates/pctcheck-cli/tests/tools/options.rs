//! Short names, charsets, strictness and rounds.

use super::{fails, printed, run};

#[test]
fn each_option_gives_its_answer() {
    for (options, text, expected) in [
        ("encode", "a b/é!~", "a%20b%2F%C3%A9%21~"),
        ("encode -p STRICT", "!'()*", "%21%27%28%29%2A"),
        ("encode -p Component", "a/b?c=d&e!", "a%2Fb%3Fc%3Dd%26e!"),
        ("encode -p url", "https://[::1]/a b%20é?q=5%&y#f", "https://[::1]/a%20b%20%C3%A9?q=5%25&y#f"),
        ("encode -p form", "fish & chips+", "fish+%26+chips%2B"),
        ("encode -p Non-ASCII", "a b%é", "a b%%C3%A9"),
        ("encode", "--a b", "--a%20b"),
        ("encode", "", ""),
        ("encode --charset Latin-1", "é", "%E9"),
        ("encode --charset utf-8", "é", "%C3%A9"),
        ("encode -p form --charset sjis", "≡ ‽", "%81%DF+%26%238253%3B"),
        ("encode -p whatwg/form-serialize --charset latin1", "\u{FEFF}[[\"é\", \"a b\"]]\r\n", "%E9=a+b"),
        ("decode", "caf%C3%a9+%2520%00", "café+%20\0"),
        ("decode -p url", "/a%20b%2Fc?q=%26%C3%A9", "/a b%2Fc?q=%26é"),
        ("decode -p FORM", "a+b%2B", "a b+"),
        ("decode -p non-ascii", "caf%C3%A9%20%2F", "café%20%2F"),
        ("decode --plus", "a+b%2B", "a b+"),
        ("decode --lenient", "100% %zz %E9 %C3%A9+", "100% %zz %E9 é+"),
        ("decode --lenient -p form", "%E9+%2B", "%E9 +"),
        ("decode --lenient -p url", "%E9%2f%20%", "%E9%2f %"),
        ("decode -p whatwg/decode-utf8", "%E9%", "\u{FFFD}%"),
        ("decode --charset latin1", "caf%E9", "café"),
        ("decode -p whatwg/host", "H%C3%81%C4%8Dky.cz", "xn--hky-ela4t.cz"),
    ] {
        let mut arguments: Vec<_> = options.split(' ').collect();
        assert_eq!(printed(&arguments, text), expected, "{options} < {text}");
        arguments.extend(["--", text]);
        assert_eq!(printed(&arguments, "unread"), expected, "{options} {text}");
    }
}

#[test]
fn any_bytes_survive_the_round_trip() {
    let bytes: Vec<u8> = (0..=u8::MAX).collect();
    assert_eq!(run(&["decode", "--bytes"], printed(&["encode"], &bytes)).stdout, bytes);
}

#[cfg(unix)]
#[test]
fn an_argument_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let arguments = [&b"encode"[..], b"caf\xE9"].map(std::ffi::OsStr::from_bytes);
    assert_eq!(run(&arguments, "").stdout, b"caf%E9");
}

#[test]
fn strict_decoding_points_at_the_fault() {
    let latin1 =
        ["invalid UTF-8 at byte offset 3", "| caf%E9\n  |    ^\n", "%E9 is é in Latin-1", "--charset latin1"];
    for profile in ["strict", "form", "url", "rfc3986/path-split"] {
        assert_eq!(fails(&["decode", "-p", profile, "caf%E9"], "", &latin1), b"");
    }
    fails(
        &["decode", "日本 100% x"],
        "",
        &["malformed escape", "offset 10", "  | 日本 100% x\n  |         ^\n"],
    );
    fails(&["decode", "-p", "rfc3986/normalize", "%7e%7"], "", &["malformed escape", "offset 3"]);
    fails(&["decode", "%u20AC"], "", &["ecma/unescape"]);
    fails(&["decode", "--charset", "sjis", "a%81"], "", &["invalid Shift_JIS at byte offset 1"]);
    fails(&["decode", "\x1B[2J%"], "", &["| \\x1B[2J%"]);
    fails(&["encode", "-p", "ecma/escape"], b"ab\xFF", &["invalid UTF-8 at byte offset 2"]);
    fails(&["encode", "--charset", "latin1"], b"ab\xFF", &["invalid UTF-8 at byte offset 2"]);
}

#[test]
fn a_fault_deep_in_a_stream_is_placed_and_all_before_it_is_written() {
    let input = "a%20".repeat(100_000) + "caf%E9 and more";
    for profile in ["strict", "url"] {
        let written = fails(&["decode", "-p", profile], &input, &["offset 400003", "a%20caf%E9 and more"]);
        assert!(written == ("a ".repeat(100_000) + "caf").as_bytes());
    }
    let written =
        fails(&["decode", "--lines"], "a%20b\r\n\nxy%\nz", &["line 3: malformed escape", "offset 2"]);
    assert_eq!(written, b"a b\r\n\nxy");
}

#[test]
fn repeated_decoding_shows_each_round() {
    for (options, text, result, rounds) in [
        ("", "%25252F", "/", "round 1: %252F\nround 2: %2F\nround 3: /\n"),
        ("", "100%25", "100%", "round 1: 100%\n"),
        ("--plus", "C%2B+%2541", "C+ A", "round 1: C+ %41\nround 2: C+ A\n"),
        ("--charset=latin1", "%E9%25E9", "éé", "round 1: \\xE9%E9\nround 2: \\xE9\\xE9\n"),
        ("--lines", "%41\n%250A\n", "A\n%0A\n", "line 2, round 1: %0A\nline 2, round 2: \\n\n"),
    ] {
        let arguments: Vec<_> =
            ["decode", "--repeat"].into_iter().chain(options.split_whitespace()).collect();
        let output = run(&arguments, text);
        let printed = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(printed, [result, rounds]);
    }
    fails(&["decode", "--repeat", "a%zz"], "", &["offset 1", "| a%zz"]);
    fails(&["decode", "--repeat"], format!("%{}41", "25".repeat(40)), &["limit of 32 rounds"]);
}

#[test]
fn each_round_of_a_long_value_is_cut_to_a_line() {
    let output = run(&["decode", "--repeat"], format!("%{}", "25".repeat(1_000_000)));
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(said.lines().all(|line| line.len() < 200) && said.contains("… (1,999,999 bytes)"), "{said:.500}");
}
