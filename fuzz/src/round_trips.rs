//! What the codec encodes comes back, and what it normalises stays put.

use pct_codec::sets::{self, rfc3986};
use pct_codec::{EncodeSet, decode, ecma, encode, encode_keeping_escapes, form, iri, normalize};
use url::Url;

use crate::draw::Draw;

/// The target.
pub fn run(data: &[u8]) {
    let mut draw = Draw::new(data);
    let (set, group) = (draw.set(), draw.byte());
    let input = draw.input();
    let text = String::from_utf8_lossy(&input);
    match group % 4 {
        0 => one_set(&input, &set),
        1 => rewriting(&text),
        2 => pairs(&parts(&text)),
        _ => through_a_url(&parts(&text), group & 4 != 0),
    }
}

/// `text` cut at a letter, so that the parts can hold every delimiter.
fn parts(text: &str) -> Vec<&str> {
    text.split('k').collect()
}

fn one_set(input: &[u8], set: &EncodeSet) {
    let once = encode(input, set);
    let twice = encode(&*once, set);
    if set.escapes(b'%') {
        assert_eq!(decode(&*once), input);
        assert_eq!(decode(&decode(&*twice)), input);
    } else if b"0123456789ABCDEF".iter().all(|&digit| !set.escapes(digit)) {
        assert_eq!(twice, once);
    }
}

fn rewriting(text: &str) {
    // Escaping each stray `%` makes any text well-formed.
    let well_formed = encode_keeping_escapes(text, &sets::RFC6570_RESERVED);
    assert_eq!(encode_keeping_escapes(&*well_formed, &sets::RFC6570_RESERVED), well_formed);
    let normal = normalize(&*well_formed);
    assert_eq!(normalize(&normal), normal);
    assert_eq!(decode(&normal), decode(&*well_formed));
    assert_eq!(iri::to_uri(&iri::to_iri(&well_formed)).as_bytes(), &*normal);

    let path = pct_codec::remove_dot_segments(text.as_bytes());
    assert_eq!(pct_codec::remove_dot_segments(&path), path);
    let units: Vec<_> = text.encode_utf16().collect();
    assert_eq!(ecma::unescape(&ecma::escape(&units).encode_utf16().collect::<Vec<_>>()), units);
}

fn pairs(parts: &[&str]) {
    let pairs = parts.as_chunks::<2>().0;
    let serialized = form::serialize(pairs.iter().map(|[name, value]| (name, value)));
    assert_eq!(form::parse(&serialized).map(<[_; 2]>::from).collect::<Vec<_>>(), pairs);
    parts.iter().for_each(|part| assert_eq!(form::decode(&*form::encode(part)), *part));
}

/// Values are encoded for their components, joined, parsed by `url` and decoded.
fn through_a_url(parts: &[&str], special: bool) {
    let part = |index: usize| parts.get(index).copied().unwrap_or_default();
    let [user, password, name, value, fragment] = [1, 2, 3, 4, 5].map(part);
    let mut segments: Vec<_> = parts.iter().skip(6).copied().chain([part(0)]).collect();
    segments.retain(|segment| !matches!(*segment, "." | ".."));
    if segments.is_empty() {
        segments.push("");
    }
    let path: Vec<_> = segments.iter().map(|segment| encode(segment, &rfc3986::PATH_SEGMENT)).collect();
    let joined = format!(
        "{}://{}:{}@example.test/{}?{}={}#{}",
        if special { "https" } else { "other" },
        encode(user, &rfc3986::USERINFO.escape(b":")),
        encode(password, &rfc3986::USERINFO),
        path.join("/"),
        encode(name, &rfc3986::QUERY_VALUE),
        encode(value, &rfc3986::QUERY_VALUE),
        encode(fragment, &rfc3986::FRAGMENT),
    );
    let url = Url::parse(&joined).unwrap();
    let decoded = |part: &str| pct_codec::decode_utf8(part).unwrap().into_owned();
    assert_eq!(url.host_str(), Some("example.test"), "{joined}");
    let sides = [url.username(), url.password().unwrap_or_default(), url.fragment().unwrap()];
    assert_eq!(sides.map(decoded), [user, password, fragment], "{joined}");
    assert_eq!(url.path_segments().unwrap().map(decoded).collect::<Vec<_>>(), segments, "{joined}");
    assert_eq!(
        form::parse(url.query().unwrap()).collect::<Vec<_>>(),
        [(name.into(), value.into())],
        "{joined}"
    );
}
