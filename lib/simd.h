// Vectors as wide as the target allows, on the vector extension of GCC and Clang.
// Everything has internal linkage, so that the linker never mixes two instruction sets.
#pragma once

#include <cstdint>
#include <utility>

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define WFM_INLINE inline __attribute__((always_inline))

namespace {

#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX2__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif

using Vec = float __attribute__((vector_size(4 * kLanes)));
using Ints = std::int32_t __attribute__((vector_size(4 * kLanes)));
using Shorts = std::int16_t __attribute__((vector_size(4 * kLanes)));

template <class V = Vec>
WFM_INLINE V load(const void* from) {
    V v;
    __builtin_memcpy(&v, from, sizeof v);
    return v;
}

template <class V>
WFM_INLINE void store(void* to, V v) { __builtin_memcpy(to, &v, sizeof v); }

template <class T>
WFM_INLINE void clear(T* values, int count) { __builtin_memset(values, 0, count * sizeof(T)); }

template <class T>
WFM_INLINE void copy(T* to, const T* from, int count) { __builtin_memcpy(to, from, count * sizeof(T)); }

// Keeps the compiler from folding a load into each of its uses, which would read a split line twice.
template <class V>
WFM_INLINE V in_register(V v) {
#if defined(__x86_64__)
    asm("" : "+v"(v));
#endif
    return v;
}

template <class Order, class V, int... Lane>
WFM_INLINE V shuffle(V a, V b, std::integer_sequence<int, Lane...>) {
#if defined(__clang__)
    return __builtin_shufflevector(a, b, Order::source(Lane)...);
#else
    return __builtin_shuffle(a, b, Ints{Order::source(Lane)...});
#endif
}

// Lane i of the result is element Order::source(i) of the sequence a, b.
template <class Order, class V>
WFM_INLINE V shuffle(V a, V b) { return shuffle<Order>(a, b, std::make_integer_sequence<int, kLanes>{}); }

template <int First, int Step>
struct Every {
    static constexpr int source(int lane) { return First + Step * lane; }
};

template <class V>
WFM_INLINE V evens(V a, V b) { return shuffle<Every<0, 2>>(a, b); }

template <class V>
WFM_INLINE V odds(V a, V b) { return shuffle<Every<1, 2>>(a, b); }

// Each lane takes the one before it, and the first takes `first`.
WFM_INLINE Vec shifted(Vec v, float first) { return shuffle<Every<kLanes - 1, 1>>(first - Vec{}, v); }

// `even` and `odd` in turn, as I and Q lie in memory.
WFM_INLINE Vec alternating(float even, float odd) {
    Vec v;
    for (int i = 0; i < kLanes; ++i) v[i] = i % 2 ? odd : even;
    return v;
}

// One of the two rows that a step of a transposition makes, by swapping blocks of `Width` lanes.
template <int Width, int Row>
struct Swap {
    static constexpr int source(int lane) { return (lane & Width ? kLanes + lane - Width : lane) + Row * Width; }
};

template <int Width = kLanes / 2>
WFM_INLINE void transpose(Vec (&rows)[kLanes]) {
#pragma GCC unroll 16
    for (int r = 0; r < kLanes; ++r) {
        if (r & Width) continue;
        const Vec a = rows[r], b = rows[r + Width];
        rows[r] = shuffle<Swap<Width, 0>>(a, b), rows[r + Width] = shuffle<Swap<Width, 1>>(a, b);
    }
    if constexpr (Width > 1) transpose<Width / 2>(rows);
}

// Lane i of the result is the sum of the lanes of rows[i]. The rows are used up.
template <int Width = kLanes / 2, class V>
WFM_INLINE V row_totals(V (&rows)[kLanes]) {
#pragma GCC unroll 8
    for (int r = 0; r < Width; ++r)
        rows[r] = shuffle<Swap<Width, 0>>(rows[r], rows[r + Width]) + shuffle<Swap<Width, 1>>(rows[r], rows[r + Width]);
    if constexpr (Width > 1) return row_totals<Width / 2>(rows);
    else return rows[0];
}

// The sum of the lanes; or, for `Apart` 2, of the even ones and of the odd ones. They come first in the result.
template <int Apart = 1, int Width = kLanes / 2>
WFM_INLINE Vec totals(Vec v) {
    v += shuffle<Swap<Width, 1>>(v, v);
    if constexpr (Width > Apart) return totals<Apart, Width / 2>(v);
    else return v;
}

WFM_INLINE float total(Vec v) { return totals(v)[0]; }

// Adds every product of a and b to some lane of `sums`.
WFM_INLINE Ints add_products(Ints sums, Shorts a, Shorts b) {
#if defined(__AVX512F__)
    return sums + Ints(_mm512_madd_epi16(__m512i(a), __m512i(b)));
#elif defined(__AVX2__)
    return sums + Ints(_mm256_madd_epi16(__m256i(a), __m256i(b)));
#elif defined(__x86_64__)
    return sums + Ints(_mm_madd_epi16(__m128i(a), __m128i(b)));
#elif defined(__aarch64__)
    return vmlal_high_s16(vmlal_s16(sums, vget_low_s16(a), vget_low_s16(b)), a, b);
#else
    for (int i = 0; i < 2 * kLanes; ++i) sums[i / 2] += a[i] * b[i];
    return sums;
#endif
}

WFM_INLINE float root(float v) { return __builtin_sqrtf(v); }

WFM_INLINE Vec root(Vec v) {
    Vec out;
    for (int i = 0; i < kLanes; ++i) out[i] = root(v[i]);
    return out;
}

template <class T>
WFM_INLINE T magnitude(T re, T im) { return root(re * re + im * im); }

template <class T>
WFM_INLINE T clamp(T v, float low, float high) {
    v = v < low ? low - T{} : v;
    return v > high ? high - T{} : v;
}

inline float ln(float v) { return __builtin_logf(v); }

// Natural logarithm of positive, normal numbers, within 2e-5.
WFM_INLINE Vec ln(Vec v) {
    const Ints bits = Ints(v);
    const Vec exponent = __builtin_convertvector((bits >> 23) - 127, Vec);
    const Vec mantissa = Vec((bits & 0x7fffff) | 0x3f800000);
    const Vec t = (mantissa - 1.0f) / (mantissa + 1.0f), t2 = t * t;
    return exponent * 0.69314718f + t * (2.0f + t2 * (2.0f / 3 + t2 * (2.0f / 5 + t2 * (2.0f / 7))));
}

// Products of quiet samples underflow, which costs some x86 processors a hundred cycles each.
class FlushDenormals {
#if defined(__x86_64__)
    const unsigned saved_ = _mm_getcsr();

public:
    FlushDenormals() { _mm_setcsr(saved_ | 0x8040); }
    ~FlushDenormals() { _mm_setcsr(saved_); }
#endif
};

}  // namespace
