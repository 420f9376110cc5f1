//! As much of LLVM's textual IR as the build needs to understand. It reads only what LLVM prints.

use std::fmt;

/// A module, cut into its functions and variables.
#[derive(Default)]
pub struct Module {
    /// The target, and the named types.
    pub preamble: Vec<String>,
    /// In the order of the text.
    pub symbols: Vec<Symbol>,
    /// Attribute groups and metadata.
    pub trailer: Vec<String>,
}

/// A function or a variable.
#[derive(Clone)]
pub struct Symbol {
    /// Without the `@`.
    pub name: String,
    /// The first line: all of a variable or a declaration.
    pub head: String,
    /// The other lines of a function.
    pub body: Vec<String>,
}

const LINKAGES: [&str; 11] = [
    "private ",
    "internal ",
    "available_externally ",
    "linkonce ",
    "linkonce_odr ",
    "weak ",
    "weak_odr ",
    "dso_local ",
    "hidden ",
    "protected ",
    "extern_weak ",
];

impl Module {
    /// Reads the output of `opt -S`, `llvm-link -S` or `clang -S -emit-llvm`.
    pub fn parse(text: &str) -> Self {
        let mut module = Self::default();
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if line.starts_with('@') || line.starts_with("define ") || line.starts_with("declare ")
            {
                let mut symbol = Symbol::new(line.to_owned());
                if line.starts_with("define ") {
                    symbol.body =
                        lines.by_ref().take_while(|&line| line != "}").map(str::to_owned).collect();
                }
                module.symbols.push(symbol);
            } else if line.starts_with('!') || line.starts_with("attributes ") {
                module.trailer.push(line.to_owned());
            } else if line.starts_with(['%', '$']) || line.starts_with("target ") {
                module.preamble.push(line.to_owned());
            }
        }
        module
    }

    /// The symbol of this name.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }
}

impl fmt::Display for Module {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.preamble.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        for symbol in &self.symbols {
            writeln!(out, "{}", symbol.head)?;
            if !symbol.body.is_empty() {
                writeln!(out, "{}\n}}", symbol.body.join("\n"))?;
            }
        }
        self.trailer.iter().try_for_each(|line| writeln!(out, "{line}"))
    }
}

/// The types that a function takes and returns, without attributes that do not affect the ABI.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// Such as `void`, `i32` or `{ i32, i32 }`.
    pub result: String,
    /// Each a type, `ptr byval(TYPE)`, or `...`.
    pub parameters: Vec<String>,
}

impl Symbol {
    /// The symbol whose first line is `head`.
    pub fn new(head: String) -> Self {
        let name = names_in(&head).next().unwrap_or_default().to_owned();
        Self { name, head, body: Vec::new() }
    }

    /// Whether it is a function, with or without a body.
    pub fn is_function(&self) -> bool {
        !self.head.starts_with('@')
    }

    /// Whether the module defines it.
    pub fn is_defined(&self) -> bool {
        !self.body.is_empty() || !self.is_function() && !self.parts().1.starts_with("external ")
    }

    /// Whether no other module can name it.
    pub fn is_local(&self) -> bool {
        let rest = self.parts().1;
        rest.starts_with("private ") || rest.starts_with("internal ")
    }

    /// The head, cut where its linkage starts.
    fn parts(&self) -> (&str, &str) {
        let separator = if self.is_function() { " " } else { " = " };
        self.head.split_at(self.head.find(separator).map_or(0, |at| at + separator.len()))
    }

    /// Replaces its linkage and visibility.
    pub fn set_linkage(&mut self, linkage: &str) {
        let (start, mut rest) = self.parts();
        while let Some(shorter) = LINKAGES.iter().find_map(|word| rest.strip_prefix(word)) {
            rest = shorter;
        }
        self.head = format!("{start}{linkage} {rest}");
    }

    /// This function without its body.
    pub fn declaration(&self) -> Self {
        let mut declaration = Self::new(self.head.replacen("define", "declare", 1));
        declaration.set_linkage("hidden");
        // Only attributes may follow the parameters.
        let end = declaration.head.find(" !").or(declaration.head.rfind(" {"));
        declaration.head.truncate(end.unwrap_or(declaration.head.len()));
        declaration
    }

    /// The symbols that it names, itself among them.
    pub fn references(&self) -> impl Iterator<Item = &str> {
        [&self.head].into_iter().chain(&self.body).flat_map(|line| names_in(line))
    }

    /// The signature of a function.
    pub fn signature(&self) -> Signature {
        let (before, after) = self.head.split_once('@').unwrap_or_default();
        let list = split_outside_brackets(after, ' ')[0];
        let list =
            list.split_once('(').and_then(|(_, list)| list.strip_suffix(')')).unwrap_or_default();
        let parameter = |text: &str| {
            let words = split_outside_brackets(text.trim(), ' ');
            let affects_abi = |word: &&str| {
                ["byval", "byref", "sret", "addrspace"].iter().any(|key| word.starts_with(key))
            };
            [words[0]]
                .into_iter()
                .chain(words[1..].iter().copied().filter(affects_abi))
                .collect::<Vec<_>>()
                .join(" ")
        };
        let parameters =
            split_outside_brackets(list, ',').into_iter().filter(|text| !text.is_empty());
        Signature {
            result: split_outside_brackets(before.trim_end(), ' ')
                .pop()
                .unwrap_or_default()
                .to_owned(),
            parameters: parameters.map(parameter).collect(),
        }
    }
}

fn split_outside_brackets(text: &str, separator: char) -> Vec<&str> {
    let mut depth: i32 = 0;
    let is_cut = |character: char| {
        depth += i32::from("([{<".contains(character)) - i32::from(")]}>".contains(character));
        depth == 0 && character == separator
    };
    text.split(is_cut).collect()
}

/// What follows each `@`. One inside a string gives a name that nothing has, or a needless one.
fn names_in(line: &str) -> impl Iterator<Item = &str> {
    line.split('@').skip(1).map(|rest| {
        let end = match rest.strip_prefix('"') {
            Some(quoted) => quoted.find('"').map(|at| at + 2),
            None => rest.find(|next: char| !next.is_ascii_alphanumeric() && !"_.$-".contains(next)),
        };
        &rest[..end.unwrap_or(rest.len())]
    })
}
