package wmr;

import java.net.URI;
import java.util.regex.Pattern;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;

/** A student's source as the compiler sees it: with imports added, and every line where it was. */
final class Source extends SimpleJavaFileObject {
    /** As in the manifest. No class can have this name, so the compiler never looks for one in the file. */
    static final String FILE = "student-program.java";

    // An editor may have added a package. It is dropped, but not the comments and line breaks around it.
    private static final Pattern PACKAGE =
            Pattern.compile("\\A((?:\\s++|//.*+|/\\*(?s:.*?)\\*/)*+)package[ \\t]+[\\w.$]+[ \\t]*;");

    private final String text;

    Source(String imports, String source) {
        super(URI.create("string:///" + FILE), JavaFileObject.Kind.SOURCE);
        text = imports + PACKAGE.matcher(source).replaceFirst("$1");
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
    }

    /** A public class may have any name. */
    @Override
    public boolean isNameCompatible(String simpleName, JavaFileObject.Kind kind) {
        return kind == JavaFileObject.Kind.SOURCE && !simpleName.endsWith("-info");
    }
}
