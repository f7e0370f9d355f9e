package library;

import java.util.*;
import java.util.stream.Collectors;
import library.model.Book;

public class Shelf {
    private final List<Book> books = new ArrayList<>();

    public boolean add(Book book) {
        return books.add(book);
    }

    public long copies(String title) {
        return books.stream().filter(book -> book.title.equals(title)).count();
    }

    public Book lend(String title) {
        Book book = books.stream().filter(each -> each.title.equals(title)).findFirst().get();
        books.remove(book);
        return book;
    }

    public List<String> titles() {
        return books.stream().map(book -> book.title).distinct().sorted().collect(Collectors.toList());
    }
}
