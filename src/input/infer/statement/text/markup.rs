//! HTML to lines of text, with Markdown's marks for headings, code and samples.

use regex::Captures;

use super::super::pattern::pattern;
use super::tokens::NAME_MARK;

pub const FENCE: &str = "```";

pub fn to_text(pasted: &str) -> String {
    let pasted = pasted.replace("\r\n", "\n").replace('\r', "\n");
    let mut text = String::new();
    let mut done = 0;
    for fenced in pattern!(r"(?ms)^ *```.*?^ *``` *$").find_iter(&pasted) {
        text += &without_tags(&pasted[done..fenced.start()]);
        text += fenced.as_str();
        done = fenced.end();
    }
    text + &without_tags(&pasted[done..])
}

/// Typeset formulas carry their TeX source, which is all that is kept of them.
fn with_formula_sources(html: &str) -> String {
    let typeset = pattern!(
        r#"(?s)<mjx-math.*?</mjx-math>|<mjx-assistive-mml.*?</mjx-assistive-mml>
        |<span class="katex">.*?<annotation[^>]*>(.*?)</annotation>.*?</math></span>
        |<script type="math/tex[^>]*>(.*?)</script>"#
    );
    let source = |found: &Captures| match found.get(1).or(found.get(2)) {
        Some(tex) => format!("${}$", tex.as_str()),
        None => String::new(),
    };
    typeset.replace_all(html, source).into_owned()
}

fn without_tags(html: &str) -> String {
    let html = with_formula_sources(html);
    let unseen = pattern!(
        r"(?s)<!--.*?-->|<head>.*?</head>|<script.*?</script>|<style.*?</style>
        |<button.*?</button>"
    );
    let html = unseen.replace_all(&html, "");
    let italic_name = pattern!(r"<(?:i|em)>([A-Za-z]{1,3})</(?:i|em)>");
    let html = italic_name.replace_all(&html, format!("{NAME_MARK}$1"));

    // `a<b and c>d` is no tag: one has a known name, or attributes with values.
    let tag = pattern!(
        r"<(/?)(?:(a|b|i|u|p|br|hr|em|h[1-6]|div|span|su[bp]|pre|code|tt|var|samp|kbd|[uod]l|li
        |strong|section|center|font|small|blockquote|t[rdh]|table|tbody|thead|body|html|mjx-[a-z]+)
         ?/?>|([a-z][a-z0-9-]*)\s+[a-z-]+=[^<>]*>)"
    );
    let mut writer = Writer::default();
    let mut done = 0;
    for found in tag.captures_iter(&html) {
        let whole = found.get_match();
        writer.text(&html[done..whole.start()]);
        done = whole.end();
        let name = found.get(2).or(found.get(3)).map_or("", |name| name.as_str());
        if found[1].is_empty() { writer.open(name, whole.as_str()) } else { writer.close(name) }
    }
    writer.text(&html[done..]);
    writer.output
}

#[derive(Default)]
struct Writer {
    output: String,
    /// What ends each open `span`.
    spans: Vec<&'static str>,
    /// How many spans were open outside the one whose text is hidden.
    hidden_from: Option<usize>,
    is_preformatted: bool,
}

impl Writer {
    fn text(&mut self, text: &str) {
        if self.hidden_from.is_none() {
            self.output += &html_escape::decode_html_entities(text);
        }
    }

    fn end_line(&mut self) {
        if !self.output.ends_with('\n') {
            self.output.push('\n');
        }
    }

    fn fence(&mut self, is_opening: bool) {
        self.end_line();
        self.output.extend([FENCE, "\n"]);
        self.is_preformatted = is_opening;
    }

    fn open(&mut self, name: &str, tag: &str) {
        match name {
            "span" => {
                let is_typeset = ["\"katex-html", "\"MathJax"].iter().any(|c| tag.contains(c));
                if is_typeset && self.hidden_from.is_none() {
                    self.hidden_from = Some(self.spans.len());
                }
                let mark = if tag.contains("style-tt") { "`" } else { "" };
                self.spans.push(mark);
                self.text(mark);
            }
            "pre" => self.fence(true),
            "br" => self.output.push('\n'),
            "sub" => self.text("_{"),
            "sup" => self.text("^{"),
            "img" if tag.contains("formula") => self.text("[formula in a picture]"),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.text("\n# "),
            "li" => self.text("\n- "),
            _ => self.either_end(name),
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "span" => {
                let mark = self.spans.pop().unwrap_or_default();
                self.text(mark);
                self.hidden_from.take_if(|outside| *outside >= self.spans.len());
            }
            "pre" => self.fence(false),
            "sub" | "sup" => self.text("}"),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "li" => self.end_line(),
            _ => self.either_end(name),
        }
    }

    fn either_end(&mut self, name: &str) {
        match name {
            "var" => self.text("$"),
            "code" | "tt" | "samp" | "kbd" if !self.is_preformatted => self.text("`"),
            "p" | "div" | "section" | "tr" | "ul" | "ol" | "blockquote" | "hr" => self.end_line(),
            "td" | "th" => self.text(" "),
            _ => {}
        }
    }
}
