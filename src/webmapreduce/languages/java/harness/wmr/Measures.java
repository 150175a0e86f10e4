package wmr;

import java.util.HashMap;
import java.util.Map;

/** Sums counters and timers until the end of a block. */
final class Measures {
    private static final int MOST_NAMES = 1000; // so that a frame stays small, whatever a program counts

    private final Frames frames;
    private final Map<String, long[]> counters = new HashMap<>();
    private final Map<String, long[]> timers = new HashMap<>();

    Measures(Frames frames) {
        this.frames = frames;
    }

    synchronized void count(String name, long amount) {
        sums(counters, name, 1)[0] += amount;
    }

    synchronized void time(String name, long nanoseconds) {
        long[] sums = sums(timers, name, 2);
        sums[0]++;
        sums[1] += Math.max(0, nanoseconds);
    }

    synchronized void flush() {
        send("counters", counters);
        send("timers", timers);
    }

    private long[] sums(Map<String, long[]> table, String name, int columns) {
        long[] sums = table.get(name);
        if (sums == null) {
            if (table.size() == MOST_NAMES) {
                flush();
            }
            sums = new long[columns];
            table.put(name, sums);
        }
        return sums;
    }

    private void send(String kind, Map<String, long[]> table) {
        if (table.isEmpty()) {
            return;
        }
        StringBuilder text = new StringBuilder();
        for (Map.Entry<String, long[]> row : table.entrySet()) {
            for (long sum : row.getValue()) {
                text.append(sum).append('\t');
            }
            text.append(String.valueOf(row.getKey()).replace('\n', ' ')).append('\n');
        }
        table.clear();
        frames.send(kind, 0, text.toString());
    }
}
