"""What real programs find around them: sleeps, single keys, a user, shared memory."""

import contextlib
from dataclasses import replace

import pytest

from labgrader.languages import language_named
from labgrader.languages.base import BuildContext, Bundle
from labgrader.sandbox import Isolation, Sandbox, Stop, best_isolation, why_not
from labgrader.spec.models import Task

PYTHON = """
import itertools, os, time
way = input("How? ")
for n in itertools.count():
    if way == "clear":
        os.system("clear")
    print(f"frame {n}\\n--")
    if way == "sleep":
        time.sleep(60)
"""
CPP = """
#include <chrono>
#include <cstdio>
#include <thread>
int main() {
    using namespace std::chrono;
    int done = 0;
    std::thread worker([&] { std::this_thread::sleep_for(50ms); done = 1; });
    std::this_thread::sleep_for(9s);
    worker.detach();
    for (int n = 0; done; n++) {
        auto before = steady_clock::now();
        std::this_thread::sleep_until(before + 9s);
        std::printf("%d took %d\\n", n, int((steady_clock::now() - before) / 9s));
    }
}
"""
KEYS = """
import os, termios, tty
def key():
    before = termios.tcgetattr(0)
    tty.setraw(0)
    pressed = os.read(0, 1).decode()
    termios.tcsetattr(0, termios.TCSAFLUSH, before)
    return pressed
print("".join(iter(key, "\\r")))
print("chose", key())
print("chose", key())
print("hello", input())
"""
SHARING = """
import concurrent.futures, getpass, multiprocessing as mp, os, pathlib, pwd
from multiprocessing import shared_memory

def add(count, queue):
    with count.get_lock():
        count.value += 1
    queue.put("put")

if __name__ == "__main__":
    print(getpass.getuser(), os.getlogin(), pwd.getpwuid(os.getuid()).pw_name)
    (pathlib.Path.home() / "saved").write_text("")
    spawning = mp.get_context("spawn")
    with spawning.Pool(2) as pool, concurrent.futures.ProcessPoolExecutor(2) as executor:
        print(pool.map(abs, [-1, int(input())]), executor.submit(abs, -3).result())
    count, queue = mp.Value("i", 0), mp.Queue()
    mp.Process(target=add, args=(count, queue)).start()
    print(queue.get(), count.value)
    shared_memory.SharedMemory(create=True, size=10).unlink()
"""


@pytest.fixture
def build():
    with contextlib.ExitStack() as cleanup:

        def build(name, source, isolation=None):
            if isolation and (reason := why_not(isolation)):
                pytest.skip(reason)
            language, isolation = language_named(name, {}), isolation or best_isolation()
            main = "main" + language.suffixes[0]
            task = Task.model_construct(source=(main,))
            sandbox = cleanup.enter_context(Sandbox(isolation, language.tools(isolation)))
            context = BuildContext(Bundle(main, {main: source.encode()}), task, sandbox, {})
            program = language.build(context)
            cleanup.callback(program.stop)
            return program

        yield build


@pytest.mark.parametrize("way", ["sleep", "clear"])
def test_the_first_frames_of_an_endless_animation(build, way):
    program = build("python", PYTHON)
    session = program.start()
    reply = session.send(way, frames=3)
    assert reply.frames == ("frame 0\n--\n", "frame 1\n--\n", "frame 2\n--\n")
    assert reply.status.stop is Stop.FRAMES and not reply.status.broke
    assert tuple(program.replay(session.evidence())) == session.evidence().turns


def test_endless_printing_without_a_boundary_is_one_long_frame(build):
    program = build("python", PYTHON)
    first, second = (program.start().send("neither", frames=3) for _ in range(2))
    assert first.frames == second.frames and first.status.stop is Stop.FRAMES
    assert len(first.frames) == 1 and first.frames[0].startswith("frame 0\n--\nframe 1\n")


def test_an_animation_that_ends_by_itself_goes_on_as_a_dialogue(start):
    session = start(r"printf 'a\n\033[2Jb\nMore? '; read x; echo done", frames=5)
    assert session.opening.frames == ("a\n", "b\nMore? ")
    assert session.send("no").status.exited


def test_real_sleeps_are_no_hang_while_it_keeps_drawing(start):
    drawing = start("while :; do echo x; sleep 0.02; done", frames=3, idle=0.3)
    assert drawing.status.stop is Stop.FRAMES and drawing.opening.frames[0].startswith("x\nx\n")
    assert start("echo x; sleep 9", frames=3, idle=0.2).status.stop is Stop.IDLE


def test_a_sleep_waits_for_a_thread_and_moves_the_clock_in_cpp(build):
    program = build("cpp", CPP)
    session = program.start(limits=replace(program.limits, frames=2))
    assert session.opening.frames == ("0 took 1\n", "1 took 1\n")
    assert 27 < program.skipped_sleep() < 36


def test_a_sleep_waits_for_a_thread_and_moves_the_clock_in_python(build):
    source = (
        "import threading, time\nbegan, done = time.time(), []\n"
        "threading.Timer(0.05, done.append, [1]).start()\n"
        "time.sleep(100)\nprint(done, (time.time() - began) // 100)"
    )
    assert build("python", source).start().opening.text == "[1] 1.0\n"


def test_single_keys_are_typed_as_a_person_would(build):
    session = build("python", KEYS).start()
    replies = [session.send(line).text for line in ("abc", "y", "n", "Ada")]
    assert replies == ["abc\n", "chose y\n", "chose n\n", "hello Ada\n"]


@pytest.mark.parametrize("isolation", Isolation)
def test_a_user_a_home_and_shared_memory(build, isolation):
    session = build("python", SHARING, isolation).start()
    assert (session.opening.text, session.status.stop) == (
        "student student student\n",
        Stop.WAITING,
    )
    assert session.send("-2").text == "[1, 2] 3\nput 1\n" and session.status.exited


@pytest.mark.parametrize("isolation", [Isolation.BUBBLEWRAP, Isolation.LANDLOCK])
def test_a_user_and_shared_memory_in_c(build, isolation):
    headers = "fcntl pwd semaphore stdio sys/mman unistd"
    source = "".join(f"#include <{name}.h>\n" for name in headers.split())
    source += """int main() {
        int file = shm_open("/count", O_CREAT | O_RDWR, 0600);
        ftruncate(file, 4);
        int *count = mmap(0, 4, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        sem_t *done = sem_open("/done", O_CREAT, 0600, 0);
        if (!fork()) return *count = 7, sem_post(sem_open("/done", 0));
        sem_wait(done);
        printf("%s %d %d", getpwuid(getuid())->pw_name, *count, sem_unlink("/done"));
    }"""
    assert build("c", source, isolation).start().opening.text == "student 7 0"


def test_any_tool_finds_the_user_and_dev_shm_under_bubblewrap(build):
    source = (
        "import multiprocessing, os\nos.system('whoami; ls /dev/shm; echo >/dev/shm/left')\n"
        "print(multiprocessing.Manager().list([1]))"
    )
    program = build("python", source, Isolation.BUBBLEWRAP)
    assert [program.start().opening.text for _ in range(2)] == ["student\n[1]\n"] * 2


def test_polling_for_a_key_is_waiting_in_python(build):
    source = (
        "import os, select, sys, time\nprint(*os.get_terminal_size())\nwhile True:\n"
        " while not select.select([sys.stdin], [], [], 0)[0]: time.sleep(0.05)\n print(input())"
    )
    session = build("python", source).start()
    assert [session.opening.text, *(session.send(w).text for w in "ab")] == [
        "80 24\n",
        "a\n",
        "b\n",
    ]


def test_polling_for_a_key_is_waiting_in_c(build):
    headers = "fcntl poll stdio sys/ioctl sys/select unistd"
    source = "".join(f"#include <{name}.h>\n" for name in headers.split())
    source += """
    int pressed(int way) {
        fd_set keys = {{1}};
        int count;
        if (way == 0) return select(1, &keys, 0, 0, &(struct timeval){0});
        if (way == 1) return poll(&(struct pollfd){0, POLLIN}, 1, 0);
        if (way == 2) return ioctl(0, FIONREAD, &count), count;
        fcntl(0, F_SETFL, O_NONBLOCK);
        count = getchar();
        fcntl(0, F_SETFL, 0);
        return count == EOF ? (clearerr(stdin), 0) : ungetc(count, stdin);
    }
    int main() {
        for (char line[9], way = 0; way < 4; way++) {
            while (!pressed(way)) usleep(1000);
            fputs(fgets(line, 9, stdin), stdout);
        }
    }"""
    session = build("c", source).start()
    assert [session.send(word).text for word in "abcd"] == ["a\n", "b\n", "c\n", "d\n"]


def test_a_timer_that_is_about_to_print_belongs_to_the_turn(build):
    source = (
        "from threading import Timer\n"
        "Timer(60, print).start(); Timer(0.2, print, ['soon']).start(); input()"
    )
    opening = build("python", source).start().opening
    assert (opening.text, opening.status.stop) == ("soon\n", Stop.WAITING)


def test_a_thread_that_ticks_neither_spins_nor_ends_a_turn_early(build):
    source = (
        "import threading, time\ndef tick():\n while True: time.sleep(0.1)\n"
        "threading.Thread(target=tick, daemon=True).start()\nwhile True: print(input())"
    )
    program = build("python", source)
    session = program.start(limits=replace(program.limits, idle=0.6))
    assert [session.send(word).text for word in "abc"] == ["a\n", "b\n", "c\n"]
    assert not session.paused()
