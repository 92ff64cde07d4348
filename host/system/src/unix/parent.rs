//! An orphan gets another parent.

use rustix::process::{Pid, getppid};

pub struct Parent(Option<Pid>);

impl Parent {
    pub fn find() -> Self {
        Self(getppid())
    }

    pub fn is_gone(&self) -> bool {
        getppid() != self.0
    }
}
