import pytest

SUM = "send: [3, 4]\nexpect: {number: 7}"
READ = "a = int(input()); b = int(input())\n"
LIST = "xs = list(map(int, input('Numbers: ').split()))\n"
LOOP = "while True:\n a = int(input('Give 1-7: ')); b = int(input('Give 1-7: '))\n "
PRIMES = "n = int(input())\nps = [p for p in range(2, n + 1) if all(p % d for d in range(2, p))]\n"

RIGHT_SUMS = {
    "no prompt": READ + "print(a + b)",
    "prompt": "a = int(input('a: ')); b = int(input('b: ')); print('Sum', a + b)",
    "prompt on a line": "print('a?'); a = int(input()); print('b?'); print(a + int(input()))",
    "numbered prompts": "print(sum(int(input(f'Number {n} of 2: ')) for n in (1, 2)))",
    "prompt again": LOOP + "print(a + b)",
    "echo": READ + "print(f'{a} + {b} = {a + b}')",
    "colour": READ + "print(f'\\033[1;32m{a + b}\\033[0m')",
    "extra lines": READ + "print(a + b); print('Adder 2.1, room 104, 2 numbers')",
    "more answers": READ + "print('sum', a + b, 'product', a * b, 'mean', (a + b) / 2)",
    "decimals": READ + "print(f'{a + b:.2f}.')",
    "debugging": READ + "[print('i =', i * a) for i in range(2000)]; print(a + b)",
}


@pytest.mark.parametrize("program", RIGHT_SUMS.values(), ids=RIGHT_SUMS)
def test_a_right_number_passes_in_any_dress(expect, program):
    expect("pass", SUM, program)


@pytest.mark.parametrize(
    ("verdict", "program", "said"),
    [
        ("fail", READ + "print(a * b)", "should be 7, but it printed '12'"),
        ("fail", READ + "print(-a - b)", "-7"),
        ("fail", READ + "print(17, 7.5, 70)", "should be 7"),
        ("fail", LOOP + "print(a * b)", "'12'"),
        ("fail", READ + "print(*range(1000))", "prints the same for other input"),
        ("fail", "print(7)", "before '3' could be typed"),
        ("fail", READ + "\n" * 5 + "1 / 0", "crashed: ZeroDivisionError"),  # on line 7
        ("review", LOOP + "pass", "before the input"),
        ("review", READ + "print(7, 12, 30)", "also 12, 30"),
        ("review", READ + "print(*range(a, a * b * 2))", "other computed numbers"),
    ],
)
def test_a_number_that_is_not_the_answer_earns_nothing(expect, verdict, program, said):
    expect(verdict, SUM, program, said)


@pytest.mark.parametrize(
    ("verdict", "program"),
    [
        ("pass", "print(max(xs))"),
        ("pass", "print('The largest of', *xs, 'is', max(xs))"),
        ("pass", "print('min', min(xs), 'max', max(xs), 'median', sorted(xs)[1])"),
        ("fail", "print('The largest of', *xs, 'is', xs[-1])"),
        ("fail", "print('The largest of', *xs, 'is', min(xs))"),
        ("review", "print(*xs)"),
    ],
)
def test_an_answer_that_is_also_in_the_input(expect, verdict, program):
    expect(verdict, "send: 3 9 4\nexpect: {number: 9}", LIST + program)


def test_the_answers_to_all_scenarios_at_once_are_not_a_pass(expect):
    check = "scenarios:\n- {send: 1, expect: {number: 5}}\n- {send: 2, expect: {number: 8}}"
    expect("review", check, "input(); print('First 5'); print('Second 8')")
    expect("review", check, "n = int(input()); print(*[5, 8][:: 3 - 2 * n])", "both inputs")


def test_numbers_under_headings_are_not_one_list(expect):
    program = LIST + "print('min max mean n'); print(min(xs), max(xs), sum(xs) / 3, len(xs))"
    expect("pass", "send: 1 2 9\nexpect: {numbers: [1, 9, 4]}", program)


@pytest.mark.parametrize(
    ("verdict", "wanted", "printed"),
    [
        ("pass", "3.33", "3.3333333"),
        ("pass", "3.3333333", "3.33"),
        ("fail", "3.33", "3.3"),
        ("fail", "3.33", "3"),
        ("pass", "3.5", "3,5"),
        ("pass", "1234567", "1,234,567"),
        ("pass", "1234567.89", "1.23457e+06"),
        ("fail", "1234567", "1.23457e+06"),
        ("pass", "-4", "−4"),
        ("pass", "-4", "minus-4"),
        ("pass", "7", "6.999999999999999"),
        ("fail", str(2**70), str(2**70 + 1)),
        ("pass", "{value: 100, tolerance: 2%}", "101.9"),
        ("fail", "{value: 100, tolerance: 0.5}", "101"),
    ],
)
def test_notation_and_tolerance(expect, verdict, wanted, printed):
    expect(verdict, f"expect: {{number: {wanted}}}", f"print('It is {printed}.')")


@pytest.mark.parametrize(
    ("verdict", "program"),
    [
        ("pass", "print(*ps)"),
        ("pass", "print(f'Up to {n}: {ps} ({len(ps)} primes)')"),
        ("pass", "print(n, *ps, sep='\\n')"),
        ("pass", "[print(f'{i}. {p}') for i, p in enumerate(ps, 1)]"),
        ("pass", "print(', '.join(map(str, ps[:-1])), 'and', ps[-1])"),
        ("pass", "print(*ps[:2]); print(*ps[2:])"),
        ("pass", "[print('trying', i) for i in range(n)]; print(*ps)"),
        ("fail", "print(1, *ps)"),
        ("fail", "print(*ps, 9, sep='\\n')"),
        ("fail", "print(*range(n))"),
        ("fail", "print(*ps[::-1])"),
        ("fail", "print(*ps[1:])"),
    ],
)
def test_a_list_of_numbers(expect, verdict, program):
    expect(verdict, "send: 10\nexpect: {numbers: [2, 3, 5, 7]}", PRIMES + program)


@pytest.mark.parametrize(
    ("verdict", "program"),
    [
        ("pass", "print(*xs, 'sorted is', *sorted(xs))"),
        ("fail", "print(*xs, 'sorted is', *sorted(xs)[::-1])"),
        ("review", "import itertools; [print(*p) for p in itertools.permutations(xs)]"),
    ],
)
def test_a_list_made_of_the_input(expect, verdict, program):
    expect(verdict, "send: 5 2 8 1\nexpect: {numbers: [1, 2, 5, 8]}", LIST + program)


def test_numbers_in_any_order(expect):
    check = "send: 10\nexpect: {any_order: [5, 2, 7, 3]}"
    expect("pass", check, PRIMES + "print(*ps[::-1])")
    expect("fail", check, PRIMES + "print(*ps, 9)", "also holds 9")
    expect("fail", check, PRIMES + "print(*ps[:-1])", "7 is missing")


def test_later_steps_go_on_after_an_experiment(expect):
    check = """
        steps:
          - {send: 5, expect: {number: 5}}
          - {send: 6, expect: {number: 11, waits: }}
          - {send: ^D, expect: {number: 2, exit: 0}}
    """
    program = """
        import sys
        total = count = 0
        for line in sys.stdin:
            total, count = total + int(line), count + 1
            print('Added', int(line), 'to get', total)
        print(count)
    """
    expect("pass", check, program)


def test_fifty_lines_without_a_reply(expect):
    check = f"send: {[2] * 50}\nexpect: {{number: 100}}"
    expect("pass", check, "print(sum(int(input()) for _ in range(50)))")


def test_an_answer_that_small_changes_of_the_input_do_not_move(expect):
    check = "send: 640000\nexpect: {number: {value: 800, tolerance: 1}}"
    program = "n = int(input()); print(f'Near {n ** 0.5 * %s:.0f} after 16 steps')"
    expect("pass", check, program % 1)
    expect("fail", check, program % 2)


def test_an_answer_in_another_notation_is_told_from_its_neighbours(expect):
    check = "send: [700, 2]\nexpect: {number: 1400}"
    expect("pass", check, READ + "print(f'{a * b:,} kr in room 12'.replace(',', ' '))")


def test_one_answer_that_is_right_for_two_inputs(expect):
    check = """
        scenarios:
          - {send: 0, expect: {words: none|low, pattern: '(?s)^(?!.*row 0).'}}
          - {send: 99, expect: {words: none|high, pattern: none}}
    """
    expect("pass", check, "input(); print('There is none')")
    expect("review", check, "input(); print('Too low, too high'); print('none')")
