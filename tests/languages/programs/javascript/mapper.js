let records = 0;
let hooked = false;

function beginTask() {
  Wmr.count("tasks begun");
}

function fail() {
  throw new Error("boom"); // RAISES
}

function mapper(key, value) {
  records++;
  if (key === "!words") {
    for (const word of value.split(" ")) Wmr.emit(word, 1);
  } else if (key === "!print") {
    console.log("out", value);
    process.stderr.write("err\n");
  } else if (key === "!raise") {
    fail();
  } else if (key === "!exit") {
    process.exit(0);
  } else if (key === "!break") {
    Wmr.emit("k", "up\ndown");
  } else if (key === "!tab") {
    Wmr.emit("a\tb", "v");
  } else if (key === "!count") {
    Wmr.count(value, 2);
  } else if (key === "!param") {
    Wmr.emit(value, Wmr.param(value, "none"));
  } else if (key === "!source") {
    Wmr.emit("source", Wmr.source());
  } else if (key === "!file") {
    Wmr.emit(value, require("fs").readFileSync(Wmr.file(value), "utf8").split("\n")[0]);
  } else if (key === "!hooks") {
    hooked = true;
  } else if (key === "!wide") {
    Wmr.emit("wide", "x".repeat(Number(value)));
  } else if (key === "!repeat") {
    for (let n = 0; n < Number(value); n++) Wmr.emit("size", "v");
  } else if (key === "!busy") {
    const end = Date.now() + Number(value);
    while (Date.now() < end);
  } else if (key === "!sleep") {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600_000);
  } else if (key === "!hog") {
    const hoard = [];
    for (;;) hoard.push(new Array(100_000).fill(1));
  } else if (key === "!flood") {
    for (;;) Wmr.emit("k", "a value of some length");
  } else if (key === "!shout") {
    for (;;) console.log("a line of some length");
  } else if (key === "!spin") {
    for (;;);
  } else {
    Wmr.emit(key, value);
  }
}

function endTask() {
  if (hooked) Wmr.emit("records", records);
}
