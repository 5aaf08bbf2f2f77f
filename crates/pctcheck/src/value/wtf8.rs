//! Text that may hold lone surrogates, each stored as the three bytes that its number would have.

/// U+FFFD in UTF-8.
pub const REPLACEMENT: &[u8] = "\u{FFFD}".as_bytes();

/// The surrogate that `text` starts with.
pub fn leading_surrogate(text: &[u8]) -> Option<u16> {
    match *text {
        [0xED, second @ 0xA0..=0xBF, third @ 0x80..=0xBF, ..] => {
            Some(0xD000 | u16::from(second & 0x3F) << 6 | u16::from(third & 0x3F))
        }
        _ => None,
    }
}

/// The character that `text` starts with.
pub fn leading_char(text: &[u8]) -> Option<char> {
    match *text {
        [first, ..] if first.is_ascii() => Some(first.into()),
        _ => text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next(),
    }
}

/// Whether `text` holds a surrogate.
pub fn has_surrogate(text: &[u8]) -> bool {
    text.iter().fold(false, |any, &byte| any | (byte == 0xED))
        && text.windows(3).any(|window| leading_surrogate(window).is_some())
}

/// `bytes` as text, if they are UTF-8. Every input passes through here, so it has no branch for each character.
pub fn as_utf8(bytes: &[u8]) -> Option<&str> {
    // The SIMD validator takes whole blocks of 64 bytes.
    let mut block = [0; 64];
    let Some(start) = block.get_mut(..bytes.len()) else { return simdutf8::basic::from_utf8(bytes).ok() };
    start.copy_from_slice(bytes);
    // SAFETY: they are valid with zeros after them, and a zero completes no character.
    simdutf8::basic::from_utf8(&block).is_ok().then(|| unsafe { str::from_utf8_unchecked(bytes) })
}

/// Whether `text` is UTF-8 apart from surrogates, none of which make a pair.
pub fn is_valid(mut text: &[u8]) -> bool {
    if as_utf8(text).is_some() {
        return true;
    }
    while let Err(error) = str::from_utf8(text) {
        text = &text[error.valid_up_to()..];
        let Some(surrogate) = leading_surrogate(text) else { return false };
        text = &text[3..];
        if surrogate < 0xDC00 && leading_surrogate(text).is_some_and(|next| next >= 0xDC00) {
            return false;
        }
    }
    true
}

/// `text` with each surrogate replaced.
pub fn replace_surrogates(mut text: &[u8], replacement: impl Fn(u16) -> Vec<u8>) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    while let [first, rest @ ..] = text {
        if let Some(surrogate) = leading_surrogate(text) {
            out.extend(replacement(surrogate));
            text = &text[3..];
        } else {
            out.push(*first);
            text = rest;
        }
    }
    out
}

/// Appends the UTF-16 code units of `text`, which [`is_valid`].
pub fn push_utf16(text: &[u8], units: &mut Vec<u16>) {
    /// The bits of a byte that belong to its character, by its high nibble.
    const PAYLOAD: [u8; 16] = *b"\x7F\x7F\x7F\x7F\x7F\x7F\x7F\x7F\x3F\x3F\x3F\x3F\x1F\x1F\x0F\x07";
    if text.is_ascii() {
        return units.extend(text.iter().copied().map(u16::from));
    }
    let start = units.len();
    units.resize(start + text.len(), 0);
    let (out, mut last, mut code) = (&mut units[start..], usize::MAX, 0u32);
    // Each byte rewrites its character's unit. Only the rare fourth byte takes a branch.
    for &byte in text {
        let continues = byte & 0xC0 == 0x80;
        last = last.wrapping_add(usize::from(!continues));
        code = std::hint::select_unpredictable(continues, code << 6, 0)
            | u32::from(byte & PAYLOAD[usize::from(byte >> 4)]);
        if code > 0xFFFF {
            out[last] = 0xD7C0 + (code >> 10) as u16;
            (code, last) = (0xDC00 | code & 0x3FF, last + 1);
        }
        out[last] = code as u16;
    }
    units.truncate(start + last + 1);
}

/// The UTF-16 code units of `text`. Invalid UTF-8 becomes U+FFFD.
pub fn to_utf16(text: &[u8]) -> Vec<u16> {
    let mut units = Vec::new();
    let lossy = (!is_valid(text)).then(|| String::from_utf8_lossy(text));
    push_utf16(lossy.as_ref().map_or(text, |lossy| lossy.as_bytes()), &mut units);
    units
}

/// The text of these UTF-16 code units.
pub fn from_utf16(units: impl ExactSizeIterator<Item = u16>) -> Vec<u8> {
    let mut text = Vec::with_capacity(units.len());
    for decoded in char::decode_utf16(units) {
        match decoded.map_err(|error| error.unpaired_surrogate()) {
            Ok(c) if c.is_ascii() => text.push(c as u8),
            Ok(c) => text.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            Err(unit) => text.extend([0xED, 0x80 | (unit >> 6 & 0x3F) as u8, 0x80 | (unit & 0x3F) as u8]),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        let edges =
            [0, 0x41, 0x7F, 0x80, 0x7FF, 0x800, 0xD7FF, 0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xE000, 0xFFFF];
        let mut random = fastrand::Rng::with_seed(1);
        for length in (0..40).cycle().take(4000) {
            let units: Vec<u16> = (0..length).map(|_| edges[random.usize(..edges.len())]).collect();
            let text = from_utf16(units.iter().copied());
            assert!(is_valid(&text));
            assert_eq!(to_utf16(&text), units);
            let cut = &text[..random.usize(..=text.len())];
            assert_eq!(as_utf8(cut), str::from_utf8(cut).ok());
        }
        assert_eq!(as_utf8(&[&[b'x'; 63][..], b"\xC3"].concat()), None);
    }
}
