package labgrader;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Writes a driver's reports. It joins no strings with `+`, which would slow every start. */
public final class Reports {
    private static PrintStream out;
    private static String mark;

    public static void begin(String given) throws Exception {
        out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, "UTF-8");
        mark = given;
        report("began", "");
    }

    /** Threads that the student's code has left running do not hold up the end. */
    public static void end() {
        report("ended", "");
        Runtime.getRuntime().halt(0);
    }

    public static void returned() {
        report("returned", "");
    }

    public static void value(Object value) {
        StringBuilder text = new StringBuilder();
        write(value, text);
        report("value", text);
    }

    public static void raised(Throwable error, boolean expected) {
        Throwable cause = error instanceof ExceptionInInitializerError ? error.getCause() : error;
        StackTraceElement[] frames = cause.getStackTrace();
        for (int at = 0; at < Math.min(frames.length, 60); at++) {
            if (frames[at].getClassName().startsWith("java.")) continue;
            StringBuilder place = new StringBuilder().append(frames[at].getFileName());
            report("at", place.append(':').append(frames[at].getLineNumber()));
        }
        StringBuilder text = new StringBuilder();
        for (Class<?> kind = cause.getClass(); kind != Object.class; kind = kind.getSuperclass()) {
            text.append(kind.getName().replace('$', '.')).append('|');
        }
        text.append(": ").append(Objects.toString(cause.getMessage(), "").replace('\n', ' '));
        report(expected ? "raised" : "failed", text);
    }

    private static void report(String word, CharSequence text) {
        System.out.flush();
        StringBuilder line = new StringBuilder("\n").append(mark).append(' ').append(word);
        out.print(line.append(' ').append(text).append('\n'));
    }

    private static void write(Object value, StringBuilder text) {
        if (value == null || value instanceof Boolean) {
            text.append(value);
        } else if (value instanceof Float) {
            text.append("single(").append(value).append(')');
        } else if (value instanceof Number && value.getClass().getName().startsWith("java.")) {
            text.append(value);
        } else if (value instanceof CharSequence || value instanceof Character) {
            quote(value.toString(), text);
        } else if (value instanceof Optional) {
            write(((Optional<?>) value).orElse(null), text);
        } else if (value instanceof Map) {
            text.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                write(entry.getKey(), text);
                write(entry.getValue(), text.append(':'));
                text.append(',');
            }
            text.append('}');
        } else if (value instanceof Iterable) {
            text.append(value instanceof Set ? "unordered([" : "([");
            for (Object item : (Iterable<?>) value) {
                write(item, text);
                text.append(',');
            }
            text.append("])");
        } else if (value.getClass().isArray()) {
            text.append('[');
            for (int at = 0; at < Array.getLength(value); at++) {
                write(Array.get(value, at), text);
                text.append(',');
            }
            text.append(']');
        } else {
            String withoutHash = String.valueOf(value.toString()).replaceAll("@[0-9a-f]{4,8}$", "");
            quote(withoutHash, text.append("other("));
            text.append(')');
        }
    }

    private static void quote(String plain, StringBuilder text) {
        text.append('"');
        for (char sign : plain.toCharArray()) {
            if (sign >= ' ' && sign != '"' && sign != '\\') text.append(sign);
            else text.append(sign < 16 ? "\\x0" : "\\x").append(Integer.toHexString(sign));
        }
        text.append('"');
    }
}
