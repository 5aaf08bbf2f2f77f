//! Fuzzing on other machines, in rounds. GNU parallel schedules a round's tasks, and ssh and rsync carry them.

pub mod folder;
pub mod job;
pub mod libfuzzer;
pub mod remote;
pub mod report;
pub mod stage;
pub mod worker;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use pctcheck::report::show;
use pctcheck::{Error, Result, files, vectors};
use pctcheck_parsers::hosts::Host;
use pctcheck_parsers::parcel::{self, Parcel};

use self::folder::{FINDINGS, Folder};
use self::job::{Fuzzer, Job};
use self::remote::{Ready, Remote};
use crate::progress::Meter;

const POLL: Duration = Duration::from_millis(100);
/// How many hosts are contacted at once.
const FAN_OUT: usize = 32;

pub struct Campaign<'a> {
    pub folder: &'a mut Folder,
    pub remote: &'a Remote,
    pub hosts: &'a [Host],
    pub job: Job,
    pub rounds: usize,
    /// How many tasks a round has, if not one for each slot.
    pub tasks: Option<u32>,
    pub meter: Meter,
}

impl<'a> Campaign<'a> {
    /// Runs the tasks that are not done yet.
    pub fn run(&mut self) -> Result<()> {
        let mut ran = false;
        for round in 0..self.rounds {
            // A host that failed has another chance in each round.
            let mut candidates: Vec<_> = self.hosts.iter().collect();
            while self.missing(round).is_none_or(|missing| !missing.is_empty()) {
                let ready = self.prepare(&candidates)?;
                if self.folder.tasks(round).is_none() {
                    let slots = ready.iter().map(|&(_, slots)| u32::from(slots)).sum();
                    self.folder.begin_round(self.tasks.unwrap_or(slots))?;
                }
                let failed = self.run_tasks(round, &ready)?;
                candidates =
                    ready.into_iter().map(|(host, _)| host).filter(|host| !failed.contains(host)).collect();
                ran = true;
            }
        }
        if !ran {
            self.meter.note("Every round is done already. A higher --rounds goes on.");
        }
        self.clean()
    }

    /// Removes the shipped files from each host that has them and answers.
    pub fn clean(&mut self) -> Result<()> {
        let holders = &mut self.folder.state.holders;
        let hosts: Vec<_> = self.hosts.iter().filter(|host| holders.contains(&host.label)).collect();
        for (host, is_clean) in hosts.iter().zip(on_each(&hosts, |host| self.remote.clean(host))) {
            if is_clean {
                holders.remove(&host.label);
            }
        }
        self.folder.save()
    }

    fn missing(&self, round: usize) -> Option<Vec<u32>> {
        Some(self.folder.tasks(round)?.filter(|&task| !self.folder.is_done(task)).collect())
    }

    /// Ships the job and the corpus so far. Says why each host that is left out is.
    fn prepare(&mut self, hosts: &[&'a Host]) -> Result<Vec<Ready<'a>>> {
        let remote = self.remote;
        let reached = self.succeeding(on_each(hosts, |&host| (host, remote.reach(host))));
        // On record before any file leaves, so that no kill can make it forgotten.
        self.folder.state.holders.extend(reached.iter().map(|(host, _)| host.label.clone()));
        self.folder.save()?;
        let ready = self.succeeding(on_each(&reached, |(host, system)| (*host, remote.supply(host, system))));
        if ready.is_empty() {
            return Err(Error::new("no host can run the campaign")
                .hint("what was found so far is kept, and the same command resumes"));
        }
        Ok(ready)
    }

    fn succeeding<T>(&self, outcomes: Vec<(&'a Host, Result<T>)>) -> Vec<(&'a Host, T)> {
        let told = |(host, outcome): (_, Result<T>)| {
            Some((host, outcome.inspect_err(|error| self.leave_out(host, error)).ok()?))
        };
        outcomes.into_iter().filter_map(told).collect()
    }

    fn leave_out(&self, host: &Host, error: &Error) {
        self.meter.note(&format!("warning: {} is left out of this round: {error}", host.label));
    }

    /// Runs the round's missing tasks, merging each parcel as it comes. Returns the hosts that failed one.
    fn run_tasks(&self, round: usize, ready: &[Ready<'a>]) -> Result<Vec<&'a Host>> {
        let tasks = self.missing(round).unwrap_or_default();
        let title = format!("round {} of {}", round + 1, self.rounds);
        let (task_count, host_count) = (show::count(tasks.len(), "task"), show::count(ready.len(), "host"));
        self.meter.note(&format!("{title}: {task_count} on {host_count}"));
        let mut parallel = self.remote.start(ready, &tasks, self.job.limits.seconds)?;
        let (mut waiting, mut refused) = (BTreeSet::from_iter(tasks.iter().copied()), BTreeMap::new());
        let mut running = true;
        while running {
            thread::sleep(POLL);
            running = matches!(parallel.try_wait(), Ok(None));
            for task in waiting.clone() {
                match self.receive(task) {
                    Ok(None) => {}
                    Ok(Some(parcel)) => {
                        for name in self.folder.merge(&parcel)? {
                            let path = self.folder.path.join(FINDINGS).join(name);
                            self.meter.note(&format!("task {task} found {}", path.display()));
                        }
                        waiting.remove(&task);
                    }
                    Err(error) => _ = refused.insert(task, error.message),
                }
            }
            let done = 1.0 - waiting.len() as f64 / tasks.len() as f64;
            let doing = format!("{title}: {} to go", show::count(waiting.len(), "task"));
            self.meter.show((round as f64 + done) / self.rounds as f64, &doing);
        }
        let mut failed = Vec::new();
        for task in waiting {
            let host = self.remote.runner(ready, task);
            let host =
                host.ok_or_else(|| Error::new(format!("GNU parallel stopped early:{}", self.remote.log())))?;
            if !failed.contains(&host) {
                let cause = match refused.get(&task) {
                    Some(cause) => format!("its result of task {task} is refused: {cause}"),
                    None => format!("it returned no usable result of task {task}{}", self.remote.log()),
                };
                self.leave_out(host, &Error::new(cause));
                failed.push(host);
            }
        }
        Ok(failed)
    }

    /// Takes the parcel of `task` out of the inbox, if it has come.
    fn receive(&self, task: u32) -> Result<Option<Parcel>> {
        let path = self.remote.inbox(task);
        if !fs::symlink_metadata(&path).is_ok_and(|found| found.is_file()) {
            return Ok(None);
        }
        let text = files::read(&path);
        _ = fs::remove_file(&path);
        let parcel = Parcel::parse(Path::new(&parcel::file_name(task)), &text?)?;
        if parcel.task != task {
            return Err(Error::new(format!("it is that of task {}", parcel.task)));
        }
        if matches!(self.job.fuzzer, Fuzzer::Subjects { .. }) {
            // One file that is no vector would stop the report of all.
            for (name, contents) in &parcel.findings {
                let text = str::from_utf8(contents.data().unwrap_or_default()).unwrap_or_default();
                vectors::parse(Path::new(name), text)?;
            }
        }
        Ok(Some(parcel))
    }
}

fn on_each<H: Sync, T: Send>(hosts: &[H], call: impl Fn(&H) -> T + Sync + Send) -> Vec<T> {
    use rayon::prelude::*;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(hosts.len().clamp(1, FAN_OUT)).build();
    pool.expect("threads can be started").install(|| hosts.par_iter().with_max_len(1).map(call).collect())
}
