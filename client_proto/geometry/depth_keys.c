#include "geometry/depth_keys.h"

#include "geometry/box.h"

#include <string.h>

enum {
    FEW = 12, /* so few are sorted fastest by insertion */
    MAX_DIGIT_BITS = 11,
    SPARSENESS_BITS = 5, /* the two digits tell 2^5 times more values apart than there are keys */
};

/* The leading bits of a key's distance from the least key, as two digits. */
struct digits {
    int64_t least;
    int shift, bits;
};

static void insertion_sort(struct keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        struct keyed item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

static void merge_sort(struct keyed *items, struct keyed *spare, size_t count) {
    if (count <= FEW) {
        insertion_sort(items, count);
        return;
    }
    size_t half = count / 2;
    merge_sort(items, spare, half);
    merge_sort(items + half, spare, count - half);
    memcpy(spare, items, half * sizeof *items);
    for (size_t a = 0, b = half, out = 0; a < half; out++)
        items[out] = b < count && items[b].key < spare[a].key ? items[b++] : spare[a++];
}

static int bit_length(uint64_t value) {
    return 64 - __builtin_clzll(value | 1);
}

static struct digits choose_digits(const struct keyed *items, size_t count) {
    int64_t least = INT64_MAX, greatest = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        least = min64(least, items[i].key);
        greatest = max64(greatest, items[i].key);
    }
    int bits = (int)min64((bit_length(count) + SPARSENESS_BITS) / 2, MAX_DIGIT_BITS);
    return (struct digits){least, (int)max64(bit_length(greatest - least) - 2 * bits, 0), bits};
}

static uint32_t digits_of(struct digits digits, struct keyed item) {
    return (uint32_t)((item.key - digits.least) >> digits.shift);
}

static void sort_by_digits(struct keyed *items, struct keyed *spare, size_t count,
                           struct digits digits) {
    uint32_t low[1 << MAX_DIGIT_BITS], high[1 << MAX_DIGIT_BITS];
    uint32_t mask = (UINT32_C(1) << digits.bits) - 1;
    memset(low, 0, sizeof *low << digits.bits);
    memset(high, 0, sizeof *high << digits.bits);
    for (size_t i = 0; i < count; i++) {
        uint32_t both = digits_of(digits, items[i]);
        low[both & mask]++;
        high[both >> digits.bits]++;
    }
    for (uint32_t digit = 0, low_start = 0, high_start = 0; digit <= mask; digit++) {
        uint32_t lows = low[digit], highs = high[digit];
        low[digit] = low_start;
        high[digit] = high_start;
        low_start += lows;
        high_start += highs;
    }
    for (size_t i = 0; i < count; i++)
        spare[low[digits_of(digits, items[i]) & mask]++] = items[i];
    for (size_t i = 0; i < count; i++)
        items[high[digits_of(digits, spare[i]) >> digits.bits]++] = spare[i];
}

void keyed_sort(struct keyed *items, struct keyed *spare, size_t count) {
    if (count <= FEW) {
        insertion_sort(items, count);
        return;
    }
    struct digits digits = choose_digits(items, count);
    sort_by_digits(items, spare, count, digits);

    /* Only keys with the same digits can still be out of order. */
    for (size_t end = 1; end < count; end++) {
        if (items[end - 1].key <= items[end].key)
            continue;
        uint32_t same = digits_of(digits, items[end]);
        size_t start = end - 1;
        while (start > 0 && digits_of(digits, items[start - 1]) == same)
            start--;
        while (end < count && digits_of(digits, items[end]) == same)
            end++;
        merge_sort(items + start, spare, end - start);
    }
}
