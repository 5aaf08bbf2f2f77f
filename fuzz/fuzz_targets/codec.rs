//! See [`pctcheck_fuzz::codec`].
#![cfg_attr(fuzzing, no_main)]

pctcheck_fuzz::target!(pctcheck_fuzz::codec::run);
