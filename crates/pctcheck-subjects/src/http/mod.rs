//! Subjects that are reached over HTTP. pctcheck talks only to a process that it has started, on loopback.

mod asking;
mod client;
mod connection;
mod files;
mod listener;
pub mod message;
mod process;
mod route;
mod server;
mod visit;

use std::sync::Arc;

use pctcheck::profile::PROFILES;
use pctcheck::subject::{Copies, Program, Source};
use pctcheck::{Error, Profile, Result, Subject, Value};

use self::route::Route;
use crate::Spec;

/// The value that every subject must bring through.
const PLAIN: &str = "pctcheck";
/// No longer input is sent. RFC 9112 §3 recommends taking request lines of 8000 bytes.
const LONGEST_INPUT: usize = 8000;

pub fn subject(spec: &Spec, name: &str, profile: Profile) -> Result<Subject> {
    let (id, key, is_server) = (profile.id(), spec.runtime.about().key, spec.runtime.is_a_server());
    let Some(hop) = profile.hop().filter(|hop| hop.is_client() != is_server) else {
        let fitting = PROFILES
            .iter()
            .map(Profile::from)
            .filter(|it| it.hop().is_some_and(|hop| hop.is_client() != is_server));
        let ids = Vec::from_iter(fitting.map(|it| it.id())).join(", ");
        return Err(match profile.hop() {
            _ if is_server => {
                Error::new("a server needs the --profile of one").hint(format!("those are {ids}"))
            }
            Some(_) => Error::new(format!("{id} is for a server, and not for `{key}`"))
                .hint("give its command with --serve"),
            None => Error::new(format!("{id} takes no route")).hint(format!("those for a client are {ids}")),
        });
    };
    let route = Route::new(hop, spec.route.as_deref())?;
    let profile = if route.is_in_query() { profile.with_slot_in_query() } else { profile };
    let own = spec.clone();
    let mut subject = Subject::outside(name, key, profile, move |subject| {
        Ok(match is_server {
            true => Box::new(server::Server::start(hop, &own, &route, subject)?),
            false => Box::new(client::Client::start(hop, &own, &route, subject)?),
        })
    });
    // A server may have a fixed pid file or socket, and takes several connections anyway.
    subject.copies = if is_server { Copies::Never } else { Copies::Freely };
    subject.source = Some(Arc::new(Libraries(spec.clone())));
    Ok(subject)
}

/// A client's code only names its libraries. Their literals would cost a request each.
struct Libraries(Spec);

impl Source for Libraries {
    fn libraries(&self, profile: &Profile) -> Vec<String> {
        self.0.libraries(profile)
    }

    fn code(&self) -> String {
        self.0.code()
    }

    fn literals(&self, _: &Profile) -> Vec<String> {
        Vec::new()
    }

    fn program(&self, _: &Profile, _: &Value) -> Option<Program> {
        None
    }
}

/// `spec` with these variables, and with none that would send its requests through a proxy.
fn with_variables(spec: &Spec, variables: impl IntoIterator<Item = (&'static str, String)>) -> Spec {
    let mut env = spec.env.clone();
    for name in ["http_proxy", "https_proxy", "all_proxy", "npm_config_proxy", "npm_config_http_proxy"] {
        env.extend([format!("{name}="), format!("{}=", name.to_uppercase())]);
    }
    env.extend(["no_proxy", "NO_PROXY"].map(|name| format!("{name}=127.0.0.1,localhost")));
    env.extend(variables.into_iter().map(|(name, value)| format!("{name}={value}")));
    Spec { env, route: None, ..spec.clone() }
}

fn failure(what: &str, error: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot {what}: {error}"))
}
