// Calls the function, or the class, in a JavaScript file. build/driver/javascript.rs writes the
// plan, and puts this text after the user's.
//
// So it is one function, which can run before the lines above it, and it takes what it needs from
// `globalThis`, where no name of the user's hides it. The warm shim reads this text too, and has
// more to put back after each job if it finds a word of reflection.

/**
 * @typedef {object} Call
 * @property {string} name
 * @property {number} count of arguments
 * @property {[number, string, number][]} nodes the place, class and depth of those with nodes
 * @property {number | null} changes
 * @property {boolean} void
 * @property {boolean} gives_nodes
 * @property {boolean} gives_boolean then any value counts by its truth, as in `node && node.isEnd`
 *
 * @typedef {object} Plan
 * @property {Call} call the function, or the constructor
 * @property {Record<string, Call>} methods
 * @property {boolean} in_class
 * @property {boolean} uses_nodes
 * @property {[string, string, boolean][]} packages a name, its package, and whether it is all of it
 */

/**
 * Takes the standard streams, and returns what stands in for the file's `module`. It is not the
 * main one, so a `main` of the user's own that asks does not run.
 * @param {Plan} plan
 */
function banryeStart(plan) {
  "use strict";
  const { Array, Error, JSON, Map, Number, Object, RangeError, String, Symbol, process } = globalThis;
  const { readFileSync, writeFileSync } = require("node:fs");
  const FAULT = "banrye: cannot make the call: ";
  const MOST_NODES = 2_000_000;
  /** @type {any} */
  const site = globalThis;
  /** @type {Record<string, any>} */
  let nodeClasses = {};

  /** @type {(cause: string) => never} */
  const stop = (cause) => {
    writeFileSync(2, `\n${cause}\n`);
    return process.exit(1);
  };
  /** @type {(cause: unknown) => never} */
  const fail = (cause) => stop(FAULT + cause);

  /** The top level has no arguments, so its failure is no counterexample. */
  const onEarlyExit = () => {
    writeFileSync(2, `\n${FAULT}its code at the top level fails, or exits, before the call\n`);
    process.exitCode = 1;
  };

  /** @type {(values: any[], name: string, depth: number) => any} */
  const withNodes = (values, name, depth) => {
    if (depth > 0) {
      return values.map((item) => withNodes(item, name, depth - 1));
    }
    const nodes = values.map((value) => (value === null ? null : new nodeClasses[name](value)));
    let child = 1;
    for (const node of nodes) {
      for (const link of node === null ? [] : name === "TreeNode" ? ["left", "right"] : ["next"]) {
        node[link] = nodes[child++] ?? null;
      }
    }
    return nodes[0] ?? null;
  };

  /** @type {(first: any) => any[]} */
  const nodeValues = (first) => {
    const nodes = [first];
    for (const node of nodes) {
      if (nodes.length > MOST_NODES) {
        stop("the nodes of the answer form a cycle");
      }
      if (node) {
        nodes.push(...("left" in first ? [node.left, node.right] : [node.next]));
      }
    }
    while (!nodes.at(-1)) {
      nodes.pop();
    }
    return nodes.map((node) => (node ? node.val : null));
  };

  /** @type {(value: any, amongNodes: boolean) => string} */
  const encode = (value, amongNodes) => {
    if (value === null || value === undefined) {
      return amongNodes ? "[]" : "null";
    }
    if (typeof value !== "object") {
      return typeof value === "string" ? JSON.stringify(value) : String(value);
    }
    if ("val" in value) {
      return encode(nodeValues(value), false);
    }
    if (value instanceof Map || !(Symbol.iterator in value)) {
      const entries = value instanceof Map ? Array.from(value) : Object.entries(value);
      const fields = entries.map(([key, item]) => `${encode(String(key), false)}:${encode(item, false)}`);
      return `{${fields.join(",")}}`;
    }
    return `[${Array.from(value, (item) => encode(item, amongNodes)).join(",")}]`;
  };

  /** @type {(call: Call | undefined, given: any[]) => any[]} */
  const converted = (call, given) => {
    if (!call || given?.length !== call.count) {
      return fail("a call has the wrong name, or the wrong number of arguments");
    }
    try {
      for (const [place, name, depth] of call.nodes) {
        given[place] = withNodes(given[place], name, depth);
      }
    } catch (error) {
      fail(error);
    }
    return given;
  };

  /** @type {(call: Call, returned: any, given: any[]) => string} */
  const answer = (call, returned, given) => {
    const isTruth = call.gives_boolean && returned !== undefined;
    const result = call.void ? null : isTruth ? !!returned : returned;
    if (call.changes === null) {
      return encode(result, call.gives_nodes);
    }
    const changed = given[call.changes];
    if (!Number.isInteger(result) || !Array.isArray(changed)) {
      return encode(changed, call.gives_nodes);
    }
    if (result < 0 || result > changed.length) {
      stop(`it returns the length ${result} for a list of ${changed.length}`);
    }
    return encode(changed.slice(0, result), call.gives_nodes);
  };

  /** @type {(target: any) => string} */
  const banryeCall = (target) => {
    const { call, methods } = plan;
    if (Object.keys(methods).length === 0) {
      const given = converted(call, lines);
      return answer(call, plan.in_class ? new target()[call.name](...given) : target(...given), given);
    }
    const [names, lists] = lines.length === 2 ? lines : fail("a class needs two lines");
    const instance = new target(...converted(call, lists[0]));
    const answers = ["null"];
    for (let i = 1; i < names.length; i++) {
      const given = converted(methods[names[i]], lists[i]);
      answers.push(answer(methods[names[i]], instance[names[i]](...given), given));
    }
    return `[${answers.join(",")}]`;
  };

  /** @type {(target: any, classes: Record<string, any>) => void} */
  const finish = (target, classes) => {
    process.off("exit", onEarlyExit);
    nodeClasses = classes;
    try {
      writeFileSync(1, `${banryeCall(target)}\n`);
    } catch (error) {
      // The warm shim has to see a stack overflow for itself.
      if (!(error instanceof Error) || (error instanceof RangeError && error.message.includes("call stack"))) {
        throw error;
      }
      stop(String(error.stack).split("\n    at banryeCall")[0]);
    }
  };

  /** @type {any[]} */
  let lines = [];
  try {
    const written = readFileSync(0, "utf8").split("\n");
    lines = written.filter((line) => line.trim()).map((line) => JSON.parse(line));
  } catch (error) {
    fail(error);
  }
  process.stdout.write = process.stderr.write.bind(process.stderr);
  for (const [name, source, isWhole] of plan.packages) {
    site[name] = isWhole ? require(source) : require(source)[name];
  }
  if (plan.uses_nodes) {
    site.ListNode = class ListNode {
      /** @param {unknown} next */
      constructor(val = 0, next = null) {
        this.val = val;
        this.next = next;
      }
    };
    site.TreeNode = class TreeNode {
      /**
       * @param {unknown} left
       * @param {unknown} right
       */
      constructor(val = 0, left = null, right = null) {
        this.val = val;
        this.left = left;
        this.right = right;
      }
    };
  }
  process.on("exit", onEarlyExit);
  return { exports: {}, finish };
}

module.exports = banryeStart;
