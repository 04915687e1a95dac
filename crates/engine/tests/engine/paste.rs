use planscope_scenario::report::{PasteProduct, ResourceDiff, StepKind};

use super::*;

#[test]
fn a_scenario_made_of_a_plan_plans_the_same() {
    for plan in [
        include_str!("../../../../tests/pastes/origins-plan.json"),
        include_str!("../../../../tests/pastes/waf-plan.json"),
        include_str!("../../../../tests/pastes/secret-plan.json"),
    ] {
        let answer = |product| ask(&mut Session::default(), &Request::Paste(plan.into(), product));
        let (Response::Paste(read), Response::Rebuilt(scenario)) =
            (answer(PasteProduct::Explanation), answer(PasteProduct::Scenario))
        else {
            panic!("no scenario");
        };
        let report = run(scenario).1;
        let planned = report
            .steps
            .iter()
            .find(|step| step.kind == StepKind::Plan)
            .unwrap_or_else(|| panic!("{}", report.steps[0].text));
        let gist = |changes: &[ResourceDiff]| {
            let sets = |change: &ResourceDiff| -> Vec<String> {
                let readings = change.attributes.iter().flatten().filter_map(|node| node.reading.as_ref());
                readings.map(|reading| reading.summary.split(';').next().unwrap().to_owned()).collect()
            };
            changes
                .iter()
                .map(|change| (change.address.clone(), change.action, sets(change)))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            gist(&planned.changes),
            gist(&read.explanation.unwrap().plans[0].step.changes),
            "{}",
            planned.text
        );
    }
}
