import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;

class Commands extends Reducer<Text, Text, Text, Text> {
    int groups;
    boolean hooked;

    void write(Context context, String key, Object value) throws IOException, InterruptedException {
        context.write(new Text(key), new Text(value.toString()));
    }

    protected void reduce(Text name, Iterable<Text> values, Context context) throws IOException, InterruptedException {
        String key = name.toString();
        groups++;
        long total = 0;
        if (key.startsWith("sum")) {
            for (Text value : values) total += Long.parseLong(value.toString());
            write(context, key, total);
        } else if (key.startsWith("one")) {
            write(context, key, values.iterator().next());
        } else if (key.startsWith("none")) {
            write(context, key, "called");
        } else if (key.equals("size")) {
            for (Text value : values) total++;
            write(context, key, total);
        } else if (key.equals("raise")) {
            throw new IllegalStateException("boom"); // RAISES
        } else if (key.equals("stray")) {
            write(context, "other", "v");
        } else if (key.equals("records")) {
            hooked = true;
            context.getCounter("", "records seen").increment(Long.parseLong(values.iterator().next().toString()));
        } else {
            for (Text value : values) write(context, key, value);
        }
    }

    protected void cleanup(Context context) throws IOException, InterruptedException {
        if (hooked) write(context, "groups", groups);
    }
}
