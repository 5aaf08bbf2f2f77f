//! The JSON form of a value.

use std::fmt;

use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Value, wtf8};

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(data) | Self::Bytes(data) => match str::from_utf8(data) {
                Ok(text) => out.serialize_str(text),
                Err(_) if matches!(self, Self::Text(_)) && wtf8::is_valid(data) => {
                    out.collect_map([("utf16", wtf8::to_utf16(data))])
                }
                Err(_) => {
                    out.collect_map([("hex", data.iter().map(|b| format!("{b:02x}")).collect::<String>())])
                }
            },
            Self::List(items) | Self::Map(items) => out.collect_seq(items),
            Self::Null => out.serialize_none(),
            Self::Other(name) => out.collect_map([("type", name)]),
            Self::Error(text) => out.collect_map([("error", text)]),
            Self::Fault(text) => out.collect_map([("fault", text)]),
        }
    }
}

#[cfg(feature = "schema")]
impl schemars::JsonSchema for Value {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        use serde_json::json;
        let tagged = |key: &str, about: &str, content| json!({"description": about, "type": "object", "required": [key], "additionalProperties": false, "properties": {key: content}});
        schemars::json_schema!({"anyOf": [
            {"description": "Well-formed text, or the bytes of its UTF-8.", "type": "string"},
            {"description": "Segments, or pairs of a name and a value.", "type": "array", "items": generator.subschema_for::<Self>()},
            {"description": "No value.", "type": "null"},
            tagged("hex", "Bytes.", json!({"type": "string", "pattern": "^([0-9a-fA-F]{2})*$"})),
            tagged("utf16", "Text with a lone surrogate.", json!(generator.subschema_for::<Vec<u16>>())),
            tagged("error", "A rejection.", json!({"type": "string"})),
            tagged("fault", "A crash, a hang or an error that was not meant.", json!({"type": "string"})),
            tagged("type", "A result of an unexpected type.", json!({"type": "string"})),
        ]})
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string, a list, or an object with one of the keys hex, utf16, error and fault")
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Text(text.into()))
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Value, A::Error> {
        let mut items = Vec::deserialize(de::value::SeqAccessDeserializer::new(items))?;
        items.shrink_to_fit();
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let key: String = map.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let value = match &*key {
            "hex" => Value::Bytes(
                from_hex(&map.next_value::<String>()?)
                    .ok_or_else(|| de::Error::custom("`hex` takes two hex digits for each byte"))?,
            ),
            "utf16" => Value::Text(wtf8::from_utf16(map.next_value::<Vec<u16>>()?.into_iter())),
            "type" => Value::Other(map.next_value()?),
            "error" => Value::Error(map.next_value()?),
            "fault" => Value::Fault(map.next_value()?),
            _ => return Err(de::Error::unknown_field(&key, &["hex", "utf16", "error", "fault", "type"])),
        };
        match map.next_key::<String>()? {
            Some(second) => {
                Err(de::Error::custom(format!("a value has one key, not both `{key}` and `{second}`")))
            }
            None => Ok(value),
        }
    }
}

fn from_hex(hex: &str) -> Option<Vec<u8>> {
    hex.as_bytes().chunks(2).map(|pair| pct_codec::escape_at(&[b'%', pair[0], *pair.get(1)?], 0)).collect()
}
