//! The plan as JSON, which the drivers for Python and JavaScript read.

use serde_json::{Map, Value, json};

use super::outline::Kind;
use super::plan::{Call, Plan};
use super::tokens::has;
use super::{NODE_CLASSES, Solution};
use crate::input::description::JsonType;

pub fn plan(solution: &Solution, plan: &Plan) -> Value {
    let takes_nodes = plan.calls().any(|call| !nodes(call).is_empty());
    let uses_nodes = takes_nodes || NODE_CLASSES.iter().any(|class| has(&solution.tokens, class));
    let described = |own: &Call| (own.function.name.clone(), call(own, uses_nodes));
    json!({
        "target": plan.target(),
        "in_class": plan.first.function.class.is_some(),
        "call": call(&plan.first, uses_nodes),
        "methods": plan.methods.iter().map(described).collect::<Map<_, _>>(),
        "uses_nodes": uses_nodes,
    })
}

fn call(call: &Call, uses_nodes: bool) -> Value {
    let nodes = nodes(call);
    // Then the answer `null` is a tree or a list with nothing in it.
    let gives_nodes = match (call.changes, &call.function.returns) {
        (Some(changed), _) => nodes.iter().any(|(place, ..)| *place == changed),
        (None, Some(kind)) => matches!(kind.innermost(), Kind::Tree | Kind::Linked),
        (None, None) => uses_nodes,
    };
    json!({
        "name": call.function.name,
        "count": call.described.arguments.len(),
        "nodes": nodes,
        "changes": call.changes,
        "void": call.is_void(),
        "gives_boolean": call.function.returns == Some(Kind::Boolean),
        "gives_integer": matches!(call.function.returns, Some(Kind::Integer(..))),
        "gives_one_node": matches!(call.function.returns, Some(Kind::Tree | Kind::Linked)),
        "gives_nodes": gives_nodes,
    })
}

/// The place of each argument with nodes, their class, and how many lists they are in.
fn nodes(call: &Call) -> Vec<(usize, &'static str, usize)> {
    let mut found = Vec::new();
    for (place, argument) in call.described.arguments.iter().enumerate() {
        let (mut holds, mut depth) = (&argument.holds, 0);
        while let JsonType::List(item) = holds {
            (holds, depth) = (item, depth + 1);
        }
        match holds {
            JsonType::Tree => found.push((place, "TreeNode", depth)),
            JsonType::Linked => found.push((place, "ListNode", depth)),
            _ => {}
        }
    }
    found
}
