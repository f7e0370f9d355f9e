"""What counts as a game of hangman, for the search that looks for the way into one."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from labgrader.api import (
    Fail,
    Question,
    Review,
    Route,
    Search,
    Session,
    Skip,
    Trial,
    Unusable,
    prompts,
)

from ..wordlists import DICTIONARY, full_list
from .cues import CUES, follows_cues, is_asked
from .describing import described, ignored_word
from .game import GUESSES, LENGTH, TWINS, HangmanGame, HangmanPlayer, Interface, Interlude
from .pattern import LettersShown, styles_showing
from .screen import asks_choice, counts_in, prompt_in

_PLENTY, _FEWER = 17, 9  # guesses; some programs set a limit. Neither is a word's length here
_OTHER_WORDS = (("bookie", "hookie", "rookie"), ("bookie",))
_HITS = {"o": "-oo---", "k": "-ook--"}
_BRIEF = 0.12  # seconds for an answer, besides the time to start
_WEAKLY_TRIED = 12  # routes
_OTHER_ANSWERS = 16

Test = Callable[[HangmanGame], Interface | None]


@dataclass(frozen=True)
class Learnt:
    interface: Interface
    no_game: Fail | Review | None = None  # why only its questions can be judged


def learnt(trial: Trial) -> Learnt:
    """How the program talks. Raises Unusable or Review if not even its questions are found."""
    return trial.shared("interface", lambda: _Learner(trial).learn())


def player_for(trial: Trial) -> HangmanPlayer:
    """A player who can reach a game. Raises a finding if none can."""
    found = learnt(trial)
    if isinstance(found.no_game, Unusable | Review):
        raise found.no_game
    if found.no_game:
        raise Skip("Not judged until it shows which letters are found.")
    return HangmanPlayer(trial, found.interface)


class _Learner:
    def __init__(self, trial: Trial) -> None:
        self._trial = trial
        self._tried: list[Interface] = []  # that answered both questions, the likeliest first
        # Those that follow its prompts' own words, and whether the program then stopped.
        self._by_cues: list[tuple[bool, Interface]] = []
        self._cpu = _BRIEF

    def learn(self) -> Learnt:
        opening = self._start(Interface(Route(), _PLENTY)).session.opening
        self._cpu += 3 * opening.cpu
        if not opening.status.waiting:
            raise self._no_game(Interface(Route(), _FEWER))
        searches = [self._search(_PLENTY, 120, True), self._search(_FEWER, 40, False)]
        for game in self._games(searches):
            if found := self._shows_hits(game):
                return self._settled(found, self._shows_hits)
        by_cues = min(self._by_cues, key=lambda pair: pair[0], default=(True, None))[1]
        likeliest = [*filter(None, [by_cues]), *self._tried[:_WEAKLY_TRIED]]
        for words, tried in itertools.product(_OTHER_WORDS, likeliest[:3]):
            if found := self._shows_hits(self._begin(replace(tried, words=words))):
                return self._settled(found, self._shows_hits)
        weaker_tests = (self._shows_first_hit, self._counts_misses)
        for test, tried in itertools.product(weaker_tests, likeliest):
            if found := test(self._begin(tried)):
                return self._settled(found, test)
        if by_cues is None:
            raise searches[0][1].review("a game that could be followed")
        no_game = self._no_game(by_cues)
        if GUESSES not in by_cues.route.questions:
            raise no_game
        return Learnt(by_cues, no_game)

    def _start(self, interface: Interface) -> HangmanGame:
        return HangmanPlayer(self._trial, interface).start()

    def _begin(self, interface: Interface) -> HangmanGame:
        return self._start(interface).answer(interface.route, self._cpu)

    def _search(self, plenty: int, runs: int, asks_guesses: bool) -> tuple[int, Search]:
        def start() -> Session:
            return self._start(Interface(Route(), plenty)).session

        questions = [
            Question(LENGTH, str(len(TWINS[0])), CUES[LENGTH]),
            Question(GUESSES, str(plenty), CUES[GUESSES], required=asks_guesses),
        ]
        return plenty, Search(
            start, questions, extra=[DICTIONARY], runs=runs, cpu=self._cpu, past_asides=True
        )

    def _games(self, searches: list[tuple[int, Search]]) -> Iterator[HangmanGame]:
        """Runs that may stand at a first guess, the likeliest first."""
        for plenty, search in searches:
            for route, session in itertools.chain(search, search.plain_orders()):
                interface = Interface(route, plenty)
                if follows_cues(route, session):
                    self._by_cues.append((not session.status.waiting, interface))
                if session.status.waiting and GUESSES in route.questions:
                    self._tried.append(interface)
                yield HangmanGame(interface, session, TWINS, plenty)

    def _shows_hits(self, game: HangmanGame) -> Interface | None:
        """The interface, if a hit, two misses and another hit are each played as the next guess."""
        interface = game.interface
        if not game.running or any(styles_showing(game.last.text, _HITS["o"], "o")):
            return None  # or the end of a "no" has spilled into the game
        first = game.type("o", self._cpu).text
        interludes = _interludes(game)
        styles = [
            replace(style, drawing=drawing)
            for drawing in LettersShown
            for style in styles_showing(first, drawing.of(_HITS["o"], "o"), "o")
        ]
        last = [game.type(letter, self._cpu).text for letter in "wfk" if styles][-1:]
        # A question that came only once belongs to the set-up.
        recurs = len(game.session.turns) > len(interface.route.steps) + 7 or not interface.interlude
        for style in styles if game.running and recurs else ():
            forms = [drawing.of(_HITS["k"], "k") for drawing in LettersShown]
            if style.read(last[0], game.length, "owfk", forms) == style.drawing.of(_HITS["k"], "k"):
                return replace(interface, style=style)
        tries = (self._begin(replace(interface, interlude=each)) for each in interludes)
        return next(filter(None, map(self._shows_hits, tries)), None)

    def _shows_first_hit(self, game: HangmanGame) -> Interface | None:
        """The interface, if one hit is shown and the game goes on: later ones it plays badly."""
        spilled = any(styles_showing(game.last.text, _HITS["o"], "o"))
        asked = prompt_in(game.last.text)
        style = next(styles_showing(game.type("o", self._cpu).text, _HITS["o"], "o"), None)
        goes_on = game.type("w", self._cpu).status.waiting and not game.revealed
        goes_on = goes_on and prompt_in(game.last.text, "ow") == asked
        is_sound = style and goes_on and not spilled and GUESSES in game.interface.route.questions
        return replace(game.interface, style=style) if is_sound else None

    def _counts_misses(self, game: HangmanGame) -> Interface | None:
        """The interface, if a number follows the misses, or just the last one reveals a word."""
        counted = 0
        while game.can_miss and not game.revealed:
            shown = set(counts_in(game.miss(self._cpu).text))
            counted += game.guesses - len(game.moves) in shown - {0}
        on_time = game.revealed and len(game.moves) == game.guesses
        return game.interface if on_time or counted == game.guesses - 1 else None

    def _settled(self, found: Interface, test: Test) -> Learnt:
        """The interface without answers that were refused, or that spilled into the game."""
        for at, step in reversed(list(enumerate(found.route.steps))):
            asked = found.route.asked[at]
            if step == prompts.NAME and not prompts.asks_name(asked):  # a no reads better
                route = found.route.instead(at, prompts.yes_or_no(asked, prompts.NO))
                found = test(self._begin(replace(found, route=route))) or found
            is_length = isinstance(step, Question) and step.name == LENGTH
            if not (is_length or is_asked(found.route, at)):
                found = test(self._begin(replace(found, route=found.route.without(at)))) or found
        return Learnt(self._quietest(found))

    def _quietest(self, found: Interface) -> Interface:
        """The interface, with answers after which it lists no words, where there are such."""
        usual = described(HangmanPlayer(self._trial, found), self._cpu)
        answers = usual.route.other_answers(prompts.NO) if usual.lists_words else []
        for at, answer in answers[:_OTHER_ANSWERS]:
            game = self._begin(replace(found, route=found.route.instead(at, answer)))
            if other := self._shows_hits(game):
                other = described(HangmanPlayer(self._trial, other), self._cpu)
                if not other.lists_words:
                    return other
        return usual

    def _no_game(self, interface: Interface) -> Fail | Review:
        """A fail if the plainest game breaks on any dictionary, or takes no notice of the word."""
        player = HangmanPlayer(self._trial, interface)
        on_full = player.new_game(full_list(self._trial, len(TWINS[0])), file={})
        on_full.play("owf")
        game = player.new_game()
        game.play("owf")
        status, evidence = game.session.status, game.evidence()
        if not (on_full.running or game.running):
            moment = (
                f"after the guess {game.guessed[-1]!r}" if game.moves else "before a game began"
            )
            summary = f"The program {status} {moment}, so no game could be played."
            return Unusable(summary, cause=f"no game: {status}", status=status, evidence=evidence)
        if game.running and (fault := ignored_word(player)):
            return fault
        summary = "It asks for letters, but the game could not be followed. Play it once."
        return Review(summary, cause="no game could be reached", evidence=evidence)


def _interludes(game: HangmanGame) -> list[Interlude]:
    """Ways to answer the reply to a guess, if that seems to ask something else than a letter."""
    text, interface = game.last.text, game.interface
    if interface.interlude or not game.running or GUESSES not in interface.route.questions:
        return []
    answers = prompts.answers(text, prompts.NO)[:3] if asks_choice(text) else []
    answers = [""] if prompts.is_pause(text) else answers
    step, asked = interface.route.steps[-1], interface.route.asked[-1]
    if isinstance(step, str) and prompt_in(asked) == prompt_in(text):
        answers = [step, *answers]  # the question before the first guess comes again
    return [(prompt_in(text), answer) for answer in dict.fromkeys(answers) if prompt_in(text)]
