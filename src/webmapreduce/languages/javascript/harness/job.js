// What the job tells a program: its parameters, its side files, and the file that a record came from.
"use strict";

const variables = { ...process.env }; // a copy is much faster to read
let sourceName = "";

function missing(what, name) {
  throw new Error(`this job has no ${what} named "${name}"`);
}

function param(name, fallback) {
  return variables[`WMR_PARAM_${name}`] ?? (arguments.length > 1 ? fallback : missing("parameter", name));
}

function file(name) {
  return variables[`WMR_FILE_${name}`] ?? missing("side file", name);
}

function setSource(name) {
  sourceName = name;
}

module.exports = { param, file, source: () => sourceName, setSource };
