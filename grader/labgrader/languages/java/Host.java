package labgrader;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Runs one program again and again in the same JVM, with its classes loaded anew each time.
 *
 * The arguments are the folder of the classes, the main class, and the program's own. A typed line
 * that starts with NUL ends the run and starts the next, with the rest of the line as its draw.
 * The host answers that line with the mark `again`, and marks the end of a run with its status.
 */
public final class Host {
    private static final long LARGEST_HEAP = 96 << 20, PATIENCE = 500;
    private static final InputStream KEYBOARD = new FileInputStream(FileDescriptor.in);
    private static final OutputStream SCREEN = new FileOutputStream(FileDescriptor.out);
    static Run current;

    public static void main(String[] arguments) throws Exception {
        for (;;) {
            Run run = current = new Run(arguments);
            System.setIn(new BufferedInputStream(run.input));
            System.setOut(new PrintStream(new BufferedOutputStream(run.output), true));
            System.setErr(new PrintStream(new BufferedOutputStream(run.output), true));
            run.start();
            synchronized (run.over) {
                while (!run.isOver) run.over.wait();
            }
            run.join(PATIENCE);
            if (run.isAlive() || Runtime.getRuntime().totalMemory() > LARGEST_HEAP) {
                if (run.nextDraw != null) mark("no-more");
                Runtime.getRuntime().halt(run.status);
            }
            if (run.nextDraw == null) mark("ended;" + (run.status & 255));
            byte[] line = new byte[4096];
            while (run.nextDraw == null) run.nextDraw = drawIn(line, 0, KEYBOARD.read(line));
            World.begin(run.nextDraw);
            mark("again");
        }
    }

    private static void mark(String text) throws IOException {
        SCREEN.write(("\033]" + text + "\007").getBytes());
    }

    private static String drawIn(byte[] line, int from, int count) {
        return count > 1 && line[from] == 0 ? new String(line, from + 1, count - 2) : null;
    }

    /** Thrown through a run that is over. Nothing that it then does is seen. */
    private static final class Over extends Error {}

    static final class Run extends Thread {
        private final Object over = new Object();
        private final String[] arguments;
        private volatile boolean isOver;
        private volatile String nextDraw;
        private volatile int status;

        private final InputStream input = new InputStream() {
            @Override public int read(byte[] into, int from, int most) throws IOException {
                if (isOver) throw new Over();
                int count = KEYBOARD.read(into, from, most);
                if ((nextDraw = drawIn(into, from, count)) != null) throw end(0);
                return count;
            }

            @Override public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 255;
            }

            @Override public int available() throws IOException { return KEYBOARD.available(); }
        };

        final OutputStream output = new OutputStream() {
            @Override public void write(byte[] bytes, int from, int count) throws IOException {
                if (!isOver) SCREEN.write(bytes, from, count);
            }

            @Override public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }
        };

        Run(String[] arguments) {
            super("main");
            this.arguments = arguments;
        }

        Error end(int code) {
            synchronized (over) {
                if (!isOver) status = code;
                isOver = true;
                over.notifyAll();
            }
            return new Over();
        }

        @Override public void run() {
            int code = 1;
            try {
                Class<?> program = new Loader(arguments[0]).loadClass(arguments[1]);
                Method main = program.getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) Arrays.copyOfRange(arguments, 2, arguments.length));
                code = 0;
            } catch (InvocationTargetException thrown) {
                report(thrown.getCause());
            } catch (Throwable thrown) {
                report(thrown);
            } finally {
                end(code);
            }
        }

        /** As the JVM reports what nothing has caught, without the frames that called main. */
        private void report(Throwable thrown) {
            Throwable each = thrown;
            for (int depth = 0; each != null && depth < 20; depth++, each = each.getCause()) {
                StackTraceElement[] frames = each.getStackTrace();
                int kept = frames.length;
                while (kept > 0 && frames[kept - 1].getClassName().matches(CALLERS)) kept--;
                each.setStackTrace(Arrays.copyOf(frames, kept));
            }
            System.err.print("Exception in thread \"main\" ");
            thrown.printStackTrace();
        }
    }

    private static final String CALLERS = "(labgrader|java\\.lang|jdk\\.internal|sun)\\..*";

    private static final class Loader extends ClassLoader {
        private final String folder;

        Loader(String folder) { this.folder = folder; }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            String path = folder + "/" + name.replace('.', '/') + ".class";
            try (InputStream file = new FileInputStream(path)) {
                byte[] code = new byte[file.available()];
                new java.io.DataInputStream(file).readFully(code);
                return defineClass(name, code, 0, code.length);
            } catch (IOException missing) {
                throw new ClassNotFoundException(name);
            }
        }
    }
}
