// The pairs and counters that a program makes, gathered into frames.
"use strict";
const { send } = require("./channel.js");
const { linesOf } = require("./program.js");

const CARRIAGE_RETURN = 13;
const LINE_FEED = 10;
const FRAME_BYTES = 1 << 17;
const SURROGATE = /\p{Surrogate}/u; // which a whole pair does not match
const NOT_UTF8 = Buffer.from([0xff]);

const frame = Buffer.allocUnsafeSlow(FRAME_BYTES);
const counters = new Map();
let size = 0;
let pending = 0;
let sent = 0;
let careful = false;

function emit(key, value) {
  if (arguments.length < 2) throw new TypeError("Wmr.emit takes a key and a value");
  if (typeof key !== "string") key = String(key);
  if (typeof value !== "string") value = typeof value === "number" ? "" + value : String(value);
  if (careful) return sendAlone(linesOf(new Error())[0] ?? 0, key, value);
  const mostBytes = 3 * (key.length + value.length) + 2;
  if (size + mostBytes > FRAME_BYTES) {
    flushPairs();
    if (mostBytes > FRAME_BYTES) return sendAlone(0, key, value);
  }
  size = put(value, put(key, size, CARRIAGE_RETURN), LINE_FEED);
  pending++;
}

// For short ASCII text, a loop is several times as fast as a call to Buffer's encoder.
function put(text, start, ending) {
  const length = text.length;
  let at = 0;
  if (length < 64) {
    for (let code; at < length && (code = text.charCodeAt(at)) < 128; at++) frame[start + at] = code;
  }
  if (at < length) at = SURROGATE.test(text) ? encode(text).copy(frame, start) : frame.write(text, start);
  frame[start + at] = ending;
  return start + at + 1;
}

// Half a surrogate pair becomes a byte that is not UTF-8, for the host to refuse. Buffer would replace it unseen.
function encode(text) {
  const pieces = text.split(SURROGATE).flatMap((piece) => [NOT_UTF8, Buffer.from(piece)]);
  return Buffer.concat(pieces.slice(1));
}

function sendAlone(line, key, value) {
  send("pair", line, encode(`${key}\r${value}\n`));
  sent++;
}

function flushPairs() {
  if (pending) send("pairs", pending, frame.subarray(0, size));
  sent += pending;
  size = pending = 0;
}

function count(name, amount = 1) {
  if (!Number.isSafeInteger(amount)) throw new TypeError("a counter's amount must be a whole number");
  name = String(name);
  counters.set(name, (counters.get(name) ?? 0) + amount);
}

function flushCounters() {
  for (const [name, amount] of counters) {
    send("counters", 0, `${BigInt(amount)}\t${name.slice(0, 1000).replaceAll("\n", " ")}\n`);
  }
  counters.clear();
}

function setCareful(on) {
  careful = on;
}

module.exports = { emit, count, flushPairs, flushCounters, setCareful, emitted: () => sent + pending };
