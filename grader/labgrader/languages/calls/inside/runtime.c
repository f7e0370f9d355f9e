/* Runs one script of a driver in C or C++, and writes its reports.
 *
 *   driver SCRIPT N         runs the script with that `n`
 *   driver SCRIPT - STEP    for each `n` that it reads, runs the script up to that step's end in a
 *                           process of its own, and prints its id and whether it got there
 *
 * It calls few of the library's functions, since a student's may have the same names.
 */
#define _POSIX_C_SOURCE 200809L
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "labgrader_calls.h"

#define LABGRADER_COUNTED 99

static FILE *reports;
static int step = -1, counted_step = -1;
static void flush_streams(void);

static void begin_report(const char *word) {
    flush_streams();
    fflush(stdout);
    fprintf(reports, "\n%s %s ", labgrader_mark, word);
}

static void end_report(void) {
    fputc('\n', reports);
    fflush(reports);
}

#ifdef __cplusplus
extern "C"
#endif
/* callgrind starts its count anew here. */
__attribute__((noinline)) void labgrader_count_from(void) { __asm__ volatile(""); }

void labgrader_step(void) {
    if (++step == counted_step) labgrader_count_from();
}

void labgrader_returned(void) {
    if (step == counted_step) _exit(LABGRADER_COUNTED);
    begin_report("returned");
    end_report();
}

void labgrader_begin_value(void) { begin_report("value"); }
void labgrader_end_value(void) { end_report(); }
void labgrader_sign(const char *sign) { fputs(sign, reports); }

void labgrader_text(const char *text, unsigned long length) {
    fputc('"', reports);
    for (unsigned long at = 0; at < length; at++) {
        unsigned char byte = (unsigned char)text[at];
        if (byte < ' ' || byte == '"' || byte == '\\') fprintf(reports, "\\x%02x", byte);
        else fputc(byte, reports);
    }
    fputc('"', reports);
}

void labgrader_string(const char *text, unsigned long room) {
    unsigned long length = 0;
    while (text && length < room && text[length]) length++;
    if (text) labgrader_text(text, length);
    else labgrader_sign("None");
}

void labgrader_plain(char kind, const void *value, unsigned long size) {
#define AS(type) (*(type const *)value)
#define WHOLE(sign) \
    (size == 1 ? AS(sign char) : size == 2 ? AS(sign short) : \
     size == 4 ? AS(sign int) : AS(sign long long))
    if (kind == 'b') labgrader_sign(AS(char) ? "True" : "False");
    else if (kind == 'c') labgrader_text(&AS(char), 1);
    else if (kind == 's') labgrader_string(AS(char *), ~0ul);
    else if (kind == 'p') labgrader_sign(AS(void *) ? "other('a pointer')" : "None");
    else if (kind == 'i') fprintf(reports, "%lld", WHOLE(signed));
    else if (kind == 'u') fprintf(reports, "%llu", WHOLE(unsigned));
    else if (kind == 'f' && size == 4) fprintf(reports, "single(%.9g)", (double)AS(float));
    else if (kind == 'f' && size == 8) fprintf(reports, "double(%.17g)", AS(double));
    else if (kind == 'f') fprintf(reports, "double(%.17Lg)", AS(long double));
    else labgrader_sign("other('a struct')");
}

/* `items` points to the pointer that an array decays to. An array of char is a string. */
void labgrader_items(char kind, const void *items, unsigned long size, unsigned long whole) {
    const char *first = *(const char *const *)items;
    if (kind == 'c' || !first) {
        labgrader_string(first, whole);
        return;
    }
    labgrader_sign("[");
    for (unsigned long at = 0; at < whole; at += size) {
        labgrader_plain(kind, first + at, size);
        labgrader_sign(",");
    }
    labgrader_sign("]");
}

static int number_in(const char *text) {
    int number = 0;
    sscanf(text, "%d", &number);
    return number;
}

static void count_each(labgrader_script script) {
    FILE *sizes = fdopen(dup(0), "r"), *replies = reports;
    int n, status, nothing = open("/dev/null", O_RDWR);
    dup2(nothing, 0);
    dup2(nothing, 1);
    reports = stdout;
    while (fscanf(sizes, "%d", &n) == 1) {
        pid_t child = fork();
        if (child == 0) {
            script(n);
            _exit(0);
        }
        waitpid(child, &status, 0);
        int counted = WIFEXITED(status) && WEXITSTATUS(status) == LABGRADER_COUNTED;
        fprintf(replies, "%d %d\n", (int)child, counted);
        fflush(replies);
    }
}

int main(int count, char **arguments) {
    labgrader_script script = labgrader_scripts[number_in(arguments[1])];
    reports = fdopen(dup(1), "w");
    if (count > 3) {
        counted_step = number_in(arguments[3]);
        count_each(script);
        _exit(0);
    }
    begin_report("began");
    end_report();
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    script(number_in(arguments[2]));
    begin_report("ended");
    end_report();
    return 0;
}

#ifndef __cplusplus
static void flush_streams(void) {}
#endif
