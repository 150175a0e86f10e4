class Mapper {
    int records;
    boolean hooked;

    public void beginTask() {
        Wmr.count("tasks begun");
    }

    void fail() {
        throw new IllegalStateException("boom"); // RAISES
    }

    public void map(String key, String value) throws Exception {
        records++;
        switch (key) {
            case "!words" -> {
                for (String word : value.split(" ")) Wmr.emit(word, "1");
            }
            case "!print" -> {
                System.out.println("out " + value);
                System.err.println("err");
            }
            case "!raise" -> fail();
            case "!exit" -> System.exit(0);
            case "!break" -> Wmr.emit("k", "up\ndown");
            case "!tab" -> Wmr.emit("a\tb", "v");
            case "!count" -> Wmr.count(value, 2);
            case "!param" -> Wmr.emit(value, Wmr.param(value, "none"));
            case "!source" -> Wmr.emit("source", Wmr.source());
            case "!file" -> Wmr.emit(value, new BufferedReader(new FileReader(Wmr.file(value))).readLine());
            case "!hooks" -> hooked = true;
            case "!wide" -> Wmr.emit("wide", "x".repeat(Integer.parseInt(value)));
            case "!repeat" -> {
                for (int left = Integer.parseInt(value); left > 0; left--) Wmr.emit("size", "v");
            }
            case "!busy" -> {
                long end = System.nanoTime() + Long.parseLong(value) * 1_000_000;
                while (System.nanoTime() < end) {}
            }
            case "!sleep" -> Thread.sleep(600_000);
            case "!hog" -> {
                List<byte[]> hoard = new ArrayList<>();
                while (true) hoard.add(new byte[100_000]);
            }
            case "!flood" -> {
                while (true) Wmr.emit("k", "a value of some length");
            }
            case "!shout" -> {
                while (true) System.out.println("a line of some length");
            }
            case "!spin" -> {
                while (true) {}
            }
            default -> Wmr.emit(key, value);
        }
    }

    public void endTask() {
        if (hooked) Wmr.emit("records", "" + records);
    }
}
