//! What the page asks about a configuration beside its run. The first `¦` in the text stands for the cursor.

#![no_main]

use planscope_fuzz::{ask, scenario};
use planscope_scenario::ShareRequest;
use planscope_scenario::report::{Assist, Cursor, GraphQuery, Request, Response};

libfuzzer_sys::fuzz_target!(|marked: &str| {
    let Some(scenario) = scenario(&marked.replacen('¦', "", 1), &["1.15.5", "0.11.14", "0.12.31"]) else {
        return;
    };
    let Response::Report(report) = ask(&Request::Run(scenario.clone())) else { return };

    let text = scenario.revisions[0].files.get("main.tf").cloned().unwrap_or_default();
    let offset = marked.split('¦').next().unwrap_or_default().encode_utf16().count().saturating_sub(1);
    let expression =
        text.lines().last().unwrap_or_default().rsplit(" = ").next().unwrap_or_default().to_owned();
    let cursor = Cursor { revision: 0, file: "main.tf".into(), text, offset };
    let step = report.steps.len().saturating_sub(1);
    let changes =
        report.steps.iter().enumerate().filter_map(|(step, shown)| Some((step, shown.changes.first()?)));
    let whys = changes.map(|(step, change)| Request::Why { step, address: change.address.clone() });
    let others = [
        Request::Complete(cursor.clone()),
        Request::Hover(cursor),
        Request::Offer(0),
        Request::Graph(GraphQuery { step, around: None, with_values: None, only_unknowns: false }),
        Request::Assist(Assist::Evaluate { step, scope: String::new(), expression }),
        Request::Assist(Assist::Fix { finding: 0, remedy: 0 }),
        Request::Assist(Assist::FillIn(0)),
        Request::Share(Box::new(ShareRequest {
            scenario,
            view: None,
            base: String::new(),
            keep_secrets: false,
        })),
    ];
    for request in whys.chain(others) {
        ask(&request);
    }
});
