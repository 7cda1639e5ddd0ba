// Vectors as wide as the target allows, on the vector extension of GCC and Clang.
// Everything has internal linkage, so that the linker never mixes two instruction sets.
#pragma once

#include <utility>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace {

#if defined(__AVX512F__)
constexpr int kLanes = 16;
#elif defined(__AVX2__)
constexpr int kLanes = 8;
#else
constexpr int kLanes = 4;
#endif

using Vec = float __attribute__((vector_size(4 * kLanes)));
using Bits = int __attribute__((vector_size(4 * kLanes)));
using LooseVec = float __attribute__((vector_size(4 * kLanes), aligned(4)));

template <class T = Vec>
inline T load(const float* from) {
    if constexpr (sizeof(T) == sizeof(float)) return *from;
    else return *reinterpret_cast<const LooseVec*>(from);
}

// Keeps the compiler from folding a load into each of its uses, which would read a split line twice.
template <class T>
inline T in_register(T v) {
#if defined(__x86_64__)
    asm("" : "+v"(v));
#endif
    return v;
}

inline void store(float* to, Vec v) { *reinterpret_cast<LooseVec*>(to) = v; }

template <int First, int... Lane>
inline Vec every_other(Vec a, Vec b, std::integer_sequence<int, Lane...>) {
#if defined(__clang__)
    return __builtin_shufflevector(a, b, (2 * Lane + First)...);
#else
    return __builtin_shuffle(a, b, Bits{(2 * Lane + First)...});
#endif
}

inline Vec evens(Vec a, Vec b) { return every_other<0>(a, b, std::make_integer_sequence<int, kLanes>{}); }
inline Vec odds(Vec a, Vec b) { return every_other<1>(a, b, std::make_integer_sequence<int, kLanes>{}); }

// Sums of neighbouring pairs of the sequence a, b.
inline Vec fold(Vec a, Vec b) { return evens(a, b) + odds(a, b); }

inline float total(Vec v) {
    for (int n = kLanes; n > 1; n /= 2) v = fold(v, v);
    return v[0];
}

inline float root(float v) { return __builtin_sqrtf(v); }

inline Vec root(Vec v) {
    Vec out;
    for (int i = 0; i < kLanes; ++i) out[i] = root(v[i]);
    return out;
}

template <class T>
inline T clamp(T v, float low, float high) {
    v = v < low ? T{} + low : v;
    return v > high ? T{} + high : v;
}

inline float ln(float v) { return __builtin_logf(v); }

// Natural logarithm of positive, normal numbers, within 2e-5.
inline Vec ln(Vec v) {
    const Bits bits = reinterpret_cast<Bits>(v);
    const Vec exponent = __builtin_convertvector((bits >> 23) - 127, Vec);
    const Vec mantissa = reinterpret_cast<Vec>((bits & 0x7fffff) | 0x3f800000);
    const Vec t = (mantissa - 1.0f) / (mantissa + 1.0f), t2 = t * t;
    return exponent * 0.69314718f + t * (2.0f + t2 * (2.0f / 3 + t2 * (2.0f / 5 + t2 * (2.0f / 7))));
}

// Several running sums, carried together.
template <class T, int Count>
struct Sums {
    static constexpr int kCount = Count;
    T at[Count];

    void operator+=(const Sums& other) {
#pragma GCC unroll 16
        for (int k = 0; k < Count; ++k) at[k] += other.at[k];
    }
};

// Sums of kLanes consecutive blocks of `Block` terms, one block a lane.
// term(i) gives the terms i to i + kLanes - 1.
template <int Block, class Term>
inline __attribute__((always_inline)) auto block_sums(Term term, int first) {
    using Result = decltype(term(0));
    if constexpr (Block == 1) {
        return term(first);
    } else {
        constexpr int parts = Block < kLanes ? Block : kLanes, steps = Block / parts;
        Result part[parts];
        for (int p = 0; p < parts; ++p) {
            Result sum{};
            for (int s = 0; s < steps; ++s) sum += term(first + (p * steps + s) * kLanes);
            part[p] = sum;
        }
        for (int n = parts / 2; n > 0; n /= 2)
            for (int p = 0; p < n; ++p)
#pragma GCC unroll 16
                for (int k = 0; k < Result::kCount; ++k)
                    part[p].at[k] = fold(part[2 * p].at[k], part[2 * p + 1].at[k]);
        return part[0];
    }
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
