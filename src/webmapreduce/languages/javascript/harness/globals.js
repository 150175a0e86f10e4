// What a student's program sees.
"use strict";
const { writeAll } = require("./channel.js");
const { param, file, source } = require("./job.js");
const { emit, count } = require("./output.js");

// Node's own streams need the event loop, which never turns here. These are made on first use, to start fast.
function writeAtOnce(name, descriptor) {
  let stream;
  function write(bytes, _, done) {
    writeAll(descriptor, bytes);
    done();
  }
  Object.defineProperty(process, name, { get: () => (stream ??= new (require("stream").Writable)({ write })) });
}

writeAtOnce("stdout", 1);
writeAtOnce("stderr", 2);
// Node's console gives each write a callback, and those would pile up until memory ran out.
for (const [descriptor, names] of [[1, ["log", "info", "debug"]], [2, ["error", "warn"]]]) {
  const print = (...things) => writeAll(descriptor, Buffer.from(require("util").format(...things) + "\n"));
  for (const name of names) console[name] = print;
}
Error.stackTraceLimit = 50;
Object.assign(globalThis, { Wmr: { emit, count, param, file, source }, require, print: console.log });
