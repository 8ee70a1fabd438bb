//! Java: the site's imports go in front of the first line, and a `main` starts the driver in
//! shims/call/banrye.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::outline::{Kind, Outline, generic};
use super::plan::{Call, Plan};
use super::tokens::{self, Token, has, text_at};
use super::{Files, Solution, braces};
use crate::program::build::cache::files_below;
use crate::program::build::java::{CLASSES, Classes};
use crate::program::build::shim;

const LAUNCHER: &str = "BanryeCall";

const RUNTIME: [(&str, &str); 3] = [
    ("Call.java", include_str!("../../shims/call/banrye/Call.java")),
    ("JsonReader.java", include_str!("../../shims/call/banrye/JsonReader.java")),
    ("JsonWriter.java", include_str!("../../shims/call/banrye/JsonWriter.java")),
];

const SUPPLIED_CLASSES: [(&str, &str); 3] = [
    ("ListNode", include_str!("../../shims/call/ListNode.java")),
    ("TreeNode", include_str!("../../shims/call/TreeNode.java")),
    ("Pair", include_str!("../../shims/call/Pair.java")),
];

const SUPPLIED_PACKAGES: [&str; 10] = [
    "io",
    "math",
    "text",
    "time",
    "util",
    "util.concurrent",
    "util.concurrent.atomic",
    "util.function",
    "util.regex",
    "util.stream",
];

pub fn outline(source: &str, tokens: &[Token]) -> Outline {
    let spell = |words: Vec<&str>| {
        // A type goes by its simple name.
        let is_qualifier = |at: usize| words[at] == "." || words.get(at + 1) == Some(&".");
        let simple = (0..words.len()).filter(|&at| !is_qualifier(at)).map(|at| words[at]);
        tokens::spelled(simple).replace("...", "[]")
    };
    let mut outline = braces::outline(source, tokens, &braces::Types { spell: &spell, kind });
    outline.functions.retain(|function| function.class.is_some());
    outline
}

fn kind(spelling: &str) -> Kind {
    if let Some(item) = spelling.strip_suffix("[]") {
        return Kind::list(kind(item));
    }
    let lists = ["List", "ArrayList", "LinkedList", "Collection", "Iterable", "Queue", "Deque"];
    if let Some((_, item)) = generic(spelling, ['<', '>']).filter(|own| lists.contains(&own.0)) {
        return Kind::list(kind(item));
    }
    match spelling {
        "void" => Kind::Void,
        "boolean" | "Boolean" => Kind::Boolean,
        "char" | "Character" => Kind::Character,
        "String" => Kind::Text,
        "float" | "Float" | "double" | "Double" => Kind::Decimal,
        "byte" | "Byte" => Kind::BYTE,
        "short" | "Short" => Kind::SHORT,
        "int" | "Integer" => Kind::INT,
        "long" | "Long" => Kind::LONG,
        "TreeNode" => Kind::Tree,
        "ListNode" => Kind::Linked,
        _ => Kind::Other,
    }
}

pub fn files(solution: &Solution, plan: &Plan) -> Result<Files> {
    let Solution { recipe, compiler, tokens, outline, neighbours } = solution;
    let mut files = Files::default();
    let runtime = shim::classes(&RUNTIME, "banrye/Call.class", compiler, &recipe.cache)?;
    let (_, runtime) = runtime.context("javac cannot build the code that calls a function")?;
    for class in files_below(&runtime.folder.join("banrye"))? {
        files.add(Path::new(CLASSES).join(class.strip_prefix(&runtime.folder)?), fs::read(&class)?);
    }

    let end = tokens.iter().position(|token| token.text == ";");
    let package = &tokens[..end.filter(|_| text_at(tokens, 0) == "package").map_or(0, |at| at + 1)];
    let statement = tokens::spelled(package.iter().map(|token| token.text));
    files.head = SUPPLIED_PACKAGES.map(|name| format!("import java.{name}.*;")).concat();
    let mut text = recipe.text.clone();
    // The JDK no longer has JavaFX, whose `Pair` is supplied below.
    for import in
        tokens.windows(7).filter(|words| words[0].text == "import" && words[1].text == "javafx")
    {
        let place = import[0].at..import[6].end();
        if import[6].text == ";" && import[0].line == import[6].line {
            text.replace_range(place.clone(), &" ".repeat(place.len()));
        }
    }
    text.insert_str(package.last().map_or(0, Token::end), &files.head);
    files.add(&recipe.file, text);
    files.compiled.push(recipe.file.clone());

    let mut add_class = |name: &str, text: &str| {
        files.add(format!("{name}.java"), format!("{statement}{text}"));
        files.compiled.push(format!("{name}.java"));
    };
    for (name, text) in SUPPLIED_CLASSES {
        let is_beside = neighbours.paths().contains(&Path::new(&format!("{name}.java")));
        if has(tokens, name) && !outline.classes.iter().any(|own| own == name) && !is_beside {
            add_class(name, text);
        }
    }
    add_class(LAUNCHER, &launcher(plan));

    let within: String = package.iter().skip(1).map(|token| token.text.replace(';', ".")).collect();
    let [main, replayed] = [LAUNCHER, plan.target()].map(|class| format!("{within}{class}"));
    Ok(Files { classes: Some(Classes { main, replayed }), ..files })
}

fn launcher(plan: &Plan) -> String {
    let signatures: Vec<_> = plan.calls().map(|call| format!("{:?}", erased(call))).collect();
    let signatures = signatures.join(", ");
    let call = match plan.first.changes {
        _ if !plan.methods.is_empty() => format!("methods({signatures})"),
        Some(place) => format!("function({signatures}, {place})"),
        None => format!("function({signatures}, -1)"),
    };
    let main = "public static void main(String[] arguments) throws Throwable";
    let target = plan.target();
    format!("class {LAUNCHER} {{ {main} {{ new banrye.Call({target}.class).{call}; }} }}\n")
}

/// A method as reflection knows it, with no type arguments.
fn erased(call: &Call) -> String {
    let erase = |spelling: &str| match (spelling.split_once('<'), spelling.rsplit_once('>')) {
        (Some((before, _)), Some((_, after))) => format!("{before}{after}"),
        _ => spelling.to_owned(),
    };
    let types: Vec<_> = call.function.parameters.iter().map(|own| erase(&own.spelling)).collect();
    format!("{}({})", call.function.name, types.join(","))
}
