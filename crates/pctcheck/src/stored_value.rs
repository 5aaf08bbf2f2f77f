//! How a baseline stores a value. A long one is mostly repeats, and is written as the runs of its JSON:
//! `{"runs": ["\"", ["%41", 20000], "\""]}`.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Value;
use crate::files::MAX_FILE_BYTES;

/// JSON up to this many bytes is written out.
const LONGEST_PLAIN: usize = 400;
const LONGEST_UNIT: usize = 64;
const SHORTEST_RUN: usize = 100;

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum StoredValue {
    Runs {
        /// Pieces of the value's JSON: text, or text and how often it is repeated.
        runs: Vec<Piece>,
    },
    Plain(Value),
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Piece {
    Once(String),
    Repeated(String, usize),
}

pub fn serialize<S: Serializer>(value: &Value, out: S) -> Result<S::Ok, S::Error> {
    let json = serde_json::to_string(value).expect("a value serialises");
    match (json.len() > LONGEST_PLAIN).then(|| pieces(&json)).filter(|runs| runs.len() > 1) {
        Some(runs) => StoredValue::Runs { runs }.serialize(out),
        None => StoredValue::Plain(value.clone()).serialize(out),
    }
}

pub fn deserialize<'de, D: Deserializer<'de>>(stored: D) -> Result<Value, D::Error> {
    let json = serde_json::Value::deserialize(stored)?;
    let Some(runs) = json.get("runs") else { return Value::deserialize(json).map_err(Error::custom) };
    let mut text = String::new();
    for piece in Vec::<Piece>::deserialize(runs).map_err(Error::custom)? {
        let (unit, count) = match piece {
            Piece::Once(unit) => (unit, 1),
            Piece::Repeated(unit, count) => (unit, count),
        };
        if unit.len().saturating_mul(count) > MAX_FILE_BYTES as usize - text.len() {
            return Err(Error::custom(format!("these runs pass the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        text += &unit.repeat(count);
    }
    serde_json::from_str(&text).map_err(|_| Error::custom("these runs do not spell a value"))
}

fn pieces(text: &str) -> Vec<Piece> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (at, _) in text.char_indices() {
        if let Some((unit, count)) = (at >= done).then(|| run_at(&text[at..])).flatten() {
            pieces.extend((done < at).then(|| Piece::Once(text[done..at].into())));
            pieces.push(Piece::Repeated(unit.into(), count));
            done = at + unit.len() * count;
        }
    }
    pieces.extend((done < text.len()).then(|| Piece::Once(text[done..].into())));
    pieces
}

/// The shortest start of `text` that repeats for long, and how often.
fn run_at(text: &str) -> Option<(&str, usize)> {
    (1..=LONGEST_UNIT).filter_map(|len| text.get(..len)).find_map(|unit| {
        let count = text.as_bytes().chunks(unit.len()).take_while(|chunk| *chunk == unit.as_bytes()).count();
        (count * unit.len() >= SHORTEST_RUN).then_some((unit, count))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn long_values_are_short_when_stored_and_come_back_whole() {
        let long = json!({"hex": "ff".repeat(9000)});
        for json in [
            json!(format!("k={}é\"", "%C3é\n".repeat(9000))),
            json!(vec![["k", "v"]; 9000]),
            long,
            json!("a"),
        ] {
            let stored =
                serialize(&Value::deserialize(&json).unwrap(), serde_json::value::Serializer).unwrap();
            assert!(stored.to_string().len() < 120, "{stored}");
            assert_eq!(json!(deserialize(stored).unwrap()), json);
        }
    }

    #[test]
    fn runs_past_the_limit_are_refused() {
        let error = deserialize(json!({"runs": [["aa", u64::MAX]]})).unwrap_err();
        assert!(error.to_string().contains("limit of 32 MiB"), "{error}");
    }
}
