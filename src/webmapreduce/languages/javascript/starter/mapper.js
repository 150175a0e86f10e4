// Called once for each line of the input.
// A line with no tab arrives as the key.
function mapper(key, value) {
  for (const word of key.split(" ")) {
    if (word !== "") {
      Wmr.emit(word, 1);
    }
  }
}
