//! JavaScript: a copy of the file has a few words in front of its first line, and
//! shims/call/call.cjs after its last.

mod outline;

use anyhow::Result;
pub use outline::outline;
use serde_json::json;

use super::plan::Plan;
use super::tokens::{Token, text_at};
use super::{Files, Solution, script};

const SCRIPT: &str = "banrye_main.js";
const DRIVER: &str = include_str!("../../../shims/call/call.cjs");

/// The classes that LeetCode supplies, and their packages, which may not be installed here.
const SUPPLIED: [(&str, &str); 5] = [
    ("Deque", "@datastructures-js/deque"),
    ("MaxPriorityQueue", "@datastructures-js/priority-queue"),
    ("MinPriorityQueue", "@datastructures-js/priority-queue"),
    ("PriorityQueue", "@datastructures-js/priority-queue"),
    ("Queue", "@datastructures-js/queue"),
];

pub fn files(solution: &Solution, plan: &Plan) -> Result<Files> {
    let Solution { recipe, tokens, .. } = solution;
    let mut described = script::plan(solution, plan);
    let mut packages: Vec<_> = SUPPLIED
        .into_iter()
        .filter(|(name, _)| is_supplied(tokens, name, ["new", name]))
        .map(|(name, package)| (name, package, false))
        .collect();
    packages.extend(is_supplied(tokens, "_", ["_", "."]).then_some(("_", "lodash", true)));
    let nodes = if described["uses_nodes"] == true { "{ ListNode, TreeNode }" } else { "{}" };
    described["packages"] = json!(packages);

    // Either counts only at the very start of a file.
    let is_strict = text_at(tokens, 0).trim_matches(['"', '\'']) == "use strict";
    let text =
        recipe.text.strip_prefix("#!").map_or(recipe.text.clone(), |rest| format!("//{rest}"));
    let head = format!("{}module=banrye();", if is_strict { "'use strict';" } else { "" });
    let driver = DRIVER.split("module.exports").next().unwrap_or_default();
    let target = plan.target();
    let mut files = Files::default();
    files.add(
        SCRIPT,
        format!(
            "{head}{text}\n;module.finish({target}, {nodes});\n\
             function banrye() {{ return banryeStart({described}); }}\n{driver}"
        ),
    );
    files.compiled = vec![recipe.file.clone()];
    Ok(Files { started: Some(SCRIPT), ..files })
}

/// Whether the file has this use of a name, and never says what the name is.
fn is_supplied(tokens: &[Token], name: &str, usage: [&str; 2]) -> bool {
    let pairs = || tokens.windows(2).map(|pair| [pair[0].text, pair[1].text]);
    let declares = |[before, after]: [&str; 2]| {
        (matches!(before, "class" | "function") && after == name)
            || (before == name && matches!(after, "=" | "}"))
    };
    pairs().any(|pair| pair == usage) && !pairs().any(declares)
}
