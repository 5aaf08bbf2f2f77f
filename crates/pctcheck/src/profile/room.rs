//! Refusing a contract that leaves too little to check.

use super::{Contract, Profile, Role};
use crate::alphabet::CORE;
use crate::{Error, Result};

/// A contract must leave one in this many of the inputs that put a function to work.
const LEAST_SHARE: usize = 5;

impl Profile {
    /// Fails if its contract withholds nearly every input that matters, since a pass would then show nothing.
    pub(crate) fn require_room(&self) -> Result<()> {
        let contract = &self.contract;
        let only = Contract::default;
        // `via` and `unique-names` withhold too few of these inputs to take the blame.
        let keys = [
            ("max-length", Contract { max_length: contract.max_length, ..only() }),
            ("max-pairs", Contract { max_pairs: contract.max_pairs, ..only() }),
            ("structure", Contract { structure: contract.structure.clone(), ..only() }),
            ("trims", Contract { trims: contract.trims.clone(), ..only() }),
            ("ignores", Contract { ignores: contract.ignores.clone(), ..only() }),
            ("rejects", Contract { rejects: contract.rejects.clone(), ..only() }),
        ];
        if keys.iter().all(|(_, alone)| *alone == only()) {
            return Ok(());
        }
        let (inputs, what) = self.telling_inputs();
        let withheld = |contract: &Contract| {
            let syntax = self.syntax();
            inputs
                .iter()
                .filter(|it| contract.withholds(syntax, it) || contract.promises_to_reject(syntax, it))
                .count()
        };
        let left = inputs.len() - withheld(contract);
        match keys.iter().max_by_key(|(_, alone)| withheld(alone)) {
            Some((key, _)) if left * LEAST_SHARE < inputs.len() => Err(Error::new(format!(
                "its contract leaves too little to check: `{key}` withholds {} {what}",
                if left == 0 { "all" } else { "nearly all" }
            ))
            .hint(format!("loosen or remove `{key}`, or choose another profile"))),
            _ => Ok(()),
        }
    }

    /// Short inputs on which a function of this kind has work to do, and what to call them.
    fn telling_inputs(&self) -> (Vec<Vec<u8>>, &'static str) {
        let texts =
            CORE.iter().flat_map(|first| CORE.iter().map(move |second| [*first, b"x", second].concat()));
        let has_escape = |text: &[u8]| (0..text.len()).any(|at| pct_codec::escape_at(text, at).is_some());
        let reads_escapes = matches!(self.role(), Role::Decodes | Role::Rewrites);
        let inputs =
            texts.filter(|text| !reads_escapes || has_escape(text)).map(|text| self.frame().value(&text));
        (inputs.collect(), if reads_escapes { "inputs with an escape" } else { "inputs" })
    }
}
