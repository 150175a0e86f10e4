package wmr;

import java.util.Iterator;
import java.util.NoSuchElementException;

/** One key's values. They are read as they are needed, so there is only one pass. */
public final class WmrIterator implements Iterator<String>, Iterable<String> {
    final String key;
    private final Harness harness;
    private final Blocks blocks;
    private String value;
    private long repeats;
    private boolean ended;

    /** Starts the group that is next in the block. */
    WmrIterator(Harness harness, Blocks blocks) {
        this.harness = harness;
        this.blocks = blocks;
        key = blocks.key();
        readValue();
    }

    @Override
    public Iterator<String> iterator() {
        return this;
    }

    @Override
    public boolean hasNext() {
        return repeats > 0 || advance();
    }

    @Override
    public String next() {
        if (!hasNext()) {
            throw new NoSuchElementException("this key has no more values");
        }
        harness.readOn();
        repeats--;
        return value;
    }

    void skipRest() {
        while (advance()) {
            harness.readOn();
        }
        repeats = 0;
    }

    private boolean advance() {
        while (!ended && !blocks.hasMore() && blocks.kind.equals("piece")) {
            harness.nextPiece();
        }
        ended = ended || !blocks.skipSameKey();
        if (!ended) {
            readValue();
        }
        return !ended;
    }

    private void readValue() {
        value = blocks.line();
        repeats = blocks.number();
    }
}
