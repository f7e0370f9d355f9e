#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static long long x[1000], y[1000];
    int corners;
    while (scanf("%d", &corners) == 1) {
        for (int i = 0; i < corners; i++)
            scanf("%lld %lld", &x[i], &y[i]);
        long long twice = 0;
        double perimeter = 0;
        for (int i = 0; i < corners; i++) {
            int next = (i + 1) % corners;
            twice += x[i] * y[next] - x[next] * y[i];
            perimeter += hypot(x[next] - x[i], y[next] - y[i]);
        }
        printf("%.1f %.6f %s\n", llabs(twice) / 2.0, perimeter, twice > 0 ? "left" : "right");
    }
    return 0;
}
