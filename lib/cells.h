// The spectrogram that the box search works on: each cell's power over the floor, and sums of them.
#pragma once

#include <algorithm>
#include <cstring>
#include <vector>

namespace wfm {

// Levels are powers over the floor's.
constexpr float kSeedLevel = 2.7f;      // the mean of 32 cells, which noise reaches once in 10^9
constexpr float kFaintestLevel = 2.3f;  // the mean of a whole tile, and of a box
constexpr float kClaimed = 0;           // a cell that belongs to a box; no other is 0
constexpr int kTileRows = 16, kTileBins = 32;

struct Span {
    int first, last;  // `last` is the one after it

    int size() const { return last - first; }
    bool holds(const Span& other) const { return first <= other.first + 2 && other.last <= last + 2; }  // about
    bool operator==(const Span& other) const { return first == other.first && last == other.last; }
};

struct Box {
    Span rows, bins;
    float level;
    bool ended;  // the rows after it show that it has

    bool operator==(const Box& other) const { return rows == other.rows && bins == other.bins; }
};

// Over some unclaimed cells.
struct Sum {
    float power = 0, count = 0;

    float mean() const { return count ? power / count : 0; }
    void operator+=(const Sum& other) { power += other.power, count += other.count; }
};

// A thread has one of these at a time, since they share their memory.
class Levels {
public:
    const int rows, bins;

    // The cells are left for the caller to fill.
    Levels(int rows, int bins) : rows(rows), bins(bins), stride_(bins + kSpare), spectrum_(bins), known_(bins / kTileBins) {
        thread_local std::vector<float> kept;  // fresh memory is slow
        kept.resize(std::max(kept.size(), std::size_t(rows) * stride_));
        cells_ = kept.data();
    }

    float* at(int row) const { return cells_ + std::ptrdiff_t{row} * stride_; }

    void scale(Span in_time, Span in_frequency, float gain) {
        for (int r = in_time.first; r < in_time.last; ++r)
            for (int b = in_frequency.first; b < in_frequency.last; ++b) at(r)[b] *= gain;
    }

    // The strongest block of a tile: 1 row by 32 bins, 4 by 8, 16 by 2, or all of it. Level 0 if none will do.
    Box seed_in(int row, int bin) const {
        Box best{};
        const auto offer = [&](float sum, int r, int height, int b, int width, float least) {
            const float level = sum / (height * width);
            if (level > least && level > best.level) best = {{r, std::min(r + height, rows)}, {bin + b, bin + b + width}, level, false};
        };
        Four tall[8] = {};
        for (int first = row; first < std::min(row + kTileRows, rows); first += 4) {
            Four square[8] = {};
            for (int r = first; r < std::min(first + 4, rows); ++r) {
                Four cells[8];
                for (int i = 0; i < 8; ++i) cells[i] = load(at(r) + bin + 4 * i), square[i] += cells[i];
                offer(total(cells), r, 1, 0, kTileBins, kSeedLevel);
            }
            for (int i = 0; i < 8; i += 2) offer(total(square[i] + square[i + 1]), first, 4, 4 * i, 8, kSeedLevel);
            for (int i = 0; i < 8; ++i) tall[i] += square[i];
        }
        for (int b = 0; b < kTileBins; b += 2) offer(tall[b / 4][b % 4] + tall[b / 4][b % 4 + 1], row, kTileRows, b, 2, kSeedLevel);
        offer(total(tall), row, kTileRows, 0, kTileBins, kFaintestLevel);
        return best;
    }

    // Some bins of one row, as far as they lie in the band.
    Sum across(int row, int first, int last) const {
        constexpr Four lanes = {0, 1, 2, 3}, zero = {}, one = zero + 1;
        Four power[2] = {}, count[2] = {};
        const auto add = [&](int way, Four cells) { power[way] += cells, count[way] += cells > kClaimed ? one : zero; };
        for (first = std::max(first, 0), last = std::min(last, bins); first + 8 < last; first += 8)
            for (int way = 0; way < 2; ++way) add(way, load(at(row) + first + 4 * way));
        for (int way = 0; way < 2; ++way, first += 4) add(way, lanes < float(last - first) ? load(at(row) + first) : zero);
        return {total(power[0] + power[1]), total(count[0] + count[1])};
    }

    // The rows that `spectrum` sums over.
    Span spectrum_rows() const { return spectrum_rows_; }

    void take_spectrum_over(Span span) {
        if (!(span == spectrum_rows_)) std::fill(known_.begin(), known_.end(), false);
        spectrum_rows_ = span;
    }

    // It is computed for a tile's bins when first asked for, and is stale once cells have changed.
    Sum spectrum(int bin) {
        if (const int tile = bin / kTileBins; !known_[tile]) {
            float power[kTileBins] = {}, count[kTileBins] = {};
            for (int r = spectrum_rows_.first; r < spectrum_rows_.last; ++r) {
                const float* const cells = at(r) + tile * kTileBins;
#pragma omp simd
                for (int b = 0; b < kTileBins; ++b) power[b] += cells[b], count[b] += cells[b] > kClaimed ? 1.0f : 0.0f;
            }
            for (int b = 0; b < kTileBins; ++b) spectrum_[tile * kTileBins + b] = {power[b], count[b]};
            known_[tile] = true;
        }
        return spectrum_[bin];
    }

private:
    using Four = float __attribute__((vector_size(16)));  // which every processor has

    // Cells after each row, which `across` may read. Without them, a column's cells would compete for one set of the cache.
    static constexpr int kSpare = 16;

    static Four load(const float* from) {
        Four values;
        std::memcpy(&values, from, sizeof values);
        return values;
    }

    static float total(Four v) {
        v += Four{v[2], v[3], v[2], v[3]};
        return v[0] + v[1];
    }

    static float total(const Four (&v)[8]) { return total(((v[0] + v[1]) + (v[2] + v[3])) + ((v[4] + v[5]) + (v[6] + v[7]))); }

    const int stride_;
    float* cells_;
    Span spectrum_rows_{};
    std::vector<Sum> spectrum_;
    std::vector<char> known_;  // for each tile of `spectrum_`
};

}  // namespace wfm
