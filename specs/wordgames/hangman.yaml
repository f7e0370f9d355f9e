title: Evil hangman
language: cpp
source: evilhangman.cpp
mentions: [hangman, hänga gubbe]
files:
  dictionary.txt:
    path: english.txt.gz
    words: lower
    also_named: ["*.txt", "*dict*", "*words*"]
limits: {cpu: 20}

# Where no words are given, the game is played on bookie and rookie: o, k, i and e are hits.
checks:
  build:
    title: evilhangman.cpp is found and compiles
    points: 1
    hint: Include every standard header whose names you use.
    expect: builds

  length:
    title: Asks again until some word has that length
    points: 1
    hint: Test whether a word of that length exists, not whether the length is in a range.
    scenarios:
      - expect: {asks_again: {question: length, answers: 4}}  # between two lengths that exist
      - expect: {asks_again: {question: length, answers: 99}}
      - expect: {asks_again: {question: length, answers: 0}}
      - expect: {asks_again: {question: length, answers: -1}}
      - expect: {asks_again: {question: length, answers: 1 8 5}}
      - expect: {accepts_length: 2}
      - expect: {accepts_length: 28}

  guesses:
    title: Asks again until the number of guesses is above zero
    points: 1
    hint: Read into a signed int, and loop while it is zero or less.
    scenarios:
      - expect: {asks_again: {question: guesses, answers: 0}}
      - expect: {asks_again: {question: guesses, answers: -1}}
      - expect: {asks_again: {question: guesses, answers: -3 0}}
      - expect: {accepts_guesses: 1}
      - expect: {accepts_guesses: 17}
      - expect: {accepts_guesses: 30}

  text-for-number:
    title: Asks again after text where a number belongs
    kind: advice
    hint: After a failed read, clear cin and skip the rest of the line.
    scenarios:
      - expect: {asks_again: {question: length, answers: abc}}
      - expect: {asks_again: {question: guesses, answers: abc}}

  count:
    title: Offers the number of remaining words
    points: 1
    hint: Print the size of the word list after each guess, and only if the player asked for it.
    scenarios:
      - expect: offers_count
      - expect: {counts_words: {sizes: [1, 1, 1, 4]}}
      - expect: counts_words
      - expect: {counts_words: {sizes: [1, 1, 1, 2], edge: first}}
      - expect: {counts_words: {sizes: [1, 1, 1, 2], edge: last}}

  status:
    title: Shows guesses left, guessed letters and the pattern each turn
    points: 1
    hint: Print all three before you ask for each letter.
    scenarios:
      - expect: shows_pattern
      - expect: shows_guesses_left
      - expect: shows_guessed

  repeat:
    title: Refuses a letter guessed before, at no cost
    points: 1
    hint: Remember every guessed letter, hit or miss, and ask again.
    scenarios:
      - expect: {refuses_guess: {after: w, guess: w}}
      - expect: {refuses_guess: {after: o, guess: o}}
      - expect: {refuses_guess: {after: w o f, guess: w}}

  one-letter:
    title: Refuses several letters at once, at no cost
    points: 1
    hint: Read the guess into a string, not a char, and test its length.
    scenarios:
      - expect: {refuses_guess: {guess: cd}}
      - expect: {refuses_guess: {guess: oi}}
      - expect: {refuses_guess: {guess: zuv}}

  alphabet:
    title: Refuses digits and signs, at no cost
    points: 1
    hint: Look the guess up in the alphabet before you play it.
    scenarios:
      - expect: {refuses_guess: {guess: "3"}}
      - expect: {refuses_guess: {guess: "?"}}
      - expect: {refuses_guess: {guess: "["}}

  family:
    title: Keeps a largest word family
    points: 4
    hint: Group the words by where the letter stands, keep the largest group, and drop the rest.
    scenarios:
      - expect: {keeps_one_family: e-- -e- --e}
      - expect: {keeps_one_family: e-- ee- e-e}
      - expect: {keeps_one_family: ee- e-- -e-}
      - expect: {keeps_one_family: "--- e-- -e-"}
      # Places that come to the same when they are added up, or written one after the other.
      - expect: {tells_families_apart: ee- -e-}
      - expect: {tells_families_apart: ee- --e}
      - expect: {tells_families_apart: ee---------- -----------e}
      - expect: {tells_families_apart: "-ee---------- ------------e"}
      - expect: {prefers_size: {sizes: 1 2 3}}
      - expect: {prefers_size: {sizes: 2 2 2 3, after_hit: yes}}
      - expect: {prefers_size: {sizes: 1 2, twice: yes}}
      - expect: {prefers_size: {sizes: 1 2, length: 17}}
      - expect: {prefers_size: {sizes: 1 2, length: 22}}
      - expect: {prefers_size: {sizes: 1100 1400, length: 7}}
      - expect: {keeps_largest: {words: ally beta cool deal else flew good hope ibex, guess: e o t}}
      - expect: {keeps_largest: {words: doable double, guess: d o b l e a}}
      - expect: {keeps_largest: {words: deal tear monk, guess: e, guesses: 2}}
      - expect: {keeps_largest: {words: aab abb xyz, guess: z, guesses: 3}}
      - expect: {keeps_largest: {words: noon boom door cool pals pats, guess: o}}
      - expect: {random_games: {games: 4}}
      - expect: {random_games: {games: 3, guesses: 4}}
      - expect: {keeps_largest_in_full_list: &full-game {length: 8, guess: q e a i o}}

  deduct:
    title: A miss costs one guess and a hit none
    points: 2
    hint: Take a guess away only when the family kept lacks the letter.
    scenarios:
      - expect: {game_lasts: {guesses: 1, play: miss}}
      - expect: {game_lasts: {guesses: 3, play: miss miss}}
      - expect: {game_lasts: {guesses: 3, play: miss miss miss}}
      - expect: {game_lasts: {guesses: 2, play: hit miss}}
      - expect: {game_lasts: {guesses: 1, play: hit}}
      - expect: {game_lasts: {guesses: 2, play: hit hit miss}}
      - expect: {game_lasts: {guesses: 2, play: miss hit miss}}

  loss:
    title: A lost game reveals a word of the remaining family
    points: 1
    hint: Print any word that is still in the list after the last guess.
    scenarios:
      - expect: {reveals_word: {words: bookie rookie, guess: w}}
      - expect: {reveals_word: {words: awning jinxes quirks skivvy yawned, guess: w}}
      - expect: {reveals_word: {words: awning clumps jinxes quirks skivvy vizors yogurt, guess: w g}}
      # The family is a fifth of the words, so a word drawn from them all seldom fits.
      - expect:
          reveals_word:
            guess: w
            words: >-
              jinxes quirks skivvy wizard walrus awning twitch yawned bowled crowds drawls thrown
              shrewd shadow mellow
      - expect:
          reveals_word:
            guess: g
            words: >-
              clumps vizors yachts gimlet gospel aghast oglers yogurt fungal pidgin smudge
              sponge bagels hotdog bedbug

  win:
    title: The full word ends the game with a winning message
    points: 1
    hint: The player wins when no letter is hidden, also with one guess left.
    scenarios:
      - expect: wins
      - expect: {wins: {last_guess: yes}}

  replay:
    title: Asks to play again, and gives a fresh game
    points: 1
    hint: Ask after both a win and a loss, and build the word list and the guessed letters anew.
    scenarios:
      - expect: {plays_again: {after: loss, length: same}}
      - expect: {plays_again: {after: loss, length: other}}
      - expect: {plays_again: {after: win, length: same}}
      - expect: {plays_again: {after: win, length: other}}
      - expect: {plays_again: {after: loss, length: same, counting: yes}}
      - expect: forgets_count_option
      - expect: {stops_on_no: {after: loss}}
      - expect: {stops_on_no: {after: win}}
      - expect: {stops_on_no: {after: loss, games: 2}}

  responsive:
    title: No guess takes seconds on the full dictionary
    points: 1
    hint: Put each word into its family once, and do not copy or count a family for every word.
    expect: {answers_quickly: *full-game}
