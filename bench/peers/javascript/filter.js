// Lines from standard input, and buffered text to standard output.
const fs = require("fs");
const { StringDecoder } = require("string_decoder");

let pending = "";

exports.write = (text) => {
  pending += text;
  if (pending.length > 1 << 16) exports.flush();
};

exports.flush = () => {
  fs.writeFileSync(1, pending);
  pending = "";
};

exports.eachLine = (handle) => {
  const bytes = Buffer.alloc(1 << 16);
  const decoder = new StringDecoder();
  let rest = "";
  for (let size; (size = fs.readSync(0, bytes)) > 0; ) {
    const lines = (rest + decoder.write(bytes.subarray(0, size))).split("\n");
    rest = lines.pop();
    for (const line of lines) handle(line);
  }
  if (rest !== "") handle(rest);
};
