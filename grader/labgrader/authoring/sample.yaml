# The lab that `labgrader new` writes. $source and $language are filled in.
files:
  lab.yaml: |
    # yaml-language-server: $schema=lab.schema.json
    #
    # The handout: "Read whole numbers, one to a line, until 0. Refuse negative ones and ask
    # again. Then print the total and end." How a program words all that is up to its author.
    format: 1
    title: Adding numbers
    tasks:
      total:
        language: $language
        source: $source
        # language: [python, java]    lets the student choose; `source` then lists both names
        # provided: course            your own code, which lies beside the student's
        # requires: [numpy]           Python packages
        checks:
          builds:
            title: The source is found and builds
            expect: builds
          adds:
            title: Prints the total and ends
            points: 2
            partial: yes  # each scenario earns its share
            scenarios:
              - send: [3, 4, 0]
                expect: {number: 7, exit: 0}
              - send: [10, 25, 6, 0]
                expect: {number: 41}
          generated:
            title: Agrees with the model solution on generated numbers
            needs: adds
            expect:
              as_model:
                send: ["{terms}", 0]
                inputs:
                  terms: {range: 1..999, count: 1..8, separator: "\n"}
          negative:
            title: Refuses a negative number
            needs: adds
            hint: Test the number before you add it.
            send: [8, 5, 0]
            expect: {refuses: -2, number: 13}
          # Other kinds of check. Any check can be kept from students with `hidden: yes`.
          #
          # function:
          #   call: add(3, 4)
          #   expect: {returns: 7}
          # unit-tests:
          #   suite: tests/FILE         # pytest, unittest, doctest, JUnit, Catch2
          # exact-output:
          #   cases: data/*.in          # each with its .ans
          # own-loop:
          #   expect: {forbids: {calls: [sum]}}
          # style:
          #   by_hand: {2: Clear, 1: Repetitive, 0: Unreadable}
  reference/faults.yaml: |
    # Small edits of the model solution. Each must fail the named check and no other.
    format: 1
    faults:
      typo:
        fails: total/builds
        file: $source
        edits:
          - replace: total += number
            with: total += += number
      starts-at-one:
        fails: total/adds
        file: $source
        edits:
          - replace: total = 0
            with: total = 1
      two-digits-only:
        fails: total/generated
        file: $source
        edits:
          - replace: total += number
            with: total += number % 100
      adds-negatives:
        fails: total/negative
        file: $source
        edits:
          - replace: number < 0
            with: number < -9999
  submissions/expected.yaml: |
    # The verdicts due to each sample submission. A check that is not listed must pass.
    format: 1
    submissions:
      other-words: {}
      adds-negatives:
        total/negative: fail

# Each is the model solution with these replacements.
submissions:
  other-words:
    "Number (0 ends): ": "Next of up to 100 terms? "
    "The total is ": "Together they make "
  adds-negatives:
    number < 0: number < -9999

languages:
  python:
    source: total.py
    solution: |
      total = 0
      while (number := int(input("Number (0 ends): "))) != 0:
          if number < 0:
              print("No negative numbers, please.")
          else:
              total += number
      print("The total is " + str(total))
    starter: |
      # Read whole numbers until 0, refuse negative ones, and print the total.
  c:
    source: total.c
    solution: |
      #include <stdio.h>

      int main(void) {
          int number, total = 0;
          for (;;) {
              printf("Number (0 ends): ");
              if (scanf("%d", &number) != 1 || number == 0)
                  break;
              if (number < 0)
                  puts("No negative numbers, please.");
              else
                  total += number;
          }
          printf("The total is %d\n", total);
          return 0;
      }
    starter: |
      #include <stdio.h>

      int main(void) {
          /* Read whole numbers until 0, refuse negative ones, and print the total. */
          return 0;
      }
  cpp:
    source: total.cpp
    solution: |
      #include <iostream>

      int main() {
          int number, total = 0;
          while (std::cout << "Number (0 ends): " && std::cin >> number && number != 0) {
              if (number < 0)
                  std::cout << "No negative numbers, please.\n";
              else
                  total += number;
          }
          std::cout << "The total is " << total << "\n";
      }
    starter: |
      #include <iostream>

      int main() {
          // Read whole numbers until 0, refuse negative ones, and print the total.
      }
  java:
    source: Total.java
    solution: |
      import java.util.Scanner;

      public class Total {
          public static void main(String[] args) {
              Scanner input = new Scanner(System.in);
              int total = 0;
              while (true) {
                  System.out.print("Number (0 ends): ");
                  int number = input.nextInt();
                  if (number == 0)
                      break;
                  if (number < 0)
                      System.out.println("No negative numbers, please.");
                  else
                      total += number;
              }
              System.out.println("The total is " + total);
          }
      }
    starter: |
      public class Total {
          public static void main(String[] args) {
              // Read whole numbers until 0, refuse negative ones, and print the total.
          }
      }
