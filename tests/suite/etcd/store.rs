//! The state store, over gRPC: no released client can use one.

use tfwasm_tests::grpc::{Plugin, Rpc, encode, errors, plugin_command, wire::*};
use tfwasm_tests::{example, json};

use super::server::Server;

const CHUNK: usize = 700_000;

struct Store(Rpc);

fn state(name: &str) -> StateRequest {
    StateRequest {
        type_name: "etcd_state".into(),
        state_id: name.into(),
    }
}

impl Store {
    async fn open(plugin: &Plugin, etcd: &Server) -> Self {
        let mut rpc = plugin.connect().await.rpc();
        let provider = ConfigureRequest {
            config: encode(json!({"endpoint": etcd.url})),
            ..Default::default()
        };
        let configured = rpc.configure_provider(provider).await.unwrap();
        assert_eq!(configured.get_ref().diagnostics, []);

        let type_name = state("").type_name;
        let config = encode(json!({}));
        let validate = ConfigRequest {
            type_name: type_name.clone(),
            config: config.clone(),
            ..Default::default()
        };
        let validated = rpc.validate_state_store_config(validate).await.unwrap();
        assert_eq!(validated.get_ref().diagnostics, []);

        let capabilities = Some(StoreCapabilities {
            chunk_size: CHUNK as i64,
        });
        let agreed = rpc
            .configure_state_store(ConfigureStoreRequest {
                type_name,
                config,
                capabilities,
            })
            .await
            .unwrap();
        assert_eq!(
            agreed.into_inner(),
            ConfigureStoreResponse {
                capabilities,
                diagnostics: Vec::new()
            }
        );
        Self(rpc)
    }

    async fn write(&mut self, name: &str, contents: &[u8]) {
        let chunks = (0..)
            .step_by(CHUNK)
            .zip(contents.chunks(CHUNK))
            .map(|(start, bytes)| WriteChunk {
                meta: (start == 0).then(|| state(name)),
                bytes: bytes.to_vec().into(),
                total_length: contents.len() as i64,
                range: Some(ByteRange {
                    start,
                    end: start + bytes.len() as i64 - 1,
                }),
            });
        let written = self
            .0
            .write_state_bytes(tonic::codegen::tokio_stream::iter(
                chunks.collect::<Vec<_>>(),
            ))
            .await;
        assert_eq!(written.unwrap().get_ref().diagnostics, []);
    }

    async fn read(&mut self, name: &str) -> Vec<u8> {
        let stream = self.0.read_state_bytes(state(name)).await.unwrap();
        let mut chunks = stream.into_inner();
        let mut contents = Vec::new();
        while let Some(chunk) = chunks.message().await.unwrap() {
            assert_eq!(chunk.diagnostics, []);
            assert_eq!(
                chunk.bytes.len(),
                CHUNK.min(chunk.total_length as usize - contents.len())
            );
            let start = contents.len() as i64;
            contents.extend(chunk.bytes);
            assert_eq!(
                chunk.range,
                Some(ByteRange {
                    start,
                    end: (contents.len() as i64 - 1).max(0)
                })
            );
        }
        contents
    }

    async fn names(&mut self) -> Vec<String> {
        self.0
            .get_states(state(""))
            .await
            .unwrap()
            .into_inner()
            .state_ids
    }

    async fn lock(&mut self, name: &str, operation: &str) -> LockResponse {
        let StateRequest {
            type_name,
            state_id,
        } = state(name);
        self.0
            .lock_state(LockRequest {
                type_name,
                state_id,
                operation: operation.into(),
            })
            .await
            .unwrap()
            .into_inner()
    }

    async fn unlock(&mut self, name: &str, id: &str) -> String {
        let StateRequest {
            type_name,
            state_id,
        } = state(name);
        let unlocked = self
            .0
            .unlock_state(UnlockRequest {
                type_name,
                state_id,
                lock_id: id.into(),
            })
            .await;
        errors(&unlocked.unwrap().get_ref().diagnostics)
    }
}

fn start() -> (Server, Plugin) {
    (
        Server::start(),
        Plugin::start(&mut plugin_command(&example("etcd").package()), None),
    )
}

#[tokio::test]
async fn a_state_larger_than_a_chunk_and_than_etcds_limit_comes_back_whole() {
    let (etcd, plugin) = start();
    let mut store = Store::open(&plugin, &etcd).await;
    assert_eq!(
        (store.names().await.len(), store.read("default").await.len()),
        (0, 0)
    );

    let mut large = vec![0; 5_000_000];
    fastrand::Rng::with_seed(1).fill(&mut large);
    store.write("default", &large).await;
    store.write("default2", b"other").await;
    assert!(store.read("default").await == large);
    store.write("default", b"small").await;
    assert_eq!(
        [store.read("default").await, store.read("default2").await],
        [b"small", b"other"]
    );
    assert_eq!(store.names().await, ["default", "default2"]);

    let deleted = store.0.delete_state(state("default")).await.unwrap();
    assert_eq!(deleted.get_ref().diagnostics, []);
    assert_eq!(store.names().await, ["default2"]);
    assert_eq!(
        etcd.ctl("get / --prefix --keys-only")
            .split_whitespace()
            .count(),
        2,
        "old parts are left"
    );
}

#[tokio::test]
async fn a_lock_keeps_others_out_until_its_own_id_frees_it() {
    let (etcd, plugin) = start();
    let mut ann = Store::open(&plugin, &etcd).await;
    let mut bob = Store::open(&plugin, &etcd).await;
    let id = ann.lock("default", "apply").await.lock_id;
    let refusal = errors(&bob.lock("default", "plan").await.diagnostics);
    assert!(
        refusal.contains(&format!("locked for \"apply\", with the ID {id}")),
        "{refusal}"
    );

    let other = bob.lock("other", "plan").await.lock_id;
    assert!(bob.unlock("default", &other).await.contains("has no lock"));
    assert_eq!(ann.unlock("default", &id).await, "");
    assert_eq!(bob.lock("default", "plan").await.diagnostics, []);
}
