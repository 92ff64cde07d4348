//! 1,000 creates, updates and deletes against an API that misbehaves, with guests that trap and a user who presses
//! Ctrl-C.

use super::{vms::Vms, *};
use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::{Arc, Mutex},
};
use tfwasm_tests::mock::Request;

const SEED: u64 = 20_260_102;
const MACHINES: usize = 1_000;

#[derive(Default)]
struct Api {
    vms: Vms,
    /// The IDs that a reply has given away.
    sent: BTreeSet<String>,
    attempts: BTreeMap<String, u32>,
    faults: BTreeMap<&'static str, u32>,
}

impl Api {
    /// The draw depends on the machine and the attempt, not on the order in which requests happen to arrive.
    fn fault(&mut self, request: &Request) -> &'static str {
        let known = self.vms.by_id.get(request.path.trim_start_matches("/vms/"));
        let key = format!(
            "{} {}",
            request.method,
            known.cloned().unwrap_or_else(|| request.json())["name"]
        );
        let attempt = *self
            .attempts
            .entry(key.clone())
            .and_modify(|count| *count += 1)
            .or_default();
        let fault = match BuildHasherDefault::<DefaultHasher>::default()
            .hash_one((SEED, key, attempt))
            % 200
        {
            0..8 => "429",
            8..12 => "500 before",
            12..16 => "500 after",
            16..20 => "hang up before",
            20..24 => "hang up after",
            24..32 => "panic",
            32..34 => "sleep",
            34..54 => "pending",
            _ => "none",
        };
        *self.faults.entry(fault).or_default() += 1;
        fault
    }

    fn answer(&mut self, request: &Request) -> Response {
        let fault = self.fault(request);
        let served =
            (fault != "429" && !fault.ends_with("before")).then(|| self.vms.serve(request));
        match (fault, served) {
            ("500 before" | "500 after", _) => Response::new(500, "try later"),
            ("hang up before" | "hang up after", _) => Response::hang_up(),
            (_, None) => Response::new(429, "").header("retry-after", "0"),
            (_, Some((status, mut vm))) => {
                self.sent.extend(vm["id"].as_str().map(String::from));
                match fault {
                    "pending" => vm["status"] = json!(fault),
                    "panic" | "sleep" => vm["fault"] = json!(fault),
                    _ => {}
                }
                Response::json(status, vm)
            }
        }
    }
}

fn ids_in_state(tf: &Test) -> BTreeSet<String> {
    let state = tf.state();
    let instances = state["resources"][0]["instances"]
        .as_array()
        .into_iter()
        .flatten();
    instances
        .map(|instance| instance["attributes"]["id"].as_str().unwrap().into())
        .collect()
}

#[test]
fn no_known_object_is_lost_and_repeated_applies_converge() {
    let shared = Arc::new(Mutex::new(Api::default()));
    let served = shared.clone();
    let mock = Mock::start(move |request| served.lock().unwrap().answer(request));
    let tf = acme();
    let mut random = fastrand::Rng::with_seed(SEED);

    for (count, size) in [(MACHINES, 1), (MACHINES, 2), (0, 2)] {
        let machines = format!(
            r#"resource "acme_vm" "a" {{
                 count = {count}
                 name  = "machine-${{count.index}}"
                 size  = {size}
                 timeouts {{
                   create = "5s"
                   update = "5s"
                   delete = "5s"
                 }}
               }}"#
        );
        tf.config(provider(&mock, "") + &machines);
        let converged = (0..12).any(|round| {
            mock.take_requests();
            let running = tf.spawn(&[&APPLY[..], &["-refresh=false"]].concat());
            if round < 2 {
                let requests = random.usize(20..MACHINES / 4);
                mock.wait_until(|so_far| so_far.len() >= requests);
                running.interrupt();
            }
            let outcome = running.wait();
            assert!(
                round >= 2 || !outcome.status.success(),
                "the interrupt came too late"
            );

            let (Api { vms, sent, .. }, saved) = (&mut *shared.lock().unwrap(), ids_in_state(&tf));
            let lost: Vec<_> = vms
                .by_id
                .keys()
                .filter(|id| sent.contains(*id) && !saved.contains(*id))
                .collect();
            assert!(
                lost.is_empty(),
                "round {round} lost {lost:?}: {:#?}",
                outcome.errors
            );
            // No client can know of a machine whose ID was never sent, so the API's owner clears those away.
            vms.by_id.retain(|id, _| sent.contains(id));
            outcome.status.success()
        });
        assert!(converged);
        tf.replan().changes_nothing();
        let api = shared.lock().unwrap();
        assert_eq!(
            (ids_in_state(&tf), api.vms.by_id.len()),
            (api.vms.by_id.keys().cloned().collect(), count)
        );
        assert!(api.vms.by_id.values().all(|vm| vm["size"] == size));
    }
    let faults = &shared.lock().unwrap().faults;
    assert!(
        faults.len() == 9 && faults.values().all(|count| *count >= 10),
        "{faults:?}"
    );
}
