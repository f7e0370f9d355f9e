package library;

import java.util.HashMap;
import library.model.Book;

public class Shelf {
    private final HashMap<String, Integer> counts = new HashMap<>();

    public void add(Book book) {
        counts.merge(book.title, 1, Integer::sum);
    }

    public int copies(String title) {
        return counts.getOrDefault(title, 0);
    }
}
