package wmr;

/** What a program calls. */
public final class Wmr {
    private Wmr() {}

    public static void emit(Object key, Object value) {
        Harness.FRAMES.emit(String.valueOf(key), String.valueOf(value));
    }

    public static void count(String name) {
        count(name, 1);
    }

    public static void count(String name, long amount) {
        Harness.MEASURES.count(name, amount);
    }

    /** For a try-with-resources statement, whose block it times. */
    public static Timer timer(String name) {
        return new Timer(name);
    }

    public static final class Timer implements AutoCloseable {
        private final String name;
        private final long start = System.nanoTime();

        private Timer(String name) {
            this.name = name;
        }

        @Override
        public void close() {
            Harness.MEASURES.time(name, System.nanoTime() - start);
        }
    }
}
