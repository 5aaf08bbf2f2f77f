//! Turning values into their answers, chunk by chunk.

use std::io::Write;
use std::mem;

use pct_codec::stream::{Decoder, Encoder};

use super::Stop;

pub trait Filter {
    /// Takes more of the value.
    fn push(&mut self, chunk: &[u8], out: &mut dyn Write) -> Result<(), Stop>;

    /// Ends the value. The next `push` starts another.
    fn finish(&mut self, out: &mut dyn Write) -> Result<(), Stop>;

    /// The answer to one whole value.
    fn apply(&mut self, value: &[u8]) -> Result<Vec<u8>, Stop> {
        let mut out = Vec::new();
        self.push(value, &mut out)?;
        self.finish(&mut out)?;
        Ok(out)
    }
}

/// One of the codec's streams, made anew for each value.
pub struct Streamed<Stream, Buffer> {
    make: Box<dyn Fn() -> Stream>,
    stream: Stream,
    buffer: Buffer,
}

macro_rules! streamed {
    ($($name:ident: $stream:ty => $buffer:ty;)*) => {$(
        pub fn $name(make: impl Fn() -> $stream + 'static) -> Box<dyn Filter> {
            Box::new(Streamed { stream: make(), make: Box::new(make), buffer: <$buffer>::new() })
        }

        impl Filter for Streamed<$stream, $buffer> {
            fn push(&mut self, chunk: &[u8], out: &mut dyn Write) -> Result<(), Stop> {
                self.buffer.clear();
                let status = self.stream.push(chunk, &mut self.buffer);
                out.write_all(self.buffer.as_ref())?;
                Ok(status?)
            }

            fn finish(&mut self, out: &mut dyn Write) -> Result<(), Stop> {
                self.buffer.clear();
                let status = mem::replace(&mut self.stream, (self.make)()).finish(&mut self.buffer);
                out.write_all(self.buffer.as_ref())?;
                Ok(status?)
            }
        }
    )*};
}

streamed! {
    encoder: Encoder => String;
    decoder: Decoder => Vec<u8>;
}
