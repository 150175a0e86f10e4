package wmr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;

/** Writes frames to the host, gathering pairs into large ones. A program may emit from several threads. */
final class Frames {
    private static final int MOST_BYTES_PER_CHAR = 3;

    boolean careful;
    private final FileOutputStream out = new FileOutputStream(Descriptors.numbered(4));
    private final byte[] pairs = new byte[128 * 1024];
    private int size;
    private int waiting;
    private long sent;

    synchronized void emit(String key, String value) {
        long room = MOST_BYTES_PER_CHAR * ((long) key.length() + value.length()) + 2;
        if (careful || room > pairs.length - size) {
            flush();
            if (careful || room > pairs.length) {
                sendAlone(key, value);
                return;
            }
        }
        size = put(value, '\n', put(key, '\r', size));
        waiting++;
    }

    synchronized long emitted() {
        return sent + waiting;
    }

    synchronized void flush() {
        if (waiting > 0) {
            write("pairs", waiting, pairs, size);
            sent += waiting;
            waiting = size = 0;
        }
    }

    synchronized void send(String kind, int number, String text) {
        byte[] data = encode(text);
        write(kind, number, data, data.length);
    }

    private void sendAlone(String key, String value) {
        int[] lines = Failures.studentLines(new Throwable().getStackTrace());
        send("pair", lines.length > 0 ? lines[0] : 0, key + '\r' + value + '\n');
        sent++;
    }

    /** Returns where the next field goes. ASCII is copied with no array made for it. */
    private int put(String text, char ending, int start) {
        int length = text.length();
        int bits = 0;
        for (int i = 0; i < length; i++) {
            char letter = text.charAt(i);
            bits |= letter;
            pairs[start + i] = (byte) letter;
        }
        if (bits > 0x7f) {
            byte[] encoded = encode(text);
            length = encoded.length;
            System.arraycopy(encoded, 0, pairs, start, length);
        }
        pairs[start + length] = (byte) ending;
        return start + length + 1;
    }

    /** Half a surrogate pair becomes a byte that is not UTF-8, for the host to refuse. getBytes would make it "?". */
    private static byte[] encode(String text) {
        if (!hasSurrogate(text)) {
            return text.getBytes(UTF_8);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int point : text.codePoints().toArray()) {
            boolean half = Character.getType(point) == Character.SURROGATE;
            bytes.writeBytes(half ? new byte[] {(byte) 0xff} : Character.toString(point).getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    private static boolean hasSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return true;
            }
        }
        return false;
    }

    private void write(String kind, int number, byte[] data, int length) {
        try {
            out.write((kind + " " + number + " " + length + "\n").getBytes(UTF_8));
            out.write(data, 0, length);
        } catch (IOException hostHasGone) {
            Runtime.getRuntime().halt(1);
        }
    }
}
