import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.*;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

class Commands extends Mapper<LongWritable, Text, Text, Text> {
    int records;
    boolean hooked;

    protected void setup(Context context) {
        context.getCounter("", "tasks begun").increment(1);
    }

    void fail() {
        throw new IllegalStateException("boom"); // RAISES
    }

    void write(Context context, String key, String value) throws IOException, InterruptedException {
        context.write(new Text(key), new Text(value));
    }

    protected void map(LongWritable position, Text line, Context context) throws IOException, InterruptedException {
        String[] fields = line.toString().split("\t", 2);
        String key = fields[0];
        String value = fields.length > 1 ? fields[1] : "";
        records++;
        switch (key) {
            case "!words" -> {
                for (String word : value.split(" ")) write(context, word, "1");
            }
            case "!print" -> {
                System.out.println("out " + value);
                System.err.println("err");
            }
            case "!raise" -> fail();
            case "!exit" -> System.exit(0);
            case "!break" -> write(context, "k", "up\ndown");
            case "!tab" -> write(context, "a\tb", "v");
            case "!count" -> context.getCounter("", value).increment(2);
            case "!param" -> write(context, value, context.getConfiguration().get(value, "none"));
            case "!source" -> write(context, "source", ((FileSplit) context.getInputSplit()).getPath().getName());
            case "!file" -> write(context, value, new BufferedReader(new FileReader(Wmr.file(value))).readLine());
            case "!hooks" -> hooked = true;
            case "!wide" -> write(context, "wide", "x".repeat(Integer.parseInt(value)));
            case "!repeat" -> {
                for (int left = Integer.parseInt(value); left > 0; left--) write(context, "size", "v");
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
                while (true) write(context, "k", "a value of some length");
            }
            case "!shout" -> {
                while (true) System.out.println("a line of some length");
            }
            case "!spin" -> {
                while (true) {}
            }
            default -> write(context, key, value);
        }
    }

    protected void cleanup(Context context) throws IOException, InterruptedException {
        if (hooked) write(context, "records", "" + records);
    }
}
