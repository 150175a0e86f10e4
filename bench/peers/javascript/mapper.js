const { eachLine, write, flush } = require("./filter.js");

eachLine((line) => {
  for (const word of line.split(" ")) {
    if (word !== "") write(word + "\t1\n");
  }
});
flush();
