import org.apache.hadoop.io.*;
import org.apache.hadoop.mapreduce.Mapper;

// map is called once for each line of the
// input, with its position in its file.
public class WordMapper extends Mapper<
    LongWritable, Text, Text, LongWritable> {
  private final Text word = new Text();
  private final LongWritable one =
      new LongWritable(1);

  @Override
  public void map(LongWritable position,
      Text line, Context context)
      throws IOException, InterruptedException {
    var words =
        new StringTokenizer(line.toString());
    while (words.hasMoreTokens()) {
      word.set(words.nextToken());
      context.write(word, one);
    }
  }
}
