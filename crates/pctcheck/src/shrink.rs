//! The smaller and the more ordinary inputs to try in place of one that fails.

use std::ops::Range;

use crate::token::{Class, FILLER, Family, Syntax, Tail, Token};

/// Up to this many pieces, every stretch of them is tried.
pub const FEW_PIECES: usize = 10;

/// What shrinking lowers: bytes that are not padding, then all bytes.
fn size(input: &[u8], tokens: &[Token]) -> (usize, usize) {
    let weights =
        tokens.iter().filter(|token| !token.class.is_neutral()).map(|token| token.span.len().max(1));
    (weights.sum(), input.len())
}

/// Whether a cut could bring up this token by itself, and with it a cause that the input did not have.
fn is_foreign(token: &Token, present: &[Class]) -> bool {
    match token.class.family() {
        Family::Gap => !present.contains(&token.class),
        // A cut can turn a separator into data.
        _ if token.class == Class::Ascii(b'=') => !present.contains(&token.class),
        family @ (Family::Escape | Family::BadUtf8 | Family::Malformed) => {
            !present.iter().any(|class| class.family() == family)
        }
        _ => false,
    }
}

/// Stretches of `width` among `count` pieces. Of very many, only those near the ends.
fn stretches(count: usize, width: usize) -> Vec<Range<usize>> {
    if count <= FEW_PIECES {
        return (0..count).flat_map(|start| (start + 1..=count).map(move |end| start..end)).collect();
    }
    let all: Vec<_> = (0..count).step_by(width).map(|start| start..count.min(start + width)).collect();
    if count <= 256 || all.len() <= 4 {
        return all;
    }
    vec![0..width, width..2 * width, count - 2 * width..count - width, count - width..count]
}

fn without(input: &[u8], span: Range<usize>) -> Vec<u8> {
    [&input[..span.start], &input[span.end..]].concat()
}

fn without_pairs(syntax: Syntax, input: &[u8], width: usize) -> Vec<Vec<u8>> {
    let Some((and, _)) = syntax.separators else { return Vec::new() };
    let pieces: Vec<_> = input.split(|&byte| byte == and).collect();
    let rest = |cut: Range<usize>| [&pieces[..cut.start], &pieces[cut.end..]].concat().join(&and);
    stretches(pieces.len(), width.min(pieces.len().div_ceil(2))).into_iter().map(rest).collect()
}

/// Smaller inputs to try, the smallest first.
fn candidates(syntax: Syntax, input: &[u8], width: usize) -> Vec<Vec<u8>> {
    let tokens = syntax.tokens(input);
    let mut all = without_pairs(syntax, input, width);
    for cut in stretches(tokens.len(), width.min(tokens.len())) {
        all.push(without(input, tokens[cut.start].span.start..tokens[cut.end - 1].span.end));
        all.push(syntax.neutralise(input, &tokens, |index| cut.contains(&index)));
    }
    let mut present: Vec<_> = tokens.iter().map(|token| token.class).collect();
    present.sort();
    present.dedup();
    // Two names stay equal only if both change at once.
    for class in present.iter().filter(|_| tokens.len() <= 4 * FEW_PIECES) {
        all.push(syntax.neutralise(input, &tokens, |index| tokens[index].class == *class));
    }
    if tokens.len() > FEW_PIECES {
        // A limit on bytes shows on letters too, but only on as many bytes of them.
        let padded = |token: &Token| match token.class {
            Class::Separator => input[token.span.clone()].to_vec(),
            _ => vec![FILLER; token.span.len()],
        };
        all.push(tokens.iter().flat_map(padded).collect());
    } else {
        for token in tokens.iter().filter(|token| token.class.family() == Family::Malformed) {
            let Range { start, end } = token.span;
            let first_digit =
                start + 1..start + 1 + usize::from(end - start > 2 && input[start + 1].is_ascii());
            all.extend([start..start + 1, start + 1..end, first_digit].map(|span| without(input, span)));
        }
    }
    let current = size(input, &tokens);
    let smaller = |candidate: Vec<u8>| {
        let tokens = syntax.tokens(&candidate);
        let size = size(&candidate, &tokens);
        (size < current && !tokens.iter().any(|token| is_foreign(token, &present)))
            .then_some((size, candidate))
    };
    let mut sized: Vec<_> = all.into_iter().filter_map(smaller).collect();
    sized.sort();
    sized.dedup();
    sized.into_iter().map(|(_, candidate)| candidate).collect()
}

/// The smallest `T` that `first` leads to from `start`. It is given smaller inputs, and returns one that fails too.
pub fn smallest<T, E>(
    syntax: Syntax,
    mut start: T,
    input: impl Fn(&T) -> &[u8],
    mut first: impl FnMut(Vec<Vec<u8>>) -> Result<Option<T>, E>,
) -> Result<T, E> {
    let mut count = syntax.tokens(input(&start)).len();
    let mut width = count.div_ceil(2);
    loop {
        match first(candidates(syntax, input(&start), width))? {
            Some(smaller) => (count, start) = (syntax.tokens(input(&smaller)).len(), smaller),
            None if width == 1 || count <= FEW_PIECES => return Ok(start),
            None => width = width.div_ceil(2),
        }
        width = width.min(count.div_ceil(2));
    }
}

/// More ordinary tokens that a fault on `own`, which is of `class`, might also hit. The most general come first.
pub fn stand_ins(class: Class, own: &[u8], is_alone: bool) -> Vec<Vec<u8>> {
    // Beside another token, often all that matters is that it needs escaping, or decoding.
    let beside: &[&str] = match class.family() {
        _ if is_alone => &[],
        Family::Escape | Family::BadUtf8 => &["%41", "%20"],
        Family::Gap | Family::Malformed => &[],
        _ => &[" ", "\"", "!", ","],
    };
    let kin: &[&str] = match class {
        Class::Ascii(byte) if byte.is_ascii_control() => &["\x01"],
        Class::Ascii(b'\\') if !is_alone => &["/"],
        Class::Char(_) => &["é", "Ж", "€", "😀"],
        Class::LoneSurrogate | Class::InvalidByte => &["é"],
        Class::EscapedAscii(byte) if byte.is_ascii_control() => &["%41", "%01"],
        Class::EscapedAscii(_) => &["%41"],
        Class::EscapedChar(_) => &["%41", "%C3%A9", "%D0%96", "%E2%82%AC", "%F0%9F%98%80"],
        Class::BadUtf8(_) => &["%41", "%C3%A9", "%80", "%FF", "%C3"],
        Class::Malformed(Tail::LookAlike) if !is_alone => &["%", "%é"],
        Class::Malformed(_) => &["%", "%xx", "%4", "%4x"],
        _ => &[],
    };
    let mut all = Vec::from_iter(beside.iter().chain(kin).map(|&text| Vec::from(text)));
    // What is structure to a parser is often so whether it is escaped or not.
    if let Class::EscapedAscii(byte) = class
        && !(is_alone || byte.is_ascii_alphanumeric() || byte == b'%')
    {
        all.push(vec![byte]);
    }
    all.truncate(all.iter().position(|text| text == own).unwrap_or(all.len()));
    all
}

/// `input` with `text` in place of `token`. A fault may need the same token twice, so its twins change with it.
pub fn replacing(input: &[u8], tokens: &[Token], token: &Token, text: &[u8]) -> Vec<u8> {
    let own = (token.class, &input[token.span.clone()]);
    let parts = tokens.iter().map(|other| (other.class, &input[other.span.clone()]));
    parts.flat_map(|part| if part == own { text } else { part.1 }).copied().collect()
}
