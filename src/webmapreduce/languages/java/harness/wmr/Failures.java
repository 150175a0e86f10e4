package wmr;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

/** Words the report of an error, with the student's lines alone. */
final class Failures {
    private static final int MESSAGE_CHARACTERS = 2000;

    private Failures() {}

    static String report(Throwable error) {
        while (isWrapper(error) && error.getCause() != null) {
            error = error.getCause();
        }
        String message = error.getMessage() == null ? "" : error.getMessage();
        // Java also uses this error when it cannot start a thread.
        boolean memory = error instanceof OutOfMemoryError && !message.contains("native thread");
        return report(memory ? "OutOfMemory" : error.getClass().getSimpleName(), error.getStackTrace(), message);
    }

    static String report(String type, StackTraceElement[] stack, String message) {
        StringBuilder report = new StringBuilder(type.isEmpty() ? "Exception" : type).append('\n');
        for (int line : studentLines(stack)) {
            report.append(line).append(' ');
        }
        return report.append('\n').append(message, 0, Math.min(message.length(), MESSAGE_CHARACTERS)).toString();
    }

    static int[] studentLines(StackTraceElement[] stack) {
        int[] lines = new int[stack.length];
        int found = 0;
        for (StackTraceElement frame : stack) {
            if (Source.FILE.equals(frame.getFileName()) && frame.getLineNumber() > 0) {
                lines[found++] = frame.getLineNumber();
            }
        }
        return Arrays.copyOf(lines, found);
    }

    private static boolean isWrapper(Throwable error) {
        return error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError;
    }
}
