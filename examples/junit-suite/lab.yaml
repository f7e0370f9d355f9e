# The handout: "In the package `library`, write the class Shelf. `add(Book)` puts a copy of a book
# on it, and `copies(title)` counts those that are in. `lend(title)` takes one out and returns it,
# or throws NoSuchElementException. `titles()` lists the titles that are in, once each, sorted.
# The course gives you library.model.Book."
format: 1
title: A library shelf
tasks:
  shelf:
    language: java
    source: Shelf.java
    provided: course
    checks:
      adding:
        title: Books are added and counted
        suite: tests/ShelfTest.java::Adding
        points: 2
        partial: yes
      lending:
        title: Books are lent out
        suite: tests/ShelfTest.java::Lending
        needs: adding
        points: 3
        partial: yes
      titles:
        title: The titles are listed
        suite: tests/ShelfTest.java::Titles
        needs: lending
        hidden: yes
