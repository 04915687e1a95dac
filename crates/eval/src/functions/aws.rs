//! The functions of the aws provider.

use planscope_value::{Type, Value};

use super::strings::text;
use super::{Any, Call, Failure, Function, Parameter, Text, fail, function};

const ARN: &[Parameter] = &[Text.named("arn")];
const PARTS: &[Parameter] = &[
    Text.named("partition"),
    Text.named("service"),
    Text.named("region"),
    Text.named("account_id"),
    Text.named("resource"),
];

pub(super) const FUNCTIONS: &[Function] = &[
    function("arn_build", PARTS, Text, "Makes an ARN from its parts.", |call| {
        text(format!("arn:{}", [0, 1, 2, 3, 4].map(|index| call.text(index)).join(":")))
    }),
    function(
        "arn_parse",
        ARN,
        Any,
        "Splits an ARN into its partition, service, region, account_id and resource.",
        |call| Ok(Value::object(PARTS.iter().map(|part| part.name).zip(parts(call)?.map(Value::string)))),
    )
    .typed(|_| Ok(Type::object(PARTS.iter().map(|part| (part.name, Type::String))))),
    function("trim_iam_role_path", ARN, Text, "The ARN of an IAM role, without the role's path.", |call| {
        match parts(call)? {
            [partition, "iam", "", account, resource] if resource.starts_with("role/") => text(format!(
                "arn:{partition}:iam::{account}:role/{}",
                resource.rsplit('/').next().unwrap_or_default()
            )),
            _ => fail("the ARN of an IAM role looks like arn:aws:iam::ACCOUNT:role/NAME"),
        }
    }),
    function(
        "user_agent",
        &[Text.named("product_name"), Text.named("product_version"), Text.named("comment")],
        Text,
        "Formats a product for the provider's user_agent argument.",
        |call| {
            let optional = |before, part: &str, after| {
                if part.is_empty() { String::new() } else { [before, part, after].concat() }
            };
            match call.text(0) {
                "" => fail("the product needs a name"),
                name => text(format!(
                    "{name}{}{}",
                    optional("/", call.text(1), ""),
                    optional(" (", call.text(2), ")")
                )),
            }
        },
    ),
];

fn parts<'c>(call: &Call<'c, '_>) -> Result<[&'c str; 5], Failure> {
    let parts = call
        .text(0)
        .strip_prefix("arn:")
        .and_then(|rest| rest.splitn(5, ':').collect::<Vec<_>>().try_into().ok());
    Ok(parts.ok_or("an ARN looks like arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE")?)
}
