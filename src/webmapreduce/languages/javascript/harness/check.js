// Find the slips that need no input, before a long map phase does.
"use strict";
const { writeSync } = require("fs");
const program = require("./program.js");

function refuse(line, message) {
  writeSync(2, `${line}: ${message}\n`);
  process.exit(1);
}

try {
  program.compile();
} catch (error) {
  refuse(program.linesOf(error)[0] ?? 0, `${error.name}: ${error.message}`);
}
const role = process.argv[2];
const mentions = (name) => program.source().includes(name);
if (!mentions(role)) refuse(0, program.missingFunction(role, mentions));
