// Order statistics by bisection. Its passes vectorise and never branch, so it beats a partial sort.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

namespace wfm {

class Ranking {
public:
    // Of `count` values, each `stride` after the last. There must be one at least.
    Ranking(const float* values, int count, int stride = 1) : keys_(count) {
        for (int i = 0; i < count; ++i) keys_[i] = ordered(cast<std::int32_t>(values[std::ptrdiff_t{i} * stride]));
        for (const std::int32_t key : keys_) least_ = std::min(least_, key), most_ = std::max(most_, key);
    }

    // The value that has `rank` others before it.
    float at(int rank) const {
        return bisect([&](std::int32_t limit) {
            int count = 0;
            for (const std::int32_t key : keys_) count += key <= limit;
            return count > rank;
        });
    }

    // The least value that, with all below it, makes up half of the sum. No value may be negative.
    float half_of_sum() const {
        const float half = sum_to(most_) / 2;
        return bisect([&](std::int32_t limit) { return sum_to(limit) >= half; });
    }

private:
    template <class To, class From>
    static To cast(From from) {
        To to;
        std::memcpy(&to, &from, sizeof to);
        return to;
    }

    // Between a float's bits and an integer that sorts as the float does, in either direction.
    static std::int32_t ordered(std::int32_t bits) { return bits < 0 ? bits ^ INT32_MAX : bits; }

    float sum_to(std::int32_t limit) const {
        float sum = 0;
#pragma omp simd reduction(+ : sum)
        for (std::size_t i = 0; i < keys_.size(); ++i) sum += cast<float>(keys_[i] <= limit ? keys_[i] : 0);
        return sum;
    }

    template <class Test>
    float bisect(Test is_enough) const {
        std::int64_t low = least_, high = most_;
        while (low < high) {
            const std::int64_t middle = low + (high - low) / 2;
            const bool enough = is_enough(middle);
            high = enough ? middle : high, low = enough ? low : middle + 1;
        }
        return cast<float>(ordered(low));
    }

    std::vector<std::int32_t> keys_;
    std::int32_t least_ = INT32_MAX, most_ = INT32_MIN;
};

}  // namespace wfm
