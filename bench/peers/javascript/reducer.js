const { eachLine, write, flush } = require("./filter.js");

let current = null;
let total = 0;

function finish() {
  if (current !== null) write(`${current}\t${total}\n`);
}

eachLine((line) => {
  const tab = line.indexOf("\t");
  const word = line.slice(0, tab);
  if (word !== current) {
    finish();
    current = word;
    total = 0;
  }
  total += Number(line.slice(tab + 1));
});
finish();
flush();
