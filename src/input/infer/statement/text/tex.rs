//! TeX and typographic variants to one plain notation, such as `1 ≤ a_{i} ≤ 2*10^{5}`.

use regex::Captures;

use super::super::pattern::pattern;
use super::tokens::NAME_MARK;

pub fn to_plain(line: &str) -> String {
    // Code in Markdown that was made from HTML often has its entities escaped twice.
    let line = html_escape::decode_html_entities(line);
    let line = pattern!(r"\*\*|\x{200b}").replace_all(&line, "");
    let formula = pattern!(
        r"`[^`$]*`|\${3}([^$]+)\${3}|\${2}([^$]+)\${2}|\$([^$]+)\$|\\\((.+?)\\\)|\\\[(.+?)\\\]"
    );
    let line = formula.replace_all(&line, |found: &Captures| {
        let tex = found.iter().skip(1).flatten().next();
        tex.map_or(found[0].to_owned(), |tex| plain_formula(tex.as_str()))
    });
    let line: String = without_commands(&line).chars().map(plain_character).collect();
    let raised = pattern!("[⁰¹²³⁴-⁹]+|[₀-₉]+").replace_all(&line, |found: &Captures| {
        let digit = |c| "⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉".chars().position(|known| known == c).unwrap_or(0);
        let digits: String = found[0].chars().map(|c| (digit(c) % 10).to_string()).collect();
        format!("{}{{{digits}}}", if found[0].starts_with(|c| digit(c) < 10) { '^' } else { '_' })
    });
    let line = pattern!(r"[_^]\{ *\}").replace_all(&raised, " ");
    let line = line.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠");
    let line = pattern!(r"\.(?: ?\.){2,}|\B\.\.\B|・{3}|…+").replace_all(&line, "…");
    without_words(&pattern!(" {2,}").replace_all(line.trim(), " "))
}

/// Lengths and large numbers that are partly words, as in `1 ≤ S의 길이 ≤ 100만`.
fn without_words(line: &str) -> String {
    let length = pattern!(
        r"(?<sign>[≤<] ?)(?:\(?(?:the )?length of (?<name>\x{2063}?[A-Za-z](?:_\{[^}]*\})?)\b\)?|(?<korean>\x{2063}?[A-Za-z])의 길이)"
    );
    let line = length.replace_all(line, "$sign|$name$korean|");
    let line = pattern!(r"(\x{2063}?\b[A-Za-z])의 길이( ?[≤<])").replace_all(&line, "|$1|$2");
    let myriads = pattern!(
        r"\b([0-9]+) ?([천만万억億])( ?(?:개|이하|이상|미만|보다|을|까지|자|이다|以|\)|$))"
    );
    let written_out = myriads.replace_all(&line, |found: &Captures| {
        let zeros = match &found[2] {
            "천" => 3,
            "만" | "万" => 4,
            _ => 8,
        };
        format!("{}{}{}", &found[1], "0".repeat(zeros), &found[3])
    });
    written_out.into_owned()
}

fn plain_formula(tex: &str) -> String {
    let layout = pattern!(r"\\(?:[hv]space|(?:text)?color|phantom)\*? *\{[^{}]*\}");
    let tex = layout.replace_all(tex, " ").replace("{,}", ",").replace('~', " ");
    let tex = pattern!(r"\\(?:texttt|mathtt|tt) *\{([^{}]*)\}").replace_all(&tex, "`$1`");
    let font =
        pattern!(r"\\(?:text|math|operatorname)[a-z]* *\{([^{}]*)\}|\{\\(?:rm|it|bf) ([^{}]*)\}");
    let tex = font.replace_all(&tex, "$1$2");
    let tex =
        pattern!(r" *([_^]) *(?:([A-Za-z]|[0-9]+)|(\{))").replace_all(&tex, |found: &Captures| {
            found.get(2).map_or(format!("{}{{", &found[1]), |one| {
                format!("{}{{{}}}", &found[1], one.as_str())
            })
        });
    let tex = pattern!(r"\\[dt]?frac *\{((?:[^{}]|\{[^{}]*\})*)\} *\{((?:[^{}]|\{[^{}]*\})*)\}")
        .replace_all(&tex, "(($1)/($2))");
    let word = pattern!(r"`[^`]*`|\\[A-Za-z]+|([A-Za-z]+)");
    let marked = word.replace_all(&tex, |found: &Captures| match found.get(1) {
        Some(name) => format!("{NAME_MARK}{}", name.as_str()),
        None => found[0].to_owned(),
    });
    marked.into_owned()
}

fn without_commands(text: &str) -> String {
    let command = pattern!(r"\\([A-Za-z]+|[ ,;:!{}|#%_&*\\])");
    let plain = command.replace_all(text, |found: &Captures| {
        match &found[1] {
            "le" | "leq" | "leqq" | "leqslant" => "≤",
            "ge" | "geq" | "geqq" | "geqslant" => "≥",
            "lt" => "<",
            "gt" => ">",
            "ne" | "neq" => "≠",
            "in" => "∈",
            "times" | "cdot" | "ast" => "*",
            "dots" | "ldots" | "cdots" | "vdots" | "ddots" | "dotsc" | "dotsb" => "…",
            "sum" | "Sigma" => "∑",
            "lvert" | "rvert" | "vert" | "mid" => "|",
            "lbrace" => "{",
            "rbrace" => "}",
            "lfloor" => "(",
            "rfloor" => ")",
            "sim" => "~",
            "ell" => "l",
            "Rightarrow" | "implies" | "Longrightarrow" => " then ",
            "alpha" | "beta" | "gamma" | "delta" | "theta" | "lambda" => {
                return format!("{NAME_MARK}{}", &found[1]);
            }
            "left" | "right" | "displaystyle" | "limits" | "rm" | "it" | "bf" | "big" | "bigl"
            | "bigr" | "!" => "",
            "quad" | "qquad" | "enspace" | "space" | " " | "," | ";" | ":" | "\\" => " ",
            same @ ("min" | "max" | "gcd" | "{" | "}" | "|" | "#" | "%" | "_" | "&" | "*") => same,
            _ => &found[0],
        }
        .to_owned()
    });
    plain.replace("\\not=", "≠").replace("\\not =", "≠")
}

pub fn plain_character(c: char) -> char {
    let offset = |from: char, to: u8| char::from(to + (c as u32 - from as u32) as u8);
    match c {
        '≦' | '⩽' => '≤',
        '≧' | '⩾' => '≥',
        '×' | '·' | '⋅' | '∙' | '∗' => '*',
        '−' | '–' | '‐' => '-',
        '⋯' | '⋮' | '︙' => '…',
        '∣' => '|',
        'Σ' => '∑',
        '〜' | '∼' => '~',
        '‘' | '’' => '\'',
        '“' | '”' | '«' | '»' | '「' | '」' => '"',
        '．' => '。',
        '！'..='～' => offset('！', b'!'),
        '𝐴'..='𝑍' => offset('𝐴', b'A'),
        '𝑎'..='𝑧' => offset('𝑎', b'a'),
        'ℎ' => 'h',
        // The private use area is where sentences keep their formulas.
        '\u{e000}'..='\u{f8ff}' => ' ',
        _ if c.is_whitespace() || c.is_control() => ' ',
        _ => c,
    }
}
