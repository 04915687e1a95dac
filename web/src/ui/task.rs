//! Work that an effect starts, and that ends with it.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use gloo::timers::callback::Timeout;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

/// Once it is dropped, its future goes no further than the `await` that it is at.
pub struct Task {
    is_wanted: Rc<Cell<bool>>,
    _wait: Option<Timeout>,
}

impl Task {
    pub fn now(work: impl Future<Output = ()> + 'static) -> Self {
        Self::start(None, Box::pin(work))
    }

    pub fn after(wait_ms: u32, work: impl Future<Output = ()> + 'static) -> Self {
        Self::start(Some(wait_ms), Box::pin(work))
    }

    // Not generic, which keeps the WebAssembly small.
    fn start(wait_ms: Option<u32>, mut work: Pin<Box<dyn Future<Output = ()>>>) -> Self {
        let is_wanted = Rc::new(Cell::new(true));
        let goes_on = Rc::clone(&is_wanted);
        let work =
            poll_fn(move |context| if goes_on.get() { work.as_mut().poll(context) } else { Poll::Ready(()) });
        let Some(wait_ms) = wait_ms else {
            spawn_local(work);
            return Self { is_wanted, _wait: None };
        };
        Self { is_wanted, _wait: Some(Timeout::new(wait_ms, || spawn_local(work))) }
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.is_wanted.set(false);
    }
}

/// Starts a task for each new `subject`, and cancels the one before.
#[hook]
pub fn use_task<T, F>(subject: T, start: F)
where
    T: PartialEq + 'static,
    F: FnOnce(&T) -> Option<Task> + 'static,
{
    use_effect_with(subject, |subject| until_next(start(subject)));
}

fn until_next(task: Option<Task>) -> impl FnOnce() {
    || drop(task)
}
