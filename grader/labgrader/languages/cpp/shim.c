/* Linked into every C++ submission.
 *
 * A program gets the lab's data files wherever it looks for them: LABGRADER_FILES holds lines of
 * "pattern<tab>path", and opening a file whose name matches a pattern opens that path instead.
 * A line with no path leaves such a file alone.
 * Such paths are written to LABGRADER_LOG.
 *
 * A check may start the program hundreds of times, so a short sleep is real only for as long as
 * another thread or process could use the time. The rest is skipped: the clocks jump ahead, and a
 * mark on the terminal tells the grader.
 *
 * Runs with the same LABGRADER_DRAW get the same random numbers. With LABGRADER_CLOCK, that goes
 * for the clocks and the process id too, since programs seed their generators with them.
 *
 * The user has an account, and with LABGRADER_SHM that folder takes the place of /dev/shm.
 *
 * The definitions are weak, so a student's own names win.
 */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <poll.h>
#include <pwd.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define WEAK __attribute__((weak))
#define LONGEST_SKIPPED_SLEEP 10
#define BILLION 1000000000LL
#define TICK 1000003
#define FIXED_READINGS 200
#define NEW_YEAR 1767225600LL /* 2026 */
#define FILLED_STACK (1 << 20)
#define MOST_EMPTY_POLLS 1000
#define SLICE 20000000
#define MOST_MARKS 20000 /* so that a silent loop of sleeps never reaches the output limit */

static void tell(const char *kind, const char *text) {
    static int told;
    const char *log = getenv("LABGRADER_LOG");
    if (!log || ++told > 20000) return;
    int file = syscall(SYS_openat, AT_FDCWD, log, O_WRONLY | O_CREAT | O_APPEND, 0644);
    if (file < 0) return;
    dprintf(file, "%s %s\n", kind, text);
    syscall(SYS_close, file);
}

static const char *redirected(const char *path, char *buffer, size_t size) {
    const char *rules = getenv("LABGRADER_FILES");
    if (!path || !rules) return path;
    const char *name = path;
    for (const char *at = path; *at; at++)
        if (*at == '/' || *at == '\\') name = at + 1;
    snprintf(buffer, size, "%s", rules);
    char *rest;
    for (char *rule = strtok_r(buffer, "\n", &rest); rule; rule = strtok_r(NULL, "\n", &rest)) {
        char *target = strchr(rule, '\t');
        if (!target) continue;
        *target++ = '\0';
        if (fnmatch(rule, name, FNM_CASEFOLD) == 0) {
            if (!*target) return path;
            tell("opened", path);
            return target;
        }
    }
    return path;
}

static FILE *open_stream(const char *function, const char *path, const char *mode) {
    char buffer[4096];
    FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, function);
    int reads = mode[0] == 'r' || (mode[0] == 'a' && strchr(mode, '+'));
    return real(reads ? redirected(path, buffer, sizeof buffer) : path, mode);
}

WEAK FILE *fopen(const char *path, const char *mode) { return open_stream("fopen", path, mode); }
WEAK FILE *fopen64(const char *path, const char *mode) { return open_stream("fopen64", path, mode); }

WEAK int open(const char *path, int flags, ...) {
    char buffer[4096];
    va_list more;
    va_start(more, flags);
    int mode = flags & O_CREAT ? va_arg(more, int) : 0;
    va_end(more);
    int reads = (flags & O_ACCMODE) != O_WRONLY && !(flags & O_TRUNC);
    if (reads) path = redirected(path, buffer, sizeof buffer);
    return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

WEAK char *getlogin(void) { return getenv("USER"); }
WEAK struct passwd *getpwuid(uid_t user) {
    static struct passwd own;
    struct passwd *(*real)(uid_t) = dlsym(RTLD_NEXT, "getpwuid");
    if (user != getuid()) return real(user);
    own = (struct passwd){getenv("USER"), "x", user, getgid(), "Student", getenv("HOME"), "/bin/sh"};
    return &own;
}

static int open_shared(const char *kind, const char *name, int flags, int mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s%s", getenv("LABGRADER_SHM") ?: "/dev/shm", kind, name + (*name == '/'));
    if (flags < 0) return syscall(SYS_unlinkat, AT_FDCWD, path, 0);
    return syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC, mode);
}

WEAK int shm_open(const char *name, int flags, mode_t mode) { return open_shared("", name, flags, mode); }
WEAK int shm_unlink(const char *name) { return open_shared("", name, -1, 0); }
WEAK int sem_unlink(const char *name) { return open_shared("sem.", name, -1, 0); }
WEAK int sem_close(sem_t *semaphore) { return 0; }
WEAK sem_t *sem_open(const char *name, int flags, ...) {
    va_list more;
    va_start(more, flags);
    int mode = flags & O_CREAT ? va_arg(more, int) : 0, value = flags & O_CREAT ? va_arg(more, int) : 0;
    va_end(more);
    int made = flags & O_CREAT ? open_shared("sem.", name, O_RDWR | O_CREAT | O_EXCL, mode) : -1;
    int file = made >= 0 || flags & O_EXCL ? made : open_shared("sem.", name, O_RDWR, 0);
    if (file < 0) return SEM_FAILED;
    syscall(SYS_ftruncate, file, sizeof(sem_t));
    sem_t *semaphore = mmap(NULL, sizeof(sem_t), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    syscall(SYS_close, file);
    if (semaphore == MAP_FAILED) return SEM_FAILED;
    if (made >= 0) sem_init(semaphore, 1, value);
    return semaphore;
}

static long long skipped; /* nanoseconds by which the clocks are ahead */
static long first_process;

__attribute__((constructor)) static void note_process(void) { first_process = syscall(SYS_getpid); }

static int is_alone(void) {
    struct stat threads; /* the folder has two links, and one for each thread */
    siginfo_t child;
    if (fstatat(AT_FDCWD, "/proc/self/task", &threads, 0) < 0) return 0;
    return threads.st_nlink <= 3 && syscall(SYS_getpid) == first_process &&
           syscall(SYS_waitid, P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT, NULL) < 0;
}

static void mark_sleep(long long nanoseconds) {
    static int marks;
    char mark[48], settings[64];
    if (marks >= MOST_MARKS || !getenv("LABGRADER_SLEEPS")) return;
    if (syscall(SYS_gettid) != first_process) return; /* a thread that ticks draws no frames */
    if (syscall(SYS_ioctl, 1, TCGETS, settings) < 0) return;
    marks++;
    syscall(SYS_write, 1, mark, snprintf(mark, sizeof mark, "\033]slept;%lld\a", nanoseconds / 1000));
}

static int rest_for(struct timespec span) {
    if (span.tv_sec < 0 || span.tv_sec > LONGEST_SKIPPED_SLEEP)
        return syscall(SYS_nanosleep, &span, NULL);
    int earlier_error = errno;
    long long left = span.tv_sec * BILLION + span.tv_nsec;
    while (left > 0 && !is_alone()) {
        struct timespec slice = {0, left < SLICE ? left : SLICE};
        syscall(SYS_nanosleep, &slice, NULL);
        left -= slice.tv_nsec;
    }
    skipped += left;
    mark_sleep(left);
    errno = earlier_error;
    return 0;
}

WEAK int nanosleep(const struct timespec *span, struct timespec *left) { return rest_for(*span); }
WEAK unsigned sleep(unsigned seconds) { return rest_for((struct timespec){seconds, 0}); }
WEAK int usleep(useconds_t micro) {
    return rest_for((struct timespec){micro / 1000000, micro % 1000000 * 1000});
}

/* A program that asks again and again whether a key has been pressed is waiting for input. It is
 * made to wait for real, so that the sandbox can see whose turn it is. */
static void note_poll(void) {
    static int empty_polls;
    struct pollfd keys = {0, POLLIN};
    struct timespec wait = {empty_polls >= MOST_EMPTY_POLLS, 0};
    empty_polls = syscall(SYS_ppoll, &keys, 1, &wait, NULL, 0) > 0 ? 0 : empty_polls + 1;
}

WEAK int select(int count, fd_set *in, fd_set *out, fd_set *odd, struct timeval *wait) {
    __typeof__(select) *real = dlsym(RTLD_NEXT, "select");
    if (count == 1 && in && !out && wait && !wait->tv_sec && !wait->tv_usec) note_poll();
    return real(count, in, out, odd, wait);
}
WEAK int poll(struct pollfd *files, nfds_t count, int wait) {
    __typeof__(poll) *real = dlsym(RTLD_NEXT, "poll");
    if (count == 1 && files->fd == 0 && !wait) note_poll();
    return real(files, count, wait);
}
/* Under other names, since C libraries declare them differently. */
WEAK int control_device(int file, int request, void *value) __asm__("ioctl");
WEAK int control_device(int file, int request, void *value) {
    if (file == 0 && request == FIONREAD) note_poll();
    return syscall(SYS_ioctl, file, request, value);
}
WEAK int control_file(int file, int request, long value) __asm__("fcntl");
WEAK int control_file(int file, int request, long value) {
    if (file == 0 && request == F_SETFL && value & O_NONBLOCK) note_poll();
    return syscall(SYS_fcntl, file, request, value);
}

static unsigned long long drawn(void) {
    static unsigned long long count;
    const char *draw = getenv("LABGRADER_DRAW");
    unsigned long long bits = (draw ? strtoull(draw, NULL, 10) : 0) * 0xD1342543DE82EF95ULL;
    bits += ++count * 0x9E3779B97F4A7C15ULL; /* SplitMix64 */
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL;
    return bits ^ bits >> 31;
}

/* std::random_device, in libstdc++ and in libc++ */
WEAK unsigned _ZNSt13random_device9_M_getvalEv(void *device) { return drawn(); }
WEAK unsigned _ZNSt3__113random_deviceclEv(void *device) { return drawn(); }
WEAK unsigned arc4random(void) { return drawn(); }
WEAK unsigned arc4random_uniform(unsigned bound) { return bound ? drawn() % bound : 0; }
WEAK ssize_t getrandom(void *buffer, size_t size, unsigned flags) {
    for (size_t at = 0; at < size; at++) ((unsigned char *)buffer)[at] = drawn();
    return size;
}
WEAK int getentropy(void *buffer, size_t size) { return getrandom(buffer, size, 0) < 0; }

WEAK pid_t getpid(void) {
    static pid_t fixed;
    if (!getenv("LABGRADER_CLOCK")) return syscall(SYS_getpid);
    return fixed ? fixed : (fixed = 300 + drawn() % 30000);
}

/* Each of the first readings moves it on by `step`. Later ones follow the real clock, so that a
 * program which works for a given time still gets that time. */
static void fix_clock(struct timespec *now, clockid_t clock, long long step) {
    static long long fixed, latest, readings;
    struct timespec real;
    syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &real);
    long long earlier = latest;
    latest = real.tv_sec * BILLION + real.tv_nsec;
    if (!readings) fixed = drawn() % (300 * 86400 * BILLION);
    fixed += ++readings <= FIXED_READINGS ? step : latest - earlier;
    long long shown = clock == CLOCK_PROCESS_CPUTIME_ID ? fixed % (1000 * BILLION) : fixed;
    *now = (struct timespec){shown / BILLION + (clock == CLOCK_REALTIME) * NEW_YEAR, shown % BILLION};
}

static int read_clock(clockid_t clock, struct timespec *now, long long step) {
    static int (*real)(clockid_t, struct timespec *), is_fixed;
    if (!real) {
        is_fixed = getenv("LABGRADER_CLOCK") != NULL;
        real = dlsym(RTLD_NEXT, "clock_gettime");
    }
    int result = real(clock, now);
    if (result == 0 && is_fixed) fix_clock(now, clock, step);
    if (result == 0 && skipped && (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC)) {
        long long ahead = now->tv_nsec + skipped;
        *now = (struct timespec){now->tv_sec + ahead / BILLION, ahead % BILLION};
    }
    return result;
}

WEAK int clock_gettime(clockid_t clock, struct timespec *now) { return read_clock(clock, now, TICK); }
WEAK int timespec_get(struct timespec *now, int base) {
    return read_clock(CLOCK_REALTIME, now, TICK) ? 0 : base;
}
/* Under another name, since its second parameter's type differs between C libraries. */
WEAK int time_of_day(struct timeval *now, void *zone) __asm__("gettimeofday");
WEAK int time_of_day(struct timeval *now, void *zone) {
    struct timespec exact;
    read_clock(CLOCK_REALTIME, &exact, TICK);
    if (now) *now = (struct timeval){exact.tv_sec, exact.tv_nsec / 1000};
    return 0;
}
WEAK clock_t clock(void) {
    struct timespec used;
    read_clock(CLOCK_PROCESS_CPUTIME_ID, &used, TICK);
    return used.tv_sec * CLOCKS_PER_SEC + used.tv_nsec / (BILLION / CLOCKS_PER_SEC);
}
/* A second passes between two readings, as it does while a person types. */
WEAK time_t time(time_t *copy) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now, BILLION);
    if (copy) *copy = now.tv_sec;
    return now.tv_sec;
}

/* With LABGRADER_FILL, a variable that was never set holds something else than it usually does. */
__attribute__((constructor)) static void fill_stack(void) {
    if (!getenv("LABGRADER_FILL")) return;
    volatile char *unused = __builtin_alloca(FILLED_STACK);
    for (int at = 0; at < FILLED_STACK; at++) unused[at] = 0x5A;
}

#ifdef COVERAGE
/* The counters are written at exit, and most runs end by the terminal being closed. */
void __gcov_dump(void);

static void save_counters(int number) {
    __gcov_dump();
    _exit(0);
}

__attribute__((constructor)) static void await_hang_up(void) { signal(SIGHUP, save_counters); }
#endif
