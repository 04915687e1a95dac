//! How Go reads and writes numbers and booleans, which these versions pass on to users unchanged.

/// With `0x` for hexadecimal and a leading `0` for octal.
pub fn parse_int(text: &str) -> Result<i64, String> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    if digits.is_empty() || !digits.chars().all(|digit| digit.is_digit(radix)) {
        return Err(refusal("ParseInt", text, "invalid syntax"));
    }
    let sign = if text.starts_with('-') { "-" } else { "" };
    i64::from_str_radix(&format!("{sign}{digits}"), radix)
        .map_err(|_| refusal("ParseInt", text, "value out of range"))
}

pub fn parse_float(text: &str) -> Result<f64, String> {
    text.parse().map_err(|_| refusal("ParseFloat", text, "invalid syntax"))
}

pub fn parse_bool(text: &str) -> Result<bool, String> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Ok(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Ok(false),
        _ => Err(refusal("ParseBool", text, "invalid syntax")),
    }
}

/// The shortest form, with an exponent from `1e+21` for `%v`, and from `1e+06` elsewhere.
pub fn format_float(number: f64, first_exponent: i32) -> String {
    if !number.is_finite() {
        return if number.is_nan() {
            "NaN"
        } else if number > 0.0 {
            "+Inf"
        } else {
            "-Inf"
        }
        .to_owned();
    }
    let scientific = format!("{number:e}");
    let (digits, exponent) = scientific.split_once('e').unwrap_or_default();
    match exponent.parse::<i32>().unwrap_or_default() {
        exponent if (-4..first_exponent).contains(&exponent) => number.to_string(),
        exponent => format!("{digits}e{exponent:+03}"),
    }
}

#[expect(clippy::cast_possible_truncation, reason = "Go's conversion drops the fraction")]
pub fn to_int(number: f64) -> i64 {
    if number.abs() < 2_f64.powi(63) { number as i64 } else { i64::MIN }
}

#[expect(clippy::cast_precision_loss, reason = "Go's conversion rounds")]
pub fn to_float(number: i64) -> f64 {
    number as f64
}

fn refusal(function: &str, text: &str, why: &str) -> String {
    format!("strconv.{function}: parsing {}: {why}", planscope_value::go_quote(text))
}
