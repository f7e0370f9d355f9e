# The sets of judges that any lab can borrow with `judges:`. Each is a bundled lab's code, or a
# module of it.
automaton: seminar.automaton
crossword: crossword
grids: seminar.grids
hangman: wordgames.hangman
sorting: seminar.sorting
wordchain: wordgames.wordchain
