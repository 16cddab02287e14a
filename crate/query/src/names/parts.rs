//! Takes a printed function name apart.

pub struct Name<'a> {
    pub whole: &'a str,
    /// Without return type, template arguments, parameters or compiler suffix: `std::vector::push_back`.
    pub path: String,
    /// Only C++ prints them, and Valgrind leaves them out for inlined frames.
    pub has_parameters: bool,
    /// Where the first `::` of `path` is.
    root_end: Option<usize>,
    last_start: usize,
}

impl<'a> Name<'a> {
    pub fn new(whole: &'a str) -> Self {
        const ANONYMOUS: &str = "(anonymous namespace)";
        // Objective-C: `-[NSApplication run]`
        if whole.starts_with("-[") || whole.starts_with("+[") {
            return Self::with_path(whole, whole.to_owned(), true);
        }
        // Most names are plain up to their parameters.
        let plain =
            whole.bytes().take_while(|&it| it.is_ascii_alphanumeric() || it == b'_' || it == b':').count();
        let start = if whole[..plain].ends_with("operator") { 0 } else { plain };
        let mut path = whole[..start].to_owned();
        let mut has_parameters = false;
        let mut depth = 0_usize;
        let mut previous = path.chars().next_back().unwrap_or(' ');
        for (at, c) in whole[start..].char_indices().map(|(at, c)| (start + at, c)) {
            let rest = &whole[at..];
            match c {
                '<' | '[' | '{' => depth += 1,
                '(' if depth > 0
                    || at == 0
                    || rest.starts_with(ANONYMOUS)
                    || path.trim_end().ends_with("decltype") =>
                {
                    depth += 1;
                }
                '>' if previous == '-' => {}
                '>' | ']' | '}' | ')' => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                '(' => {
                    has_parameters = true;
                    break;
                }
                // `grow.part.0`, `fopen@@GLIBC_2.2.5`
                '@' => break,
                '.' if any_suffix(rest) => break,
                'o' if !is_word(previous) && is_operator(rest) => {
                    let operator = rest.strip_prefix("operator()").unwrap_or(rest);
                    has_parameters = operator.contains('(');
                    path += if rest.starts_with("operator new") { "operator new" } else { "operator" };
                    break;
                }
                // What came before was the return type.
                ' ' if !rest.starts_with(" [") => path.clear(),
                ' ' => {}
                _ => path.push(c),
            }
            previous = c;
        }
        path.truncate(path.trim_end_matches(':').len());
        Self::with_path(whole, path, has_parameters)
    }

    fn with_path(whole: &'a str, path: String, has_parameters: bool) -> Self {
        let last_start = path.bytes().rposition(|it| it == b':').map_or(0, |colon| colon + 1);
        let root_end = path.as_bytes()[..last_start].windows(2).position(|pair| matches!(pair, b"::"));
        Self { whole, path, has_parameters, root_end, last_start }
    }

    /// `push_back` of `std::vector::push_back`.
    pub fn last(&self) -> &str {
        &self.path[self.last_start..]
    }

    /// `std` of `std::vector::push_back`; empty if the name is not qualified.
    pub fn root(&self) -> &str {
        &self.path[..self.root_end.unwrap_or(0)]
    }

    pub fn is_qualified(&self) -> bool {
        self.root_end.is_some()
    }

    /// The name of an inlined frame, or of a C function. Without inline information, Valgrind pairs the
    /// full name of the user's function with the header of whatever was inlined into it.
    pub fn is_short(&self) -> bool {
        !self.has_parameters && self.last_start == 0
    }

    pub fn answers_to(&self, wanted: &str) -> bool {
        let wanted = wanted.trim();
        let is_before_parameters = |rest: &str| rest.is_empty() || rest.starts_with('(');
        !wanted.is_empty()
            && (self.path == wanted.trim_end_matches("()")
                || self.whole.strip_prefix(wanted).is_some_and(is_before_parameters)
                // The same function loses its parameter list where it is inlined.
                || !self.has_parameters && wanted.split('(').next() == Some(self.whole))
    }
}

/// An address, or a profiler's word for having no symbol.
pub fn is_nameless(name: &str) -> bool {
    name.strip_prefix("0x").is_some_and(is_hex)
        || is_placed_address(name)
        || matches!(name, "???" | "[unknown]" | "<unknown>" | "UnknownInlinedFun")
}

/// `git 0x389bdb`
pub fn is_placed_address(name: &str) -> bool {
    name.trim_end_matches(|c: char| c.is_ascii_hexdigit())
        .strip_suffix(" 0x")
        .is_some_and(|module| !module.contains(' '))
}

fn is_hex(digits: &str) -> bool {
    digits.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Where a program in C, C++, Rust, Go, Python or PHP begins.
pub fn is_entry_point(name: &str) -> bool {
    let name = name.split(" (").next().unwrap_or_default();
    matches!(name, "main" | "main.main" | "<module>" | "{main}") || name.ends_with("::main")
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_operator(text: &str) -> bool {
    text.strip_prefix("operator").is_some_and(|rest| rest.starts_with(|c| !is_word(c) && c != ':'))
}

fn any_suffix(text: &str) -> bool {
    [".part", ".isra", ".constprop", ".cold", ".llvm", ".lto_priv", ".localalias"]
        .iter()
        .any(|it| text.starts_with(it))
}
