//! Starting a server, and making sure that it is what listens at its port.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::thread;
use std::time::{Duration, Instant};

use listeners::{Listener, SocketState};
use pctcheck::subject::Running;
use pctcheck::value::Takes;
use pctcheck::{Error, Result, os};

use super::{failure, with_variables};
use crate::Spec;

/// How long a command that has ended, or listens at another port, still gets to listen at the right one.
const AFTER_ITS_END: Duration = Duration::from_millis(700);
const AFTER_ANOTHER_PORT: Duration = Duration::from_secs(5);
const HOW_TO_LISTEN: &str =
    "listen on 127.0.0.1 at the port in the variable PORT, or give it as $PORT in the command";

/// Starts the command of `spec`, and waits until it listens.
pub fn start(spec: &Spec, patience: Duration) -> Result<(Running, SocketAddr)> {
    let port = free_port(spec)?;
    os::adopt_orphans();
    let launch = spec.runtime.launch(&with_variables(spec, [("PORT", port.to_string())]), Takes::Text)?;
    let (mut running, mut deadline) = (Running::start(&launch)?, Instant::now() + patience);
    let mut pause = Duration::from_millis(4);
    loop {
        thread::sleep(pause);
        pause = Duration::from_millis(50).min(pause + pause / 4);
        let all = listeners::get_all().map_err(|error| failure("tell which process listens where", error))?;
        let all = all.into_iter().filter(|it| it.state == SocketState::Listen);
        let (own, others): (Vec<_>, Vec<_>) = all.partition(|it| running.includes(it.process.pid));
        let is_at_the_port = |it: &&Listener| it.socket.port() == port;
        let address = own.iter().filter(is_at_the_port).filter_map(|it| on_loopback(it.socket)).min();
        let is_taken = others.iter().any(|it| is_at_the_port(&it));
        if let Some(address) = address.filter(|_| !is_taken) {
            return Ok((running, address));
        } else if running.has_ended() {
            deadline = deadline.min(Instant::now() + AFTER_ITS_END);
        } else if !own.is_empty() {
            deadline = deadline.min(Instant::now() + AFTER_ANOTHER_PORT);
        }
        if is_taken || Instant::now() > deadline {
            return Err(explain(running, port, &own, &others));
        }
    }
}

/// The port that `spec` fixes, or else any. Either is free now.
fn free_port(spec: &Spec) -> Result<u16> {
    let fixed = spec.env.iter().rev().find_map(|it| it.strip_prefix("PORT="));
    let port = fixed.map_or(Ok(0), str::parse).map_err(|error| failure("read PORT", error))?;
    // When it is restarted, the old process takes a moment to let go.
    let attempt = || TcpListener::bind((Ipv4Addr::LOCALHOST, port)).and_then(|it| it.local_addr());
    let bound = (0..20).fold(attempt(), |bound, _| {
        bound.or_else(|_| {
            thread::sleep(Duration::from_millis(25));
            attempt()
        })
    });
    bound
        .map(|address| address.port())
        .map_err(|error| failure(&format!("use port {port}, which may be taken"), error))
}

fn on_loopback(socket: SocketAddr) -> Option<SocketAddr> {
    let ip = socket.ip().to_canonical();
    let ip = match ip {
        IpAddr::V6(any) if any.is_unspecified() => {
            // Such a socket mostly takes IPv4 too, and that is what users' Host checks expect.
            let takes_both = TcpListener::bind((Ipv4Addr::LOCALHOST, socket.port())).is_err();
            if takes_both { Ipv4Addr::LOCALHOST.into() } else { std::net::Ipv6Addr::LOCALHOST.into() }
        }
        _ if ip.is_unspecified() => Ipv4Addr::LOCALHOST.into(),
        _ => ip,
    };
    ip.is_loopback().then_some((ip, socket.port()).into())
}

/// Why it cannot be talked to at `port`, given the sockets that are its `own` and all `others`.
fn explain(mut running: Running, port: u16, own: &[Listener], others: &[Listener]) -> Error {
    let daemons = others.iter().filter(|it| os::end_own_daemon(it.process.pid)).count();
    let taker = others.iter().find(|it| it.socket.port() == port);
    let (cause, hint) = match (taker, own.iter().map(|it| it.socket).min()) {
        _ if daemons > 0 => (
            "it became a daemon, which would outlive the run, and was ended".into(),
            "keep it in the foreground, as nginx is with -g 'daemon off;'",
        ),
        (Some(taker), _) => (
            format!("port {port} is taken by another process, {}, so nothing was sent", taker.process.name),
            "start the server itself, and not through a service or a container",
        ),
        (_, Some(socket)) => {
            (format!("it listens at {socket}, and not on loopback at port {port}"), HOW_TO_LISTEN)
        }
        _ => match running.exit_status() {
            Some(status) => (
                format!("it ended without listening ({status})"),
                "run the command yourself, with PORT set. No shell reads it",
            ),
            None => (format!("it did not listen at port {port} in time"), HOW_TO_LISTEN),
        },
    };
    running.failure(&cause).hint(hint)
}
