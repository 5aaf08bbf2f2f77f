//! Hazards: what in an input kills or hangs the subject, so that later inputs can go without it.
//!
//! Sweeps are masked with these, so what is learnt from a witness is part of what baselines store.

use crate::token::{Class, Family, Syntax, Token, significant};

/// After this many witnesses of one shape, a trigger covers their whole families.
const WITNESSES_FOR_FAMILY: usize = 3;
/// A witness with more tokens that matter is taken to fail for its length.
const MAX_ELEMENTS: usize = 16;

/// The tokens that can stand at one place of a trigger. It widens as witnesses come in.
#[derive(Debug, Clone)]
struct Element {
    family: Family,
    /// The one spelling seen so far, or `None` once there were several.
    text: Option<Vec<u8>>,
    classes: [bool; Class::COUNT],
    whole_family: bool,
    /// Whether each spelling seen was an escape with a lower-case digit.
    lower_case: bool,
}

impl Element {
    fn matches(&self, input: &[u8], token: &Token) -> bool {
        if self.lower_case && !token.is_lower_case_escape(input) {
            return false;
        }
        if self.whole_family {
            return token.class.family() == self.family && !token.class.is_neutral();
        }
        self.classes[token.class.index()]
            && self.text.as_ref().is_none_or(|text| *text == input[token.span.clone()])
    }
}

#[derive(Debug, Clone)]
struct Trigger {
    /// None for a limit on the length of inputs.
    cause: Option<String>,
    /// Tokens that an input has in this order, not necessarily side by side.
    elements: Vec<Element>,
    min_len: usize,
    min_pairs: usize,
    witnesses: usize,
}

impl Trigger {
    fn matches(&self, input: &[u8], tokens: &[Token], pairs: usize) -> bool {
        let mut rest = tokens.iter();
        input.len() >= self.min_len
            && pairs >= self.min_pairs
            && self.elements.iter().all(|element| rest.any(|token| element.matches(input, token)))
    }

    /// Masking one element is enough. The least ordinary one leaves most of the input to test.
    fn rarest(&self) -> Option<&Element> {
        self.elements.iter().rev().max_by_key(|element| element.family)
    }
}

/// What masking made of an input.
pub enum Masked {
    /// It has no known trigger.
    Untouched,
    /// The input without its known triggers.
    Cleaned(Vec<u8>),
    /// It is too long, or has too many pairs, to be free of them.
    Nothing,
}

/// All known triggers of one subject.
#[derive(Debug, Clone)]
pub struct Hazards {
    syntax: Syntax,
    known: Vec<Trigger>,
}

impl Hazards {
    pub(crate) fn new(syntax: Syntax) -> Self {
        Self { syntax, known: Vec::new() }
    }

    /// Records that the minimal input `witness` sets off `cause`.
    pub(crate) fn learn(&mut self, cause: &str, witness: &[u8], long: bool) {
        let mut tokens = self.syntax.tokens(witness);
        tokens.retain(|token| !token.class.is_neutral());
        if tokens.len() > MAX_ELEMENTS {
            tokens.truncate(1);
        }
        let min_len = if long || tokens.is_empty() { witness.len() } else { 0 };
        let min_pairs = self.syntax.pair_count(witness);
        let same_shape = |known: &Trigger| {
            known.cause.as_deref() == Some(cause)
                && known
                    .elements
                    .iter()
                    .map(|element| element.family)
                    .eq(tokens.iter().map(|token| token.class.family()))
        };
        let index = self.known.iter().position(same_shape).unwrap_or_else(|| {
            let element = |token: &Token| Element {
                family: token.class.family(),
                text: Some(witness[token.span.clone()].into()),
                classes: [false; Class::COUNT],
                whole_family: false,
                lower_case: true,
            };
            let (cause, elements) = (Some(cause.into()), tokens.iter().map(element).collect());
            self.known.push(Trigger { cause, elements, min_len, min_pairs, witnesses: 0 });
            self.known.len() - 1
        });
        let trigger = &mut self.known[index];
        trigger.witnesses += 1;
        (trigger.min_len, trigger.min_pairs) =
            (trigger.min_len.min(min_len), trigger.min_pairs.min(min_pairs));
        for (element, token) in trigger.elements.iter_mut().zip(&tokens) {
            element.classes[token.class.index()] = true;
            element.lower_case &= token.is_lower_case_escape(witness);
            element.text.take_if(|text| *text != witness[token.span.clone()]);
            element.whole_family |= trigger.witnesses >= WITNESSES_FOR_FAMILY && element.text.is_none();
        }
    }

    /// Records that inputs of at least `min_len` bytes may hang the subject.
    pub(crate) fn learn_length(&mut self, min_len: usize) {
        self.known.push(Trigger { cause: None, elements: Vec::new(), min_len, min_pairs: 0, witnesses: 1 });
    }

    /// Whether `input` has none of them.
    pub fn spares(&self, input: &[u8]) -> bool {
        matches!(self.mask(input), Masked::Untouched)
    }

    /// Whether only a part of `witness` is a trigger of another cause than `cause`, one of those that are `alike`.
    pub(crate) fn has_simpler(&self, cause: &str, witness: &[u8], alike: impl Fn(&str) -> bool) -> bool {
        let (tokens, pairs) = (self.syntax.tokens(witness), self.syntax.pair_count(witness));
        let explains = |trigger: &Trigger| {
            trigger.cause.as_deref().is_some_and(|other| other != cause && alike(other))
                && trigger.elements.len() < significant(&tokens).len()
        };
        self.known.iter().any(|trigger| explains(trigger) && trigger.matches(witness, &tokens, pairs))
    }

    /// `input` with a neutral letter in place of each of them.
    pub fn mask(&self, input: &[u8]) -> Masked {
        if self.known.is_empty() {
            return Masked::Untouched;
        }
        let mut cleaned: Option<Vec<u8>> = None;
        // Masking can join neighbours into a new trigger, such as a repeated name.
        for _ in 0..6 {
            let input = cleaned.as_deref().unwrap_or(input);
            let (tokens, pairs) = (self.syntax.tokens(input), self.syntax.pair_count(input));
            let present = self.known.iter().filter(|trigger| trigger.matches(input, &tokens, pairs));
            let Some(elements) = present.map(Trigger::rarest).collect::<Option<Vec<_>>>() else { break };
            if elements.is_empty() {
                return cleaned.map_or(Masked::Untouched, Masked::Cleaned);
            }
            let is_trigger =
                |index: usize| elements.iter().any(|element| element.matches(input, &tokens[index]));
            cleaned = Some(self.syntax.neutralise(input, &tokens, is_trigger));
        }
        Masked::Nothing
    }
}
