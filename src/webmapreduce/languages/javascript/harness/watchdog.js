// V8 aborts when its heap is full, with no error to catch. The task is then run again in careful mode,
// where this thread reports that memory is running out before V8 can abort.
"use strict";
const { Worker, isMainThread, workerData } = require("worker_threads");
const { send } = require("./channel.js");

const STARTED = 0;
const CALL = 1;
const POLL_MILLISECONDS = 2;
const START_MILLISECONDS = 1000;

// Returns a function that tells the thread which call is in hand.
function start() {
  const shared = new Int32Array(new SharedArrayBuffer(8));
  const mostBytes = Number(process.env.WMR_HEAP_MIB) * 2 ** 20;
  new Worker(__filename, { workerData: { shared, mostBytes }, stdout: true, stderr: true, resourceLimits: { codeRangeSizeMb: 8 } });
  Atomics.wait(shared, STARTED, 0, START_MILLISECONDS);
  return (call) => Atomics.store(shared, CALL, call);
}

function watch({ shared, mostBytes }) {
  Atomics.store(shared, STARTED, 1);
  Atomics.notify(shared, STARTED);
  while (process.memoryUsage.rss() < mostBytes) Atomics.wait(shared, STARTED, 1, POLL_MILLISECONDS);
  send("error", Atomics.load(shared, CALL), "OutOfMemory\n\n");
}

if (isMainThread) module.exports = { start };
else watch(workerData);
