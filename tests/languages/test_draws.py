"""However a program seeds its generator, a draw repeats, and another draw differs."""

import pytest

PYTHON = """import os, random, secrets, time, uuid
print(random.random(), random.Random().random(), random.SystemRandom().random())
print(secrets.token_hex(4), uuid.uuid4())
random.seed(); print(random.random())
random.seed(time.time()); print(random.random())
random.seed(5); print(random.random())
"""
C = """#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
void show(unsigned seed) { srand(seed); printf("%d\\n", rand()); }
int main() {
    struct timeval now; unsigned noise;
    gettimeofday(&now, NULL); fread(&noise, 4, 1, fopen("/dev/urandom", "r"));
    show(time(0)); show(time(0)); show(clock()); show(getpid()); show(now.tv_usec); show(noise);
    show(5);
}"""
CPP = """#include <chrono>
#include <cstdio>
#include <random>
void show(unsigned seed) { printf("%lu\\n", (unsigned long) std::mt19937(seed)()); }
int main() {
    show(std::random_device()());
    show(std::chrono::system_clock::now().time_since_epoch().count());
    show(std::chrono::steady_clock::now().time_since_epoch().count());
    show(5);
}"""
JAVA = """import java.util.*;
import java.util.concurrent.*;
class A {
    static void show(Object value) { System.out.println(value); }
    public static void main(String[] args) throws Exception {
        long wide = 1L << 40;
        switch (args.length) { case 0: case 1: case 2: wide++; break; default: wide--; }
        switch (args.length) { case 0: case 1000: wide += 1000; }
        int count = 0; count += 1000;
        show(Math.random()); show(new Random().nextLong() + wide + count);
        show(ThreadLocalRandom.current().nextInt(1, 1 << 30));
        show(new java.security.SecureRandom().nextLong()); show(UUID.randomUUID());
        show(new Random(System.currentTimeMillis()).nextLong());
        show(new Random(System.nanoTime()).nextLong());
        show(new Random(new Date().getTime()).nextLong());
        List<String> letters = Arrays.asList("abcdefghijklm".split(""));
        Collections.shuffle(letters); show(String.join("", letters));
        java.util.function.DoubleSupplier chance = Math::random; show(chance.getAsDouble());
        Thread.sleep(5000); TimeUnit.SECONDS.sleep(4);
        show(new Random(5).nextLong());
    }
}"""


@pytest.mark.parametrize(
    ("language", "name", "text"),
    [("python", "a.py", PYTHON), ("c", "a.c", C), ("cpp", "a.cpp", CPP), ("java", "A.java", JAVA)],
    ids=["python", "c", "cpp", "java"],
)
def test_a_draw_repeats_and_a_fixed_seed_stays_fixed(handed_in, language, name, text):
    with handed_in(language, name, {name: text}).runner() as runner:
        first, other, again = (runner.program.start(draw=n).opening for n in (1, 2, 1))
        assert runner.program.skipped_sleep() == (9 if language == "java" else 0)
    assert first.status.exited and not first.status.code, first.text
    assert first.text == again.text
    values = list(zip(first.text.split(), other.text.split(), strict=True))
    assert [a == b for a, b in values] == [False] * (len(values) - 1) + [True]
    assert len(set(values)) == len(values)
