//! Ways to fail that no provider should.

use std::{hint::black_box, net::UdpSocket, thread, time::Duration};
use tfwasm_sdk::{Nulls, Schema, Type, ValueError, prelude::*};

pub fn commit(fault: &str, cx: &Context) -> Result<String> {
    match fault {
        "panic" => panic!("the wheels came off"),
        "trap" => std::process::abort(),
        "exit" => std::process::exit(3),
        "recursion" => Ok(descend::<0>(0).to_string()),
        "large-recursion" => Ok(descend::<4096>(0).to_string()),
        "huge-reply" => Ok("x".repeat(20 << 20)),
        "loop" => forever(|| black_box(())),
        "sleep" => forever(|| thread::sleep(Duration::from_secs(3600))),
        "memory" => forever(|| black_box(Vec::<u8>::with_capacity(1 << 20)).leak()),
        "handles" => forever(|| std::mem::forget(std::fs::File::open("note.txt"))),
        "print-flood" => forever(|| println!("{:1000}", "again")),
        "log-flood" => forever(|| log::error!("{:1000}", "again")),
        "warning-flood" => forever(|| cx.warn("again")),
        "chatter" => Ok((0..2000)
            .map(|_| println!("{:1000}", "again"))
            .count()
            .to_string()),
        "udp" => Ok(format!("{:?}", UdpSocket::bind("127.0.0.1:0")?)),
        _ => bail!("There is no fault {fault:?}"),
    }
}

fn forever<T>(mut step: impl FnMut() -> T) -> ! {
    loop {
        step();
    }
}

/// With no locals it uses only the native stack; with some, the one in the guest's memory runs out first.
#[inline(never)]
fn descend<const LOCALS: usize>(depth: u64) -> u64 {
    let locals = [0u8; LOCALS];
    if LOCALS > 0 {
        black_box(&locals);
    }
    if depth == u64::MAX {
        0
    } else {
        descend::<LOCALS>(depth + 1).rotate_left(7) ^ depth
    }
}

/// Answers with a string where its schema has an object.
pub struct Garbled;

impl Model for Garbled {
    type Plain = Self;
    type Shape = <crate::Lease as Model>::Shape;
    type Presence = <crate::Lease as Model>::Presence;

    fn ty() -> Type {
        Self::schema().ty()
    }

    fn schema() -> Schema<Self> {
        Schema::object()
            .attribute("name", Schema::string().optional())
            .cast()
    }

    fn from_value(_: &Value, _: Nulls) -> Result<Self, ValueError> {
        Ok(Self)
    }

    fn to_value(&self) -> Value {
        "no object".into()
    }
}

#[define]
impl Resource for Garbled {
    fn create(self, _: &Context) -> Result<Self> {
        Ok(self)
    }
}
