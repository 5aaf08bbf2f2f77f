//! Decoding again and again, until nothing changes.

use pctcheck::Error;
use pctcheck::report::show;

use super::Stop;
use super::filter::Filter;
use super::pieces::{self, Cut, Refuse};
use crate::{output, visible};

/// `%252525…` loses one layer a round, so without a limit the time would be quadratic.
const MOST_ROUNDS: usize = 32;
/// How much of each round's value is shown, in bytes.
const SHOWN_BYTES: usize = 160;

/// `value`, cut to about a line.
fn start_of(value: &[u8]) -> String {
    if value.len() <= SHOWN_BYTES {
        return visible::text(value);
    }
    let is_continuation = |at: &usize| value[*at] & 0xC0 == 0x80;
    let end = (SHOWN_BYTES - 3..=SHOWN_BYTES).rfind(|at| !is_continuation(at)).unwrap_or(SHOWN_BYTES);
    format!("{}… ({})", visible::text(&value[..end]), show::count(value.len(), "byte"))
}

pub struct Rounds {
    pub first: Box<dyn Filter>,
    /// What one round gives is data, in which a stray `%` is no fault and `+` no space.
    pub later: Box<dyn Filter>,
    /// Converts the last round's bytes from a charset.
    pub to_text: Option<Box<dyn Filter>>,
    /// Whether values are lines. Only those that took several rounds are then shown.
    pub lines: bool,
}

impl Rounds {
    pub fn filter(mut self) -> Box<dyn Filter> {
        let mut line = 0;
        pieces::filter(Cut::Nowhere, Refuse::Nothing, move |piece, out| {
            line += 1;
            let place = if self.lines { format!("line {line}, ") } else { String::new() };
            let show = |round: usize, value: &[u8]| {
                output::note(format!("{place}round {round}: {}", start_of(value)));
            };
            let mut value = self.first.apply(piece.bytes).map_err(|mut stop| {
                if let Stop::Fault(fault) = &mut stop {
                    fault.look_in(piece.bytes, 0);
                }
                stop
            })?;
            for round in 1.. {
                let next = self.later.apply(&value)?;
                if !self.lines || round > 1 || next != value {
                    show(round, &value);
                }
                if next == value {
                    break;
                }
                if round == MOST_ROUNDS {
                    return Err(Error::new(format!("still encoded after the limit of {round} rounds")).into());
                }
                value = next;
            }
            if let Some(to_text) = &mut self.to_text {
                value = to_text.apply(&value).map_err(|stop| match stop {
                    Stop::Fault(fault) => Error::new(format!("after the last round, {fault}")).into(),
                    stop => stop,
                })?;
            }
            Ok(out.write_all(&value)?)
        })
    }
}
