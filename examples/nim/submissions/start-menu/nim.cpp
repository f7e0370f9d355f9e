#include <algorithm>
#include <iostream>
#include <random>

std::mt19937 dice{std::random_device{}()};

void play() {
    int stones = 12, n;
    while (std::cout << stones << " to go. Your move: " && std::cin >> n) {
        if (n < 1 || n > std::min(3, stones)) {
            std::cout << "Take 1, 2 or 3, and no more than there are.\n";
            continue;
        }
        if ((stones -= n) == 0) {
            std::cout << "The winner is: player\n";
            return;
        }
        n = std::uniform_int_distribution<>(1, std::min(3, stones))(dice);
        std::cout << stones << " - " << n << " = " << stones - n << " after the computer's move\n";
        if ((stones -= n) == 0) {
            std::cout << "The winner is: computer\n";
            return;
        }
    }
}

int main() {
    int choice;
    while (std::cout << "1) Rules\n2) Play\n3) Quit\n" && std::cin >> choice && choice != 3) {
        if (choice == 2) play();
        else std::cout << "Whoever takes the last of 12 stones wins.\n";
    }
}
