//! The one way into fixes, stubs and the console.

use planscope_core::Run;
use planscope_scenario::Scenario;
use planscope_scenario::report::{Assist, Assistance, Response};

use crate::library::Library;
use crate::utf16;

pub fn assist(library: &Library, scenario: &Scenario, run: &Run, request: Assist) -> Response {
    let simulate = &|scenario: &Scenario| library.run(scenario);
    let answer = match request {
        Assist::Fix { finding, remedy } => {
            let diagnoses = planscope_explain::diagnoses(run);
            planscope_assist::fix(simulate, scenario, run, &diagnoses, (finding, remedy)).map(Assistance::Fix)
        }
        Assist::FillIn(revision) => {
            planscope_assist::fill_in(simulate, scenario, revision).map(Assistance::Filled)
        }
        Assist::Stubs(revision) => Ok(Assistance::Stubs(
            scenario.revisions.get(revision).map(planscope_assist::stubs).unwrap_or_default(),
        )),
        Assist::SwitchStub { revision, name } => {
            match planscope_assist::switch_stub(scenario, revision, &name) {
                Some(filled) => Ok(Assistance::Filled(filled)),
                None => return Response::Failed(format!("There is no stub for {name}.")),
            }
        }
        Assist::Evaluate { step, scope, expression } => {
            let Some(step) = run.steps.get(step) else {
                return Response::Failed("The last run did not reach this step.".to_owned());
            };
            let mut evaluated = planscope_assist::evaluate(
                run,
                step,
                &scenario.revisions[step.revision],
                &scope,
                &expression,
            );
            if let Some(chain) = &mut evaluated.chain {
                utf16::Editor::of(scenario, step).links(&mut chain.links);
            }
            Ok(Assistance::Evaluated(evaluated))
        }
    };
    answer.map_or_else(Response::NeedPacks, |answer| Response::Assistance(Box::new(answer)))
}
