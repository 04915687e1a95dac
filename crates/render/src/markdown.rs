//! Users' text in Markdown. It stays text: it can't link, mention or format.

/// A run of backticks longer than any in the text.
fn fence(text: &str, least: usize) -> String {
    "`".repeat(text.split(|next| next != '`').map(|run| run.len() + 1).fold(least, usize::max))
}

pub fn fenced(language: &str, code: &str) -> String {
    let fence = fence(code, 3);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end())
}

/// Within a line.
pub fn code(text: &str) -> String {
    let (fence, text) = (fence(text, 1), text.replace(char::is_control, " "));
    let space = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{space}{text}{space}{fence}")
}

/// Keeps the code spans, and escapes the rest.
pub fn prose(text: &str) -> String {
    let text = text.replace(['\n', '\r'], " ");
    let pieces: Vec<&str> = text.split('`').collect();
    let mut escaped = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        if index % 2 == 1 && index + 1 < pieces.len() {
            escaped.extend(["`", if piece.is_empty() { " " } else { piece }, "`"]);
            continue;
        }
        for character in piece.chars() {
            match character {
                '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '$' => {
                    escaped.extend(['\\', character]);
                }
                // GitHub finds mentions and issue numbers even behind a backslash.
                '@' | '#' => escaped.extend([character, '\u{200b}']),
                _ => escaped.push(character),
            }
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_cannot_become_markup() {
        assert_eq!(fenced("hcl", "a\n```\n<b>\n"), "````hcl\na\n```\n<b>\n````");
        assert_eq!(code("`a`\n# b"), "`` `a` # b ``");
        assert_eq!(
            prose("`x[0]` holds <img>\r[a](b) @team"),
            "`x[0]` holds \\<img\\> \\[a\\](b) @\u{200b}team"
        );
    }
}
