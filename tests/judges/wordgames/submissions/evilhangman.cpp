// One hangman program with many ways to talk and to go wrong, switched on by quirks.cfg.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <set>
#include <string>
#include <unistd.h>
#include <vector>
using namespace std;

set<string> quirks;
vector<string> all, words;
string guessed, pattern;
int length, guesses, guessesLeft;
bool showCount;
mt19937 lots(getenv("LABGRADER_DRAW") ? atoi(getenv("LABGRADER_DRAW")) : 0);

bool is(const char* quirk) { return quirks.count(quirk); }

string ask(const string& prompt) {
    if (!is("no-prompts")) cout << (is("bare-prompts") ? "> " : prompt);
    if (is("prompt-numbers")) cout << "[1-26, step 12] ";
    string line;
    if (!getline(cin, line)) exit(0);
    return line;
}

bool askYesNo(const string& question) {
    string yes = is("digits") ? "1" : is("words") ? "yes" : is("odd-letters") ? "s" : "y";
    string no = is("digits") ? "0" : is("words") ? "no" : is("odd-letters") ? "d" : "n";
    if (is("signs")) yes = "+", no = "-";
    string prompt = question + (is("hidden-tokens") ? "? " : " (" + yes + "/" + no + ")? ");
    while (is("int-answers")) {  // after text, it asks for ever
        int answer = -1;
        cout << question << " (1 = sure, 0 = never): ";
        if (cin >> answer) cin.ignore(99, '\n');
        if (answer == 0 || answer == 1) return answer;
    }
    while (is("one-char")) {  // the rest of a word stays in the input, to be read as a guess
        char answer;
        cout << prompt;
        if (!(cin >> answer)) exit(0);
        if (cin.peek() == '\n') cin.get();
        if (answer == 'y' || answer == 'n') return answer == 'y';
    }
    while (true) {
        string answer = ask(prompt);
        if (answer == yes || answer == no || is("anything-is-no")) return answer == yes;
    }
}

bool fill() {
    if (!is("keeps-words")) words.clear();
    size_t before = words.size();
    for (auto& word : all)
        if ((int)word.size() == length && !(is("capped") && words.size() > 300)) words.push_back(word);
    return words.size() > before;
}

void setUp() {
    string order = is("count-first") ? "clg" : is("guesses-first") ? "glc" : is("no-count") ? "lg" : "lgc";
    for (char question : order) {
        if (question == 'l') {
            do length = atoi(ask("Length of the word: ").c_str());
            while ((!fill() || (is("at-least-3") && length < 3) || (is("at-most-25") && length > 25)) && !is("starts-over") && !is("in-pairs") && !(is("range") && length > 1 && length < 8));
        } else if (question == 'g') {
            if (is("in-pairs")) {
                guesses = atoi(ask("Number of tries: ").c_str());
                if (words.empty() || guesses < 1) return setUp();
                continue;
            }
            do guesses = atoi(ask("Number of tries: ").c_str());
            while (guesses < 1 + is("refuses-one") - is("accepts-zero") || (is("limit") && guesses > 20));
        } else if (!is("asks-each-turn")) {
            bool stays = showCount && is("count-stays");
            showCount = is("hides") ? !askYesNo("Hide what remains") : askYesNo("Show what remains") != is("swapped");
            showCount |= stays;
        }
    }
    if (words.empty() && is("starts-over")) setUp();
}

string listing;

void status() {
    if (is("clears")) cout << "\033[H\033[2J\033[1;32m";
    if (is("gallows")) cout << " +------+\n |      " << (guessesLeft < 9 ? 'O' : ' ') << "\n_|______\n";
    if (is("rules")) cout << "------\n";
    if (!is("rules") && !is("no-prompts")) cout << "So far: ";
    set<char> drawn;
    for (char cell : is("no-pattern") ? "" : pattern) {
        if (is("one-place") && !drawn.insert(cell).second) cell = '-';
        if (cell == '-' && (is("spaced") || is("brackets"))) cell = '_';
        if (cell == '-' && is("stars")) cell = '*';
        if (is("forgets") && !guessed.empty() && cell != guessed.back()) cell = '-';
        if (is("upper")) cell = toupper(cell);
        is("brackets") ? cout << '[' << cell << ']' : cout << cell << (is("spaced") ? " " : "");
    }
    cout << (is("glued") ? "" : is("rules") ? "\n------\n" : "\n");
    if (is("hearts")) cout << "Lives " << string(guessesLeft, '@') << '\n';
    else if (is("counts-up")) cout << "Errors " << guesses - guessesLeft << " of " << guesses << '\n';
    else if (is("no-prompts")) cout << guessesLeft << ' ';
    else if (!is("no-counter")) cout << "Tries " << guessesLeft + is("counter-off") << " remain\n";
    if (!is("no-letters")) cout << (is("no-prompts") ? "" : "Used ") << guessed << '\n';
    if (is("turn-numbers")) cout << "Round " << guessed.size() + 1 << '\n';
    if (showCount || is("always-counts")) cout << words.size() + is("count-off") << '\n';
    if (is("leaks-size")) cout << "kept " << words.size() << '\n';
    if (is("lists-families")) cout << listing;
    if (is("debug-list") || (showCount && (is("counts-and-lists") || (is("lists-few") && words.size() < 10))))
        for (size_t at = 0; at < words.size() && at < 50; ++at) cout << words[at] << ' ';
}

size_t hiddenLetters(const vector<string>& family) {
    set<char> letters;
    for (auto& word : family) letters.insert(word.begin(), word.end());
    for (char letter : guessed) letters.erase(letter);
    return letters.size();
}

void choose(char letter) {
    map<string, vector<string>> families;
    map<string, string> firstKeys;
    for (auto& word : words) {
        string key = pattern;
        for (size_t at = 0; at < word.size() && at < key.size(); ++at)
            if (word[at] == letter) key[at] = letter;
        string digits;
        for (size_t at = 0; at < word.size(); ++at)
            if (word[at] == letter) digits += to_string(at + is("digits-from-1"));
        if (is("digits-from-0") || is("digits-from-1")) key = firstKeys.emplace(digits, key).first->second;
        families[key].push_back(word);
    }
    if (is("two-crash") && words.size() == 2) abort();
    if (is("guess-crashes")) abort();
    listing = "";
    for (auto& family : families) listing += family.first + " has some\n";
    auto best = families.begin();
    for (auto at = families.begin(); at != families.end(); ++at) {
        bool tie = at->second.size() == best->second.size();
        if (is("smallest") ? at->second.size() < best->second.size() : at->second.size() > best->second.size())
            best = at;
        if ((tie && is("random-ties") && lots() % 2) || is("last-family")) best = at;
    }
    if (is("first-place"))
        for (auto at = families.begin(); at != families.end(); ++at)
            if (at->first.find(letter) == best->first.find(letter) && at->second[0] < best->second[0]) best = at;
    if (is("any-family")) best = next(families.begin(), lots() % families.size());
    if (is("most-letters"))
        for (auto at = best = families.begin(); at != families.end(); ++at)
            if (hiddenLetters(at->second) > hiddenLetters(best->second)) best = at;
    if (is("stingy") && guessesLeft == 1)
        for (auto at = families.begin(); at != families.end(); ++at)
            if (count(at->first.begin(), at->first.end(), letter) < count(best->first.begin(), best->first.end(), letter) || at == families.begin())
                best = at;
    if ((is("prefers-miss") || (is("e1") && guessesLeft == 1)) && families.count(pattern))
        best = families.find(pattern);
    if ((best->first == pattern && !is("misses-free")) || is("hits-cost")) guessesLeft -= 1 + (is("double-cost") && best->first == pattern);
    if (!is("never-reveals")) pattern = best->first;
    words = best->second;
}

bool play() {
    if (!is("keeps-letters")) guessed = "";
    listing = "";
    pattern = string(length, '-');
    guessesLeft = guesses;
    while (guessesLeft > -is("one-too-many") && pattern.find('-') != string::npos) {
        if (is("asks-each-turn")) showCount = askYesNo("Show what remains");
        status();
        string prompt = is("warns") && guessesLeft == 1 ? "Careful now, final chance: " : "Your letter: ";
        while (is("turn-menu") && ask("Guess a letter or the word (l/w): ") != "l") {}
        string line = ask(prompt);
        if (is("capitals")) line = isupper(line[0]) ? string(1, tolower(line[0])) : "";
        if (line.size() != 1 || !islower(line[0]) || guessed.find(line) != string::npos) {
            cout << (is("no-prompts") ? "" : "Nope.\n");
            guessesLeft -= is("refusals-cost");
            continue;
        }
        guessed += line;
        choose(line[0]);
        const char* taunts[] = {"Ha!", "Wow, wild guess.", "Keep going, genius.", "Hmm, fine."};
        if (is("taunts")) cout << taunts[lots() % 4] << '\n';
        if (is("dramatic")) usleep(300000);
        if (is("sleepy")) sleep(4);
        if (is("early-win") && words.size() == 1) pattern = words[0];
    }
    bool won = pattern.find('-') == string::npos && !(is("last-win-lost") && guessesLeft == 1);
    if (is("any-word") && !won && fill()) swap(words.back(), words[words.size() * 2 / 5]);
    if (is("also-loses")) cout << "You lost!\n";
    if (is("also-sorry")) cout << "Sorry, that was it.\n";
    if (is("tallies")) cout << "Game over.\nYou lost 1 game(s) so far.\n";
    if (is("silent-win") && won) return won;
    cout << (won ? (is("terse-end") ? "gg " : "Well done: ") : "Hanged: ");
    for (char letter : won || !is("no-reveal") ? words.back() : "")
        cout << char(is("upper") ? toupper(letter) : letter) << (is("spaced") ? " " : "");
    cout << '\n';
    return won;
}

bool menu() {
    while (true) {
        string choice = ask("a) Rules\nb) Play\nc) Quit\nChoose: ");
        if (choice == "b" || choice == "c") return choice == "b";
    }
}

int main() {
    string word;
    for (ifstream file("quirks.cfg"); file >> word;) quirks.insert(word);
    for (ifstream file("C:\\labs\\Dictionary.TXT"); file >> word;) all.push_back(word);
    if (is("drops-first")) all.erase(all.begin());
    if (is("crashes")) abort();
    if (is("name")) ask("Who is playing? ");
    if (is("pauses")) ask("Press Enter to continue...");
    while (is("difficulty") && ask("1. Easy\n2. Hard\nLevel: ").find_first_of("12") != 0) {}
    if (is("menu") && !menu()) return 0;
    for (bool first = true;; first = false) {
        first || !is("same-settings") ? setUp() : (void)fill();
        if (is("ready") && !askYesNo("Are you ready")) break;
        bool won = play();
        if (is("pauses")) ask("Press Enter to continue...");
        if (is("forced")) continue;
        if (is("only-after-win") && !won) break;
        bool again = is("menu") ? menu() : is("asks-quit") ? !askYesNo("Quit") : askYesNo("Another");
        if (!again && !is("never-quits") && (!is("confirms") || askYesNo("Really"))) break;
    }
    if (is("lingers")) ask("Anything closes this window ");
    return is("status-one");
}
