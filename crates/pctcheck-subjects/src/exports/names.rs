//! Whether a function's name suggests a URL codec. No other function is called, since it may not be pure.

use pctcheck::identify::words;

const CODEC_VERBS: &str = "encode encoded encoder decode decoded decoder escape escaped escaper unescape quote quoted \
    quoter unquote unquoter requote requoter";
/// These suggest a codec only together with a URL or a query.
const OTHER_VERBS: &str = "parse parser stringify serialize serialise serializer deserialize format build normalize \
    normalise normalized norm canonical canonicalize canonicalise safe sanitize fix clean to 2 from";
const URLS: &str = "url urls uri iri percent pct query qs qsl params parameters search form";
const PARTS: &str = "path pathname segment segments component components param parameter fragment hash userinfo \
    username password host hostname filepath filename";
const QUALIFIERS: &str = "string str text bytes buffer char chars character characters value values key name item \
    pair pairs object obj dict list part data extended ext strict strictly fast full fully simple plain loose lenient \
    try safely maybe plus space utf ascii non reserved unreserved illegal invalid unsafe special all once rfc www x \
    oauth aws s sig sigv v cookie header get if needed and or with without as for file";
/// What a function with one of these words does, a trial call must not do.
const EFFECTS: &str = "fetch open read write delete remove send request download upload save load store post put \
    run exec execute call log print redirect connect set register install start exit";
const OTHER_FORMATS: &str = "html xml json base b hex regex regexp re shell sh sql css js javascript jwt token \
    entity entities csv yaml toml markdown glob idna punycode mime printable multipart image audio video ldap";

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

/// `urlencode` as `url` and `encode`. A word that is not made of known ones stays whole.
fn pieces(word: &str) -> Vec<&str> {
    fn known(word: &str) -> Option<Vec<&str>> {
        let is_known =
            |it| [CODEC_VERBS, OTHER_VERBS, URLS, PARTS, "string"].iter().any(|list| is_in(list, it));
        if word.is_empty() {
            return Some(Vec::new());
        }
        let mut splits = (1..=word.len()).rev().filter_map(|at| word.split_at_checked(at));
        splits.find_map(|(head, tail)| Some([vec![is_known(head).then_some(head)?], known(tail)?].concat()))
    }
    Some(word).filter(|word| word.len() < 40).and_then(known).unwrap_or(vec![word])
}

/// Whether a function called `name`, inside modules and objects called `holders`, may be a URL codec.
pub fn suggest_a_codec(holders: &[String], name: &str) -> bool {
    let (own, around) = (words(name), words(&holders.join(" ")));
    let own = Vec::from_iter(own.iter().flat_map(|word| pieces(word)));
    let has = |list| own.iter().any(|word| is_in(list, word));
    if has(EFFECTS) || has(OTHER_FORMATS) {
        return false;
    }
    let is_plain = own.iter().all(|word| {
        word.bytes().all(|byte| byte.is_ascii_digit())
            || [CODEC_VERBS, OTHER_VERBS, URLS, PARTS, QUALIFIERS].iter().any(|list| is_in(list, word))
    });
    let is_among_urls = around.iter().any(|word| {
        ["url", "uri", "query", "qs"].iter().any(|it| word.starts_with(it) || word.ends_with(it))
    });
    let is_among_others = around.iter().any(|word| is_in(OTHER_FORMATS, word)) && !is_among_urls;
    match has(CODEC_VERBS) {
        true => has(URLS) || has(PARTS) || is_among_urls || is_plain && !is_among_others,
        false => has(OTHER_VERBS) && is_plain && (has(URLS) || is_among_urls),
    }
}

#[test]
fn only_what_sounds_like_a_url_codec_is_suggested() {
    let suggests = |path: &str| {
        let (holders, name) = path.rsplit_once('.').unwrap();
        suggest_a_codec(&[holders.into()], name)
    };
    let codecs = "a.encodePath a.escape a.iri_to_uri a.pathname2url a.urlencode a.encodeURIComponentFast qs.parse \
        picoquery.stringify a.parse_qsl a.rfc3986Encode a.canonical_query_string a.PATH_QUOTER html.smart_urlquote";
    let others = "a.parse a.urlopen a.fetchUrl a.encodeAndSend a.encodeVideo a.escapeHTML html.escape a.go_to_url \
        a.urlsafe_b64encode a.parseConfig a.runQuery a.deleteEncodedPath security.parse a.url jwt.decode";
    codecs.split_whitespace().for_each(|path| assert!(suggests(path), "{path}"));
    others.split_whitespace().for_each(|path| assert!(!suggests(path), "{path}"));
}
