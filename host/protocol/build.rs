use protox::prost_reflect::prost::Message;
use std::{env, fs, path::Path};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let descriptors = protox::compile(["provider.proto"], ["proto"])?;
    let encoded = Path::new(&env::var("OUT_DIR")?).join("descriptors.bin");
    fs::write(encoded, descriptors.encode_to_vec())?;
    // The generated server would answer a bad message with a gRPC status, so `rpc` routes the calls itself.
    let generator = tonic_prost_build::configure()
        .build_server(false)
        .build_transport(false);
    Ok(generator
        .bytes(".")
        .btree_map(".")
        .compile_fds(descriptors)?)
}
