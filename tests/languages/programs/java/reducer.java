class Reducer {
    int groups;
    boolean hooked;

    public void reduce(String key, WmrIterator values) {
        groups++;
        long total = 0;
        if (key.startsWith("sum")) {
            for (String value : values) total += Long.parseLong(value);
            Wmr.emit(key, total);
        } else if (key.startsWith("one")) {
            Wmr.emit(key, values.next());
        } else if (key.startsWith("none")) {
            Wmr.emit(key, "called");
        } else if (key.equals("size")) {
            for (String value : values) total++;
            Wmr.emit(key, total);
        } else if (key.equals("raise")) {
            throw new IllegalStateException("boom"); // RAISES
        } else if (key.equals("stray")) {
            Wmr.emit("other", "v");
        } else if (key.equals("records")) {
            hooked = true;
            Wmr.count("records seen", Long.parseLong(values.next()));
        } else {
            for (String value : values) Wmr.emit(key, value);
        }
    }

    public void endTask() {
        if (hooked) Wmr.emit("groups", groups);
    }
}
