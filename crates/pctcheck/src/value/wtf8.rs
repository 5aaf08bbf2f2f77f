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
    text.contains(&0xED) && text.windows(3).any(|window| leading_surrogate(window).is_some())
}

/// Whether `text` is UTF-8 apart from surrogates, none of which make a pair.
pub fn is_valid(mut text: &[u8]) -> bool {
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

/// Passes each UTF-16 code unit of `text` to `unit`. An invalid byte counts as U+FFFD.
pub fn each_unit(mut text: &[u8], mut unit: impl FnMut(u16)) {
    loop {
        let valid = str::from_utf8(text)
            .unwrap_or_else(|error| str::from_utf8(&text[..error.valid_up_to()]).unwrap_or_default());
        valid.encode_utf16().for_each(&mut unit);
        text = &text[valid.len()..];
        if text.is_empty() {
            return;
        }
        let surrogate = leading_surrogate(text);
        unit(surrogate.unwrap_or(0xFFFD));
        text = &text[if surrogate.is_some() { 3 } else { 1 }..];
    }
}

/// The UTF-16 code units of `text`.
pub fn to_utf16(text: &[u8]) -> Vec<u16> {
    let mut units = Vec::with_capacity(text.len());
    each_unit(text, |unit| units.push(unit));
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
