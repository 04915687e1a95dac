//! Answers the page's requests. It keeps the last run, so that details cost nothing until asked for.

use std::rc::Rc;

use planscope_core::{Run, Step};
use planscope_scenario::report::{PackFile, Request, Response, StepKind};
use planscope_scenario::{Minimising, Scenario};
use planscope_timeline::{Comparison, contrast};

use crate::assist::assist;
use crate::editor::Workspace;
use crate::library::{Library, read_schemas};
use crate::offer::offer;
use crate::sharing::{Minimisation, share};
use crate::{report, utf16};

/// How many rows each step of a trace brings to the page. Those that need a look come first.
const TRACE_ROWS: usize = 90;

#[derive(Default)]
pub struct Session {
    library: Library,
    scenario: Scenario,
    run: Rc<Run>,
    /// The last run that validated. Its values serve the editor while the text is half typed.
    valid_run: Rc<Run>,
    comparison: Comparison,
    minimisation: Option<Minimisation>,
}

impl Session {
    /// The ranges in the response are made for an editor, as [`planscope_scenario::report`] describes.
    pub fn handle(&mut self, request: Request) -> Response {
        let response = self.answer(request).unwrap_or_else(Response::Failed);
        self.library.unless_missed(response).unwrap_or_else(Response::NeedPacks)
    }

    /// Like [`Self::handle`], for a caller that has every pack at hand by the name of its file.
    pub fn handle_with(&mut self, request: &Request, packs: fn(&str) -> Option<&'static [u8]>) -> Response {
        loop {
            let response = self.handle(request.clone());
            let Response::NeedPacks(needed) = &response else { return response };
            if !needed
                .iter()
                .all(|pack| packs(&pack.file).is_some_and(|bytes| self.library.add(bytes).is_ok()))
            {
                return response;
            }
        }
    }

    fn answer(&mut self, request: Request) -> Result<Response, String> {
        let gone = |what: &str| format!("The last run has no {what}.");
        let need = |pack| Response::NeedPacks(vec![pack]);
        let mut runner = |scenario: &Scenario| self.library.run(scenario).map(|run| report::of(&run));
        Ok(match request {
            Request::Run(scenario) => self.run(scenario),
            Request::Json(scenario, goal) => {
                self.json(&scenario, goal).map_or_else(Response::NeedPacks, Response::Json)
            }
            Request::AddPack(bytes) => {
                self.library.add(bytes).map_err(|error| format!("The pack cannot be used: {error}."))?;
                Response::PackAdded
            }
            Request::ReadSchemas(bytes) => Response::Schemas(
                read_schemas(bytes).map_err(|error| format!("The file cannot be used: {error}."))?,
            ),
            Request::Paste(text, product) => crate::paste::answer(&self.library, &text, &product),
            Request::OpenLink(text) => Response::Link(Box::new(
                planscope_share::link::open(&text).map_err(|error| error.to_string())?,
            )),
            Request::Share(request) => {
                share(&self.library, *request).map_or_else(Response::NeedPacks, Response::Shared)
            }
            Request::Runnable(file) => {
                let link = planscope_share::link::open(&file).map_err(|error| error.to_string())?;
                let files = planscope_share::runnable_files(&link.scenario).into_iter();
                Response::Files(files.map(|(path, bytes)| (path, bytes.into())).collect())
            }
            Request::Minimise(scenario) => {
                self.minimise(scenario).map_or_else(Response::NeedPacks, Response::Minimising)
            }
            Request::Compare(scenario, reach) => {
                let timeline = self.comparison.advance(&scenario, reach, 1, &mut runner);
                timeline.map_or_else(Response::NeedPacks, Response::Timeline)
            }
            Request::Contrast(scenario, choices) => contrast(&scenario, &choices, &mut runner)
                .map_or_else(Response::NeedPacks, Response::Contrast),
            Request::Offer(revision) => Response::Offer(offer(&self.scenario, revision)),
            Request::Change { step, address } => {
                let step = self.step(step)?;
                let mut nodes =
                    report::change_tree(&self.run, step, &address).ok_or_else(|| gone(&address))?;
                utf16::Editor::of(&self.scenario, step).nodes(&mut nodes);
                Response::Change(nodes)
            }
            Request::Schema { step, address, path } => {
                let facts = report::schema_facts(&self.run, self.step(step)?, &address, &path);
                Response::Schema(facts.ok_or_else(|| gone(&format!("{address}.{path}")))?)
            }
            Request::State(step) => {
                Response::State(self.step(step)?.state_file().ok_or_else(|| gone("state at this step"))?)
            }
            Request::Remote { step, address } => Response::Remote(
                report::remote_object(&self.run, self.step(step)?, &address).ok_or_else(|| gone(&address))?,
            ),
            Request::Trace(set) => {
                let trace = planscope_explain::trace(&self.run, &set, TRACE_ROWS);
                let mut trace = trace.ok_or_else(|| gone(&format!("set at {}.{}", set.address, set.path)))?;
                utf16::Editor::of(&self.scenario, self.step(set.step)?).trace(&mut trace);
                Response::Trace(trace)
            }
            Request::Why { step, address } => {
                let editor = utf16::Editor::of(&self.scenario, self.step(step)?);
                let mut chains = planscope_explain::chains::chains(&self.run, step, &address);
                for chain in &mut chains {
                    editor.links(&mut chain.links);
                }
                Response::Chains(chains)
            }
            Request::Assist(request) => assist(&self.library, &self.scenario, &self.run, request),
            Request::Graph(query) => {
                let editor = utf16::Editor::of(&self.scenario, self.step(query.step)?);
                let mut graph =
                    planscope_explain::dependency_graph(&self.run, &query).ok_or_else(|| gone("graph"))?;
                graph.nodes.iter_mut().for_each(|node| editor.range(&mut node.range));
                Response::Graph(graph)
            }
            Request::Complete(cursor) => {
                self.workspace().complete(&cursor).map_or_else(need, Response::Completions)
            }
            Request::Hover(cursor) => self.workspace().hover(&cursor).map_or_else(need, Response::Hover),
        })
    }

    fn run(&mut self, scenario: Scenario) -> Response {
        self.run = match self.library.run(&scenario) {
            Ok(run) => Rc::new(run),
            Err(missing) => return Response::NeedPacks(missing),
        };
        self.scenario = scenario;
        if self.run.steps.last().is_some_and(|step| step.plan.is_some()) {
            self.valid_run = Rc::clone(&self.run);
        }
        let mut report = report::of(&self.run);
        utf16::report(&self.scenario, &self.run, &mut report);
        Response::Report(report)
    }

    fn json(&self, scenario: &Scenario, goal: StepKind) -> Result<String, Vec<PackFile>> {
        let mut run = self.library.run_on(scenario, &[], goal)?;
        if goal == StepKind::Plan {
            crate::repeat_warnings_in_plan(&mut run);
        }
        let mut json = crate::json(&run, &planscope_explain::findings(&run), goal);
        json["text"] = run.steps.last().map(planscope_render::step_text).into();
        Ok(json.to_string())
    }

    fn minimise(&mut self, scenario: Scenario) -> Result<Minimising, Vec<PackFile>> {
        let minimisation = match self.minimisation.take().filter(|begun| begun.original == scenario) {
            Some(begun) => begun,
            None => Minimisation::start(&self.library, scenario)?,
        };
        Ok(self.minimisation.insert(minimisation).advance(&self.library))
    }

    fn workspace(&self) -> Workspace<'_> {
        Workspace { library: &self.library, scenario: &self.scenario, run: &self.valid_run }
    }

    fn step(&self, index: usize) -> Result<&Step, String> {
        self.run.steps.get(index).ok_or_else(|| "The last run did not reach this step.".to_owned())
    }
}
