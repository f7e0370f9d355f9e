#include <stdio.h>

int main(void) {
    /* Read polygons until the input ends. */
    return 0;
}
