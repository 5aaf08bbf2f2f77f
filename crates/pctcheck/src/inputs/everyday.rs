//! Values that people really encode. A library that is too helpful recognises one of them and treats it apart.

use super::{Frame, Sweep};

/// One value of each usual format.
#[rustfmt::skip]
pub const VALUES: &[&str] = &[
    // URLs and their parts.
    "https://user:pass@www.example.com:443/a/b.html?k=v&x=1+2#top",
    "http://EXAMPLE.com:80/a b/../c/./index.html?q=a b#x y",
    "http://[2001:db8::1]:8080/", "[2001:db8::1]", "[fe80::1%25en0]", "192.168.0.1:8080", "//example.com/x",
    "www.example.com", "xn--bcher-kva.example", "bücher.example.", "localhost",
    "file:///C:/My Files/a.txt", "ftp://example.com/a;type=i", "mailto:a+b@example.com?subject=a b",
    "tel:+1-555-0100", "urn:isbn:0451450523", "javascript:alert(1)", "blob:null/1", "about:blank",
    "data:text/plain;charset=utf-8;base64,YT4/Pz8+Pg==", "data:,a b",
    "?redirect=https%3A%2F%2Fexample.com%2F%3Fa%3D1%26b%3D2", "a=1&b=2&a=3&c[]=4&d[e]=5&utm_source=x", "#!/a/b?c=d",
    "/a;jsessionid=1A2B?b=c", "/users/{id}/:name/*", "/~user/.well-known/",
    // Files.
    "../../etc/passwd", "..\\..\\a.exe", "C:\\Users\\a b\\c.txt", "\\\\host\\share", "/C|/a", "report (1).tar.gz", "50% off.pdf",
    // Numbers, times and names.
    "2025-01-31T23:59:59.999+01:00", "2025-01-31 23:59:59Z", "31/01/2025", "12:30 PM", "Fri, 31 Jan 2025 23:59:59 GMT",
    "-1,234.50", "1.5e+10", "+1 (555) 010-0100", "$5 & 100%", "48.8566,2.3522", "#FF00AA", "v1.2.3-rc.1+build.5",
    "123e4567-e89b-12d3-a456-426614174000", "00:1A:2B:3C:4D:5E", "4111 1111 1111 1111", "first.last+tag@example.com",
    "O'Brien", "C++", "AT&T",
    // Tokens, headers and mail.
    "eyJhbGciOiJub25lIn0.eyJhIjoxfQ.", "Bearer YT4/Pz8+Pg==", "password=secret&token=abc",
    "a\r\nSet-Cookie: k=v; Path=/\r\n\r\nb", "a\r\n b", "text/html; charset=\"utf-8\"", "UTF-8'en'a%20b",
    "=?UTF-8?Q?caf=C3=A9?=", "a=\r\nb=20",
    // Markup, code and templates.
    "{\"a\": [1, null], \"b\": \"c\\n\\u00e9\"}", "<a href=\"/x?a=1&amp;b=2\">c</a>", "<script>alert('a')</script>",
    "<!-- a -->", "<![CDATA[a]]>", "<?xml version=\"1.0\"?>", "&lt;&quot;&nbsp;&#39;&#x2F;&gt;", "[a](b) **c**",
    "' OR 1=1 -- ", "LIKE '%a_%'", "/* a */", "=SUM(A1:B2)", "^[a-z]+\\d{2,}$",
    "{{ name }}", "${HOME:-a}", "$(a) `b`", "<%= a %>", "%PATH%", "%1$s %5.2f %%", "\x1B[31ma\x1B[0m",
    // Text.
    "Hello,  world.\r\n\r\n\tBye!\n", "“it’s” – fine…", "café CAFÉ cafe\u{301}", "cafÃ© â€™", "Straße İıſ ΟΔΟΣ",
    "Привет, мир", "שלום \u{202B}مرحبا\u{202C} ١٢٣", "日本語のﾃｷｽﾄ。", "\u{1112}\u{1161}\u{11AB}글", "क्\u{200D}षि น้ำ",
    "👩\u{1F3FD}\u{200D}💻 ❤\u{FE0F} 1\u{FE0F}\u{20E3} 🇩🇪🇫🇷", "a\u{323}\u{302}\u{301}",
];

/// Each value as it is, and encoded for a function that reads escapes.
pub fn sweep(frame: Frame) -> Sweep {
    let encoded = VALUES.iter().map(|value| pct_codec::encode(value, &pct_codec::sets::UNRESERVED));
    let texts = VALUES.iter().map(|&value| value.into()).chain(encoded.filter(|_| frame.syntax.escapes));
    Sweep::listed("everyday", texts.map(|text| frame.value(text.as_bytes())).collect())
}
