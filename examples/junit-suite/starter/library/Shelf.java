package library;

public class Shelf {
}
