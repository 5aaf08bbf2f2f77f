//! A list of pairs as one byte string, so that sweeps and the shrinker need only one kind of input.
//!
//! The two separators are bytes that no text contains.

/// Stands between a name and its value.
pub const EQUALS: u8 = 0xFE;
/// Stands between two pairs.
pub const AND: u8 = 0xFF;

/// The pairs of a flat input. The empty input has none.
pub fn split(input: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let pieces = input.split(|&byte| byte == AND).filter(|piece| !piece.is_empty());
    pieces.map(|piece| halves(piece, EQUALS)).map(|(name, value)| (name, value.unwrap_or_default()))
}

/// The flat input for these pairs.
pub fn join<'a>(pairs: impl IntoIterator<Item = (&'a [u8], &'a [u8])>) -> Vec<u8> {
    let pieces: Vec<_> = pairs.into_iter().map(|(name, value)| [name, &[EQUALS], value].concat()).collect();
    pieces.join(&AND)
}

/// What stands before the first `separator`, and after it if there is one.
pub fn halves(piece: &[u8], separator: u8) -> (&[u8], Option<&[u8]>) {
    let mut parts = piece.splitn(2, |&byte| byte == separator);
    (parts.next().unwrap_or_default(), parts.next())
}
