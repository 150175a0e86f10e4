// Blocks from the task runner, and frames to it.
"use strict";
const { readSync, writeSync } = require("fs");

const BLOCKS = 3;
const FRAMES = 4;
const LINE_FEED = 10;

function writeAll(descriptor, bytes) {
  for (let at = 0; at < bytes.length; ) at += writeSync(descriptor, bytes, at);
}

function send(kind, number, data = "") {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  writeAll(FRAMES, Buffer.concat([Buffer.from(`${kind} ${number} ${bytes.length}\n`), bytes]));
}

function read(size) {
  const bytes = Buffer.allocUnsafe(size);
  for (let at = 0; at < size; ) {
    const count = readSync(BLOCKS, bytes, at, size - at, null);
    if (count === 0) process.exit(0);
    at += count;
  }
  return bytes;
}

function readBlock() {
  let header = "";
  for (let byte; (byte = read(1)[0]) !== LINE_FEED; ) header += String.fromCharCode(byte);
  const [kind, mode, size] = header.split(" ");
  return { kind, mode, text: read(Number(size)).toString() };
}

module.exports = { readBlock, send, writeAll };
