//! What Java needs to know of a source file: the name it must have, and the class to start.

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Outline {
    pub public_class: Option<String>,
    /// With its package.
    pub main_class: Option<String>,
    /// Its `main` is outside any class, so the file itself is one.
    pub is_compact: bool,
}

pub fn outline(source: &str) -> Outline {
    let tokens = tokens(source);
    let mut outline = Outline::default();
    let mut package = String::new();
    // For each open brace, the class that it begins, if it begins one.
    let mut scopes: Vec<Option<&str>> = Vec::new();
    let mut declared = None;
    let mut is_public = false;
    for (index, &token) in tokens.iter().enumerate() {
        let (before, rest) = (index.checked_sub(1).map_or("", |index| tokens[index]), &tokens[index + 1..]);
        match (token, rest) {
            ("package", _) if scopes.is_empty() => {
                package = rest.iter().take_while(|&&part| part != ";").copied().collect::<String>() + "."
            }
            ("public", _) if scopes.is_empty() => is_public = true,
            ("class" | "interface" | "enum" | "record", [name, ..])
                if before != "." && name.starts_with(is_word_part) =>
            {
                declared = Some(*name);
                if std::mem::take(&mut is_public) {
                    outline.public_class = Some((*name).to_owned());
                }
            }
            ("{", _) => scopes.push(declared.take()),
            ("}", _) => drop(scopes.pop()),
            (";", _) => declared = None,
            ("void", ["main", "(", ..]) if scopes.is_empty() => {
                return Outline { is_compact: true, ..Outline::default() };
            }
            ("void", ["main", "(", ..]) => {
                let class = scopes.iter().flatten().copied().collect::<Vec<_>>().join("$");
                if outline.main_class.is_none() || outline.public_class.as_ref() == Some(&class) {
                    outline.main_class = Some(format!("{package}{class}"));
                }
            }
            _ => {}
        }
    }
    outline
}

fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || "_$".contains(character)
}

/// Words and punctuation, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let skipped = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")]
            .into_iter()
            .find(|(open, _)| rest.starts_with(open));
        if let Some((open, close)) = skipped {
            rest = after(&rest[open.len()..], close, open == close);
        } else {
            let length =
                rest.find(|character| !is_word_part(character)).unwrap_or(rest.len()).max(first.len_utf8());
            tokens.extend((!first.is_whitespace()).then_some(&rest[..length]));
            rest = &rest[length..];
        }
    }
    tokens
}

fn after<'a>(text: &'a str, close: &str, has_escapes: bool) -> &'a str {
    let mut characters = text.char_indices();
    while let Some((index, character)) = characters.next() {
        if let Some(rest) = text[index..].strip_prefix(close) {
            return rest;
        }
        if has_escapes && character == '\\' {
            characters.next();
        }
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_whatever_surrounds_it() {
        for (source, public, main) in [
            ("class A { public static void main(String[] a) {} }", None, "A"),
            (
                "package x.y; class H {} public final class B { static void main(String... a) {} }",
                Some("B"),
                "x.y.B",
            ),
            (
                "/* public class No { */ class C { char c = '{'; String s = \"\\\"}\"; // }\n void main() {} }",
                None,
                "C",
            ),
            (
                "public class D { Object o = D.class; static class E { static void main(String[] a) {} } }",
                Some("D"),
                "D$E",
            ),
            ("class T { void main() {} } public class F { void main() {} }", Some("F"), "F"),
        ] {
            assert_eq!(
                outline(source),
                Outline {
                    public_class: public.map(Into::into),
                    main_class: Some(main.into()),
                    is_compact: false
                }
            );
        }
    }
}
