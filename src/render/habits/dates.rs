//! Dates in headings, in whatever form a project writes them.

use std::ops::Range;
use std::time::UNIX_EPOCH;

use crate::formats::changelog::releases::MONTHS;
use crate::render::pattern::{DatePart, Slot};
use crate::text::strip_prefix_any_case;

/// In their order from 1 January 1970.
const WEEKDAYS: [&str; 7] =
    ["Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday"];

/// Where the parts of the first date in `text` stand. The `taken` spans hold versions, which can
/// look like dates.
pub fn slots(text: &str, taken: &[(Range<usize>, Slot)]) -> Vec<(Range<usize>, Slot)> {
    let mut words: Vec<(Range<usize>, &str)> = Vec::new();
    let mut start = 0;
    for piece in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        if !word.is_empty() {
            let is_taken =
                taken.iter().any(|(span, _)| span.start < start + word.len() && start < span.end);
            words.push((start..start + word.len(), if is_taken { "" } else { word }));
        }
        start += piece.len();
    }
    let is_year = |word: &str| word.parse().is_ok_and(|year: u16| (1990..2200).contains(&year));
    let Some(year) = words.iter().position(|(_, word)| is_year(word)) else { return Vec::new() };
    let is_part =
        |(_, word): &&(Range<usize>, &str)| month_name(word).is_some() || day(word).is_some();
    let mut parts: Vec<_> = words[year + 1..].iter().take(2).take_while(is_part).collect();
    let is_year_first = parts.len() == 2;
    if !is_year_first {
        parts = words[..year].iter().rev().take(2).take_while(is_part).collect();
        parts.reverse();
    }
    let has_name = parts.iter().any(|(_, word)| month_name(word).is_some());
    if parts.len() < 2 && !has_name {
        return Vec::new();
    }
    // Of two numbers before the year, the day is first, unless the second can be no month.
    let is_month_first = is_year_first || parts.get(1).and_then(|(_, word)| day(word)) > Some(12);
    let mut slots = vec![(words[year].0.clone(), DatePart::Year)];
    let weekdays = words.iter().filter(|(_, word)| WEEKDAYS.contains(word));
    slots.extend(weekdays.map(|(span, _)| (span.clone(), DatePart::Weekday)));
    for (at, (span, word)) in parts.into_iter().enumerate() {
        let part = match month_name(word) {
            Some(part) => part,
            None if !has_name && (at == 0) == is_month_first => DatePart::Month,
            None if word.ends_with(char::is_alphabetic) => DatePart::OrdinalDay,
            None if has_name && !word.starts_with('0') => DatePart::ShortDay,
            None => DatePart::Day,
        };
        slots.push((span.clone(), part));
    }
    slots.into_iter().map(|(span, part)| (span, Slot::Date(part))).collect()
}

fn month_name(word: &str) -> Option<DatePart> {
    let month = MONTHS
        .iter()
        .find(|month| word.len() >= 3 && strip_prefix_any_case(month, word).is_some())?;
    Some(if word.len() == month.len() { DatePart::MonthName } else { DatePart::ShortMonthName })
}

fn day(word: &str) -> Option<u8> {
    let digits =
        ["st", "nd", "rd", "th"].iter().find_map(|end| word.strip_suffix(end)).unwrap_or(word);
    digits.parse().ok().filter(|day| (1..=31).contains(day))
}

/// `today` is written `2030-01-02`.
pub fn value(part: DatePart, today: &str) -> Option<String> {
    let (year, month, day) = (today.get(..4)?, today.get(5..7)?, today.get(8..10)?);
    let name = MONTHS.get(month.parse::<usize>().ok()?.checked_sub(1)?)?;
    let short_day = day.trim_start_matches('0');
    Some(match part {
        DatePart::Year => year.to_owned(),
        DatePart::Month => month.to_owned(),
        DatePart::MonthName => (*name).to_owned(),
        DatePart::ShortMonthName => name[..3].to_owned(),
        DatePart::Day => day.to_owned(),
        DatePart::ShortDay => short_day.to_owned(),
        DatePart::Weekday => {
            let midnight = humantime::parse_rfc3339(&format!("{today}T00:00:00Z")).ok()?;
            let days = midnight.duration_since(UNIX_EPOCH).ok()?.as_secs() / (24 * 60 * 60);
            WEEKDAYS[(days % 7) as usize].to_owned()
        }
        DatePart::OrdinalDay => match short_day {
            "1" | "21" | "31" => format!("{short_day}st"),
            "2" | "22" => format!("{short_day}nd"),
            "3" | "23" => format!("{short_day}rd"),
            _ => format!("{short_day}th"),
        },
    })
}
