//! See [`pctcheck_fuzz::round_trips`].
#![cfg_attr(fuzzing, no_main)]

pctcheck_fuzz::target!(pctcheck_fuzz::round_trips::run);
