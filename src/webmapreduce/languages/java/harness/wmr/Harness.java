package wmr;

import java.util.concurrent.locks.LockSupport;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Calls the student's mapper or reducer for each record or group that the host sends. */
final class Harness implements Runnable, SignalHandler {
    static final Frames FRAMES = new Frames();
    static final Measures MEASURES = new Measures(FRAMES);
    static String source = ""; // the name of the file that the records come from
    private static final long TICK_NANOSECONDS = 250_000_000;

    private final Thread mainThread = Thread.currentThread();
    private final Blocks blocks = new Blocks();
    private final StringBuffer marks = new StringBuffer();
    private volatile boolean reportDue;
    private byte[] reserve = new byte[256 * 1024]; // given up to report that memory has run out
    private Program program;
    private boolean tracing;
    private int call; // within the block

    public static void main(String[] arguments) {
        Harness harness = new Harness();
        try {
            Signal.handle(new Signal("XCPU"), harness);
            Thread ticker = new Thread(harness);
            ticker.setDaemon(true);
            ticker.start();
            harness.serve(arguments[0]);
        } catch (Throwable error) {
            harness.reserve = null;
            harness.fail(Failures.report(error));
        }
        Runtime.getRuntime().halt(0); // whatever threads the program has left running
    }

    private void serve(String role) throws Exception {
        do {
            nextBlock();
            switch (blocks.kind) {
                case "begin" -> {
                    program = Style.chosen().load(role);
                    program.beginTask();
                }
                case "source" -> {
                    program.endFile();
                    source = blocks.line();
                    program.beginFile();
                }
                case "offset" -> program.moveTo(blocks.number());
                case "records" -> map();
                case "groups", "piece", "last" -> reduce();
                case "end" -> program.endTask();
                default -> {}
            }
            report("done");
        } while (!blocks.kind.equals("end"));
    }

    private void map() throws Exception {
        while (blocks.hasMore()) {
            beforeCall();
            program.map(blocks.line());
            afterCall();
        }
    }

    private void reduce() throws Exception {
        while (blocks.hasMore()) {
            beforeCall();
            WmrIterator values = new WmrIterator(this, blocks);
            program.reduce(values.key, values);
            values.skipRest();
            afterCall();
        }
    }

    private void beforeCall() {
        if (FRAMES.careful) {
            report("at");
        }
        readOn();
    }

    private void afterCall() {
        call++;
        if (tracing) {
            marks.append(FRAMES.emitted() + " ");
        }
    }

    /** Only a program that takes another record or value has its time limit renewed. */
    void readOn() {
        if (reportDue) {
            reportDue = false;
            report("at");
        }
    }

    /** One call of the reducer spans all the blocks of a large group. */
    void nextPiece() {
        report("done");
        nextBlock();
        beforeCall();
    }

    private void nextBlock() {
        call = 0;
        blocks.next();
        tracing = blocks.mode.equals("trace");
        FRAMES.careful = blocks.mode.equals("careful");
    }

    private synchronized void report(String kind) {
        System.out.flush();
        System.err.flush();
        FRAMES.flush();
        MEASURES.flush();
        FRAMES.send(kind, call, marks.toString());
        marks.setLength(0);
    }

    private synchronized void fail(String failure) {
        report("at");
        FRAMES.send("error", call, failure);
        Runtime.getRuntime().halt(1);
    }

    /** The ticker, which spares each call a look at the clock. */
    @Override
    public void run() {
        while (true) {
            LockSupport.parkNanos(TICK_NANOSECONDS);
            reportDue = true;
        }
    }

    @Override
    public void handle(Signal outOfTime) {
        fail(Failures.report("OutOfTime", mainThread.getStackTrace(), ""));
    }
}
