# For each bundled language, a right program that doubles the number it reads. It is built and run
# before any fail counts, so it is small, but needs the language's run-time library.
c:
  main.c: |
    #include <stdio.h>
    int main(void) {
        int n;
        return scanf("%d", &n) != 1 || printf("%d\n", 2 * n) < 0;
    }
cpp:
  main.cpp: |
    #include <cstdio>
    int main() {
        int n;
        try {
            if (std::scanf("%d", &n) == 1) throw 2 * n;
        } catch (int twice) {
            std::printf("%d\n", twice);
        }
    }
haskell:
  Main.hs: |
    main = readLn >>= print . (2 *)
java:
  Main.java: |
    public class Main {
        public static void main(String[] args) {
            System.out.println(2 * new java.util.Scanner(System.in).nextInt());
        }
    }
prolog:
  main.pl: |
    main :-
        read_line_to_string(user_input, Line), number_string(N, Line), Twice is 2 * N, writeln(Twice).
python:
  main.py: |
    import math
    print(math.prod([2, int(input())]))
