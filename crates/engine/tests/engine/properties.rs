//! What must hold for any configuration, tried on random ones from a fixed seed.

mod generate;

use planscope_scenario::report::{Report, Status, StepKind};
use planscope_scenario::{Revision, Scenario};
use planscope_value::Value;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;

use crate::{run, scenario};
use generate::{configuration, expression, input_blocks, reading};

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` ask for more and for others.
fn settings(cases: u32) -> ProptestConfig {
    let settings = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    proptest::test_runner::contextualize_config(settings)
}

fn texts(report: &Report) -> Vec<&str> {
    report.steps.iter().map(|step| step.text.as_str()).collect()
}

fn settles(report: &Report) -> bool {
    let replans = report.steps.iter().filter(|step| step.kind == StepKind::Replan);
    replans.filter(|step| step.status == Status::Empty).count() * 4 == report.steps.len()
}

/// Whether all that is known or promised about the first value holds for the second.
fn foretells(planned: &Value, actual: &Value) -> bool {
    match planned.as_unknown() {
        Some(unknown) => actual.ty().conforms_to(&unknown.ty) && unknown.refinement.admits(actual),
        None if planned.is_wholly_known() => planned == actual,
        None if matches!(planned.data(), planscope_value::Data::Set(_)) => {
            planned.values().all(|early| actual.values().any(|late| foretells(early, late)))
                && actual.values().all(|late| planned.values().any(|early| foretells(early, late)))
        }
        None => {
            planned.element_count() == actual.element_count()
                && planned
                    .children()
                    .all(|(step, early)| actual.child(&step).is_some_and(|late| foretells(early, late)))
        }
    }
}

/// A group with these rules, in this order.
fn security_group(ports: &[u16]) -> String {
    let rule = |port: &u16| {
        format!(
            "ingress {{\nfrom_port = {port}\nto_port = {port}\nprotocol = \"tcp\"\ncidr_blocks = [\"10.0.{port}.0/24\"]\n}}\n"
        )
    };
    let names: Vec<_> = ports.iter().map(u16::to_string).collect();
    format!(
        "resource \"aws_security_group\" \"a\" {{\nname = \"a\"\n{}}}\n\
         resource \"terraform_data\" \"a\" {{\nfor_each = toset({names:?})\ninput = toset({ports:?})\n}}\n",
        ports.iter().map(rule).collect::<String>()
    )
}

fn ports() -> impl Strategy<Value = Vec<u16>> {
    subsequence(vec![1, 2, 9, 10, 22, 80, 100, 255], 1..6)
}

proptest! {
    #![proptest_config(settings(60))]

    #[test]
    fn the_plan_after_an_apply_is_empty(first in configuration(), second in configuration()) {
        let (_, report) = run(scenario(&[&first.concat(), &second.concat()]));
        let text = texts(&report).concat();
        // Terraform too finds no order for some edits of objects with `create_before_destroy`.
        prop_assume!(!text.contains("have no possible order"));
        prop_assert!(settles(&report), "{text}");
    }

    #[test]
    fn the_order_of_files_and_blocks_changes_no_plan(
        (blocks, shuffled) in configuration().prop_flat_map(|blocks| (Just(blocks.clone()), Just(blocks).prop_shuffle())),
        per_file in 1..6_usize,
    ) {
        let files = shuffled.chunks(per_file).enumerate().map(|(index, blocks)| (format!("{index}.tf"), blocks.concat()));
        let revisions = vec![Revision { files: files.collect(), ..Revision::default() }];
        let (_, spread) = run(Scenario { revisions, ..Scenario::default() });
        let (_, together) = run(scenario(&[&blocks.concat()]));
        prop_assert_eq!(texts(&spread), texts(&together));
    }
}

proptest! {
    #![proptest_config(settings(12))]

    #[test]
    fn the_order_of_set_elements_changes_no_plan(
        [(first, first_shuffled), (second, second_shuffled)] in
            [(); 2].map(|()| ports().prop_flat_map(|ports| (Just(ports.clone()), Just(ports).prop_shuffle()))),
    ) {
        let (_, sorted) = run(scenario(&[&security_group(&first), &security_group(&second)]));
        let (_, shuffled) = run(scenario(&[&security_group(&first_shuffled), &security_group(&second_shuffled)]));
        prop_assert!(settles(&sorted), "{}", texts(&sorted).concat());
        prop_assert_eq!(texts(&shuffled), texts(&sorted));
    }
}

proptest! {
    #![proptest_config(settings(500))]

    #[test]
    fn a_known_result_stays_when_an_unknown_becomes_known(inputs in input_blocks(), text in expression()) {
        let source = format!("{}output \"o\" {{ value = {} }}", inputs.concat(), reading(&text, "output"));
        let host = planscope_core::Host { packs: &|_, _| None, files: &[], last_step: StepKind::Replan };
        let run = planscope_core::run(&scenario(&[&source]), &host).unwrap();
        prop_assert_eq!(run.steps.len(), 4, "{:?}", run.steps.last().unwrap().diagnostics);
        let [planned, actual] = [1, 3].map(|step| &run.steps[step].plan.as_ref().unwrap().outputs[0].after);
        prop_assert!(actual.is_wholly_known() && foretells(planned, actual), "{planned:?} became {actual:?}");
    }
}
