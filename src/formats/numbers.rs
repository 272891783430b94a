//! Numbers as spreadsheets write them, with either decimal mark and perhaps grouped thousands.

/// What one cell shows about its file's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    None,
    Decimal(char),
    /// Such as 1,234: this is the decimal mark or the other one is.
    Ambiguous(char),
}

fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

fn is_spacing(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\'' | '’')
}

/// Whether the whole part of a number is split into thousands by `is_mark`.
fn is_grouped(whole: &str, is_mark: impl Fn(char) -> bool) -> bool {
    let mut groups = whole.trim_start_matches(['-', '+', '−']).split(is_mark);
    let leads = groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'));
    leads && groups.all(|group| group.len() == 3 && group.bytes().all(|digit| digit.is_ascii_digit()))
}

pub(super) fn evidence(cell: &str) -> Evidence {
    let cell = cell.trim();
    let Some(last) = cell.chars().rev().find(|character| matches!(character, '.' | ',')) else { return Evidence::None };
    let evidence = if cell.matches(last).count() > 1 {
        Evidence::Decimal(other(last))
    } else if is_grouped(cell, |character| character == last) {
        Evidence::Ambiguous(last)
    } else {
        Evidence::Decimal(last)
    };
    match evidence {
        Evidence::Decimal(mark) if parse(cell, mark).is_none() => Evidence::None,
        evidence => evidence,
    }
}

/// The finite number in `cell`, whose decimal mark is `mark`.
pub(super) fn parse(cell: &str, mark: char) -> Option<f64> {
    let cell = cell.trim();
    if let (Ok(number), true) = (cell.parse::<f64>(), mark == '.') {
        return number.is_finite().then_some(number);
    }
    // Accountants put a negative number in brackets.
    if let Some(inner) = cell.strip_prefix('(').and_then(|cell| cell.strip_suffix(')')) {
        return parse(inner, mark).filter(|number| *number >= 0.0).map(|number| -number);
    }
    let groups = |character: char| character == other(mark) || is_spacing(character);
    let (whole, fraction) = cell.split_once(mark).unwrap_or((cell, ""));
    if whole.contains(groups) && !is_grouped(whole, groups) {
        return None;
    }
    let point = if cell.contains(mark) { "." } else { "" };
    format!("{}{point}{fraction}", whole.replace(groups, ""))
        .replace('−', "-")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_either_mark_and_only_true_thousands() {
        assert_eq!(parse(" -1.234,5 ", ','), Some(-1234.5));
        assert_eq!(parse("1\u{a0}234.5", '.'), Some(1234.5));
        assert_eq!(parse("−1,5E-03", ','), Some(-0.0015));
        assert_eq!([parse("1,5", '.'), parse("0.125", ','), parse("NaN", '.'), parse("", '.')], [None; 4]);
    }

    #[test]
    fn knows_when_a_cell_settles_the_mark() {
        assert_eq!(evidence("0,125"), Evidence::Decimal(','));
        assert_eq!(evidence("1,125"), Evidence::Ambiguous(','));
        assert_eq!(evidence("1,125,000"), Evidence::Decimal('.'));
        assert_eq!(evidence("n.a."), Evidence::None);
    }
}
