//! What a function's own documentation says of it.

use pctcheck::subject::Claim;
use pctcheck::{Contract, Profile, Subject};

/// A profile, how a function stands to it, and what its documentation adds.
pub struct Promise {
    profile: &'static str,
    claim: Claim,
    contract: Contract,
}

/// Its documentation claims this profile's standard, or states just this behaviour.
pub fn conforms(profile: &'static str) -> Promise {
    Promise { profile, claim: Claim::Conforms, contract: Contract::default() }
}

/// Its documentation names no standard, or documents a difference from this one.
pub fn nearest(profile: &'static str) -> Promise {
    Promise { claim: Claim::Nearest, ..conforms(profile) }
}

impl Promise {
    pub fn keeps(mut self, characters: &str) -> Self {
        self.contract.keeps = characters.into();
        self
    }

    pub fn escapes(mut self, characters: &str) -> Self {
        self.contract.escapes = characters.into();
        self
    }

    pub fn structure(mut self, characters: &str) -> Self {
        self.contract.structure = characters.into();
        self
    }

    pub fn max_pairs(mut self, count: usize) -> Self {
        self.contract.max_pairs = Some(count);
        self
    }

    pub fn max_length(mut self, bytes: usize) -> Self {
        self.contract.max_length = Some(bytes);
        self
    }

    pub fn unique_names(mut self) -> Self {
        self.contract.unique_names = true;
        self
    }

    /// The subject that `make` builds from the adjusted profile.
    pub fn subject(self, make: impl FnOnce(Profile) -> Subject) -> Subject {
        let profile = Profile::named(self.profile).and_then(|profile| profile.with_contract(self.contract));
        let mut subject = make(profile.expect("a built-in subject's contract fits its profile"));
        subject.claim = self.claim;
        subject
    }
}
