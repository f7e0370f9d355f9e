format: 1
faults:
  counts-titles:
    fails: shelf/adding
    file: library/Shelf.java
    edits:
      - {replace: books.get(title).size(), with: books.size()}
  keeps-the-book:
    fails: shelf/lending
    file: library/Shelf.java
    edits:
      - {replace: .remove(), with: .peek()}
  lists-what-is-out:
    fails: shelf/titles
    file: library/Shelf.java
    edits:
      - {replace: "titles.removeIf(title -> copies(title) == 0);", with: ""}
