//! The calendar arithmetic of the time provider.

use planscope_eval::{Reading, Timestamp};
use planscope_value::{Number, Value};

use super::{Call, Failure, Function, Outcome};

/// Keeps every sum of seconds far inside 64 bits.
const MAX_OFFSET: u64 = 1 << 32;

pub(super) const FUNCTIONS: &[Function] = &[("add_time", add_time), ("time_part", time_part)];

fn timestamp(text: &str) -> Result<Timestamp, Failure> {
    Timestamp::parse(text).ok_or(Failure::Inapplicable)
}

/// The part of a time that an attribute's name asks for; for any other name, the whole time.
fn time_part(call: &Call) -> Outcome {
    let time = timestamp(call.text(0)?)?;
    let reading = time.reading();
    Ok(Value::number(match call.text(1)? {
        "year" => reading.year,
        "month" => reading.month,
        "day" => reading.day,
        "hour" => reading.hour,
        "minute" => reading.minute,
        "second" => reading.second,
        "unix" => time.instant().0 - Timestamp::new_year(1970).instant().0,
        _ => return call.value(0).cloned(),
    }))
}

/// Adds years, months, days, hours, minutes and seconds. As in Go, a day that the new month lacks runs over
/// into the next.
fn add_time(call: &Call) -> Outcome {
    let time = timestamp(call.text(0)?)?;
    let amount = |index: usize| match call.arguments.get(index) {
        None => Ok(0),
        Some(value) => value
            .as_number()
            .and_then(Number::to_i64)
            .filter(|amount| amount.unsigned_abs() < MAX_OFFSET)
            .ok_or(Failure::Inapplicable),
    };
    let month_start = |months: i64| {
        let text = format!("{:04}-{:02}-01T00:00:00Z", months.div_euclid(12), months.rem_euclid(12) + 1);
        timestamp(&text).map(|start| start.instant().0)
    };
    let Reading { year, month, .. } = time.reading();
    let months = year * 12 + month - 1;
    let by_months = month_start(months + amount(1)? * 12 + amount(2)?)? - month_start(months)?;
    let seconds = ((amount(3)? * 24 + amount(4)?) * 60 + amount(5)?) * 60 + amount(6)?;
    Ok(Value::string(time.plus(by_months + seconds, 0).to_string()))
}
