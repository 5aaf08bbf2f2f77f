//! Finding the literals in source text. It does not parse, so at worst a word is missed or is no literal.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    JavaScript,
    Python,
    Rust,
}

pub struct Literal<'a> {
    pub text: String,
    /// Whether it is a regular expression by its syntax.
    pub is_pattern: bool,
    /// The name that was last assigned to before it, or none.
    pub constant: &'a str,
}

pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub fn literals(source: &str, dialect: Dialect) -> Vec<Literal<'_>> {
    let (mut all, mut rest) = (Vec::new(), source);
    // The last name, that which was assigned to, and the last character of code.
    let (mut name, mut constant, mut previous) = ("", "", '(');
    while let Some(c) = rest.chars().next() {
        let after = &rest[c.len_utf8()..];
        let past = |end: &str| after.split_once(end).map_or("", |(_, rest)| rest);
        let mut found = |text, is_pattern| all.push(Literal { text, is_pattern, constant });
        let is_raw =
            is_in_name(previous) && matches!(name, "r" | "rb" | "br" | "R" | "raw") || previous == '#';
        let next = match (c, dialect) {
            ('#', Dialect::Python) => (past("\n"), previous),
            ('/', Dialect::JavaScript | Dialect::Rust) if after.starts_with('/') => (past("\n"), previous),
            ('/', Dialect::JavaScript | Dialect::Rust) if after.starts_with('*') => (past("*/"), previous),
            ('/', Dialect::JavaScript)
                if !(is_in_name(previous) && name != "return" || ")]}".contains(previous)) =>
            {
                let (pattern, rest) = after.split_at(pattern_length(after));
                found(pattern.into(), true);
                (rest.strip_prefix('/').unwrap_or(rest), ')')
            }
            // A lifetime or one character.
            ('\'', Dialect::Rust) => {
                (after.strip_prefix("\"'").or(after.strip_prefix("\\\"'")).unwrap_or(after), c)
            }
            ('"' | '\'', _) | ('`', Dialect::JavaScript) => {
                let is_triple = dialect == Dialect::Python && after.bytes().take(2).eq([c as u8; 2]);
                let (quote, after) = rest.split_at(if is_triple { 3 } else { 1 });
                let spans_lines = is_triple || c == '`' || dialect == Dialect::Rust;
                let (body, rest) = after.split_at(string_length(after, quote, spans_lines));
                found(if is_raw { body.into() } else { unescaped(body) }, false);
                (rest.strip_prefix(quote).unwrap_or(rest), ')')
            }
            _ if is_in_name(c) => {
                let (word, rest) = rest.split_at(rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()));
                name = word;
                (rest, c)
            }
            _ if c.is_whitespace() => (after, previous),
            _ => {
                let is_assignment = c == '=' && is_in_name(previous) && !after.starts_with(['=', '>']);
                constant = if is_assignment {
                    name
                } else if c == ';' {
                    ""
                } else {
                    constant
                };
                (after, c)
            }
        };
        (rest, previous) = next;
    }
    all
}

/// The offset in `text` of the first character that `ends` it, but for those after a backslash.
fn length(text: &str, mut ends: impl FnMut(usize, char) -> bool) -> usize {
    let mut is_escaped = false;
    let is_end = |&(at, c): &(usize, char)| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = !was_escaped && c == '\\';
        !was_escaped && ends(at, c)
    };
    text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at)
}

fn string_length(text: &str, quote: &str, spans_lines: bool) -> usize {
    length(text, |at, c| text[at..].starts_with(quote) || c == '\n' && !spans_lines)
}

fn pattern_length(text: &str) -> usize {
    let mut is_in_class = false;
    length(text, |_, c| {
        is_in_class = c == '[' || is_in_class && c != ']';
        c == '\n' || c == '/' && !is_in_class
    })
}

/// The text of a string with the escapes that all three languages have. Any other backslash stays.
fn unescaped(body: &str) -> String {
    let mut parts = body.split("\\\\").map(|part| {
        let mut pieces = part.split('\\');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let code = |digits: &str| char::from_u32(u32::from_str_radix(digits, 16).ok()?);
            let fixed = |count: usize| Some((code(piece.get(1..=count)?)?, &piece[count + 1..]));
            let braced = || {
                piece
                    .strip_prefix("u{")?
                    .split_once('}')
                    .and_then(|(digits, rest)| Some((code(digits)?, rest)))
            };
            let (c, rest) = match piece.chars().next() {
                Some('x') => fixed(2),
                Some('u') => braced().or_else(|| fixed(4)),
                Some(c) => "nrt0'\"`".find(c).map(|at| (b"\n\r\t\0'\"`"[at].into(), &piece[1..])),
                None => None,
            }
            .unwrap_or(('\\', piece));
            text.push(c);
            text += rest;
        }
        text
    });
    let first = parts.next().unwrap_or_default();
    parts.fold(first, |text, part| text + "\\" + &part)
}

#[test]
fn comments_divisions_and_lifetimes_are_no_literals() {
    let texts = |source, dialect| Vec::from_iter(literals(source, dialect).into_iter().map(|it| it.text));
    let script = "// it's\nconst a = b / 2 / c, d = /[/']x\\//g; /* \"no\" */ f('\\x41\\u00e9\\\\n\\'', `t`)";
    assert_eq!(texts(script, Dialect::JavaScript), ["[/']x\\/", "Aé\\n'", "t"]);
    assert_eq!(texts("# it's\nx = r'\\n' + \"\"\"a\"b\"\"\"", Dialect::Python), ["\\n", "a\"b"]);
    assert_eq!(texts("fn f<'a>(c: &'a str) { c == '\"' || c == \"\\u{41}b\" }", Dialect::Rust), ["Ab"]);
}
