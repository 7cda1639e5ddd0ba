// The detector: boxes around the signals in a spectrogram, the strongest first.
//
// Cells are divided by the noise floor. The best seed that is left grows to a box, by walking
// outward in frequency and in time by turns. The box is then claimed, and its skirts join the
// floor, so that only what stands clear of them can seed another.
#pragma once

#include <algorithm>
#include <cmath>
#include <queue>
#include <tuple>
#include <utility>
#include <vector>

#include "cells.h"

namespace wfm {

constexpr float kFloorError = 1.4f;     // a box must be evident over a floor that is this much higher
constexpr float kContrast = 50;         // a box ends where the level has fallen towards this far: at about -11 dB
constexpr float kEvidence = 11;         // the log-likelihood ratio that ends a walk, or resumes it after a hole
constexpr float kHole = 0.045f;         // of its width: a hole in a spectrum, such as OFDM's at its centre
constexpr int kLineBins = 5;            // the widest that a bare tone is

// What a box outlasts. `cycles` is the area, in cells, of the smallest packet.
struct Gaps {
    float shortest, longest, cycles, widest_pulse;

    // Rows of silence, after `run` rows that were on. A brief, narrow run is a pulse of a train.
    int pause(int width, int run) const {
        return int(run <= 3 && width < widest_pulse ? longest : std::clamp(cycles / std::max(width - 3, 1), shortest, longest));
    }

    // Bins between the lines of a brief burst, which are too close to be signals of their own.
    int comb(int rows) const { return int(cycles / rows); }
};

class RegionFinder {
public:
    // The levels are used up. `dof` is the number of independent samples in a cell.
    RegionFinder(Levels& levels, float dof, Gaps gaps) : levels_(levels), rows_(levels.rows), bins_(levels.bins), dof_(dof), gaps_(gaps) {}

    // `found(box)` is called for each box before it is claimed.
    template <class Found>
    void find(Found found) {
        std::priority_queue<std::tuple<float, int, int>> tiles;
        for (int row = 0; row < rows_; row += kTileRows)
            for (int bin = 0; bin < bins_; bin += kTileBins)
                if (const float level = levels_.seed_in(row, bin).level) tiles.emplace(level, row, bin);

        while (!tiles.empty()) {
            const auto [queued, row, bin] = tiles.top();
            tiles.pop();
            const Box seed = levels_.seed_in(row, bin);
            if (!seed.level) continue;
            tiles.emplace(seed.level, row, bin);
            if (seed.level < queued) continue;  // an earlier box has taken part of it
            const Box box = grow(seed);
            if (!is_evident(box)) {
                levels_.scale(seed.rows, seed.bins, 1 / seed.level);
                continue;
            }
            found(box);
            flatten_skirts(box);
            levels_.scale(box.rows, box.bins, kClaimed);
        }
    }

private:
    Span padded(Span rows) const { return {std::max(rows.first - 1, 0), std::min(rows.last + 1, rows_)}; }

    Sum across(int row, int first, int last) const { return levels_.across(row, first, last); }

    Sum spectrum(int bin) { return levels_.spectrum(bin); }

    // One row of a box. It counts as claimed if most of it is, and as noise if a wider signal fills it.
    Sum profile(int row, Span bins) const {
        const Sum own = across(row, bins.first, bins.last);
        if (4 * own.count < bins.size()) return {};
        const int guard = 4 + bins.size() / 2;
        if (8 * bins.size() > bins_) return own;
        const auto is_filled = [&](int first) {
            const Sum side = across(row, first, first + guard);
            return side.power > kSeedLevel * side.count && 2 * side.power * own.count > own.power * side.count;
        };
        return is_filled(bins.first - guard) && is_filled(bins.last) && crossed(row, bins, guard) ? Sum{own.count, own.count} : own;
    }

    // Like channels side by side have a valley between them, and a wider signal has none.
    bool crossed(int row, Span bins, int guard) const {
        return std::max(across(row, bins.first - 2, bins.first).mean(), across(row, bins.last, bins.last + 2).mean()) >
               0.3f * across(row, bins.first - guard, bins.last + guard).mean();
    }

    // The span that is on, around the strongest place of `seen`, and its level there: a mean over each `block`
    // of places, weighted by power. `sum(i)` gives the cells at place i.
    // It outlasts `hole(size, run)` places that are off after `run` that were on, and
    // `claimed(size)` that belong to another box.
    template <class Cells, class Hole, class Claimed>
    std::tuple<Span, float, bool> walk(Span seen, int block, int end, Cells sum, Hole hole, Claimed claimed) const {
        int anchor = seen.first;
        double power = 0, squares = 0, strongest = 0;
        for (int first = seen.first; first < seen.last; first += block) {
            Sum part;
            for (int i = first; i < std::min(first + block, seen.last); ++i) {
                const Sum cells = sum(i);
                part += cells;
                if (cells.power > strongest) strongest = cells.power, anchor = i;
            }
            if (part.count) power += part.power, squares += double(part.power) * part.mean() / (1 + 1 / (dof_ * part.count));
        }
        if (!power) return {seen, 0, true};

        // Cells are exponential, with the mean `level` where the signal is on and `off` elsewhere.
        const float level = std::max<float>(squares / power, kFaintestLevel), contrast = std::min(level, kContrast);
        const float slope = (contrast - 1) / level, offset = std::log(contrast);
        Span span{anchor, anchor + 1};
        int i = 0, run = 1;
        for (const int step : {1, -1, 1}) {  // the holes that it outlasts grow with it
            float since_edge = 0, since_lowest = 0;
            int quiet = 0, hidden = 0;
            for (i = step > 0 ? span.last : span.first - 1; i >= 0 && i < end; i += step) {
                const Sum cells = sum(i);
                if (!cells.count) {
                    if (++hidden > claimed(span.size())) break;
                    continue;
                }
                const float evidence = dof_ * (cells.power * slope - cells.count * offset);
                since_edge += evidence, since_lowest = std::max(since_lowest + evidence, 0.0f);
                if (since_edge > 0 || since_lowest > kEvidence) {
                    (step > 0 ? span.last : span.first) = i + (step > 0);
                    run = quiet > 1 ? 1 : run + 1;
                    since_edge = since_lowest = quiet = hidden = 0;
                } else if (++quiet > hole(span.size(), run) && since_edge < -kEvidence) {
                    break;
                }
            }
        }
        return {span, squares / power, i < end};
    }

    float power_in(Span bins) {
        float power = 0;
        for (int bin = bins.first; bin < bins.last; ++bin) power += spectrum(bin).mean();
        return power;
    }

    // A spectral line may stand on a wider signal, or among others of a comb. That is the signal to take, if
    // it holds most of the power.
    Span band_around(Span seen) {
        const int comb = gaps_.comb(levels_.spectrum_rows().size());
        const auto from = [&](Span span, int block, int hole) {
            return std::get<Span>(walk(
                span, block, bins_, [&](int bin) { return spectrum(bin); }, [=](int size, int) { return hole + std::min(comb / 4, size / 2) + int(kHole * size); },
                [](int size) { return kLineBins + size; }));
        };
        const Span band = from(seen, std::max(seen.size() / 8, 1), 0);
        if (band.size() > std::clamp(comb, kLineBins, kTileBins)) return band;
        const Span near{std::max(band.first - 8, 0), std::min(band.last + 8, bins_)}, wider = from(near, near.size(), std::min(comb, kTileBins));
        return power_in(wider) - wider.size() > 2 * power_in(band) ? wider : band;
    }

    bool is_evident(const Box& box) const {
        float evidence = 0;
        for (int row = box.rows.first; row < box.rows.last && evidence < 2 * kEvidence; ++row) {
            const Sum cells = across(row, box.bins.first, box.bins.last);
            const float level = box.level / kFloorError;
            evidence = std::max(evidence + dof_ * (cells.power / kFloorError * (1 - 1 / level) - cells.count * std::log(level)), 0.0f);
        }
        return box.level > kFaintestLevel && evidence >= 2 * kEvidence;
    }

    Span reach_of(const Box& box) const {
        const int reach = std::min(int(3 * gaps_.widest_pulse), 4 * box.bins.size() + 2 * kTileBins);
        return {std::max(box.bins.first - reach, 0), std::min(box.bins.last + reach, bins_)};
    }

    // A slow chirp's symbols begin anywhere in its band. The power there stays the same when the box ends.
    bool has_jumped(const Box& box) const {
        if (box.level < kContrast / 2 || box.rows.size() < 2) return false;
        const Span near = reach_of(box);
        const float own = box.level * box.bins.size();
        for (const auto& [inside, outside] : {std::pair{box.rows.first + 1, box.rows.first - 2}, {box.rows.last - 2, box.rows.last + 1}}) {
            if (outside < 0 || outside >= rows_) continue;
            const float change = across(outside, near.first, near.last).power - across(inside, near.first, near.last).power;
            if (std::abs(change) < own / 4) return true;
        }
        return false;
    }

    Box with_rows_of(Span bins, Span seen) const {
        const auto [rows, level, ended] = walk(
            seen, 1, rows_, [&](int row) { return profile(row, bins); }, [&](int, int run) { return gaps_.pause(bins.size(), run); },
            [&](int) { return rows_; });
        return {rows, bins, level, ended};
    }

    // Walks in frequency and in time by turns, until the box stays as it is.
    Box settle(Box box) {
        Box before{};
        for (int turn = 0; turn < 64; ++turn) {  // a slow chirp gains a few rows a turn
            levels_.take_spectrum_over(box.level > kContrast / 2 ? padded(box.rows) : box.rows);  // so that it leads on
            const Span bins = band_around(box.bins);
            if (turn && bins == box.bins) break;
            const Box next = with_rows_of(bins, box.rows);
            if (next == std::exchange(before, std::exchange(box, next))) break;
        }
        return box;
    }

    Box grow(const Box& seed) {
        levels_.take_spectrum_over({});
        const Box box = settle(seed);
        if (!has_jumped(box)) return box;
        const Box whole = settle(with_rows_of(reach_of(box), box.rows));
        return whole.rows.holds(box.rows) && whole.bins.holds(box.bins) ? whole : box;
    }

    // A skirt is the spectrum beside a box for as long as it keeps falling, across the nulls between side
    // lobes. It falls at least as the square of the distance, so a shelf or a neighbour is no part of it.
    // The rows in which the signal starts and stops hold a click too, which falls just so.
    void flatten_skirts(const Box& box) {
        const Span rows = padded(box.rows);
        const float half = box.bins.size() / 2.0f;
        levels_.take_spectrum_over(rows);
        const float power = power_in(box.bins) * rows.size() / box.rows.size(), edge = std::max(power / box.bins.size() / 6, 1.0f);
        const int smoothing = int(std::ceil(16 / (dof_ * box.rows.size())));

        std::vector<float> skirt(bins_, 1), click(bins_);
        Span reach = box.bins;
        for (const int step : {1, -1}) {
            const int first = step > 0 ? box.bins.last : box.bins.first - 1, room = step > 0 ? bins_ - first : first + 1;
            // Side lobes are as broad as the main lobe's flank is gentle. A filtered signal has none.
            int flank = 0;
            while (flank < room && spectrum(first + step * flank).mean() > std::max(edge / 20, 2.0f)) ++flank;
            const int lobe = std::max({2, smoothing, std::min(int(0.6f * half), 4 * flank)});
            float lowest = edge;
            for (int distance = 0; distance < room && lowest > 1.2f;) {
                const int block = std::min(std::max(lobe, distance / 4), room - distance);
                float highest = 0;
                for (int d = distance; d < distance + block; d += smoothing) {
                    Sum sum;
                    for (int k = d; k < std::min(d + smoothing, room); ++k) sum += spectrum(first + step * k);
                    highest = std::max(highest, sum.mean());
                }
                lowest = std::min(lowest, highest);
                for (const int stop = distance + block; distance < stop; ++distance) {
                    const float near = half / (half + distance);
                    skirt[first + step * distance] = std::max(std::min(lowest, edge * near * near), 1.0f);
                }
                lowest = std::min(lowest, skirt[first + step * (distance - 1)]);
                (step > 0 ? reach.last : reach.first) = first + step * distance + (step < 0);
            }
        }
        const float nearest = std::max(half / 2, 2.0f), own = std::max(box.level / 4, 1.0f);
#pragma omp simd
        for (int bin = 0; bin < bins_; ++bin) {
            const int distance = std::max(bin - box.bins.last, box.bins.first - 1 - bin);
            const float away = distance + nearest, splatter = power / (12 * away * away), beside = skirt[bin];
            click[bin] = 1 / (distance < 0 ? own : splatter > beside ? splatter : beside), skirt[bin] = 1 / beside;
        }
        for (int r = rows.first; r < rows.last; ++r) {
            const bool keyed = r <= box.rows.first || r >= box.rows.last - 1;
            const Span bins = keyed ? Span{0, bins_} : reach;
            const float* const gains = keyed ? click.data() : skirt.data();
            for (int b = bins.first; b < bins.last; ++b) levels_.at(r)[b] *= gains[b];
        }
    }

    Levels& levels_;
    const int rows_, bins_;
    const float dof_;
    const Gaps gaps_;
};

}  // namespace wfm
