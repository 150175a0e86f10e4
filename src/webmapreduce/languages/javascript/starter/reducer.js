// Called once for each distinct key, with
// all of that key's values, as strings.
function reducer(key, values) {
  let total = 0;
  for (const value of values) {
    total += Number(value);
  }
  Wmr.emit(key, total);
}
