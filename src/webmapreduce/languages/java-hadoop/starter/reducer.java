import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.Reducer;

// reduce is called once for each distinct
// key, with all of that key's values.
public class SumReducer extends Reducer<
    Text, LongWritable, Text, LongWritable> {
  @Override
  public void reduce(Text word,
      Iterable<LongWritable> counts,
      Context context)
      throws IOException, InterruptedException {
    long total = 0;
    for (LongWritable count : counts) {
      total += count.get();
    }
    context.write(word, new LongWritable(total));
  }
}
