import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;

public class Reducer {
    public static void main(String[] arguments) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, UTF_8), 1 << 16);
        var out = new BufferedWriter(new OutputStreamWriter(System.out, UTF_8), 1 << 16);
        String line = in.readLine();
        while (line != null) {
            String prefix = line.substring(0, line.indexOf('\t') + 1);
            long total = 0;
            for (; line != null && line.startsWith(prefix); line = in.readLine()) {
                total += Long.parseLong(line, prefix.length(), line.length(), 10);
            }
            out.append(prefix).append(Long.toString(total)).append('\n');
        }
        out.flush();
    }
}
