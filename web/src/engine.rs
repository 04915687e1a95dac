//! Typed requests to the engine's worker.

use js_sys::{Array, JsString, Object, Promise, Reflect};
use planscope_scenario::Scenario;
use planscope_scenario::report::{PasteProduct, Report, Request, Response, Status, Step, StepKind};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;

use crate::host::{self, to_js};
use crate::same::Same;

#[derive(Clone, PartialEq)]
pub struct Engine(host::Engine);

/// A report, with the scenario that gave it.
pub struct Run {
    pub scenario: Same<Scenario>,
    pub report: Report,
    request: JsValue,
}

impl Engine {
    pub fn start() -> Self {
        Self(host::Engine::new(None))
    }

    /// For another view, whose runs do not replace this one's.
    pub fn on_same_worker(&self) -> Self {
        Self(host::Engine::new(Some(self.0.clone())))
    }

    /// From now on, a request that takes long shows there and can be stopped.
    pub fn show_work(&self, parent: &web_sys::Element, has_storage: bool) {
        self.0.show_work(parent, has_storage);
    }

    /// Gives nothing if a newer run is started before this one ends.
    pub async fn run(&self, scenario: Same<Scenario>, edited_at: f64) -> Option<Result<Run, String>> {
        let request = to_js(&Request::Run(Scenario::clone(&scenario)));
        match response(self.0.run(&request, edited_at)).await? {
            Response::Report(report) => Some(Ok(Run { scenario, report, request })),
            Response::Failed(message) => Some(Err(message)),
            _ => None,
        }
    }

    /// Asks about the given run, or else about the last that gave a report.
    pub async fn ask(&self, request: &Request, about: Option<&Run>) -> Option<Response> {
        let about = about.map_or(JsValue::UNDEFINED, |run| run.request.clone());
        response(self.0.ask(&to_js(request), &about)).await
    }

    /// A [`Request::Paste`] whose text is not copied into this module and out again.
    pub async fn ask_about_paste(&self, text: &JsString, product: PasteProduct) -> Option<Response> {
        let request = Object::new();
        Reflect::set(&request, &"paste".into(), &Array::of2(text, &to_js(&product))).ok()?;
        response(self.0.ask(&request, &JsValue::UNDEFINED)).await
    }

    /// For the editor, which reads the response itself.
    pub fn ask_untyped(&self, request: &Request) -> Promise {
        self.0.ask(&to_js(request), &JsValue::UNDEFINED)
    }
}

async fn response(reply: Promise) -> Option<Response> {
    let reply = JsFuture::from(reply).await.ok()?;
    serde_wasm_bindgen::from_value(reply)
        .unwrap_or_else(|error| Some(Response::Failed(host::message_of(error.into()))))
}

impl Run {
    /// The steps that ran for one revision, each with its index in the report.
    pub fn steps(&self, revision: usize) -> impl Iterator<Item = (usize, &Step)> {
        self.report.steps.iter().enumerate().filter(move |(_, step)| step.revision == revision)
    }

    pub fn step(&self, revision: usize, kind: StepKind) -> Option<(usize, &Step)> {
        self.steps(revision).find(|(_, step)| step.kind == kind)
    }

    pub fn failed_step(&self, revision: usize) -> Option<&Step> {
        self.steps(revision).map(|(_, step)| step).find(|step| step.status == Status::Error)
    }

    pub fn has_plan(&self, revision: usize) -> bool {
        self.step(revision, StepKind::Plan).is_some_and(|(_, plan)| plan.status != Status::Error)
    }
}
