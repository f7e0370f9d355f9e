#include <math.h>
#include <stdio.h>

int main(void) {
    int n;
    double x0, y0;
    while (scanf("%d %lf %lf", &n, &x0, &y0) == 3) {
        double px = x0, py = y0, area = 0, length = 0;
        fprintf(stderr, "debug: %d corners\n", n);
        for (int i = 1; i <= n; i++) {
            double x = x0, y = y0;
            if (i < n && scanf("%lf %lf", &x, &y) != 2)
                return 1;
            area += (px * y - x * py) / 2;
            length += sqrt((x - px) * (x - px) + (y - py) * (y - py));
            px = x;
            py = y;
        }
        printf("%.9e\t%.9f\n%s\n\n", fabs(area), length, area > 0 ? "LEFT" : "RIGHT");
    }
    return 0;
}
