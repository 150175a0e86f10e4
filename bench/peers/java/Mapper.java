import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.util.StringTokenizer;

public class Mapper {
    public static void main(String[] arguments) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, UTF_8), 1 << 16);
        var out = new BufferedWriter(new OutputStreamWriter(System.out, UTF_8), 1 << 16);
        for (String line; (line = in.readLine()) != null; ) {
            var words = new StringTokenizer(line);
            while (words.hasMoreTokens()) {
                out.write(words.nextToken());
                out.write("\t1\n");
            }
        }
        out.flush();
    }
}
