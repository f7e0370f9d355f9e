package library;

import org.junit.jupiter.api.Test;

class ShelfTest {
    @Test
    void myOwnTest() {
        new Shelf();
    }
}
