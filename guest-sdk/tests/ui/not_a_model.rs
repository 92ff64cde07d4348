use tfwasm_sdk::prelude::*;

struct Disk;

#[derive(Model)]
struct Server {
    disk: Disk,
}

fn main() {}
