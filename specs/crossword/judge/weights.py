"""The judges of word_weight/2 and require_min_weight/3."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from string import ascii_uppercase
from typing import Annotated

from pydantic import AfterValidator

from labgrader.api import Evidence, Fail, Review, Spec, Trial, judge, prolog

from .asking import (
    PROBE_LIMIT,
    SUITS,
    QueryRun,
    Words,
    definition_of,
    listed,
    word_form_for,
)

WEIGHT, FILTER = "word_weight/2", "require_min_weight/3"
_FEW, _MANY = 5, 50  # heavy words
_ONE_WEIGHT = "wrap_predicate(word_weight(_, _), first, _Goal, once(_Goal))"
_CLAUSES = (
    "findall(_Name-_Body, (current_predicate(_Name, _Head), "
    r"\+ predicate_property(_Head, imported_from(_)), \+ predicate_property(_Head, foreign), "
    r"\+ predicate_property(_Head, multifile), clause(_Head, _Body), _Body \== true), Clauses)"
)


def _whole_alphabet(table: dict[int, str]) -> dict[int, str]:
    if sorted("".join(table.values())) != list(ascii_uppercase):
        raise ValueError("each of the letters A-Z should stand there once")
    return table


Table = Annotated[dict[int, str], AfterValidator(_whole_alphabet)]


def weight_by(table: dict[int, str], word: str) -> int:
    return sum(weight for letter in word for weight, letters in table.items() if letter in letters)


def _weighing(word: str) -> str:
    return f'word_weight("{word}", W)'


def _weight_probe(run: QueryRun) -> int:
    response = run.ask(_weighing("KTH"), limit=PROBE_LIMIT)
    weight = response.answers[0].values["W"] if response.answers else None
    return SUITS if weight == 10 else 2 if weight else int(bool(response.problem))


def own_weights(trial: Trial, words: Sequence[str]) -> dict[str, int]:
    """Each word's weight by the program's word_weight/2, so that a wrong table is one fault.

    Words that it cannot weigh are left out, and it is a fail if those are most of them.
    """
    form, weights, unweighed = word_form_for(trial, _weight_probe), {}, []
    run = QueryRun(trial, form)
    for word in dict.fromkeys(words):
        response = run.ask(_weighing(word), limit=PROBE_LIMIT)
        weight = response.answers[0].values["W"] if response.answers else None
        if isinstance(weight, int):
            weights[word] = weight
        else:
            unweighed.append(word)
        if response.problem:
            break
    if response.problem or len(unweighed) >= len(weights):
        run, word = QueryRun(trial, form), unweighed[-1]
        run.answers(WEIGHT, _weighing(word), limit=PROBE_LIMIT)
        run.fail(WEIGHT, f"{WEIGHT} gives no whole number for {word}.", "no weight")
    return weights


def has_one_weight(trial: Trial, words: Sequence[str]) -> bool:
    """Whether word_weight/2 gives each word one answer, right or wrong."""
    run = QueryRun(trial, word_form_for(trial, _weight_probe))
    return all(len(run.ask(_weighing(word), 2, PROBE_LIMIT).answers) == 1 for word in words)


class Weighing(Spec):
    letters: Table
    """For each weight, its letters."""
    words: Words
    """Tried besides each letter alone."""


@judge
def weighs(trial: Trial, weighing: Weighing) -> None:
    """word_weight/2 has exactly one answer, the sum of the letters' weights."""
    form = word_form_for(trial, _weight_probe)
    # A letter is tried between two others, since the handout has no word shorter than three.
    for word in (*weighing.words[:2], *(f"A{c}A" for c in ascii_uppercase), *weighing.words[2:]):
        run, right = QueryRun(trial, form), weight_by(weighing.letters, word)
        answers = run.answers(WEIGHT, _weighing(word), 2, PROBE_LIMIT)
        if not answers:
            run.fail(
                WEIGHT, f"{WEIGHT} has no answer for {word}, which weighs {right}.", "no weight"
            )
        if answers[0].values["W"] != right:
            terms = " + ".join(str(weight_by(weighing.letters, letter)) for letter in word)
            summary = f"{WEIGHT} gives {answers[0]} for {word}, which weighs {terms} = {right}."
            run.fail(WEIGHT, summary, "wrong weight")
        if answers[1:]:
            summary = f"{WEIGHT} gives a second answer for {word}, {answers[1]}."
            run.fail(WEIGHT, summary, "more than one answer")


def _filtering(words: Sequence[str], least: int) -> str:
    return f"require_min_weight({listed(words)}, {least}, Fewer)"


def _kept(answer: prolog.Answer) -> Counter[str] | None:
    """The words of an answer, or None if it is no list of words."""
    fewer = answer.values["Fewer"]
    words = list(map(prolog.text_of, fewer)) if isinstance(fewer, tuple) else [None]
    return Counter(filter(None, words)) if all(words) else None


def _filter_probe(run: QueryRun) -> int:
    response = run.ask(_filtering(["LASSE", "KTH"], 10), limit=PROBE_LIMIT)
    kept = _kept(response.answers[0]) if response.answers else None
    return SUITS if kept == Counter(["KTH"]) else 2 if kept else int(not response.problem)


def _require_kept(
    run: QueryRun,
    answers: Sequence[prolog.Answer],
    given: Sequence[str],
    weights: dict[str, int],
    least: int,
) -> None:
    kept = _kept(answers[0]) if answers else None
    right = Counter(word for word in given if weights[word] >= least)
    opening = f"Asked for words of at least weight {least}, {FILTER}"
    if kept is None:
        what = f"gives {answers[0]}, which is no list of words" if answers else "has no answer"
        run.fail(FILTER, f"{opening} {what}.", "no list of words")
    for word in right - kept:
        summary = f"{opening} drops {word}, which weighs {weights[word]}."
        run.fail(FILTER, summary, "drops a heavy word")
    for word in kept - right:
        why = f"which weighs {weights[word]}" if word in given else "which was not given"
        summary = f"{opening} keeps {word}{' once too often' if word in right else f', {why}'}."
        run.fail(FILTER, summary, "keeps too much")


@judge
def filters(trial: Trial, words: Words) -> None:
    """The first answer is the words of at least that weight, at each weight where that changes."""
    weights = own_weights(trial, words)
    form = word_form_for(trial, _filter_probe)
    # Single words come first, so that the counter-example is small.
    cases = [([word], weight + more) for word, weight in weights.items() for more in (0, 1)][:4]
    steps = {0, *weights.values(), max(weights.values()) + 1}
    for given, least in (*cases, *((list(weights), least) for least in sorted(steps))):
        run = QueryRun(trial, form)
        answers = run.answers(FILTER, _filtering(given, least), limit=PROBE_LIMIT)
        _require_kept(run, answers, given, weights, least)


class Commitment(Spec):
    heavy: Words
    light: Words
    weight: int


@judge
def commits(trial: Trial, given: Commitment) -> None:
    """There is one answer, and asking for another costs no more as heavy words are added."""
    weights = own_weights(trial, (*given.heavy, *given.light))
    heavy = [word for word in given.heavy if word in weights]
    light = [word for word in given.light if word in weights]
    form = word_form_for(trial, _filter_probe)

    def retry(count: int) -> tuple[QueryRun, int]:
        run = QueryRun(trial, form)
        # Choice points left inside word_weight/2 are not alternatives to keeping a word.
        run.ask_aside(_ONE_WEIGHT)
        words = [*islice(cycle(heavy), count), *light]
        response = run.ask(_filtering(words, given.weight), 2, PROBE_LIMIT)
        run.require_sound(FILTER, response)
        _require_kept(run, response.answers, words, weights, given.weight)
        if response.answers[1:]:
            summary = f"{FILTER} gives a second answer, {response.answers[1]}."
            run.fail(FILTER, summary, "more than one answer")
        return run, response.inferences - response.answers[0].inferences

    retry(1)
    (few, for_few), (many, for_many) = retry(_FEW), retry(_MANY)
    if for_many - for_few >= _MANY - _FEW:
        raise Fail(
            f"The answer is right, but when you ask for another, {FILTER} goes back to each word "
            "that it kept and tries its other clauses. A cut would stop that.",
            cause=f"{FILTER}: does not commit",
            evidence=_costed(few, _FEW, for_few, _costed(many, _MANY, for_many)),
        )
    if not _has_cut(QueryRun(trial, form)):
        detail = f"Finding no other answer takes {for_few:,} inferences with {_FEW} heavy words, "
        detail += f"and {for_many:,} with {_MANY}."
        raise Review(
            f"{FILTER} does not go back to the words that it kept, but it has neither a cut nor "
            "if-then-else, and the handout asks for a cut. Read its clauses.",
            cause=f"{FILTER}: commits without a cut",
            evidence=Evidence(mode="query", location=definition_of(trial, FILTER), detail=detail),
        )


def _costed(run: QueryRun, count: int, cost: int, other: Evidence | None = None) -> Evidence:
    caption = f"With {count} heavy words, the last `false` takes {cost:,} inferences"
    return run.evidence(FILTER).model_copy(update={"caption": caption, "compared": other})


def _has_cut(run: QueryRun) -> bool:
    """Whether require_min_weight has one, or what it calls other than word_weight."""
    answers = run.ask(_CLAUSES).answers
    clauses = answers[0].values["Clauses"] if answers else ()
    used: dict[prolog.Term, set[str]] = {}
    for clause in clauses if isinstance(clauses, tuple) else ():
        if isinstance(clause, prolog.Compound):
            name, body = clause.args
            names = (p.name if isinstance(p, prolog.Compound) else p for p in prolog.parts(body))
            used.setdefault(name, set()).update(n for n in names if isinstance(n, str))
    reached = ["require_min_weight"]
    for name in reached:
        reached += used.get(name, set()) - {"word_weight", *reached}
    return bool({"!", "->"} & set(reached))
