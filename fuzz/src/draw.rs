//! Settings and inputs from a fuzzer's data: a few bytes of settings, then the input.

use std::sync::LazyLock;

use arbitrary::Unstructured;
use pct_codec::EncodeSet;
use pctcheck::Profile;
use pctcheck::inputs::{Frame, generator::generate};
use pctcheck::profile::{Codec, PROFILES};
use pctcheck::value::Strings;

/// Long enough to cross several SIMD blocks and the codec's stack buffers.
const MAX_LEN: usize = 1024;

pub static ALL_PROFILES: LazyLock<Vec<Profile>> =
    LazyLock::new(|| PROFILES.iter().map(Profile::from).collect());

static SETS: LazyLock<Vec<EncodeSet>> = LazyLock::new(|| {
    let set = |profile: &Profile| match profile.codec()? {
        Codec::Encode { set, .. } => Some(set),
        Codec::Decode { .. } => None,
    };
    ALL_PROFILES.iter().filter_map(set).chain([pct_codec::sets::ecma::ESCAPE]).collect()
});

static QUERY: LazyLock<Frame> = LazyLock::new(|| Profile::named("whatwg/form-parse").unwrap().frame());

pub struct Draw<'a>(Unstructured<'a>);

impl<'a> Draw<'a> {
    pub fn new(data: &'a [u8]) -> Self {
        Self(Unstructured::new(data))
    }

    pub fn byte(&mut self) -> u8 {
        self.0.arbitrary().unwrap_or_default()
    }

    /// Eight switches.
    pub fn flags(&mut self) -> [bool; 8] {
        let byte = self.byte();
        std::array::from_fn(|bit| byte >> bit & 1 == 1)
    }

    pub fn one_of<'b, T>(&mut self, items: &'b [T]) -> &'b T {
        &items[usize::from(self.byte()) % items.len()]
    }

    /// A standard's set, half of the time with one character added and one taken out.
    pub fn set(&mut self) -> EncodeSet {
        let (set, escaped, kept) = (*self.one_of(&SETS), self.byte(), self.byte());
        if kept.is_ascii() {
            set.union(&pct_codec::sets::NON_ASCII.escape(&[escaped])).keep(&[kept])
        } else {
            set
        }
    }

    pub fn rest(self) -> &'a [u8] {
        self.0.take_rest()
    }

    /// The generator's input for the rest of the data, or one time in four that data as it stands.
    pub fn input_in(mut self, frame: Frame, strings: Strings) -> Vec<u8> {
        if self.byte() % 4 == 3 {
            self.rest().into()
        } else {
            generate(frame, strings, &[], self.rest(), MAX_LEN)
        }
    }

    /// Bytes that are shaped like a query.
    pub fn input(self) -> Vec<u8> {
        self.input_in(*QUERY, Strings::Bytes)
    }
}
