use super::dirt::plain;
use super::*;

fn final_plan(problem: &str) -> String {
    format!(
        "Error: Provider produced inconsistent final plan\n\nWhen expanding the plan for shop_cart.a to include new \
         values learned so far during apply, provider \"example.com/x/shop\" {problem}.\n\nThis is a bug in the provider.\n"
    )
}

fn result(problem: &str) -> String {
    format!(
        "Error: Provider produced inconsistent result after apply\n\nWhen applying changes to shop_cart.a, provider \
         \"provider[\\\"example.com/x/shop\\\"]\" produced an unexpected new value: {problem}.\n\nThis is a bug in the provider.\n"
    )
}

fn invalid(place: &str) -> String {
    format!(
        "Error: Provider produced invalid plan\n\nProvider \"example.com/x/shop\" planned an invalid value for {place}.\n"
    )
}

#[test]
fn recorded_errors() {
    for name in
        ["acl-error", "waf-error", "ingress-length-error", "tags-all-error", "diffs-did-not-match", "stream"]
    {
        insta::assert_snapshot!(name, text(&recorded(&format!("{name}.txt"))));
    }
}

#[test]
fn a_pasted_plan_narrows_the_cause() {
    let both = recorded("acl-plan.txt") + &recorded("acl-error.txt");
    check(
        &both,
        &[
            "turned out unchanged (shown by the paste)",
            "has an unknown `display_name` and `id`",
            "!(possible)",
        ],
    );
    assert!(explain(&both).failures[0].comparison.is_some());
    let waf = format!("Terraform v1.3.9\n{}{}", recorded("waf-plan.txt"), recorded("waf-error.txt"));
    check(&waf, &["reads the state in two ways (shown by the paste)", "!turned out unchanged"]);
}

#[test]
fn a_version_rules_a_cause_out() {
    check(
        &format!("Terraform v1.5.7\n{}", recorded("waf-error.txt")),
        &["!1.4.0", "turned out unchanged (likely)"],
    );
}

#[test]
fn what_is_left_of_a_cut_element_is_shown() {
    let whole = plain("waf-error.txt");
    let lines: Vec<_> = whole.lines().collect();
    let (start, end) = (lines[..12].join("\n"), lines[lines.len() - 14..].join("\n"));
    check(
        &format!("{start}\n...\n{end}"),
        &["aws_wafv2_web_acl.edge", "metric_name = \"common\"", "cut off", "!cty."],
    );
    check(&end, &["metric_name = \"common\"", "The start of the error is missing"]);
    check(&lines[..20].join("\n"), &["name = \"common\"", "cut off"]);
}

#[test]
fn every_variant_is_told_in_its_own_words() {
    let new_value = |problem: &str| final_plan(&format!("produced an invalid new value for {problem}"));
    for (paste, pieces) in [
        (new_value(".a: was null, but now cty.StringVal(\"x\")"), ["`a` is `null` in the plan, but `\"x\"` at apply", "without waiting"]),
        (new_value(".a: was known, but now unknown"), ["known in the plan, but unknown at apply", "without waiting"]),
        (new_value(".a[0].b: block count changed from 0 to 1"), ["`a[0].b` has no elements in the plan, but 1", "dynamic \"b\""]),
        (new_value(".a: inconsistent values for sensitive attribute"), ["which is sensitive", "broke its own plan"]),
        (new_value(".a: wrong final value type: string required"), ["wrong final value type", "shop_cart.a"]),
        (new_value(".a: actual set element cty.StringVal(\"x\") does not correlate with any element in plan"), ["no twin in the plan", "At apply:"]),
        (
            new_value(".a: planned set element cty.ObjectVal(map[string]cty.Value{\"b\":cty.UnknownVal(cty.String).RefineNotNull(), \"c\":cty.UnknownVal(cty.Bool)}) does not correlate with any element in actual"),
            ["b = (known after apply)", "such a placeholder"],
        ),
        (new_value(".a: was cty.StringVal(\"x\").Mark(marks.Sensitive), but now cty.StringVal(\"y\").Mark(marks.Sensitive)"), ["(sensitive value)", "!\"x\""]),
        (final_plan("changed the planned action from Update to DeleteThenCreate"), ["`Update` in the plan, but `DeleteThenCreate`", "looked unchanged"]),
        (result("Root object was present, but now absent"), ["present in the plan, but absent", "import it"]),
        (result(".a: element \"k\" has vanished"), ["lacks `\"k\"`", "adds or drops"]),
        (result(".a: was cty.StringVal(\"TCP\"), but now cty.StringVal(\"tcp\")"), ["upper and lower case", "shown by the paste"]),
        (result(".a: was cty.ListValEmpty(cty.String), but now null"), ["null against empty", "`[]`"]),
        (result(r#".a: was cty.StringVal("{\"b\": 1}"), but now cty.StringVal("{\"b\":1}")"#), ["same JSON", "shop provider"]),
        (
            result(".a: was cty.StringVal(\"2030-01-01T09:00:05+02:00\"), but now cty.StringVal(\"2030-01-01T07:00:05Z\")"),
            ["time in its own way", "!current time"],
        ),
        (
            result(".a[0]: was cty.True, but now cty.False") + &result(".a[1]: was cty.False, but now cty.True"),
            ["Only the order differs", "a[1] = false -> true"],
        ),
        (invalid("module.m[\"a.b\"].shop_cart.a[0].b: planned value cty.False for a non-computed attribute"), ["module.m[\"a.b\"].shop_cart.a[0] at b", "neither set nor computed"]),
        (
            invalid("shop_cart.<name>.b: planned value cty.NumberIntVal(2) does not match config value cty.NumberIntVal(1) nor prior value cty.NumberIntVal(3)"),
            ["shop_cart.<name> at b", "`1` in the configuration, but `2` in the plan"],
        ),
        (invalid("shop_cart.a.b: block count in plan (2) disagrees with count in config (1)"), ["1 element in the configuration, but 2", "rewrites"]),
        (
            "After the apply operation, the provider still indicated an unknown value for shop_cart.a.b. All values must be known".to_owned(),
            ["leaves `b` unknown", "shop_cart.a at b"],
        ),
    ] {
        check(&paste, &[pieces[0], pieces[1], "!cty.", "!cut off"]);
    }
}

#[test]
fn errors_with_one_cause_are_told_once() {
    let one = result(".a: was cty.True, but now cty.False");
    let log = [
        one.replace("cart.a", "cart.a[0]"),
        one.replace("cart.a", "cart.a[1]"),
        "Error: Out of carts\n".into(),
        result(".b: was null, but now cty.True"),
    ];
    let explanation = explain(&(log.concat() + "Error: Process completed with exit code 1.\n"));
    let places: Vec<_> = explanation
        .failures
        .iter()
        .map(|failure| (&*failure.address, &*failure.path, failure.also.len()))
        .collect();
    assert_eq!(places, [("shop_cart.a[0]", "a", 1), ("shop_cart.a", "b", 0)]);
    assert_eq!(explanation.other_errors, ["Out of carts"]);
}

#[test]
fn a_mention_or_a_cut_repeat_is_no_further_failure() {
    let one = result(".a: was cty.True, but now cty.False");
    let paste = format!(
        "I get `Error: Provider produced inconsistent result after apply`:\n```\n{one}{}",
        &one[..150]
    );
    assert_eq!(text(&paste), text(&one));
}

#[test]
fn wording_and_links_that_people_add_are_ignored() {
    let one = result(".a: was cty.StringVal(\"ab62cd\"), but now null");
    let linked = one.replace("62", "[62](https://example.com/runs/1#step:6:63)");
    for paste in [
        linked,
        one.replace("applying changes", "applying the changes"),
        one.replace("StringVal(\"ab62cd\")", "StringVal(“ab62cd”)"),
    ] {
        assert_eq!(text(&paste), text(&one));
    }
}

#[test]
fn a_tolerated_warning_is_explained_alone_and_is_evidence_beside_an_error() {
    let warning = "2030/01/02 03:04:05 [WARN] Provider \"shop\" produced an unexpected new value for shop_till.t, but we are tolerating it because it is using the legacy plugin SDK.
    The following problems may be the cause of any confusing errors from downstream operations:
      - .note: was null, but now cty.StringVal(\"\")
      - .version: was cty.StringVal(\"7\"), but now cty.StringVal(\"8\")
2030/01/02 03:04:06 [TRACE] done\n";
    check(
        warning,
        &["shop_till.t at version", "Tolerated: `version` is `\"7\"`", "!Apply fails", "!cut off"],
    );
    let error = final_plan(
        "produced an invalid new value for .till: was cty.StringVal(\"7\"), but now cty.StringVal(\"8\")",
    );
    check(
        &format!("{warning}{error}"),
        &["(shown by the paste)", "`shop_till.t.version`", "!Tolerated", "!note"],
    );
}

#[test]
fn a_mismatch_names_a_known_value_that_moved() {
    let entry = |key: &str, new: &str| {
        format!(
            "\"{key}\":*terraform.ResourceAttrDiff{{Old:\"\", New:\"{new}\", NewComputed:false, NewRemoved:false, NewExtra:interface {{}}(nil), RequiresNew:false, Sensitive:false, Type:0x0}}"
        )
    };
    let dump = |code: &str, stamp: &str| {
        let entries = [
            entry("tag.111111.key", "team"),
            entry(&format!("tag.{code}.key"), "at"),
            entry(&format!("tag.{code}.value"), stamp),
        ];
        format!(
            "*terraform.InstanceDiff{{mu:sync.Mutex{{state:0, sema:0x0}}, Attributes:map[string]*terraform.ResourceAttrDiff{{{}}}, Destroy:false}}",
            entries.join(", ")
        )
    };
    let paste = format!(
        "* shop_cart.a: diffs didn't match during apply.\n Terraform Version: 0.11.14\n Mismatch reason: attribute mismatch: tag.222222.key\n \
         Diff One (usually from plan): {}\n Diff Two (usually from apply): {}\n",
        dump("222222", "early"),
        dump("333333", "late")
    );
    check(
        &paste,
        &[
            "`value` differs",
            "tag.222222 -> 333333",
            "\"early\"",
            "looked known changed",
            "!0.8.0",
            "!111111",
        ],
    );
}

#[test]
fn other_text_gets_the_list_of_what_is_understood() {
    for paste in
        ["", "hello", "- a = b\n- c_d.e\n", "{\"format_version\":\"1.0\",\"values\":{}}", "Error: No luck"]
    {
        check(paste, &["found nothing", "terraform show -json"]);
    }
}
