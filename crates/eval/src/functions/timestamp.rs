//! Moments in RFC 3339 form. They carry a fixed offset, so no time zone data is needed.

use std::fmt;

const DAY: i64 = 86_400;
pub(super) const NANOS_PER_SECOND: i64 = 1_000_000_000;

#[derive(Clone, Copy)]
pub struct Timestamp {
    /// Since the start of the year 0, in UTC.
    seconds: i64,
    nanos: i64,
    /// Seconds ahead of UTC.
    pub offset: i64,
}

/// What a clock and a calendar show.
pub struct Reading {
    pub year: i64,
    pub month: i64,
    pub day: i64,
    /// From 0 for Sunday.
    pub weekday: i64,
    pub hour: i64,
    pub minute: i64,
    pub second: i64,
}

struct Scanner<'a> {
    rest: &'a str,
    /// Whether a field may lack its leading zero.
    is_loose: bool,
}

impl Scanner<'_> {
    fn eat(&mut self, characters: &str) -> Option<char> {
        let found = self.rest.chars().next().filter(|next| characters.contains(*next))?;
        self.rest = &self.rest[1..];
        Some(found)
    }

    fn field(&mut self, width: usize, allowed: std::ops::RangeInclusive<i64>) -> Option<i64> {
        let length = self.rest.bytes().take(width).take_while(u8::is_ascii_digit).count();
        let digits;
        (digits, self.rest) = self.rest.split_at(length);
        digits
            .parse()
            .ok()
            .filter(|value| (length == width || (self.is_loose && width == 2)) && allowed.contains(value))
    }

    fn date(&mut self) -> Option<i64> {
        let year = self.field(4, 0..=9999)?;
        let month = self.eat("-").and_then(|_| self.field(2, 1..=12))?;
        let length = month_start(year, month + 1) - month_start(year, month);
        let day = self.eat("-").and_then(|_| self.field(2, 1..=length))?;
        Some((month_start(year, month) + day - 1) * DAY)
    }

    fn hours_and_minutes(&mut self) -> Option<i64> {
        Some(self.field(2, 0..=23)? * 3600 + self.eat(":").and_then(|_| self.field(2, 0..=59))? * 60)
    }

    fn timestamp(mut self) -> Option<Timestamp> {
        let midnight = self.date()?;
        if self.is_loose && self.rest.is_empty() {
            return Some(Timestamp { seconds: midnight, nanos: 0, offset: 0 });
        }
        let separator = self.eat(if self.is_loose { "Tt " } else { "T" })?;
        let seconds =
            midnight + self.hours_and_minutes()? + self.eat(":").and_then(|_| self.field(2, 0..=59))?;
        let mut nanos = 0;
        if self.eat(".").is_some() {
            let digits: String = std::iter::from_fn(|| self.eat("0123456789")).collect();
            nanos = format!("{digits:0<9.9}").parse().ok().filter(|_| !digits.is_empty())?;
        }
        self.is_loose = false;
        let offset = match if separator == ' ' { 'Z' } else { self.eat("Z+-")? } {
            '+' => self.hours_and_minutes()?,
            '-' => -self.hours_and_minutes()?,
            _ => 0,
        };
        self.rest.is_empty().then_some(Timestamp { seconds: seconds - offset, nanos, offset })
    }
}

impl Timestamp {
    pub fn new_year(year: i64) -> Self {
        Self { seconds: month_start(year, 1) * DAY, nanos: 0, offset: 0 }
    }

    pub fn parse(text: &str) -> Option<Self> {
        Scanner { rest: text, is_loose: false }.timestamp()
    }

    /// Also a date alone, a space before a time without an offset, and fields of one digit.
    pub fn parse_yaml(text: &str) -> Option<Self> {
        Scanner { rest: text, is_loose: true }.timestamp()
    }

    pub fn plus(self, seconds: i64, nanos: i64) -> Self {
        let nanos = self.nanos + nanos;
        let seconds = self.seconds + seconds + nanos.div_euclid(NANOS_PER_SECOND);
        Self { seconds, nanos: nanos.rem_euclid(NANOS_PER_SECOND), ..self }
    }

    /// Orders moments whatever their offsets.
    pub fn instant(self) -> (i64, i64) {
        (self.seconds, self.nanos)
    }

    pub fn reading(self) -> Reading {
        let local = self.seconds + self.offset;
        let (days, time) = (local.div_euclid(DAY), local.rem_euclid(DAY));
        let estimate = (days * 400).div_euclid(146_097);
        let year =
            (estimate - 1..=estimate + 1).rfind(|year| month_start(*year, 1) <= days).unwrap_or(estimate);
        let month = (1..=12).rfind(|month| month_start(year, *month) <= days).unwrap_or(1);
        let day = days - month_start(year, month) + 1;
        // The year 0 began on a Saturday.
        let weekday = (days + 6).rem_euclid(7);
        Reading { year, month, day, weekday, hour: time / 3600, minute: time / 60 % 60, second: time % 60 }
    }

    /// Such as `+05:30`.
    pub fn offset_text(self, separator: &str) -> String {
        let minutes = self.offset.abs() / 60;
        format!(
            "{}{:02}{separator}{:02}",
            if self.offset < 0 { '-' } else { '+' },
            minutes / 60,
            minutes % 60
        )
    }

    pub fn zone(self) -> String {
        if self.offset == 0 { "Z".into() } else { self.offset_text(":") }
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Reading { year, month, day, hour, minute, second, .. } = self.reading();
        let sign = if year < 0 { "-" } else { "" };
        write!(
            f,
            "{sign}{:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}{}",
            year.abs(),
            self.zone()
        )
    }
}

/// Days from the start of the year 0 to the first of a month, which may be the thirteenth.
fn month_start(year: i64, month: i64) -> i64 {
    // Counted from March, the leap day comes last and the months repeat 31, 30, 31, 30, 31.
    let (year, month) = if month < 3 { (year - 1, month + 9) } else { (year, month - 3) };
    let leap_days = year.div_euclid(4) - year.div_euclid(100) + year.div_euclid(400);
    year * 365 + leap_days + (153 * month + 2) / 5 + 60
}
