package wmr;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/** Compiles a program, and prints each error as LINE: MESSAGE. Its arguments are the role, and options for javac. */
final class Builder {
    // -proc:none, because a build runs no code but ours. -g lets a NullPointerException name the variable.
    // Inline concatenation saves each task the tens of milliseconds that invokedynamic takes to start.
    private static final List<String> OPTIONS =
            List.of("-proc:none", "-implicit:none", "-g", "-nowarn", "-XDstringConcat=inline", "-d", ".");

    private Builder() {}

    public static void main(String[] arguments) throws Exception {
        List<String> flags = List.of(arguments).subList(1, arguments.length);
        List<String> errors = build(Files.readString(Path.of(Source.FILE)), arguments[0], flags);
        for (String error : errors) {
            System.out.println(error);
        }
        Runtime.getRuntime().halt(errors.isEmpty() ? 0 : 1);
    }

    static List<String> build(String text, String role, List<String> flags) throws Exception {
        Style style = Style.chosen();
        List<String> options = new ArrayList<>(OPTIONS);
        options.addAll(flags);
        DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
        List<Source> sources = List.of(new Source(style.imports(), text));
        if (!ToolProvider.getSystemJavaCompiler().getTask(null, null, found, options, null, sources).call()) {
            return errors(found, style);
        }
        try {
            Class<?> type = style.find(role);
            Classes.constructor(type);
            Files.write(Path.of("findings.txt"), style.findings(type, role));
            return List.of();
        } catch (Style.Unfit unfit) {
            return List.of("0: " + unfit.getMessage());
        }
    }

    private static List<String> errors(DiagnosticCollector<JavaFileObject> found, Style style) {
        List<String> explained = new ArrayList<>();
        List<String> others = new ArrayList<>();
        for (Diagnostic<?> each : found.getDiagnostics()) {
            if (each.getKind() == Diagnostic.Kind.ERROR) {
                String place = Math.max(0, each.getLineNumber()) + ": ";
                String message = plain(each.getMessage(Locale.ROOT));
                String better = style.explain(message);
                if (better != null) {
                    explained.add(place + better);
                }
                others.add(place + message);
            }
        }
        if (!explained.isEmpty()) {
            return explained.subList(0, 1);
        }
        return others.isEmpty() ? List.of("0: the compiler failed.") : others;
    }

    /** On one line, and with the names that the student wrote. */
    private static String plain(String message) {
        return message.replaceAll("\\s*\\n\\s*", "; ")
                .replaceAll(" +", " ")
                .replaceAll("\\b(java\\.(lang|util|io)|org\\.apache\\.hadoop\\.(io|mapreduce)|wmr)\\.(?=[A-Z])", "");
    }
}
