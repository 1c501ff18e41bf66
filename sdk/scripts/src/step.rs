//! The kinds of line that a script can hold.

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Step<'a> {
    /// `@putenv NAME=VALUE`, or `@putenv NAME` to unset it.
    SetVariable(&'a str, Option<&'a str>),
    /// `@php ARGUMENTS`
    Php(&'a str),
    /// `@composer ARGUMENTS`, which php-aot itself runs.
    Tool(&'a str),
    /// `@NAME ARGUMENTS`
    Script(&'a str, &'a str),
    DisableTimeout,
    /// `Class::method`
    Callback(&'a str, &'a str),
    /// A subclass of Symfony's `Command`.
    CommandClass(&'a str),
    Shell(&'a str),
}

impl<'a> Step<'a> {
    pub fn parse(line: &'a str) -> Self {
        let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
        let is_word = first == line;
        match first {
            "@putenv" => match rest.split_once('=') {
                Some((name, value)) => Self::SetVariable(name, Some(value)),
                None => Self::SetVariable(rest, None),
            },
            "@php" => Self::Php(rest),
            "@composer" | "composer" => Self::Tool(rest),
            "Composer\\Config::disableProcessTimeout" => Self::DisableTimeout,
            _ if first.starts_with('@') => Self::Script(&first[1..], rest),
            _ if is_word && let Some((class, method)) = line.split_once("::") => {
                Self::Callback(class, method)
            }
            _ if is_word && line.contains('\\') && line.ends_with("Command") => Self::CommandClass(line),
            _ => Self::Shell(line),
        }
    }
}

/// `word` as one argument of a shell command.
pub(crate) fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_told_apart_by_their_first_word() {
        assert_eq!(Step::parse("@putenv A=b=c"), Step::SetVariable("A", Some("b=c")));
        assert_eq!(Step::parse("@phpunit --fast"), Step::Script("phpunit", "--fast"));
        assert_eq!(Step::parse("App\\Hooks::run"), Step::Callback("App\\Hooks", "run"));
        assert_eq!(Step::parse("phpunit --filter A::b"), Step::Shell("phpunit --filter A::b"));
    }
}
