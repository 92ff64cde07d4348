use super::{
    Request, Response,
    retry::{Fault, Stage},
};
use std::cell::RefCell;

type Api = Box<dyn FnMut(&Request) -> Result<Response, Fault>>;

thread_local!(pub static API: RefCell<Option<Api>> = const { RefCell::new(None) });

/// Off WebAssembly, answers this thread's requests in place of the network.
pub fn answer_with(mut api: impl FnMut(&Request) -> Response + 'static) {
    API.set(Some(Box::new(move |request| Ok(api(request)))));
}

pub fn exchange(request: &Request) -> Result<Response, Fault> {
    let unanswered = || Fault {
        stage: Stage::Hopeless,
        reason: "a unit test must call `http::answer_with`".into(),
    };
    API.with_borrow_mut(|api| api.as_mut().ok_or_else(unanswered)?(request))
}
