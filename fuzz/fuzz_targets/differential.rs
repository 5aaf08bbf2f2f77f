//! See [`pctcheck_fuzz::differential`].
#![cfg_attr(fuzzing, no_main)]

pctcheck_fuzz::target!(pctcheck_fuzz::differential::run);
