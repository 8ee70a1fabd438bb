//! C++: a file that includes what the site supplies, then the user's file, and then has the call.

mod types;

use anyhow::{Context, Result};

use super::outline::{Kind, Outline};
use super::plan::{Call, Plan};
use super::tokens::{Token, has};
use super::{Files, NODE_CLASSES, Solution, braces};
use crate::program::build::{headers, shim};

const WRAPPER: &str = "banrye_call.cpp";
const OBJECT: &str = "banrye_call.o";
const INTERFACE: (&str, &str) =
    ("banrye_call.h", include_str!("../../../shims/call/banrye_call.h"));
const EVERY_HEADER: &str = "bits/stdc++.h";

pub fn outline(source: &str, tokens: &[Token]) -> Outline {
    let (aliases, code) = types::Aliases::separate(tokens);
    let spell = |words: Vec<&str>| aliases.spell(words);
    braces::outline(source, &code, &braces::Types { spell: &spell, kind: types::kind })
}

pub fn files(solution: &Solution, plan: &Plan) -> Result<Files> {
    let Solution { recipe, compiler, tokens, .. } = solution;
    let runtime = [("call.c", include_str!("../../../shims/call/call.c")), INTERFACE];
    let object = shim::object(&runtime, compiler, &recipe.cache)?;
    let object = object.context("the C++ compiler cannot build the code that calls a function")?;

    // Programmers supplies no header, and there a variable may be named `map` or `y1`.
    let included: Vec<_> = recipe.text.lines().filter_map(headers::included_name).collect();
    let is_complete = plan.first.function.class.is_none() && !included.is_empty();
    let mut head = String::new();
    if !is_complete || included[0] == EVERY_HEADER {
        head += &format!("#include <{EVERY_HEADER}>\n");
    }
    head += "#include \"banrye_call.hpp\"\n";
    if !is_complete {
        head += "using namespace std;\n";
    }
    if NODE_CLASSES.iter().any(|class| has(tokens, class)) {
        head += "#include \"banrye_nodes.hpp\"\n";
    }
    let body = if plan.methods.is_empty() { function(&plan.first) } else { methods(plan) };
    let wrapper = format!(
        "{head}#define main banrye_unused_main\n#include \"{}\"\nvoid banrye_call() {{\n{body}}}\n",
        recipe.file
    );
    let mut files = Files::default();
    files.add("banrye_call.hpp", include_str!("../../../shims/call/call.hpp"));
    files.add("banrye_nodes.hpp", include_str!("../../../shims/call/nodes.hpp"));
    files.add(INTERFACE.0, INTERFACE.1);
    files.add(OBJECT, std::fs::read(object.0)?);
    files.add(WRAPPER, wrapper);
    files.compiled = vec![WRAPPER.into(), OBJECT.into()];
    Ok(Files { head, ..files })
}

/// The flags that turn off the nodes which, by the compiler's complaint, the user has defined.
/// Only the compiler sees through their headers and their `#ifdef`.
pub fn flags_for_own_nodes(said: &str) -> Vec<String> {
    let is_redefined = |class: &&&str| {
        said.lines().any(|line| line.contains("error: redefinition of") && line.contains(**class))
    };
    NODE_CLASSES.iter().filter(is_redefined).map(|class| format!("-DBANRYE_OWN_{class}")).collect()
}

/// What to do about a complaint that only an old compiler makes of code from a site.
pub fn advice(said: &str) -> Option<&'static str> {
    let is_too_old = said.contains("error: expected identifier before") && said.contains("(this ");
    is_too_old.then_some(
        "A `this` parameter needs GCC 14 or Clang 18: name one as `tool` under [languages.cpp] in \
         the config file.",
    )
}

/// Statements that read the arguments of a call, each after `before`, and the list of their names.
fn arguments(call: &Call, before: &str) -> (String, String) {
    let given = call.function.parameters.iter().take(call.described.arguments.len());
    let (mut statements, mut names) = (String::new(), Vec::new());
    for (place, parameter) in given.enumerate() {
        let (name, spelling) = (format!("banrye_{place}"), &parameter.spelling);
        statements += &format!("{before}{spelling} {name}{{}}; banrye::from_json({name});\n");
        names.push(name);
    }
    (statements, names.join(", "))
}

fn function(call: &Call) -> String {
    let (reading, names) = arguments(call, "");
    let name = &call.function.name;
    let made = match &call.function.class {
        Some(class) => format!("(new {class}())->{name}({names})"),
        None => format!("::{name}({names})"),
    };
    let answering = match call.changes {
        None => format!("banrye::to_json({made});"),
        Some(place) => {
            let changed = call.function.parameters.get(place).map(|parameter| &parameter.kind);
            let making = match (&call.function.returns, changed) {
                (Some(Kind::Integer(..)), Some(Kind::List(_))) => {
                    format!("banrye::keep_first({made}, banrye_{place})")
                }
                _ => made,
            };
            format!("{making};\nbanrye::to_json(banrye_{place});")
        }
    };
    format!("{reading}banrye_expect_end();\n{answering}\n")
}

fn methods(plan: &Plan) -> String {
    let listed = |call| {
        let (reading, names) = arguments(call, "banrye_expect_item(true); ");
        let open = "banrye_expect_item(true); banrye_open_list();";
        (format!("{open}\n{reading}banrye_expect_item(false);\n"), names)
    };
    let (reading, names) = listed(&plan.first);
    let mut body = format!(
        "banrye::Names banrye_names; banrye::from_json(banrye_names); banrye_open_list();\n\
         {reading}auto* banrye_object = new {}({names});\n\
         banrye_write(\"[null\");\n\
         for (std::size_t banrye_at = 1; banrye_at < banrye_names.size(); banrye_at++) {{\n\
         banrye_write(\",\");\n",
        plan.target()
    );
    for call in &plan.methods {
        let (name, (reading, names)) = (&call.function.name, listed(call));
        let made = format!("banrye_object->{name}({names})");
        let answering = match call.is_void() {
            true => format!("{made}; banrye_write(\"null\");"),
            false => format!("banrye::to_json({made});"),
        };
        body +=
            &format!("if (banrye_names[banrye_at] == {name:?}) {{\n{reading}{answering}\n}} else ");
    }
    body + "banrye_reject_input(\"the class has no such method\");\n}\nbanrye_write(\"]\");\n"
}
