class Commands implements Mapper {
    int records;
    boolean hooked;

    public void beginTask(OutputCollector output, PerformanceTracker perf) {
        perf.incrementCounter("tasks begun", 1);
    }

    void fail() {
        throw new IllegalStateException("boom"); // RAISES
    }

    public void map(String file, String line, OutputCollector output, PerformanceTracker perf) throws Exception {
        String[] fields = line.split("\t", 2);
        String key = fields[0];
        String value = fields.length > 1 ? fields[1] : "";
        records++;
        switch (key) {
            case "!words" -> {
                for (String word : value.split(" ")) output.collect(word, "1");
            }
            case "!print" -> {
                System.out.println("out " + value);
                System.err.println("err");
            }
            case "!raise" -> fail();
            case "!exit" -> System.exit(0);
            case "!break" -> output.collect("k", "up\ndown");
            case "!tab" -> output.collect("a\tb", "v");
            case "!count" -> perf.incrementCounter(value, 2);
            case "!param" -> output.collect(value, Wmr.param(value, "none"));
            case "!source" -> output.collect("source", Wmr.source());
            case "!file" -> output.collect(value, new BufferedReader(new FileReader(Wmr.file(value))).readLine());
            case "!hooks" -> hooked = true;
            case "!wide" -> output.collect("wide", "x".repeat(Integer.parseInt(value)));
            case "!repeat" -> {
                for (int left = Integer.parseInt(value); left > 0; left--) output.collect("size", "v");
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
                while (true) output.collect("k", "a value of some length");
            }
            case "!shout" -> {
                while (true) System.out.println("a line of some length");
            }
            case "!spin" -> {
                while (true) {}
            }
            default -> output.collect(key, value);
        }
    }

    public void endTask(OutputCollector output, PerformanceTracker perf) {
        if (hooked) output.collect("records", "" + records);
    }
}
