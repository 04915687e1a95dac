//! The calendar arithmetic of the time provider.

use planscope_eval::{Reading, Timestamp};
use planscope_value::{Number, Value};

use super::{Call, Failure, Function, Outcome};

const SECONDS_PER_DAY: i64 = 86_400;

pub(super) const FUNCTIONS: &[Function] = &[("add_months", add_months), ("unix_time", unix_time)];

fn timestamp(text: &str) -> Result<Timestamp, Failure> {
    Timestamp::parse(text).ok_or(Failure::Inapplicable)
}

fn unix_time(call: &Call) -> Outcome {
    Ok(Value::number(timestamp(call.text(0)?)?.instant().0 - Timestamp::new_year(1970).instant().0))
}

/// As in Go, a day that the new month lacks runs over into the next.
fn add_months(call: &Call) -> Outcome {
    let time = timestamp(call.text(0)?)?;
    let added = call.value(1)?.as_number().and_then(Number::to_i64).ok_or(Failure::Inapplicable)?;
    let Reading { year, month, .. } = time.reading();
    let start = |months: i64| {
        let text = format!("{:04}-{:02}-01T00:00:00Z", months.div_euclid(12), months.rem_euclid(12) + 1);
        timestamp(&text).map(|start| start.instant().0 / SECONDS_PER_DAY)
    };
    let months = year * 12 + month - 1;
    let days = start(months.saturating_add(added))? - start(months)?;
    Ok(Value::string(time.plus(days * SECONDS_PER_DAY, 0).to_string()))
}
