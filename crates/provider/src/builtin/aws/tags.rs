//! `tags`, `tags_all`, and the provider's `default_tags` and `ignore_tags`.

use planscope_value::{Type, Value};

use crate::builtin::{Call, Outcome};
use crate::overlay::Failure;
use crate::schema::Plugin;

/// The default tags with the given ones over them, less those that the provider ignores.
pub(super) fn all_tags(call: &Call) -> Outcome {
    Ok(merged(call, call.value(0)?))
}

/// What a read makes of the tags. With a second argument of true, it takes any tag that equals a default
/// tag for the provider's.
pub(super) fn own_tags(call: &Call) -> Outcome {
    let (defaults, hides_defaults) =
        (call.context.local("default_tags"), call.value(1)?.as_bool() == Some(true));
    let tags = call.value(0)?.as_entries().ok_or(Failure::Inapplicable)?.iter();
    let own = tags.filter(|(key, value)| {
        !(is_ignored(call, key) || (hides_defaults && defaults.get(key) == Some(value)))
    });
    Ok(Value::map(Type::String, own.cloned()))
}

/// The planned `tags_all`, or null to leave it as it is.
pub(super) fn planned(call: &Call) -> Outcome {
    let tags = call.value(0)?;
    if !tags.is_wholly_known() {
        return Ok(Value::dynamic().with_origin(tags.origin()));
    }
    let all = merged(call, tags);
    let is_changed = call.context.get("changes").items().contains(&"tags".into());
    // The SDK cannot plan an empty string inside a computed map.
    let has_empty = |tags: &Value| tags.values().any(|value| value.as_str() == Some(""));
    Ok(match (is_changed, all.element_count()) {
        _ if is_framework(call) => all,
        (true, _) if has_empty(tags) => Value::dynamic(),
        (true, _) => all,
        (false, 0) => Value::NULL,
        (false, _) if !has_empty(&all) => all,
        (false, _) if all == call.context.get("tags_all") => Value::NULL,
        (false, _) => Value::dynamic(),
    })
}

/// Before version 5 an unknown tag makes the SDK read `tags` as empty, and a repeat of the defaults is an error.
pub(super) fn planned_before_5(call: &Call) -> Outcome {
    let tags = call.value(0)?;
    if is_framework(call) {
        return planned(call);
    }
    let none = Value::empty(Type::map(Type::String));
    let tags = if tags.is_wholly_known() { tags } else { &none };
    let defaults = call.context.local("default_tags");
    if tags.element_count() > 0 && tags.entries().iter().all(|(key, value)| defaults.get(key) == Some(value))
    {
        let message = "\"tags\" are identical to those in the \"default_tags\" configuration block of the provider: \
                       please de-duplicate and try again";
        return Err(Failure::Refused(message.into()));
    }
    Ok(match merged(call, tags) {
        all if all.element_count() > 0 => all,
        _ if call.context.get("tags_all").element_count() > 0 => Value::dynamic(),
        _ => Value::NULL,
    })
}

fn is_framework(call: &Call) -> bool {
    call.context.schema.is_some_and(|schema| schema.plugin == Plugin::Framework)
}

fn merged(call: &Call, tags: &Value) -> Value {
    let defaults = call.context.local("default_tags");
    let all = defaults.entries().iter().chain(tags.entries());
    Value::map(Type::String, all.filter(|(key, _)| !is_ignored(call, key)).cloned())
}

fn is_ignored(call: &Call, key: &str) -> bool {
    let ignored = call.context.local("ignore_tags");
    let any = |name, test: &dyn Fn(&str) -> bool| {
        ignored.attribute(name).values().filter_map(Value::as_str).any(test)
    };
    any("keys", &|other| key == other) || any("key_prefixes", &|prefix| key.starts_with(prefix))
}
