//! What a command and its providers cost, as the kernel counts it.
#![allow(
    unsafe_code,
    reason = "neither std nor rustix has another process's CPU clock, or wait4"
)]

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, mem, thread};

use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use tfwasm_tests::grpc::plugin_command;
use tfwasm_tests::{Provider, Test};

use crate::Bench;

/// In seconds.
#[derive(Clone, Copy)]
pub struct Times {
    pub wall: f64,
    pub client_cpu: f64,
    /// Of all the processes that the client started.
    pub provider_cpu: f64,
}

impl Times {
    pub fn total_cpu(&self) -> f64 {
        self.client_cpu + self.provider_cpu
    }
}

/// Runs a command, which must succeed.
pub fn time(mut command: Command) -> Times {
    let mut output = tempfile::tempfile().unwrap();
    command
        .stdout(output.try_clone().unwrap())
        .stderr(output.try_clone().unwrap());
    let start = Instant::now();
    let child = command.spawn().unwrap();
    // Until it is reaped, the process still has a clock of its own, without its children's time.
    waitid(
        WaitId::Pid(Pid::from_child(&child)),
        WaitIdOptions::EXITED | WaitIdOptions::NOWAIT,
    )
    .unwrap();
    let wall = start.elapsed().as_secs_f64();
    let client_cpu = cpu(child.id());
    let (status, usage) = reap(child);
    if status != 0 {
        let mut text = String::new();
        output
            .rewind()
            .and_then(|()| output.read_to_string(&mut text))
            .unwrap();
        panic!("{command:?} failed:\n{text}");
    }
    let total: f64 = [usage.ru_utime, usage.ru_stime]
        .map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6)
        .iter()
        .sum();
    Times {
        wall,
        client_cpu,
        provider_cpu: total - client_cpu,
    }
}

/// A plan, which must be empty.
pub const EMPTY_PLAN: &[&str] = &["plan", "-detailed-exitcode"];

pub fn empty_plan(tf: &Test) -> Times {
    time(tf.command(EMPTY_PLAN))
}

impl Bench {
    /// The medians for each rival. They take turns, so that a busy moment hits all alike. Short runs are repeated more.
    pub fn race<T, const N: usize>(
        &self,
        rivals: &[T; N],
        run: impl Fn(&T) -> Times,
    ) -> [Times; N] {
        let start = Instant::now();
        let runs = usize::from(self.runs);
        let mut rounds = Vec::new();
        while rounds.len() < runs || (start.elapsed().as_secs() < 20 && rounds.len() < 5 * runs) {
            rounds.push(rivals.each_ref().map(&run));
        }
        std::array::from_fn(|rival| {
            let of =
                |field: fn(&Times) -> f64| median(rounds.iter().map(|round| field(&round[rival])));
            Times {
                wall: of(|it| it.wall),
                client_cpu: of(|it| it.client_cpu),
                provider_cpu: of(|it| it.provider_cpu),
            }
        })
    }
}

pub fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut samples: Vec<_> = samples.into_iter().collect();
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() - 1) / 2].midpoint(samples[samples.len() / 2])
}

/// The seconds of CPU that a process has used so far, in all its threads.
pub fn cpu(process: u32) -> f64 {
    let mut clock = 0;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: each call only writes to the local that it is given.
    let failed = unsafe {
        libc::clock_getcpuclockid(process as i32, &mut clock) != 0
            || libc::clock_gettime(clock, &mut time) != 0
    };
    assert!(!failed, "process {process} has no CPU clock");
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// The most bytes that a running process has had resident.
pub fn peak_memory(process: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let kib = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))
        .unwrap();
    kib.trim().parse::<f64>().unwrap() * 1024.0
}

/// The most bytes that a command and all its descendants have had at once. A page that they share counts once.
pub fn peak_of_family(mut command: Command) -> f64 {
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut peak = 0.0;
    while child.try_wait().unwrap().is_none() {
        peak = memory_of_family(&child.id().to_string()).max(peak);
        thread::sleep(Duration::from_millis(10));
    }
    peak
}

fn memory_of_family(process: &str) -> f64 {
    let rollup = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).unwrap_or_default();
    let kib = rollup
        .lines()
        .find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"));
    let mut bytes = kib.map_or(0.0, |kib| kib.trim().parse::<f64>().unwrap() * 1024.0);
    for thread in fs::read_dir(format!("/proc/{process}/task"))
        .into_iter()
        .flatten()
        .flatten()
    {
        let children = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
        bytes += children
            .split_whitespace()
            .map(memory_of_family)
            .sum::<f64>();
    }
    bytes
}

fn reap(child: Child) -> (i32, libc::rusage) {
    // SAFETY: `rusage` is plain numbers, and `wait4` only writes to the two locals.
    unsafe {
        let mut status = 0;
        let mut usage = mem::zeroed();
        assert!(libc::wait4(child.id() as i32, &mut status, 0, &mut usage) > 0);
        (status, usage)
    }
}

const REAL_PROVIDER: &str = "BENCHMARK_REAL_PROVIDER";
const PEAKS: &str = "peaks";

/// The peak bytes of each provider process in an empty plan, in the order in which they ended.
///
/// Only its parent learns that figure, so for this run the benchmark stands between client and provider.
pub fn provider_peaks(tf: Test, provider: &Provider) -> Vec<f64> {
    let package = provider.package();
    let stand_in = tf
        .path("stand-in/example.com/stand-in")
        .join(provider.name())
        .join("0.1.0");
    let stand_in = stand_in.join(package.file_name().unwrap());
    fs::create_dir_all(&stand_in).unwrap();
    let name = format!("terraform-provider-{}", provider.name());
    std::os::unix::fs::symlink(env::current_exe().unwrap(), stand_in.join(name)).unwrap();

    let address = format!("example.com/stand-in/{}", provider.name());
    let stand_in = Provider::from_mirror(tf.path("stand-in"), &address, "0.1.0");
    let tf = tf
        .provider(stand_in)
        .env(REAL_PROVIDER, plugin_command(&package).get_program());
    tf.run(EMPTY_PLAN).succeeds();
    tf.read(PEAKS)
        .unwrap()
        .lines()
        .map(|kib| kib.parse::<f64>().unwrap() * 1024.0)
        .collect()
}

/// Never returns if this process was started in a provider's place.
pub fn stand_in_for_a_provider() {
    if let Some(provider) = env::var_os(REAL_PROVIDER) {
        let (_, usage) = reap(Command::new(provider).spawn().unwrap());
        let mut peaks = File::options()
            .create(true)
            .append(true)
            .open(PEAKS)
            .unwrap();
        peaks
            .write_all(format!("{}\n", usage.ru_maxrss).as_bytes())
            .unwrap();
        std::process::exit(0);
    }
}
