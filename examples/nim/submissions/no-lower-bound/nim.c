#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(void) {
    int heap = 12, mine = 0, yours = 0, n;
    srand(time(NULL));
    for (;;) {
        printf("\033[1m[you %d | me %d | heap %d/12]\033[0m\n> ", yours, mine, heap);
        if (scanf("%d", &n) != 1) return 1;
        if (n > 3 || n > heap) {
            printf("%d is not allowed.\n", n);
            continue;
        }
        heap -= n;
        yours += n;
        if (heap == 0) return puts("You win."), 0;
        n = 1 + rand() % (heap < 3 ? heap : 3);
        heap -= n;
        mine += n;
        printf("I take %d.\n", n);
        if (heap == 0) return puts("I win."), 0;
    }
}
