//! What a function can answer, and how Rust's types become that.
//!
//! The projects that `--rust` builds include this file as it is, so it uses only `std`.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};
use std::fmt::{Debug, Display};

/// An input or an answer.
#[derive(Debug, Clone)]
pub enum Value {
    /// UTF-8, in which a lone surrogate is the three bytes that its number would have.
    Text(Vec<u8>),
    /// Any bytes.
    Bytes(Vec<u8>),
    /// Values in order. A pair is a list of two.
    List(Vec<Value>),
    /// Pairs from a container that cannot keep the order of different names.
    Map(Vec<Value>),
    /// No value.
    Null,
    /// A result of a type that no profile expects, by its name.
    Other(String),
    /// A rejection, as `Class` or `Class: message`.
    Error(String),
    /// A crash, a hang or an error that was not meant, as `class: message`.
    Fault(String),
}

/// A type that is an answer as it stands.
pub trait IntoValue {
    /// The answer.
    fn into_value(self) -> Value;
}

macro_rules! into_value {
    ($([$($generics:tt)*] $type:ty => |$it:pat_param| $value:expr;)*) => {$(
        impl<$($generics)*> IntoValue for $type {
            fn into_value(self) -> Value {
                let $it = self;
                $value
            }
        }
    )*};
}

fn each(items: impl IntoIterator<Item = impl IntoValue>) -> Vec<Value> {
    items.into_iter().map(IntoValue::into_value).collect()
}

fn rejection<E: Debug>(error: E) -> Value {
    let path = std::any::type_name::<E>().split('<').next().unwrap_or_default();
    Value::Error(format!("{}: {error:?}", path.rsplit("::").next().unwrap_or_default()))
}

into_value! {
    [] Value => |value| value;
    [] String => |text| Value::Text(text.into_bytes());
    [] &str => |text| Value::Text(text.into());
    [] Cow<'_, str> => |text| text.into_owned().into_value();
    [] Vec<u8> => |bytes| Value::Bytes(bytes);
    [] &[u8] => |bytes| Value::Bytes(bytes.into());
    [] Cow<'_, [u8]> => |bytes| Value::Bytes(bytes.into_owned());
    [] usize => |_| Value::Other("usize".into());
    [] bool => |_| Value::Other("bool".into());
    [K: IntoValue, V: IntoValue] (K, V) => |(name, value)| Value::List(vec![name.into_value(), value.into_value()]);
    [T: IntoValue] Vec<T> => |items| Value::List(each(items));
    [K: IntoValue, V: IntoValue, S] HashMap<K, V, S> => |map| Value::Map(each(map));
    [K: IntoValue, V: IntoValue] BTreeMap<K, V> => |map| Value::Map(each(map));
    [T: IntoValue] Option<T> => |option| option.map_or(Value::Null, T::into_value);
    [T: IntoValue, E: Debug] Result<T, E> => |result| result.map_or_else(rejection, T::into_value);
}

/// Holds a result while method lookup picks the first conversion that fits its type.
#[doc(hidden)]
pub struct Held<T>(pub Cell<Option<T>>);

// Each trait is implemented behind one reference fewer than the one before, which ranks them.
macro_rules! conversions {
    ($($name:ident [$($generics:tt)*] $receiver:ty, $method:ident -> $output:ty, |$it:pat_param| $body:expr;)*) => {$(
        #[doc(hidden)]
        pub trait $name<Output> {
            fn $method(&self) -> Output;
        }
        impl<$($generics)*> $name<$output> for $receiver {
            fn $method(&self) -> $output {
                let $it = self.0.take().expect("a result is converted once");
                $body
            }
        }
    )*};
}

conversions! {
    FromResult [T, E: Debug] &&Held<Result<T, E>>, succeeded -> Result<T, Value>, |result| result.map_err(rejection);
    FromOption [T] &Held<Option<T>>, succeeded -> Result<T, Value>, |option| option.ok_or(Value::Null);
    FromInfallible [T] Held<T>, succeeded -> Result<T, Value>, |value| Ok(value);
    FromValue [T: IntoValue] &&&&Held<T>, converted -> Value, |value| value.into_value();
    FromDisplay [T: Display] &&&Held<T>, converted -> Value, |text| text.to_string().into_value();
    FromBytes [T: IntoIterator<Item = u8>] &&Held<T>, converted -> Value, |bytes| Value::Bytes(Vec::from_iter(bytes));
    FromItems [I: IntoValue, T: IntoIterator<Item = I>] &Held<T>, converted -> Value, |items| Value::List(each(items));
    FromOther [T] Held<T>, converted -> Value, |_| Value::Other(std::any::type_name::<T>().into());
}

/// Turns what a Rust function returns into a [`Value`]: text, bytes, anything `Display`, pairs, maps
/// and iterators, also inside a `Result` or an `Option`.
#[macro_export]
macro_rules! answer {
    ($result:expr) => {{
        #[allow(unused_imports)]
        use $crate::value::answer::*;
        #[allow(clippy::needless_borrow, clippy::let_and_return)]
        let answer = match (&&&Held(::std::cell::Cell::new(Some($result)))).succeeded() {
            Ok(value) => (&&&&&Held(::std::cell::Cell::new(Some(value)))).converted(),
            Err(rejection) => rejection,
        };
        answer
    }};
}

thread_local!(static CATCHING: Cell<bool> = const { Cell::new(false) });

/// Calls a function under test. A panic becomes a fault, and prints nothing.
pub fn catching_panics(call: impl FnOnce() -> Value) -> Value {
    static QUIET_HOOK: std::sync::Once = std::sync::Once::new();
    QUIET_HOOK.call_once(|| {
        let previous = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |info| {
            if !CATCHING.get() {
                previous(info);
            }
        }));
    });
    CATCHING.set(true);
    let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(call));
    CATCHING.set(false);
    outcome.unwrap_or_else(|payload| {
        let message =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        Value::Fault(format!("panic: {}", message.unwrap_or_default()))
    })
}
