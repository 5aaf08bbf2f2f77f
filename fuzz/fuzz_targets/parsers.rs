//! See [`pctcheck_fuzz::parsers`].
#![cfg_attr(fuzzing, no_main)]

pctcheck_fuzz::target!(pctcheck_fuzz::parsers::run);
