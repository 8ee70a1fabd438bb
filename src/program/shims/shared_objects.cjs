// What Node's warm shim puts back after each job: globals, prototypes and standard modules.
//
// Looking at all of them would cost more than a job does, so the script's text decides which
// objects it can reach, and which of their properties it can change.
"use strict";

const { builtinModules } = require("node:module");

const { defineProperty, deleteProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;
const { is, isExtensible, keys: enumerableKeys } = Object;

const REQUIRE = /require\s*\(\s*["'`](?:node:)?([\w/]+)/g;
/** `.name =`, `.name +=`, `.name++` and the like. */
const ASSIGNMENT = /\.\s*([\p{ID_Continue}$]+)\s*(?:[-+*/%&|^?]*=(?!=)|\+\+|--)/gu;
/** Ways to change a property without naming it in such an assignment. */
const REFLECTION =
  /prototype|defineProp|__define|\bassign\b|\bfreeze\b|Reflect|(?<!\.)\bdelete\b|\b(?:[A-Z][a-z]\w+|JSON|console|fs|global|globalThis)\s*\[/;
/** Ways to reach an object without naming it. Another file's text is not known here. */
const INDIRECTION = /__proto__|PrototypeOf|\.\s*constructor|require\s*\(\s*["'`]\./;

/**
 * @param {unknown} value
 * @returns {value is object}
 */
function isObject(value) {
  return Object(value) === value;
}

/**
 * @param {PropertyDescriptor | undefined} a
 * @param {PropertyDescriptor | undefined} b
 */
function isSame(a, b) {
  return a && b ? is(a.value, b.value) && a.get === b.get && a.set === b.set : a === b;
}

/** One object's own properties as they were at the start. */
class Original {
  /**
   * @param {object} object
   * @param {PropertyKey[]} [watched] the keys that may change, if not all
   */
  constructor(object, watched) {
    this.object = object;
    this.watchesAll = !watched;
    if (!watched) {
      // Node loads some globals when they are first looked at, and that adds further keys.
      Object.getOwnPropertyDescriptors(object);
    }
    this.watched = watched ?? ownKeys(object);
    this.extensible = isExtensible(object);
    this.properties = this.watched.map((key) => getOwnPropertyDescriptor(object, key));
  }

  /** Tells whether everything could be put back. */
  restore() {
    const { object, watched, properties } = this;
    let restored = isExtensible(object) === this.extensible;
    watched.forEach((key, i) => {
      const property = properties[i];
      if (!isSame(getOwnPropertyDescriptor(object, key), property)) {
        restored &&= property ? defineProperty(object, key, property) : deleteProperty(object, key);
      }
    });
    const present = this.watchesAll ? ownKeys(object) : watched;
    if (present.length !== watched.length) {
      restored &&= present.every((key) => watched.includes(key) || deleteProperty(object, key));
    }
    return restored;
  }
}

class SharedObjects {
  /** @param {string} source */
  constructor(source) {
    const words = new Set(source.match(/[\w$]+/g));
    const indirect = INDIRECTION.test(source);
    const reflective = indirect || REFLECTION.test(source);
    const assigned = [...new Set(Array.from(source.matchAll(ASSIGNMENT), (match) => match[1]))];

    const isReachable = (/** @type {string} */ name) =>
      words.has(name) || (indirect && isObject(getOwnPropertyDescriptor(globalThis, name)?.value));
    const globals = Object.getOwnPropertyNames(globalThis).filter(isReachable);
    const required = Array.from(source.matchAll(REQUIRE), (match) => match[1]);
    const modules = required.filter((name) => builtinModules.includes(name)).map(require);
    const named = [...globals.map((name) => Reflect.get(globalThis, name)), ...modules];
    const prototypes = reflective ? named.map((object) => object?.prototype) : [];
    const objects = new Set([...named, ...prototypes].filter(isObject));
    // Node changes these itself, so only what the script assigns is put back.
    const live = [process, process.stdout, process.stderr, process.env];
    [...live, globalThis].forEach((object) => objects.delete(object));

    this.originals = [
      new Original(globalThis, reflective ? undefined : globals),
      ...Array.from(objects, (object) => new Original(object, reflective ? undefined : assigned)),
      ...live.map((object) => new Original(object, assigned)),
    ].filter((original) => original.watchesAll || original.watched.length > 0);
    this.globalKeys = new Set(enumerableKeys(globalThis));
  }

  /** Tells whether the next job finds everything as a new process would. */
  restore() {
    for (const key of enumerableKeys(globalThis)) {
      if (!this.globalKeys.has(key)) {
        deleteProperty(globalThis, key);
      }
    }
    return this.originals.every((original) => original.restore());
  }
}

module.exports = { SharedObjects };
