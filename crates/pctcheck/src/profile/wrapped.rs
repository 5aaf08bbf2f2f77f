//! Inputs whose text stands in an envelope. That picks the operation, which then sees the text alone.

use std::ops::Range;

use super::operation::Operation;
use super::{Contract, Level, Profile, Role, Verdict, data_url, ext_value};
use crate::Languages;
use crate::envelope::{Envelope, Setting};
use crate::value::{Strings, Value};

/// An input, taken apart.
pub(crate) struct Opened<'a> {
    /// What applies to its text.
    pub profile: Profile,
    pub setting: Setting,
    pub span: Range<usize>,
    input: &'a [u8],
    /// Whether an answer has the same envelope.
    is_whole_url: bool,
}

impl Profile {
    /// The profile of a bare `operation`, with nothing around its inputs. Error classes are for the whole
    /// profile to judge, since that has the contract.
    pub(super) fn carrying_out(&self, operation: Operation) -> Self {
        Self {
            operation,
            envelope: Envelope::None,
            contract: Contract::default(),
            languages: Languages::default(),
            ..*self
        }
    }

    pub(crate) fn open<'a>(&self, input: &'a [u8]) -> Option<Opened<'a>> {
        let (setting, span) = self.envelope.open(input).filter(|_| self.role() != Role::Property)?;
        let profile = self.carrying_out(match self.operation {
            Operation::ExtValue { .. } => Operation::ExtValue { is_latin1: setting == Setting::Latin1 },
            Operation::DataUrl { .. } => {
                Operation::DataUrl { is_base64: setting.broadly() == Setting::Base64 }
            }
            operation => operation,
        });
        Some(Opened { profile, setting, span, input, is_whole_url: self.envelope == Envelope::WholeUrl })
    }

    /// Whether its inputs start with a charset or a media type.
    pub fn has_a_prefix(&self) -> bool {
        matches!(self.envelope, Envelope::ExtValue | Envelope::DataUrl)
    }

    /// Whether `input` starts with one that it can read.
    pub fn finds_the_prefix(&self, input: &[u8]) -> bool {
        self.envelope.open(input).is_some()
    }

    /// Whether `input` is a header parameter with something that cannot be decoded.
    pub fn is_bad_input(&self, input: &[u8]) -> bool {
        self.open(input).is_some_and(|opened| {
            matches!(opened.profile.operation, Operation::ExtValue { is_latin1 } if ext_value::is_bad(opened.text(), is_latin1))
        })
    }

    pub(super) fn covers_wrapped(&self, input: &[u8]) -> bool {
        self.envelope.open(input).is_some_and(|(setting, span)| match setting.broadly() {
            Setting::Utf8 | Setting::Latin1 => {
                ext_value::is_covered(&input[span], setting == Setting::Latin1)
            }
            Setting::Base64 => data_url::is_plain_base64(&input[span]),
            _ => true,
        })
    }
}

impl Opened<'_> {
    pub fn text(&self) -> &[u8] {
        &self.input[self.span.clone()]
    }

    fn around(&self) -> [&[u8]; 2] {
        if self.is_whole_url {
            [&self.input[..self.span.start], &self.input[self.span.end..]]
        } else {
            [b""; 2]
        }
    }

    /// The whole answer, given that for the text.
    pub fn wrap(&self, answer: Value) -> Value {
        let [head, tail] = self.around();
        match answer.data() {
            Some(text) if self.is_whole_url => Value::Text([head, text, tail].concat()),
            _ => answer,
        }
    }

    /// What a whole `answer` says of the text, unless it has changed the envelope.
    pub fn unwrap(&self, answer: &Value) -> Option<Value> {
        let [head, tail] = self.around();
        match answer.data() {
            Some(url) if self.is_whole_url => {
                Some(Value::Text(url.strip_prefix(head)?.strip_suffix(tail)?.into()))
            }
            _ => Some(answer.clone()),
        }
    }

    pub fn judge(&self, strings: Strings, answer: &Value) -> Verdict {
        if let Some(answer) = self.unwrap(answer) {
            return self.profile.judge(self.text(), strings, &answer);
        }
        let is_bare_url = answer.data() == Some(&Envelope::WholeUrl.wrap(0, b""));
        match self.setting {
            // RFC 3986 §7.5 lets an application do without the userinfo.
            Setting::Userinfo if is_bare_url => Verdict::Allowed,
            // §6.2.3: normalisation should not remove the delimiter of an empty component.
            _ if is_bare_url && self.span.is_empty() => Verdict::Wrong(Level::Should),
            _ => Verdict::Wrong(Level::Must),
        }
    }
}
