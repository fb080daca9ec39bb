#include "engine/raster/kernels.h"

#if defined(__x86_64__)

#include <immintrin.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2")))

enum { LINE_PIXELS = 2 * VECTOR_PIXELS }; /* of a cache line */

AVX2 static inline __m256i load(const void *from) {
    return _mm256_loadu_si256((const __m256i *)from);
}

AVX2 static inline void store(uint32_t *to, __m256i pixels) {
    _mm256_storeu_si256((__m256i *)to, pixels);
}

/* Arithmetic needs 16 bits for a channel, so it is done on the even and the odd channels apart. */
AVX2 static inline __m256i even(__m256i pixels) {
    return _mm256_and_si256(pixels, _mm256_set1_epi16(0xff));
}

AVX2 static inline __m256i odd(__m256i pixels) {
    return _mm256_srli_epi16(pixels, 8);
}

AVX2 static inline __m256i join(__m256i evens, __m256i odds) {
    return _mm256_or_si256(evens, _mm256_slli_epi16(odds, 8));
}

/* a * b / 255, rounded. */
AVX2 static inline __m256i scale(__m256i a, __m256i b) {
    __m256i product = _mm256_add_epi16(_mm256_mullo_epi16(a, b), _mm256_set1_epi16(0x80));
    return _mm256_mulhi_epu16(product, _mm256_set1_epi16(0x101));
}

AVX2 static inline __m256i alphas(__m256i pixels) {
    const __m256i spread_alpha = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(3, -1, 3, -1, 7, -1, 7, -1, 11, -1, 11, -1, 15, -1, 15, -1));
    return _mm256_shuffle_epi8(pixels, spread_alpha);
}

AVX2 static inline __m256i source_over(__m256i source, __m256i under) {
    __m256i clear = _mm256_xor_si256(alphas(source), _mm256_set1_epi16(0xff));
    return _mm256_add_epi32(source, join(scale(even(under), clear), scale(odd(under), clear)));
}

/* The top bit of alpha is where a float keeps its sign. */
AVX2 static inline __m256i opaque_over(__m256i source, __m256i under) {
    __m256 in = _mm256_castsi256_ps(source);
    __asm__("" : "+x"(in)); /* or GCC loads it twice */
    return _mm256_castps_si256(_mm256_blendv_ps(_mm256_castsi256_ps(under), in, in));
}

AVX2 static inline __m256i tinted(__m256i pixels, uint32_t tint) {
    __m256i tints = _mm256_set1_epi32((int)tint);
    if (tint_has_color(tint)) {
        __m256i alpha = alphas(pixels), on_white = source_over(pixels, _mm256_set1_epi8(-1));
        pixels = join(scale(even(on_white), alpha), scale(odd(on_white), alpha));
    }
    return join(scale(even(pixels), even(tints)), scale(odd(pixels), odd(tints)));
}

AVX2 static inline __m256i mix_channels(__m256i a, __m256i b, __m256i weight) {
    /* The multiplication rounds, and drops 15 bits. */
    return _mm256_add_epi16(
        a, _mm256_mulhrs_epi16(_mm256_sub_epi16(b, a), _mm256_slli_epi16(weight, 7)));
}

AVX2 static inline __m256i mix_pixels(__m256i a, __m256i b, __m256i weight) {
    return join(mix_channels(even(a), even(b), weight), mix_channels(odd(a), odd(b), weight));
}

AVX2 static void clear(uint32_t *target, uint64_t mask) {
    for (; mask; mask &= mask - 1)
        store(target + vector_place(target_places, mask), _mm256_setzero_si256());
}

AVX2 static void copy(uint32_t *target, const uint32_t *source, const uint32_t *places,
                      uint64_t mask) {
    for (; mask; mask &= mask - 1)
        store(target + vector_place(target_places, mask),
              load(source + vector_place(places, mask)));
}

AVX2 static void blend(uint32_t *target, const uint32_t *source, const uint32_t *places,
                       uint64_t mask) {
    for (; mask; mask &= mask - 1) {
        uint32_t *out = target + vector_place(target_places, mask);
        store(out, source_over(load(source + vector_place(places, mask)), load(out)));
    }
}

AVX2 static void stencil(uint32_t *target, const uint32_t *source, const uint32_t *places,
                         uint64_t mask) {
    for (; mask; mask &= mask - 1) {
        uint32_t *out = target + vector_place(target_places, mask);
        store(out, opaque_over(load(source + vector_place(places, mask)), load(out)));
    }
}

AVX2 static void blend_tinted(uint32_t *target, const uint32_t *source, const uint32_t *places,
                              uint64_t mask, uint32_t tint) {
    for (; mask; mask &= mask - 1) {
        uint32_t *out = target + vector_place(target_places, mask);
        store(out, source_over(tinted(load(source + vector_place(places, mask)), tint), load(out)));
    }
}

AVX2 ALWAYS_INLINE void put(uint32_t *out, __m256i pixels, bool streams) {
    if (streams)
        _mm256_stream_si256((__m256i *)out, pixels);
    else
        store(out, pixels);
}

AVX2 ALWAYS_INLINE void put_row(uint32_t *out, struct piece_pair pair, size_t at, bool streams) {
    if (pair.back == pair.front) {
        UNROLLED for (size_t x = 0; x < PIECE_W; x += VECTOR_PIXELS)
            put(out + x, load(pair.back + at + x), streams);
    } else {
        UNROLLED for (size_t x = 0; x < PIECE_W; x += VECTOR_PIXELS)
            put(out + x, opaque_over(load(pair.front + at + x), load(pair.back + at + x)), streams);
    }
}

AVX2 ALWAYS_INLINE void put_pairs(uint32_t *out, const struct piece_pair pairs[2], bool streams) {
    struct piece_pair left = pairs[0], right = pairs[1];
    for (size_t at = 0; at < PIECE_PIXELS; at += PIECE_W, out += TARGET_STRIDE) {
        put_row(out, left, at, streams);
        put_row(out + PIECE_W, right, at, streams);
    }
}

AVX2 static void write_pairs(uint32_t *target, const struct piece_pair pairs[2]) {
    put_pairs(target, pairs, false);
}

AVX2 static void stream_pairs(uint32_t *target, const struct piece_pair pairs[2]) {
    put_pairs(target, pairs, true);
}

AVX2 ALWAYS_INLINE void merge_some(uint32_t *square, const uint32_t *const *pieces, size_t count) {
    const uint32_t *from[MERGE_MOST]; /* a copy that no store can change */
    UNROLLED for (size_t i = 0; i < count; i++) from[i] = pieces[i];
    UNROLLED for (size_t at = 0; at < PIECE_PIXELS; at += VECTOR_PIXELS) {
        __m256i pixels = load(from[0] + at);
        UNROLLED for (size_t i = 1; i < count; i++) pixels =
            opaque_over(load(from[i] + at), pixels);
        store(square + at, pixels);
    }
}

AVX2 static void merge(uint32_t *square, const uint32_t *const *pieces, size_t count) {
    if (count == 2)
        merge_some(square, pieces, 2);
    else if (count == 1)
        merge_some(square, pieces, 1);
    else if (count == 3)
        merge_some(square, pieces, 3);
    else
        merge_some(square, pieces, MERGE_MOST);
}

AVX2 static void overlay(uint32_t *square, const uint32_t *piece, uint64_t hard, uint64_t blended) {
    enum { FEW = 10 }; /* to blend this few is faster than to run another loop */
    if (__builtin_popcountll(hard) < FEW) {
        blended |= hard;
        hard = 0;
    }
    for (; hard; hard &= hard - 1) {
        size_t at = piece_place(hard);
        store(square + at, opaque_over(load(piece + at), load(square + at)));
    }
    for (; blended; blended &= blended - 1) {
        size_t at = piece_place(blended);
        store(square + at, source_over(load(piece + at), load(square + at)));
    }
}

AVX2 static void overlay_tinted(uint32_t *square, const uint32_t *piece, uint64_t mask,
                                uint32_t tint) {
    for (; mask; mask &= mask - 1) {
        size_t at = piece_place(mask);
        store(square + at, source_over(tinted(load(piece + at), tint), load(square + at)));
    }
}

AVX2 static void fill_columns(uint32_t *target, const struct columns *columns, int32_t first,
                              int32_t end, uint32_t fill, uint32_t ends) {
    __m256i one = _mm256_set1_epi32(1), row = _mm256_set1_epi32(first);
    __m256i top = load(columns->y0), bottom = _mm256_sub_epi32(load(columns->y1), one);
    __m256i fills = _mm256_set1_epi32((int)fill), end_colors = _mm256_set1_epi32((int)ends);
    for (int32_t y = first; y < end; y++, row = _mm256_add_epi32(row, one)) {
        uint32_t *out = target + (ptrdiff_t)y * TARGET_STRIDE;
        __m256i outside =
            _mm256_or_si256(_mm256_cmpgt_epi32(top, row), _mm256_cmpgt_epi32(row, bottom));
        __m256i at_end =
            _mm256_or_si256(_mm256_cmpeq_epi32(top, row), _mm256_cmpeq_epi32(row, bottom));
        store(out, _mm256_blendv_epi8(_mm256_blendv_epi8(fills, end_colors, at_end), load(out),
                                      outside));
    }
}

AVX2 static void over(uint32_t *out, const uint32_t *source, size_t count) {
    size_t i = 0;
    for (; i + VECTOR_PIXELS <= count; i += VECTOR_PIXELS)
        store(out + i, source_over(load(source + i), load(out + i)));
    scalar_kernels.over(out + i, source + i, count - i);
}

/* The mean of each 2 by 2 square of 8 by 2 pixels, in 16-bit channels. */
AVX2 static inline __m256i square_means(const uint32_t *upper, const uint32_t *lower) {
    const __m256i pair_channels = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15));
    __m256i ones = _mm256_set1_epi8(1);
    __m256i sums = _mm256_add_epi16(
        _mm256_maddubs_epi16(_mm256_shuffle_epi8(load(upper), pair_channels), ones),
        _mm256_maddubs_epi16(_mm256_shuffle_epi8(load(lower), pair_channels), ones));
    return _mm256_srli_epi16(_mm256_add_epi16(sums, _mm256_set1_epi16(2)), 2);
}

AVX2 static void halve(uint32_t *out, const uint32_t *upper, const uint32_t *lower, size_t count) {
    size_t i = 0;
    for (; i + VECTOR_PIXELS <= count; i += VECTOR_PIXELS) {
        __m256i left = square_means(upper + 2 * i, lower + 2 * i);
        __m256i right = square_means(upper + 2 * i + VECTOR_PIXELS, lower + 2 * i + VECTOR_PIXELS);
        store(out + i, _mm256_permute4x64_epi64(_mm256_packus_epi16(left, right), 0xd8));
    }
    scalar_kernels.halve(out + i, upper + 2 * i, lower + 2 * i, count - i);
}

/* Mixes each pair of bytes by a pair of weights whose sum is 256. The multiplication wants signed
 * bytes, so the results are 128 too low until they are packed(). */
AVX2 static inline __m256i weighed(__m256i pairs, __m256i weights) {
    __m256i sums = _mm256_maddubs_epi16(weights, _mm256_xor_si256(pairs, _mm256_set1_epi8(-128)));
    return _mm256_mulhrs_epi16(sums, _mm256_set1_epi16(128)); /* divides by 256, and rounds */
}

AVX2 static inline __m256i packed(__m256i low, __m256i high) {
    return _mm256_xor_si256(_mm256_packs_epi16(low, high), _mm256_set1_epi8(-128));
}

AVX2 static void mix(uint32_t *out, const uint32_t *a, const uint32_t *b, uint32_t weight,
                     size_t count) {
    if (!weight) {
        memcpy(out, a, count * sizeof *out);
        return;
    }
    __m256i weights = _mm256_set1_epi16((short)(weight << 8 | (256 - weight)));
    size_t i = 0;
    for (; i + VECTOR_PIXELS <= count; i += VECTOR_PIXELS) {
        __m256i from = load(a + i), to = load(b + i);
        /* Prefetches the chunk's next two rows, one on each pass. */
        __builtin_prefetch((i & VECTOR_PIXELS ? a : b) + i + 2 * TARGET_STRIDE, 0, 2);
        store(out + i, packed(weighed(_mm256_unpacklo_epi8(from, to), weights),
                              weighed(_mm256_unpackhi_epi8(from, to), weights)));
    }
    scalar_kernels.mix(out + i, a + i, b + i, weight, count - i);
}

/* Reading just these two bytes saves a shift. */
static inline size_t whole_part(const uint32_t *position) {
    uint16_t whole;
    memcpy(&whole, (const char *)position + 1, sizeof whole);
    return whole;
}

/* The two pixels at each of two positions. Plain loads beat a gather on most processors. */
AVX2 static inline __m128i load_pairs(const uint32_t *line, const uint32_t *positions) {
    double first, second; /* only to move 8 bytes each */
    memcpy(&first, line + whole_part(positions), sizeof first);
    memcpy(&second, line + whole_part(positions + 1), sizeof second);
    return _mm_castpd_si128(_mm_setr_pd(first, second));
}

AVX2 static void resample(uint32_t *out, const uint32_t *line, const uint32_t *positions,
                          size_t count) {
    const __m256i spread_fraction = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, -1, 0, -1, 4, -1, 4, -1, 8, -1, 8, -1, 12, -1, 12, -1));
    size_t i = 0;
    for (; i + VECTOR_PIXELS <= count; i += VECTOR_PIXELS) {
        const uint32_t *at = positions + i;
        __m256 low =
            _mm256_castsi256_ps(_mm256_setr_m128i(load_pairs(line, at), load_pairs(line, at + 4)));
        __m256 high = _mm256_castsi256_ps(
            _mm256_setr_m128i(load_pairs(line, at + 2), load_pairs(line, at + 6)));
        store(out + i, mix_pixels(_mm256_castps_si256(_mm256_shuffle_ps(low, high, 0x88)),
                                  _mm256_castps_si256(_mm256_shuffle_ps(low, high, 0xdd)),
                                  _mm256_shuffle_epi8(load(at), spread_fraction)));
    }
    scalar_kernels.resample(out + i, line, positions + i, count - i);
}

/* How to make two neighbouring pixels in each lane, from four that lie together. */
struct taps {
    size_t low, high; /* where each lane's four start */
    __m256i order;    /* brings the two bytes that make a channel side by side */
    __m256i weights;
};

/* For the pixels `first` and `first + 1` of each half of a vector of positions. */
AVX2 static inline struct taps taps_of(const uint32_t *positions, int first) {
    __m256i all = load(positions), one = _mm256_set1_epi8(1);
    __m256i own = _mm256_add_epi8(_mm256_set1_epi8((char)(4 * first)),
                                  _mm256_setr_epi64x(0, 0x0404040404040404, 0, 0x0404040404040404));
    __m256i fraction = _mm256_shuffle_epi8(all, own);
    __m256i step =
        _mm256_sub_epi8(_mm256_shuffle_epi8(all, _mm256_add_epi8(own, one)),
                        _mm256_shuffle_epi8(all, _mm256_set1_epi8((char)(4 * first + 1))));
    /* A weight of 256 does not fit a byte, so a whole position mixes its pixel with itself. */
    __m256i is_whole = _mm256_cmpeq_epi8(fraction, _mm256_setzero_si256());
    __m256i order = _mm256_add_epi8(_mm256_set1_epi64x(0x0303020201010000),
                                    _mm256_andnot_si256(is_whole, _mm256_set1_epi16(0x0400)));
    return (struct taps){
        whole_part(positions + first), whole_part(positions + first + 4),
        _mm256_add_epi8(order, _mm256_slli_epi16(step, 2)),
        _mm256_sign_epi8(_mm256_max_epu8(fraction, one), _mm256_set1_epi16(0x01ff))};
}

AVX2 static inline __m256i tapped(const uint32_t *line, struct taps taps) {
    __m256i pixels = _mm256_loadu2_m128i((const __m128i *)(line + taps.high),
                                         (const __m128i *)(line + taps.low));
    return weighed(_mm256_shuffle_epi8(pixels, taps.order), taps.weights);
}

AVX2 static void resample_lines(uint32_t *out, const uint32_t *lines, size_t line_count,
                                const uint32_t *positions, size_t count) {
    size_t i = 0;
    for (; i + VECTOR_PIXELS <= count; i += VECTOR_PIXELS) {
        struct taps left = taps_of(positions + i, 0), right = taps_of(positions + i, 2);
        for (size_t y = 0; y < line_count; y++) {
            const uint32_t *line = lines + y * LINE_STRIDE;
            store(out + y * TARGET_STRIDE + i, packed(tapped(line, left), tapped(line, right)));
        }
    }
    scalar_kernels.resample_lines(out + i, lines, line_count, positions + i, count - i);
}

AVX2 static inline __m256i multiplied(__m256i pixels, __m256i evens, __m256i odds) {
    return join(scale(even(pixels), evens), scale(odd(pixels), odds));
}

AVX2 static void multiply(uint32_t *out, const uint32_t *source, uint32_t color, size_t count) {
    __m256i colors = _mm256_set1_epi32((int)color);
    size_t i = 0;
    for (; i + VECTOR_PIXELS <= count; i += VECTOR_PIXELS)
        store(out + i, multiplied(load(source + i), even(colors), odd(colors)));
    scalar_kernels.multiply(out + i, source + i, color, count - i);
}

/* Channels from 0 to 255 as factors from 0 to 1, with 15 bits of fraction. */
AVX2 static inline __m256i factors_of(__m256i channels) {
    return _mm256_srli_epi16(join(channels, channels), 1);
}

struct ramp {
    __m256i from, rise;
};

AVX2 static inline struct ramp ramp_between(__m256i a, __m256i b) {
    return (struct ramp){factors_of(a), _mm256_sub_epi16(factors_of(b), factors_of(a))};
}

AVX2 static inline __m256i shaded(__m256i channels, struct ramp ramp, __m256i weight) {
    __m256i factors = _mm256_add_epi16(ramp.from, _mm256_mulhrs_epi16(ramp.rise, weight));
    return _mm256_mulhrs_epi16(channels, factors);
}

/* The whole cache lines of a row that is to be copied. */
struct lines {
    uint32_t *out;
    const uint32_t *source;
    size_t count; /* in pixels */
};

/* Copies the pixels before and after those, since part of a line is slow to stream. */
static inline struct lines copy_ends(uint32_t *out, const uint32_t *source, size_t count) {
    size_t first = -(uintptr_t)out / sizeof *out % LINE_PIXELS;
    first = first < count ? first : count;
    size_t end = count - (count - first) % LINE_PIXELS;
    memcpy(out, source, first * sizeof *out);
    memcpy(out + end, source + end, (count - end) * sizeof *out);
    return (struct lines){out + first, source + first, end - first};
}

/* The colours are unpacked once for all the rows. */
AVX2 static void shade(uint32_t *target, const struct shaded_rows *rows,
                       const struct old_pixels *old) {
    struct ramp ramps[TARGET_STRIDE / VECTOR_PIXELS][2];
    size_t w = rows->w;
    for (size_t i = 0; i < w; i += VECTOR_PIXELS) {
        __m256i upper = load(rows->upper + i), lower = load(rows->lower + i);
        ramps[i / VECTOR_PIXELS][0] = ramp_between(even(upper), even(lower));
        ramps[i / VECTOR_PIXELS][1] = ramp_between(odd(upper), odd(lower));
    }
    for (size_t y = 0; y < rows->h; y++, target += TARGET_STRIDE) {
        const uint32_t *source = rows->source + y * TARGET_STRIDE;
        struct lines lines = {0};
        if (old->count)
            lines = copy_ends(old->out + y * old->stride, target + old->first, old->count);
        __m256i weight = _mm256_set1_epi16((short)(rows->weights[y] << 7));
        struct ramp(*ramp)[2] = ramps;
        for (size_t i = 0; i < w; i += VECTOR_PIXELS, ramp++) {
            __m256i pixels = load(source + i);
            __builtin_prefetch(source + i + TARGET_STRIDE);
            if (i < lines.count)
                put(lines.out + i, load(lines.source + i), true);
            store(target + i, join(shaded(even(pixels), (*ramp)[0], weight),
                                   shaded(odd(pixels), (*ramp)[1], weight)));
        }
    }
}

AVX2 static void copy_multiplied(uint32_t *target, const uint32_t *source, const uint32_t *places,
                                 uint64_t mask, uint32_t color) {
    __m256i colors = _mm256_set1_epi32((int)color);
    for (; mask; mask &= mask - 1)
        store(target + vector_place(target_places, mask),
              multiplied(load(source + vector_place(places, mask)), even(colors), odd(colors)));
}

AVX2 static void blend_multiplied(uint32_t *target, const uint32_t *source, const uint32_t *places,
                                  uint64_t mask, uint32_t color) {
    __m256i colors = _mm256_set1_epi32((int)color);
    for (; mask; mask &= mask - 1) {
        uint32_t *out = target + vector_place(target_places, mask);
        store(out, source_over(multiplied(load(source + vector_place(places, mask)), even(colors),
                                          odd(colors)),
                               load(out)));
    }
}

AVX2 static inline void copy_line(uint32_t *out, const uint32_t *source) {
    store(out, load(source));
    store(out + VECTOR_PIXELS, load(source + VECTOR_PIXELS));
}

/* The next row is prefetched, since the processor does not follow the jump between rows. The first
 * and last copies overlap the loop's, so that the loop writes whole cache lines. */
AVX2 static void copy_row(uint32_t *out, const uint32_t *source, size_t count) {
    if (count < LINE_PIXELS) {
        scalar_kernels.copy_row(out, source, count);
        return;
    }
    size_t last = count - LINE_PIXELS;
    copy_line(out, source);
    for (size_t i = -(uintptr_t)out / sizeof *out % LINE_PIXELS; i < last; i += LINE_PIXELS) {
        __builtin_prefetch(source + i + TARGET_STRIDE);
        copy_line(out + i, source + i);
    }
    copy_line(out + last, source + last);
}

AVX2 static void stream(uint32_t *out, const uint32_t *source, size_t count) {
    size_t i = 0;
    for (; i < count && (uintptr_t)(out + i) % sizeof(__m256i); i++)
        _mm_stream_si32((int *)out + i, (int)source[i]);
    for (; i + VECTOR_PIXELS <= count; i += VECTOR_PIXELS)
        _mm256_stream_si256((__m256i *)(out + i), load(source + i));
    for (; i < count; i++)
        _mm_stream_si32((int *)out + i, (int)source[i]);
}

static void stream_fence(void) {
    _mm_sfence();
}

const struct kernels *simd_kernels(void) {
    static const struct kernels avx2 = {
        .name = "avx2",
        .clear = clear,
        .copy = copy,
        .blend = blend,
        .stencil = stencil,
        .blend_tinted = blend_tinted,
        .write_pairs = write_pairs,
        .stream_pairs = stream_pairs,
        .merge = merge,
        .overlay = overlay,
        .overlay_tinted = overlay_tinted,
        .fill_columns = fill_columns,
        .over = over,
        .halve = halve,
        .mix = mix,
        .resample = resample,
        .resample_lines = resample_lines,
        .multiply = multiply,
        .shade = shade,
        .copy_multiplied = copy_multiplied,
        .blend_multiplied = blend_multiplied,
        .copy_row = copy_row,
        .stream = stream,
        .stream_fence = stream_fence,
    };
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? &avx2 : NULL;
}

#endif
