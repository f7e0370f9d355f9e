// One word chain program with many ways to talk and to go wrong, switched on by quirks.cfg.
#include <algorithm>
#include <fstream>
#include <iostream>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <vector>
using namespace std;

set<string> quirks, dictionary;
bool is(const char* quirk) { return quirks.count(quirk); }

vector<string> search(const string& start, const string& goal) {
    const bool copies = is("copies"), revisits = is("revisits"), debugs = is("debugs");
    queue<stack<string>> chains;
    set<string> seen{start};
    chains.emplace();
    chains.back().push(start);
    for (; !chains.empty(); chains.pop()) {
        auto chain = chains.front();
        if (debugs) cout << "visiting " << chain.top() << '\n';
        if (chain.top() == goal) {
            vector<string> found;
            for (; !chain.empty(); chain.pop()) found.push_back(chain.top());
            return found;
        }
        if (copies && set<string>(dictionary).empty()) break;
        for (size_t at = is("skips-first"); at < start.size(); ++at) {
            string word = chain.top();
            for (word[at] = 'a'; word[at] <= 'z'; ++word[at]) {
                if (dictionary.count(word) && word != chain.top() && (seen.insert(word).second || revisits)) {
                    chains.push(chain);
                    chains.back().push(word);
                }
            }
        }
    }
    return {};
}

int main() {
    string word, path = "/srv/course/words", start, goal;
    for (ifstream file("quirks.cfg"); file >> word;) quirks.insert(word);
    if (is("asks-file")) cout << "Word list: ", getline(cin, path);
    for (ifstream file(path); file >> word;) dictionary.insert(word);
    do {
        cout << "From and to: ";
        if (is("two-lines")) getline(cin, start), cout << "To: ", getline(cin, goal);
        else if (!(cin >> start >> goal)) break;
        for (volatile bool spins = is("spins"); spins;) {}
#ifdef __OPTIMIZE__
        if (is("needs-O0")) abort();
#endif
        auto chain = search(start, goal);
        if (is("forward")) reverse(chain.begin(), chain.end());
        if (is("drops-goal") && !chain.empty()) chain.erase(chain.begin());
        if (is("no-neighbours") && chain.size() == 2) chain.clear();
        cout << "Going from " << start << " over to " << goal << (is("same-line") ? ": " : ":\n");
        for (size_t step = 0; step < chain.size(); ++step) {
            word = chain[step];
            if (is("upper")) transform(word.begin(), word.end(), word.begin(), ::toupper);
            if (is("steps")) cout << "step " << step << ": " << word << '\n';
            else if (is("pairs")) cout << (step ? chain[step - 1] + " -> " + word + "\n" : "");
            else cout << word << (is("arrows") ? "->" : " ");
        }
        cout << "\nThat took some time.\n";
    } while (is("loops"));
}
