#include "generate/chance.h"

#include <glib.h>
#include <math.h>

enum { CURVE_STEPS = 4096 };

struct Curve {
    double quantiles[CURVE_STEPS + 1];
};

double chance_log_normal(Chance *chance, double median, double sigma) {
    double radius = sqrt(-2 * log(1 - chance_unit(chance)));
    return median * exp(sigma * radius * cos(2 * G_PI * chance_unit(chance)));
}

/* Each round is a bijection on the smallest power of two that holds `count`. Repeating it until the result is in range
 * keeps it one. */
uint64_t chance_permute(Chance key, uint64_t index, uint64_t count) {
    int bits = 64 - __builtin_clzll((count - 1) | 1);
    uint64_t mask = UINT64_MAX >> (64 - bits);
    do {
        for (int round = 0; round < 4; round++) {
            index = ((index + (key.state >> 8 * round)) * 0x9e3779b97f4a7c15U) & mask;
            index ^= index >> (bits / 2 + 1);
        }
    } while (index >= count);
    return index;
}

/* The share of the draws below `place`, where the density is (place + head)^(power - 1). */
static double share_below(double place, double head, double power) {
    return (pow(place + head, power) - pow(head, power)) / (pow(1 + head, power) - pow(head, power));
}

const Curve *curve_skewed(Pool *pool, double top_share, double head) {
    /* The share falls as the power rises. Bisecting from these ends never meets 0, where the formula has no value. */
    double low = -2, high = 1;
    for (int i = 0; i < 30; i++) {
        double middle = (low + high) / 2;
        if (share_below(0.01, head, middle) > top_share)
            low = middle;
        else
            high = middle;
    }
    Curve *curve = pool_new(pool, Curve);
    double first = pow(head, low), last = pow(1 + head, low);
    for (size_t i = 1; i <= CURVE_STEPS; i++)
        curve->quantiles[i] = pow(first + (last - first) * (double)i / CURVE_STEPS, 1 / low) - head;
    return curve;
}

const Curve *curve_stepped(Pool *pool, const double *weights, size_t count) {
    double total = 0, before = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    Curve *curve = pool_new(pool, Curve);
    for (size_t i = 0, step = 0; i <= CURVE_STEPS; i++) {
        double wanted = total * (double)i / CURVE_STEPS;
        while (step + 1 < count && before + weights[step] < wanted)
            before += weights[step++];
        curve->quantiles[i] = ((double)step + (wanted - before) / weights[step]) / (double)count;
    }
    return curve;
}

double curve_at(const Curve *curve, double unit) {
    double place = unit * CURVE_STEPS;
    int step = MIN((int)place, CURVE_STEPS - 1);
    return curve->quantiles[step] + (curve->quantiles[step + 1] - curve->quantiles[step]) * (place - step);
}

uint64_t curve_draw(const Curve *curve, Chance *chance, uint64_t count) {
    uint64_t index = (uint64_t)(curve_at(curve, chance_unit(chance)) * (double)count);
    return MIN(index, count - 1);
}
