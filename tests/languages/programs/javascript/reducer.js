let groups = 0;
let hooked = false;

function reducer(key, values) {
  groups++;
  if (key.startsWith("sum")) {
    Wmr.emit(key, values.reduce((total, value) => total + Number(value), 0));
  } else if (key.startsWith("one")) {
    Wmr.emit(key, values[0]);
  } else if (key.startsWith("none")) {
    Wmr.emit(key, "called");
  } else if (key === "size") {
    Wmr.emit(key, values.length);
  } else if (key === "raise") {
    throw new Error("boom"); // RAISES
  } else if (key === "stray") {
    Wmr.emit("other", "v");
  } else if (key === "records") {
    hooked = true;
    Wmr.count("records seen", Number(values[0]));
  } else {
    for (const value of values) Wmr.emit(key, value);
  }
}

function endTask() {
  if (hooked) Wmr.emit("groups", groups);
}
