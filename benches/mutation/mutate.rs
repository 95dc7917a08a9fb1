//! Every one-token change of a C program, of the kinds that people make by mistake.

pub struct Mutant {
    pub source: String,
    /// The line and the change, for a person to judge a survivor by.
    pub description: String,
}

/// Longer operators come first, so that each is matched whole. Those with no swaps are left alone.
const OPERATORS: [(&str, &[&str]); 16] = [
    ("<<", &[]),
    ("++", &[]),
    ("--", &[]),
    ("<=", &["<"]),
    (">=", &[">"]),
    ("==", &["!=", ">=", "<="]),
    ("!=", &["==", "<"]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("+=", &["-=", "="]),
    ("-=", &["+="]),
    ("<", &["<="]),
    (">", &[">="]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("while", &["if"]),
];

pub fn mutants(source: &str) -> Vec<Mutant> {
    let mut mutants = Vec::new();
    let mut line_start = 0;
    for (number, line) in (1..).zip(source.split_inclusive('\n')) {
        let mut column = 0;
        while column < line.len() && !line.starts_with(['#', '/']) {
            let (length, replacements) = at(&line[column..], line, source);
            for replacement in replacements {
                let start = line_start + column;
                mutants.push(Mutant {
                    source: format!("{}{replacement}{}", &source[..start], &source[start + length..]),
                    description: format!(
                        "{number}:{}: `{}` to `{replacement}` in `{}`",
                        column + 1,
                        &line[column..column + length],
                        line.trim()
                    ),
                });
            }
            column += length;
        }
        line_start += line.len();
    }
    mutants
}

/// The length of the token that `rest` starts with, and what it may be replaced by.
fn at(rest: &str, line: &str, source: &str) -> (usize, Vec<String>) {
    let word = &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())];
    if let Some(quote) = rest.chars().next().filter(|first| "\"'".contains(*first)) {
        (rest[1..].find(quote).map_or(1, |end| end + 2), Vec::new())
    } else if let Some((operator, swaps)) = OPERATORS.iter().find(|(operator, _)| rest.starts_with(operator))
    {
        (operator.len(), swaps.iter().map(ToString::to_string).collect())
    } else if let Ok(value) = word.parse::<i64>() {
        // A generous bound is also cut down, as by someone who misread the statement.
        let values = [value - 1, value + 1]
            .into_iter()
            .chain([value / 2, value / 10].into_iter().filter(|_| value >= 100));
        (word.len(), values.map(|value| format!("({value})")).collect())
    } else if word == "int" && can_narrow(rest, line, source) {
        (word.len(), vec!["short".into(), "signed char".into(), "unsigned char".into()])
    } else {
        (word.len().max(1), Vec::new())
    }
}

/// Narrowing a variable that `scanf` fills is a type error, not a mistake about bounds.
fn can_narrow(declaration: &str, line: &str, source: &str) -> bool {
    let names = declaration[3..]
        .split(';')
        .next()
        .unwrap_or_default()
        .split(',')
        .map(|part| part.trim().split(['[', ' ', '(']).next().unwrap_or_default());
    let is_scanned = |name: &str| {
        let forms = [format!("&{name})"), format!("&{name},"), format!("&{name}["), format!(", {name} + ")];
        source.lines().any(|line| line.contains("scanf") && forms.iter().any(|form| line.contains(form)))
    };
    !line.contains("main") && !names.into_iter().any(is_scanned)
}
