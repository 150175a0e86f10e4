// Call the student's mapper or reducer for each record or group that the task runner sends.
"use strict";
require("./globals.js");
const { readBlock, send } = require("./channel.js");
const { setSource } = require("./job.js");
const output = require("./output.js");
const program = require("./program.js");

const PROGRESS_MILLISECONDS = 250;
// V8 aborts, with no error to catch, when an array outgrows about this many items.
const MOST_VALUES = 100_000_000;
const role = process.argv[2];
const { now } = Date;
const exit = process.exit.bind(process);

let mapperOrReducer;
let mode = "fast";
let calls = 0; // within the block
let marks = [];
let reportedAt = now();
let values = []; // of the group in hand, which may span blocks

function serve() {
  for (let block; block?.kind !== "end"; ) {
    block = readBlock();
    mode = block.mode;
    calls = 0;
    output.setCareful(mode === "careful");
    handle(block);
    output.flushCounters();
    report("done");
  }
}

function handle({ kind, text }) {
  if (kind === "records") map(text);
  else if (kind === "groups" || kind === "last") call(gather(text), takeValues());
  else if (kind === "piece") gather(text);
  else if (kind === "source") setSource(text.slice(0, -1));
  else if (kind === "begin") load();
  if (kind === "begin" || kind === "end") (program.functionNamed(`${kind}Task`) ?? program.functionNamed(`${kind}_task`))?.();
}

function load() {
  program.compile().runInThisContext({ displayErrors: false });
  mapperOrReducer = program.functionNamed(role);
  if (!mapperOrReducer) throw new ReferenceError(program.missingFunction(role, program.functionNamed));
}

function map(text) {
  const lines = text.split("\n");
  for (let at = 0; at < lines.length - 1; at++) {
    const line = lines[at];
    const tab = line.indexOf("\t");
    if (tab < 0) call(line, "");
    else call(line.slice(0, tab), line.slice(tab + 1));
  }
}

// Reduces every group but the last, whose key it returns and whose values it leaves in hand.
function gather(text) {
  const fields = text.split("\n");
  let key = fields[0];
  for (let at = 0; at < fields.length - 1; at += 3) {
    if (fields[at] !== key) {
      call(key, takeValues());
      key = fields[at];
    }
    const times = +fields[at + 2];
    if (values.length + times > MOST_VALUES) fail("RangeError", [], "this key has more values than an array can hold");
    for (let left = times; left > 0; left--) values[values.length] = fields[at + 1];
  }
  return key;
}

function takeValues() {
  const taken = values;
  values = [];
  return taken;
}

function call(key, value) {
  if (mode === "careful" || now() - reportedAt > PROGRESS_MILLISECONDS) report("at");
  mapperOrReducer(key, value);
  calls++;
  if (mode === "trace") marks.push(output.emitted());
}

function report(kind) {
  output.flushPairs();
  send(kind, calls, marks.join(" "));
  marks = [];
  reportedAt = now();
}

function fail(type, lines, message) {
  report("at");
  send("error", calls, `${type}\n${lines.join(" ")}\n${message.slice(0, 2000)}`);
  exit(0);
}

try {
  serve();
} catch (error) {
  if (!(error instanceof Error)) fail("a thrown value", [], require("util").format(error));
  // Node lists the harness's files after the name of a missing module.
  const message = String(error.message).split("\nRequire stack:")[0];
  fail(/allocation failed/.test(message) ? "OutOfMemory" : error.name, program.linesOf(error), message);
}
exit(0);
