format: 1
name: wordgames
title: Word chain and evil hangman
hand_in_commit: TDDD86 Lab 2 redovisning
tasks:
  wordchain: wordchain.yaml
  hangman: hangman.yaml
  hangman-e1: hangman-e1.yaml
  hangman-e2: hangman-e2.yaml
