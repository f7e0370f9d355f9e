package library;

import static org.junit.jupiter.api.Assertions.*;

import java.util.List;
import java.util.NoSuchElementException;
import library.model.Book;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShelfTest {
    final Shelf shelf = new Shelf();
    final Book emma = new Book("Emma", "Austen");
    final Book dracula = new Book("Dracula", "Stoker");

    @Nested
    class Adding {
        @Test
        @DisplayName("a new shelf is empty")
        void empty() {
            assertEquals(0, shelf.copies("Emma"));
        }

        @ParameterizedTest(name = "{0} added")
        @DisplayName("copies are counted")
        @ValueSource(ints = {1, 3})
        void counted(int copies) {
            shelf.add(dracula);
            for (int i = 0; i < copies; i++) {
                shelf.add(new Book("Emma", "Austen"));
            }
            assertEquals(copies, shelf.copies("Emma"));
        }
    }

    @Nested
    class Lending {
        @Test
        @DisplayName("the book is handed over")
        void handedOver() {
            shelf.add(dracula);
            shelf.add(emma);
            assertSame(emma, shelf.lend("Emma"));
        }

        @Test
        @DisplayName("one copy leaves the shelf")
        void oneLeaves() {
            shelf.add(emma);
            shelf.add(new Book("Emma", "Austen"));
            shelf.lend("Emma");
            assertEquals(1, shelf.copies("Emma"));
        }

        @Test
        @DisplayName("an unknown title is refused")
        void unknown() {
            assertThrows(NoSuchElementException.class, () -> shelf.lend("Emma"));
        }
    }

    @Nested
    class Titles {
        @Test
        void sortedAndOnce() {
            shelf.add(emma);
            shelf.add(dracula);
            shelf.add(emma);
            assertEquals(List.of("Dracula", "Emma"), shelf.titles());
        }

        @Test
        void withoutThoseLentOut() {
            shelf.add(emma);
            shelf.lend("Emma");
            assertEquals(List.of(), shelf.titles());
        }
    }
}
