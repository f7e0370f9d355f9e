package labgrader;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * What a program calls in place of the library's chance, clocks, sleeps and exit.
 *
 * Runs with the same LABGRADER_DRAW get the same random numbers. With LABGRADER_CLOCK, that goes
 * for the clocks too, since programs seed their generators with them. A short sleep is skipped:
 * the clocks jump ahead, and a mark on the terminal tells the grader.
 */
public final class World {
    private static final long MILLION = 1000000, NEW_YEAR = 1767225600000L, TICK = 1000003;
    private static final long FIXED_READINGS = 200, LONGEST_SKIPPED = 10000, MOST_MARKS = 20000;
    private static final boolean IS_FIXED = System.getenv("LABGRADER_CLOCK") != null;
    private static final boolean MARKS = System.getenv("LABGRADER_SLEEPS") != null;
    private static SplittableRandom seeds;
    private static Local shared;
    private static long fixed, latest, readings, skipped, marks;

    static { begin(System.getenv().getOrDefault("LABGRADER_DRAW", "0")); }

    static void begin(String draw) {
        seeds = new SplittableRandom(new java.math.BigInteger(draw).longValue());
        shared = new Local(seed());
        fixed = (seed() >>> 1) % (300 * 86400000L * MILLION);
        readings = skipped = marks = 0;
    }

    /** In place of ThreadLocalRandom. */
    public static final class Local extends Random {
        Local(long seed) { super(seed); }
        public static Local current() { return shared; }
        public int nextInt(int from, int to) { return (int) nextLong(from, to); }
        public long nextLong(long to) { return nextLong(0, to); }
        public long nextLong(long from, long to) { return split().nextLong(from, to); }
        public double nextDouble(double to) { return nextDouble(0, to); }
        public double nextDouble(double from, double to) { return split().nextDouble(from, to); }
        private SplittableRandom split() { return new SplittableRandom(nextLong()); }
    }

    private static synchronized long seed() { return seeds.nextLong(); }

    public static double random() { return shared.nextDouble(); }
    public static void shuffle(List<?> list) { Collections.shuffle(list, shared); }
    public static Random newRandom() { return new Random(seed()); }
    public static SplittableRandom newSplittableRandom() { return new SplittableRandom(seed()); }
    public static SecureRandom getInstanceStrong() { return newSecureRandom(); }

    public static UUID randomUUID() {
        return new UUID(seed() & ~0xF000L | 0x4000L, seed() >>> 2 | Long.MIN_VALUE);
    }

    public static SecureRandom newSecureRandom() {
        try {
            SecureRandom generator = SecureRandom.getInstance("SHA1PRNG");
            generator.setSeed(seed());
            return generator;
        } catch (NoSuchAlgorithmException absent) {
            return new SecureRandom();
        }
    }

    /** The first readings are a tick apart. Later ones follow the real clock. */
    public static synchronized long nanoTime() {
        long earlier = latest;
        latest = System.nanoTime();
        fixed += ++readings <= FIXED_READINGS ? TICK : latest - earlier;
        return (IS_FIXED ? fixed : latest) + skipped * MILLION;
    }

    public static long currentTimeMillis() {
        return IS_FIXED ? NEW_YEAR + nanoTime() / MILLION : System.currentTimeMillis() + skipped;
    }

    public static void exit(int status) {
        if (Host.current != null) throw Host.current.end(status);
        System.exit(status);
    }

    public static Date newDate() { return new Date(currentTimeMillis()); }

    public static Instant now() {
        if (IS_FIXED) return Instant.ofEpochMilli(NEW_YEAR).plusNanos(nanoTime());
        return Instant.now().plusMillis(skipped);
    }

    public static void sleep(TimeUnit unit, long span) throws InterruptedException {
        if (span > 0) sleep(unit.toMillis(span));
    }

    public static void sleep(long millis) throws InterruptedException {
        if (millis < 0 || millis > LONGEST_SKIPPED) {
            Thread.sleep(millis);
            return;
        }
        skipped += millis;
        if (++marks > MOST_MARKS || !MARKS) return;
        try {
            byte[] mark = ("\033]slept;" + millis * 1000 + "\007").getBytes();
            Host.Run run = Host.current;
            (run == null ? new FileOutputStream(FileDescriptor.out) : run.output).write(mark);
        } catch (IOException closed) {
            marks = MOST_MARKS;
        }
    }
}
