package library;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import library.model.Book;

public class Shelf {
    private final Map<String, Deque<Book>> books = new TreeMap<>();

    public void add(Book book) {
        books.computeIfAbsent(book.title, title -> new ArrayDeque<>()).add(book);
    }

    public int copies(String title) {
        return books.containsKey(title) ? books.get(title).size() : 0;
    }

    public Book lend(String title) {
        if (copies(title) == 0) {
            throw new NoSuchElementException(title);
        }
        return books.get(title).remove();
    }

    public List<String> titles() {
        List<String> titles = new ArrayList<>(books.keySet());
        titles.removeIf(title -> copies(title) == 0);
        return titles;
    }
}
