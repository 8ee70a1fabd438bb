//! Python: a script imports what the site supplies, and shims/call/banrye_call.py then runs the
//! user's file, as it is, among those names.

mod outline;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;

use anyhow::{Result, ensure};
pub use outline::outline;

use super::outline::words_of;
use super::plan::Plan;
use super::tokens::text_at;
use super::{Files, Solution, script};
use crate::input::description::JsonType;
use crate::program::Ending;
use crate::program::build::cache::Key;
use crate::program::build::tool;

const SCRIPT: &str = "banrye_main.py";
const DRIVER: &str = "banrye_call.py";

/// LeetCode imports these, and all that is in them. A later one wins a name.
const MODULES: &str = "typing string re datetime collections heapq bisect copy math random \
                       statistics itertools functools operator io sys json";

/// LeetCode has these too, from a package that may not be installed here.
const SORTED_CONTAINERS: [&str; 4] = ["SortedDict", "SortedKeyList", "SortedList", "SortedSet"];

/// LeetCode's. Programmers, where the function is always named `solution`, keeps Python's own.
const RECURSION_LIMIT: u32 = 550_000;

/// Prints each module among its arguments, with those of its names that hide no built-in.
const LIST_NAMES: &str = "\
import builtins, sys
for module in sys.argv[1:]:
    names = {}
    exec(f'from {module} import *', names)
    print(module, *(name for name in names if not hasattr(builtins, name)))";

/// The driver keeps no state, so a warm process may load it once. An `import` statement would make
/// the warm shim start from a fork each time, as it does for any module that it cannot reset.
const START: &str = "getattr(__builtins__, '__import__')('banrye_call').run";

pub fn files(solution: &Solution, plan: &Plan) -> Result<Files> {
    let (recipe, signature) = (solution.recipe, &plan.first.described);
    let mut described = script::plan(solution, plan);
    described["file"] = recipe.file.as_str().into();
    described["recursion_limit"] = (signature.name != "solution").then_some(RECURSION_LIMIT).into();
    let literal = serde_json::to_string(&described.to_string())?;
    let mut script = format!("{}{START}(globals(), {literal})\n", imports(solution)?);

    // The rest never runs. The warm shim reads it to learn what to load and what to reset.
    script += "import functools as _, json as _, numbers as _, typing as _\n";
    let mut arguments = plan.calls().flat_map(|call| &call.described.arguments);
    if arguments.any(|argument| has_text(&argument.holds)) {
        script += "input()\n";
    }
    // Only the start of a file may import from `__future__`.
    script += &recipe.text.replace("__future__", "typing");

    let mut files = Files::default();
    files.add(DRIVER, include_str!("../../../shims/call/banrye_call.py"));
    files.add(SCRIPT, script);
    files.compiled = vec![recipe.file.clone(), DRIVER.into(), SCRIPT.into()];
    Ok(Files { started: Some(SCRIPT), ..files })
}

fn has_text(holds: &JsonType) -> bool {
    match holds {
        JsonType::List(item) => has_text(item),
        JsonType::Tuple(places) => places.iter().any(has_text),
        _ => *holds == JsonType::Text,
    }
}

/// Statements that import each word of the file that the site supplies. Importing all of them would
/// cost more than a small case does.
fn imports(solution: &Solution) -> Result<String> {
    let exports = exports(solution)?;
    let mut statements = BTreeMap::new();
    for (module, names) in exports.lines().filter_map(|line| line.split_once(' ')) {
        statements
            .extend(names.split(' ').map(|name| (name, format!("from {module} import {name}"))));
    }
    let tokens = &solution.tokens;
    // `random.choice(a)` means the module, and `random()` the function in it.
    let is_used =
        |name: &str, mark| tokens.windows(2).any(|two| [two[0].text, two[1].text] == [name, mark]);
    for module in MODULES.split_whitespace().filter(|module| is_used(module, ".")) {
        statements.insert(module, format!("import {module}"));
    }
    for name in SORTED_CONTAINERS.into_iter().filter(|name| !is_defined(solution, name)) {
        statements.insert(name, format!("from sortedcontainers import {name}"));
    }
    // The expressions in an f-string are words too.
    let mut words = words_of(tokens);
    for pair in tokens.windows(2).filter(|pair| matches!(pair[0].text, "f" | "rf" | "fr")) {
        words.extend(crate::program::lexer::words(pair[1].text).map(str::to_owned));
    }
    statements.retain(|name, _| words.contains(*name));
    Ok(statements.into_values().map(|statement| statement + "\n").collect())
}

fn is_defined(solution: &Solution, name: &str) -> bool {
    outline::lines(&solution.recipe.text, &solution.tokens).iter().any(|line| {
        matches!(text_at(line.tokens, 0), "class" | "from") && super::tokens::has(line.tokens, name)
    })
}

/// What [`LIST_NAMES`] prints, which depends on the version of Python.
fn exports(solution: &Solution) -> Result<String> {
    const NAMES: &str = "names";
    let Solution { recipe, compiler, .. } = solution;
    let mut command = vec![compiler.as_os_str().to_owned()];
    command.extend(["-I", "-S", "-c", LIST_NAMES].map(OsString::from));
    command.extend(MODULES.split_whitespace().map(OsString::from));
    let entry =
        recipe.cache.entry(Key::new(NAMES).add_tool(compiler).add_all(&command), |folder| {
            let listed = tool::run(command.clone(), folder, &recipe.language.env)?;
            ensure!(
                listed.ending == Ending::Success,
                "{} cannot list its modules",
                compiler.display()
            );
            Ok(fs::write(folder.join(NAMES), listed.stdout)?)
        })?;
    Ok(fs::read_to_string(entry.folder.join(NAMES))?)
}
