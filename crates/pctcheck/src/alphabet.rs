//! The tokens that sweeps and the generator are built from.
//!
//! Released sweeps are frozen, so these lists never change. New tokens go into a new list and a new sweep.

/// The tokens that most often go wrong side by side. The last is a lone surrogate.
#[rustfmt::skip]
pub const CORE: &[&[u8]] = &[
    b"%", b"%4", b"%41", b"41", b"%25", b"%2B", b"%2f", b"%20", b"%C3", b"%A9", b"%C3%A9",
    b"+", b" ", b"=", b"&", b"/", b".", b"?", b"x", "é".as_bytes(), "😀".as_bytes(), b"\xED\xA0\xBD",
];

/// The rest of the tokens.
#[rustfmt::skip]
pub const MORE: &[&[u8]] = &[
    b"%zz", b"%+1", b"%-0", b"% 9", b"%u00e9",
    b"%26", b"%3D", b"%23", b"%2e", b"%7e", b"%00", b"%0A", b"%5B",
    b"%FF", b"%E2%82", b"%F0%9F%98", b"%e2%82%ac", b"%F0%9F%98%80", b"%ED%A0%80", b"%C0%AF",
    b"%EF%BB%BF", b"%EF%BF%BD", b"%CC%81",
    b"#", b";", b",", b":", b"@", b"[", b"]", b"\\", b"$", b"'", b"\"", b"!", b"*", b"(", b"~", b"..", b"e", b"Z",
    b"\0", b"\t", b"\n", b"\r",
    "€".as_bytes(), "\u{FEFF}".as_bytes(), "\u{FFFD}".as_bytes(), "\u{301}".as_bytes(), "\u{A0}".as_bytes(),
    b"\xED\xB8\x80", b"\xC3", b"\xA9",
];

/// Code points at the edges of UTF-8 and UTF-16, and ones that text processing singles out.
#[rustfmt::skip]
pub const SPECIAL_CHARS: &[char] = &[
    'é', 'Ж', '€', '日', '😀', '\u{80}', '\u{85}', '\u{9F}', '\u{A0}', '\u{A5}', '\u{AD}', 'ß', 'É', '\u{FF}',
    '\u{100}', '\u{125}', '\u{12B}', '\u{130}', '\u{131}', '\u{17F}', '\u{301}', '\u{3A3}', '\u{7FF}', '\u{800}',
    '\u{FFF}', '\u{1000}', '\u{1E9E}', '\u{200B}', '\u{200D}', '\u{200E}', '\u{2020}', '\u{2028}', '\u{2029}',
    '\u{202E}', '\u{203E}', '\u{2126}', '\u{212A}', '\u{2212}', '\u{3000}', '\u{3002}', '\u{AC00}', '\u{D7FF}',
    '\u{E000}', '\u{F8FF}', '\u{F900}', '\u{FB01}', '\u{FDD0}', '\u{FEFF}', '\u{FF05}', '\u{FF0F}', '\u{FF21}',
    '\u{FF71}', '\u{FFFC}', '\u{FFFD}', '\u{FFFE}', '\u{FFFF}', '\u{10000}', '\u{10041}', '\u{103FF}',
    '\u{1D800}', '\u{1FFFE}', '\u{20000}', '\u{3FFFF}', '\u{40000}', '\u{E0001}', '\u{F0000}', '\u{FFFFF}',
    '\u{100000}', '\u{10FFFD}', '\u{10FFFF}',
];

/// What a lax parser could take for a hex digit: other scripts' digits, and characters whose low byte is one.
pub const LOOK_ALIKE_DIGITS: &[char] =
    &['4', 'a', '٤', '१', '４', 'Ａ', 'ａ', '²', '𝟜', 'Ĵ', 'Ł', 'é', '\u{A0}', '\u{B4}'];

/// Names that a host language's objects already have.
#[rustfmt::skip]
pub const RESERVED_NAMES: &[&str] = &[
    "__proto__", "constructor", "prototype", "hasOwnProperty", "isPrototypeOf", "toString", "toJSON", "valueOf",
    "length", "then", "get", "set", "append", "keys", "items", "self", "__class__", "__dict__", "_charset_",
];

/// Text that a host language reads as a value of another type.
#[rustfmt::skip]
pub const LITERALS: &[&str] = &[
    "null", "undefined", "true", "false", "None", "True", "nil", "NaN", "Infinity",
    "0", "1", "-1", "007", "1.50", "1e3", "0x10", "4294967296",
];

/// Text that means something to a template, a regular expression, a nesting parser, HTML or a URL parser.
#[rustfmt::skip]
pub const PHRASES: &[&str] = &[
    "$&", "$1", "$$", "$`", "\\1", "\\n", "\\x41", "\\u0041", "{0}", "{}", "${x}", "%s", "%n", "%d", "%(x)s",
    "x[]", "x[0]", "x[k]", "[x]", "x%5B%5D", "x.k", "x,k", "x;k=v", "&amp;", "&#38;", "%26%2338%3B", "\"x\"",
    "e\u{301}", "\u{1100}\u{1161}", "\r\n", "%0D%0A",
    "x/./k", "x/../k", "/../x", "x/..", "x//k", "//x", "x/%2e/k", "x/%2E%2e/k", "x/.%2e", "x/%2e./k", "%2ex",
    "x\\..\\k", "...", "C:/x", "C|/x", "x:k@v", "http://x/k?v#x", "[::1]",
    "%25%34%31", "%%34%31", "%2%35", "%25252525", "%25C3%25A9", "%0x41", "%ED%A0%BD%ED%B8%80",
    "%u0041", "%U0041", "%u004", "%u00zz", "%u+041", "%u20AC", "%uD83D%uDE00", "%uD83D", "%uDE00%uD83D",
    "%u0025u0041", "%u002541", "%25u0041",
    "The quick brown fox", "ABCDEFGHIJKLMNOPQRSTUVWXYZ-abcdefghijklmnopqrstuvwxyz_0123456789",
];

/// Tokens that a buffer's edge could cut in two. The last five are for subjects that read escapes.
#[rustfmt::skip]
pub const STRADDLERS: &[&[u8]] = &[
    b" ", b"+", b"%", b"%41", "é".as_bytes(), "€".as_bytes(), "😀".as_bytes(), b"\xED\xA0\xBD",
    b"%C3%A9", b"%E2%82%AC", b"%F0%9F%98%80", b"%FF", b"%E2%82",
];

/// [`CORE`], then [`MORE`].
pub fn tokens() -> Vec<&'static [u8]> {
    [CORE, MORE].concat()
}

/// Appends `%XX` for each of `bytes`.
pub fn push_escaped(out: &mut Vec<u8>, bytes: &[u8]) {
    const HEX: &[u8; 16] = b"0123456789ABCDEF";
    for byte in bytes {
        out.extend([b'%', HEX[usize::from(byte >> 4)], HEX[usize::from(byte & 15)]]);
    }
}

/// `%XX` for each of `bytes`.
pub fn escaped(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut out = Vec::with_capacity(3 * bytes.as_ref().len());
    push_escaped(&mut out, bytes.as_ref());
    out
}
