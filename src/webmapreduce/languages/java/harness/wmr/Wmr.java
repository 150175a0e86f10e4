package wmr;

import java.util.NoSuchElementException;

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

    public static String param(String name) {
        return given("PARAM", "parameter", name);
    }

    public static String param(String name, String fallback) {
        String value = System.getenv("WMR_PARAM_" + name);
        return value == null ? fallback : value;
    }

    /** The path of a side file, which is UTF-8 and can only be read. */
    public static String file(String name) {
        return given("FILE", "side file", name);
    }

    /** The base name of the current record's file. It is empty in a reducer. */
    public static String source() {
        return Harness.source;
    }

    private static String given(String kind, String noun, String name) {
        String value = System.getenv("WMR_" + kind + "_" + name);
        if (value == null) {
            throw new NoSuchElementException("this job has no " + noun + " named \"" + name + "\"");
        }
        return value;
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
