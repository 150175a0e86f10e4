// The student's program: compiling it, finding its functions, and finding its lines in an error.
"use strict";
const { readFileSync } = require("fs");
const vm = require("vm");

const SOURCE_FILE = "program.js";
// The first line of a syntax error's stack, and a frame of any other error's.
const SYNTAX_PLACE = /^program\.js:(\d+)\n/;
const FRAME_PLACE = /^ +at (?:.*\()?program\.js:(\d+):\d+/gm;

const source = () => readFileSync(SOURCE_FILE, "utf8");

// A script, unlike a module, is in sloppy mode and declares its functions globally.
const compile = () => new vm.Script(source(), { filename: SOURCE_FILE });

// Evaluating the name also finds a `let` or a `const`, which is no property of the global object.
function functionNamed(name) {
  const found = vm.runInThisContext(`typeof ${name} === "function" ? ${name} : null`);
  if (found?.[Symbol.toStringTag]) {
    throw new TypeError(`${name} must be a plain function, not async or a generator`);
  }
  return found;
}

function missingFunction(role, has) {
  const other = role === "mapper" ? "reducer" : "mapper";
  return `it has no function named "${role}".` + (has(other) ? ` It has "${other}": are the two swapped?` : "");
}

// Innermost first.
function linesOf(error) {
  const stack = String(error?.stack);
  const syntax = SYNTAX_PLACE.exec(stack);
  return (syntax ? [syntax] : [...stack.matchAll(FRAME_PLACE)]).map((match) => match[1]);
}

module.exports = { source, compile, functionNamed, missingFunction, linesOf };
