//! Making a wrong answer's input as small and as ordinary as it can be, without slipping to another cause.

use std::ops::Range;

use super::clue::Clue;
use super::probe::Probe;
use super::symptom::upper_hex;
use super::{Mark, Symptom, core, sole_token};
use crate::Result;
use crate::examiner::Case;
use crate::inputs::Frame;
use crate::token::{Class, FILLER, Family, Script, Syntax, Tail, Token};

/// Up to this many pieces, every stretch of them is tried.
const FEW_PIECES: usize = 10;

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
pub fn candidates(syntax: Syntax, input: &[u8], width: usize) -> Vec<Vec<u8>> {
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

/// The smallest input within `case`'s that still goes wrong in the same way.
pub fn shrink(probe: &mut Probe<'_>, mut case: Case) -> Result<Case> {
    let syntax = probe.examiner.profile.syntax();
    let mut width = syntax.tokens(&case.input).len().div_ceil(2);
    while probe.budget.restarts > 0 {
        let mark = Mark::of(probe.examiner, &case);
        let tokens = syntax.tokens(&case.input);
        // One token's symptom is its own, and tells two faults on that token apart. A mix of symptoms is noise.
        let keeps_symptom = sole_token(syntax, &case.input, &tokens).is_some_and(|token| match token.class {
            Class::Malformed(_) => mark.symptom == Symptom::Invents,
            _ => mark.symptom != Symptom::Other,
        });
        let same = |other: Mark| if keeps_symptom { other == mark } else { other.gross() == mark.gross() };
        match probe.first(candidates(syntax, &case.input, width), same)? {
            Some(smaller) => case = smaller,
            None if width == 1 || tokens.len() <= FEW_PIECES => break,
            None => width = width.div_ceil(2),
        }
        width = width.min(syntax.tokens(&case.input).len().div_ceil(2));
    }
    Ok(case)
}

/// More ordinary tokens that the same fault might also hit, the most general first.
fn stand_ins(class: Class, symptom: Symptom, alone: bool) -> Vec<&'static str> {
    const CHARS: [&str; 4] = ["é", "Ж", "€", "😀"];
    const ESCAPES: [&str; 5] = ["%41", "%C3%A9", "%D0%96", "%E2%82%AC", "%F0%9F%98%80"];
    let mut all = Vec::new();
    if !alone {
        // Beside another token, often all that matters is that it needs escaping, or decoding.
        all.extend(match class.family() {
            Family::Escape | Family::BadUtf8 => &["%41", "%20"][..],
            Family::Gap | Family::Malformed => &[],
            _ => &[" ", "\"", "!", ","],
        });
    }
    match class {
        Class::Ascii(_) | Class::Char(Script::Space | Script::Bom) if symptom == Symptom::Trimmed => {
            all.push(" ")
        }
        Class::Ascii(byte) if byte.is_ascii_control() => all.push("\x01"),
        Class::Ascii(b'\\') if !alone => all.push("/"),
        Class::Char(_) => all.extend(CHARS),

        Class::LoneSurrogate | Class::InvalidByte => all.push("é"),
        Class::EscapedAscii(byte) if byte.is_ascii_control() => all.extend(["%41", "%01"]),
        Class::EscapedAscii(_) => all.push("%41"),
        Class::EscapedChar(_) => all.extend(ESCAPES),
        // If a good escape beside the bad one stays too, the whole value is left undecoded.
        Class::BadUtf8(_) if symptom == Symptom::Unchanged => {
            all.extend(["%41", "%C3%A9", "%41%80", "%80", "%FF", "%C3"])
        }
        Class::BadUtf8(_) => all.extend(["%41", "%C3%A9", "%80", "%FF", "%C3"]),
        Class::Malformed(Tail::LookAlike) if !alone => all.extend(["%", "%é"]),
        Class::Malformed(_) => all.extend(["%", "%xx", "%4", "%4x"]),
        _ => {}
    }
    all
}

/// `case` with upper-case hex digits, or if it needs lower-case ones, the plainest case that has one.
fn settle_hex_case(probe: &mut Probe<'_>, case: Case) -> Result<Case> {
    let mut upper = case.input.clone();
    if !probe.examiner.profile.syntax().escapes || !upper_hex(&mut upper) {
        return Ok(case);
    }
    let plainest = Frame::of(&probe.examiner.profile).value(b"%4a");
    let gross = Mark::of(probe.examiner, &case).gross();
    Ok(probe.first(vec![upper, plainest], |other| other.gross() == gross)?.unwrap_or(case))
}

/// At an edge, a delimiter only seems to be lost, and a lost character only seems to be trimmed.
/// Between letters, each shows what happens to it.
fn clarify(probe: &mut Probe<'_>, case: Case) -> Result<Case> {
    let syntax = probe.examiner.profile.syntax();
    let clearer = match Mark::of(probe.examiner, &case).symptom {
        Symptom::Lost => Symptom::Splits,
        Symptom::Trimmed => Symptom::Lost,
        _ => return Ok(case),
    };
    let tokens = syntax.tokens(&case.input);
    let sole = sole_token(syntax, &case.input, &tokens)
        .filter(|token| matches!(token.class, Class::Ascii(_) | Class::EscapedAscii(_) | Class::Char(_)));
    let Some(token) = sole else { return Ok(case) };
    let (frame, text) = (Frame::of(&probe.examiner.profile), &case.input[token.span.clone()]);
    let endings: &[&[u8]] = if syntax.separators == Some((b'&', b'=')) { &[b"x", b"v=v"] } else { &[b"x"] };
    let padded = endings.iter().map(|ending| frame.value(&[b"x", text, ending].concat())).collect();
    Ok(probe.first(padded, |other| other.symptom == clearer)?.unwrap_or(case))
}

/// `case` with each token as ordinary as the fault allows, so that one fault has one witness.
pub fn generalise(probe: &mut Probe<'_>, case: Case) -> Result<Case> {
    let case = settle_hex_case(probe, case)?;
    let mut case = clarify(probe, case)?;
    if Mark::of(probe.examiner, &case).symptom == Symptom::Splits
        && Clue::of(probe.examiner, &case).member().is_some()
    {
        return Ok(case);
    }
    let syntax = probe.examiner.profile.syntax();
    let frame = Frame::of(&probe.examiner.profile);
    let count = core(&syntax.tokens(&case.input)).len();
    for place in 0..if count <= 4 { count } else { 0 } {
        let mark = Mark::of(probe.examiner, &case);
        let tokens = syntax.tokens(&case.input);
        let Some(token) = core(&tokens).get(place).cloned() else { break };
        let own = &case.input[token.span.clone()];
        let mut texts = stand_ins(token.class, mark.symptom, count == 1);
        // What is structure to a parser is often so whether it is escaped or not.
        let decoded = pct_codec::decode_utf8_lossy(own);
        let alike_raw = count > 1 || matches!(mark.symptom, Symptom::Lost | Symptom::PlusAsSpace);
        if alike_raw
            && matches!(token.class, Class::EscapedAscii(byte) if !byte.is_ascii_alphanumeric() && byte != b'%')
        {
            texts.push(&decoded);
        }
        texts.truncate(texts.iter().position(|text| text.as_bytes() == own).unwrap_or(texts.len()));
        if count > 1 || case.input.len() > 4 * FEW_PIECES {
            // A stand-in that is wrong by itself would only show its own cause.
            let alone = |text: &str| frame.value(text.as_bytes());
            let cases = probe.all(texts.iter().map(|text| alone(text)).collect())?;
            let harmless = |case: &Case| !case.is_wrong() || Mark::of(probe.examiner, case).is_transparent();
            texts.retain(|text| cases.iter().any(|case| case.input == alone(text) && harmless(case)));
        }
        // A fault may need the same token twice, so its twins change with it.
        let replaced = |text: &str| -> Vec<u8> {
            let parts = tokens.iter().map(|other| (other.class, &case.input[other.span.clone()]));
            parts
                .flat_map(|part| if part == (token.class, own) { text.as_bytes() } else { part.1 })
                .copied()
                .collect()
        };
        let same = |other: Mark| if count == 1 { other == mark } else { other.gross() == mark.gross() };
        if let Some(plainer) = probe.first(texts.into_iter().map(replaced).collect(), same)? {
            case = plainer;
        }
    }
    Ok(case)
}
