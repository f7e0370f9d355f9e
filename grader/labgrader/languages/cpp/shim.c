/* Linked into every C++ submission.
 *
 * A program gets the lab's data files wherever it looks for them: LABGRADER_FILES holds lines of
 * "pattern<tab>path", and opening a file whose name matches a pattern opens that path instead.
 * Such paths are written to LABGRADER_LOG.
 *
 * A check may start the program hundreds of times, so a short sleep is real only for as long as
 * another thread or process could use the time. The rest is skipped: the clocks jump ahead, and a
 * mark on the terminal tells the grader.
 *
 * The definitions are weak, so a student's own names win.
 */
#define _GNU_SOURCE
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define WEAK __attribute__((weak))
#define LONGEST_SKIPPED_SLEEP 10
#define BILLION 1000000000LL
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

static int read_clock(clockid_t clock, struct timespec *now) {
    static int (*real)(clockid_t, struct timespec *);
    if (!real) real = dlsym(RTLD_NEXT, "clock_gettime");
    int result = real(clock, now);
    if (result == 0 && skipped && (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC)) {
        long long ahead = now->tv_nsec + skipped;
        *now = (struct timespec){now->tv_sec + ahead / BILLION, ahead % BILLION};
    }
    return result;
}

WEAK int clock_gettime(clockid_t clock, struct timespec *now) { return read_clock(clock, now); }
WEAK time_t time(time_t *copy) {
    struct timespec now;
    read_clock(CLOCK_REALTIME, &now);
    if (copy) *copy = now.tv_sec;
    return now.tv_sec;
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
