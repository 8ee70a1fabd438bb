// The warm shim for Node. warm.rs describes the protocol.
//
// The script is compiled once, as the function that Node makes of any CommonJS module, and called
// for each job. A job ends when the event loop runs dry, as the process would.
"use strict";

const fs = require("node:fs");
const { createRequire } = require("node:module");
const { Socket } = require("node:net");
const path = require("node:path");
const { Readable } = require("node:stream");
const vm = require("node:vm");
const { SharedObjects } = require("./shared_objects.cjs");

const [REQUESTS, REPLIES] = [200, 201];
const [UNSURE, UNFIT] = [-1000, -1001];
/** Thrown to unwind the script when it calls `process.exit`. */
const EXIT = Symbol("exit");

const { openSync, closeSync, readSync, writeSync, fstatSync, ftruncateSync } = fs;
const [node, , script] = process.argv;
const parameters = ["exports", "require", "module", "__filename", "__dirname"];
const source = fs.readFileSync(script, "utf8");
const main = vm.compileFunction(source, parameters, { filename: script });
const load = createRequire(script);
const request = Buffer.alloc(4096);
/** Whether the standard streams are pipes to another program. */
const IS_LIVE = fstatSync(0).isFIFO();

/**
 * @typedef {object} Job
 * @property {Set<number>} descriptors those that the script has opened and not closed
 * @property {Readable} [stdin] made on first use
 * @property {{status: number, outputSize: number, deadline: NodeJS.Timeout}} [end]
 */
/** @type {Job} */
let job = { descriptors: new Set() };

/** Like Node's stream for a file, but without a trip to the thread pool for each chunk. */
function openStdin() {
  if (IS_LIVE) {
    // A descriptor of its own, which the stream may close and make non-blocking.
    return new Socket({ fd: openSync("/proc/self/fd/0", "r"), readable: true, writable: false });
  }
  const stream = new Readable({
    read() {
      const size = Math.min(fstatSync(0).size, 65536);
      const chunk = Buffer.allocUnsafe(size);
      const length = readSync(0, chunk);
      setImmediate(() => stream.push(length > 0 && !job.end ? chunk.subarray(0, length) : null));
    },
  });
  return Object.assign(stream, { fd: 0 });
}

/**
 * Marks the moment at which the process would be gone. Callbacks that are already due still run,
 * so what they print is cut off later. If the loop stays alive, the job cannot be ended at all.
 * @param {number} status
 */
function end(status) {
  job.end ??= {
    status,
    outputSize: fstatSync(1).size,
    deadline: setTimeout(checkForTimers, 20).unref(),
  };
  if (IS_LIVE) {
    job.stdin?.destroy();
  }
}

function checkForTimers() {
  if (process.getActiveResourcesInfo().some((kind) => kind === "Timeout" || kind === "MessagePort")) {
    reply(UNFIT);
  } else {
    job.end?.deadline.refresh();
  }
}

/** Runs the script's `exit` listeners, once, and ends the job. */
function exit() {
  const listeners = job.end ? [] : process.listeners("exit");
  process.removeAllListeners("exit");
  for (const listener of listeners) {
    listener(Number(process.exitCode ?? 0));
  }
  end(Number(process.exitCode ?? 0) & 0xff);
}

/** @param {unknown} thrown */
function onUncaught(thrown) {
  if (thrown === EXIT || job.end) {
    return;
  }
  if (thrown instanceof RangeError && thrown.message.includes("call stack")) {
    end(UNSURE);
    return;
  }
  console.error(thrown);
  process.exitCode = 1;
  exit();
}

/** @param {number} status */
function reply(status) {
  writeSync(REPLIES, Int32Array.of(status, 0, 0));
}

/** Waits for a job and returns its arguments. A request arrives in one piece. */
function receive() {
  return request.toString("utf8", 4, readSync(REQUESTS, request)).split("\0").slice(0, -1);
}

function startJob() {
  process.argv = [node, script, ...receive()];
  process.exitCode = undefined;
  job = { descriptors: new Set() };
  const module = { id: ".", filename: script, exports: {} };
  const require = Object.assign(load, { main: module });
  main.call(module.exports, module.exports, require, module, script, path.dirname(script));
}

function finishJob() {
  if (process.listenerCount("beforeExit") > 1 || process.listenerCount("uncaughtException") > 1) {
    reply(UNFIT);
    return;
  }
  const cutShort = job.end;
  exit();
  if (cutShort && !IS_LIVE) {
    ftruncateSync(1, cutShort.outputSize);
  }
  clearTimeout(job.end?.deadline);
  Object.keys(load.cache).forEach((file) => delete load.cache[file]);
  job.descriptors.forEach((descriptor) => closeSync(descriptor));
  reply(shared.restore() ? (job.end?.status ?? UNSURE) : UNFIT);
  setImmediate(startJob);
}

Object.defineProperty(process, "stdin", { get: () => (job.stdin ??= openStdin()) });
process.exit = (code) => {
  process.exitCode = code ?? process.exitCode;
  exit();
  throw EXIT;
};
fs.openSync = (...parameters) => {
  const descriptor = openSync(...parameters);
  job.descriptors.add(descriptor);
  return descriptor;
};
fs.closeSync = (descriptor) => {
  if (descriptor > 2) {
    job.descriptors.delete(descriptor);
    closeSync(descriptor);
  }
};
process.on("uncaughtException", onUncaught);
process.on("beforeExit", finishJob);
process.removeAllListeners("exit");
const shared = new SharedObjects(source);
reply(0);
setImmediate(startJob);
