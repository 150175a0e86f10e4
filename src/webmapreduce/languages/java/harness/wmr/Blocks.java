package wmr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.Arrays;

/** Reads the host's blocks, and the lines of the one in hand. */
final class Blocks {
    String kind;
    String mode;
    private final DataInputStream in =
            new DataInputStream(new BufferedInputStream(new FileInputStream(Descriptors.numbered(3))));
    private byte[] data = new byte[0];
    private byte[] keyLine;
    private int position;
    private int size;

    void next() {
        try {
            kind = word();
            mode = word();
            size = Integer.parseInt(word());
            if (size > data.length) {
                data = new byte[size + size / 8];
            }
            in.readFully(data, 0, size);
            position = 0;
        } catch (IOException hostHasGone) {
            Runtime.getRuntime().halt(1);
        }
    }

    boolean hasMore() {
        return position < size;
    }

    String line() {
        int start = position;
        int end = start;
        while (data[end] != '\n') {
            end++;
        }
        position = end + 1;
        return new String(data, start, end - start, UTF_8);
    }

    long number() {
        long number = 0;
        for (byte digit; (digit = data[position++]) != '\n'; ) {
            number = number * 10 + digit - '0';
        }
        return number;
    }

    /** Reads a line, and keeps its bytes so that the group's other rows need not be decoded. */
    String key() {
        int start = position;
        String key = line();
        keyLine = Arrays.copyOfRange(data, start, position);
        return key;
    }

    boolean skipSameKey() {
        int end = position + keyLine.length;
        boolean same = end <= size && Arrays.equals(data, position, end, keyLine, 0, keyLine.length);
        if (same) {
            position = end;
        }
        return same;
    }

    private String word() throws IOException {
        StringBuilder word = new StringBuilder();
        for (int letter; (letter = in.readUnsignedByte()) > ' '; ) {
            word.append((char) letter);
        }
        return word.toString();
    }
}
