package wmr;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.hadoop.io.DoubleWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.NullWritable;
import org.apache.hadoop.io.Text;

/** Turns Hadoop's types into the text that travels between programs, and back. */
final class Writables {
    private static final char REPLACEMENT = '\uFFFD';
    private static final char HALF_A_CHARACTER = '\uD800'; // which the host refuses, as it should any invalid UTF-8

    private Writables() {}

    static boolean isNumber(Class<?> type) {
        return type == IntWritable.class || type == LongWritable.class
                || type == DoubleWritable.class || type == FloatWritable.class;
    }

    static boolean travels(Class<?> type) {
        return type == Text.class || isNumber(type) || type == NullWritable.class;
    }

    static String refusal(Class<?> type) {
        return type.getSimpleName() + " cannot go from mapper to reducer, because pairs travel as text. Use Text, "
                + "IntWritable, LongWritable, FloatWritable, DoubleWritable or NullWritable. "
                + "Join several fields into one Text, and split it in the reducer.";
    }

    static String print(Object writable) {
        if (writable instanceof Text text) {
            String decoded = new String(text.getBytes(), 0, text.getLength(), UTF_8);
            boolean valid = decoded.indexOf(REPLACEMENT) < 0 || text.equals(new Text(decoded));
            return valid ? decoded : decoded.replace(REPLACEMENT, HALF_A_CHARACTER);
        }
        return writable == null || writable instanceof NullWritable ? "" : writable.toString();
    }

    /** A type that is left open, such as Writable, gets a Text. */
    static Object parse(Class<?> type, String text) {
        try {
            if (type == IntWritable.class) {
                return new IntWritable(Integer.parseInt(text));
            } else if (type == LongWritable.class) {
                return new LongWritable(Long.parseLong(text));
            } else if (type == DoubleWritable.class) {
                return new DoubleWritable(Double.parseDouble(text));
            } else if (type == FloatWritable.class) {
                return new FloatWritable(Float.parseFloat(text));
            }
        } catch (NumberFormatException unfit) {
            throw new IllegalArgumentException("it takes " + type.getSimpleName() + ", and was given \"" + text
                    + "\". A reducer's first two types must be the mapper's last two");
        }
        return type == NullWritable.class ? NullWritable.get() : new Text(text.getBytes(UTF_8));
    }
}
