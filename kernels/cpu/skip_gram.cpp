// Skip-gram in two stages. First each sequence, by itself, writes one gradient for each of its places: as a
// centre, as a context and for each negative. Then each row of a table sums its places and moves.
#include <algorithm>
#include <array>

#include "kernels/cpu/backend.h"
#include "kernels/cpu/groups.h"
#include "kernels/cpu/product.h"

namespace carl::cpu {
namespace {

constexpr Index kMaxLength = SkipGramBatch::kMaxLength;
constexpr Index kMaxTargets = kMaxLength + SkipGramBatch::kMaxNegatives;
static_assert(kMaxLength % kPanel == 0);

/// One row for each place, padded to whole panels.
struct Gradients {
  Output centres;  ///< in the order of `ids`
  Output targets;  ///< in the order of `ids`, and then of `negatives`
};

/// The work of one sequence. Its targets are its own ids as contexts, and then its negatives; its scores are
/// a matrix of targets x centres, in which the contexts fill only a band around the diagonal.
class Sequence {
 public:
  Sequence(const SkipGramBatch& batch, Index number, Scratch scratch)
      : batch_(batch),
        number_(number),
        first_(batch.offsets.data[number]),
        length_(batch.offsets.data[number + 1] - first_),
        negatives_(batch.negatives.cols),
        window_(std::min<Index>(batch.window, kMaxLength)),
        dim_(batch.centres.cols),
        width_(round_up(dim_, kPanel)),
        centres_{scratch.take<float>(kMaxLength * skewed(width_)), skewed(width_)},
        targets_{scratch.take<float>(kMaxTargets * skewed(width_)), skewed(width_)},
        transposed_(Panels::packed(scratch.take<float>(kMaxLength * dim_), dim_)),
        scores_{scratch.take<float>(kMaxTargets * kMaxLength), kMaxLength} {}

  /// Returns the loss, if the batch wants it.
  double find_gradients(const Gradients& gradients) {
    gather();
    look_ahead(gradients);
    score();
    const double loss = batch_.loss != nullptr ? find_slopes<true>() : find_slopes<false>();
    apply_slopes(gradients);
    return loss;
  }

 private:
  struct Range {
    Index first;
    Index count;
  };

  /// The positions within the window of any in [first, first + count).
  [[nodiscard]] Range band(Index first, Index count) const {
    const Index start = std::max<Index>(first - window_, 0);
    return {start, std::min(first + count + window_, length_) - start};
  }

  void gather() {
    const auto copy_row = [&](const float* row, Block to) { copy_padded(row, dim_, to.data); };
    ids_.fill(-1);
    for (Index i = 0; i < length_; ++i) {
      ids_[i] = batch_.ids.data[first_ + i];
      copy_row(batch_.centres.row(ids_[i]), centres_.from(i, 0));
      copy_row(batch_.contexts.row(ids_[i]), targets_.from(i, 0));
    }
    for (Index n = 0; n < negatives_; ++n) {
      copy_row(batch_.contexts.row(batch_.negatives.row(number_)[n]), targets_.from(length_ + n, 0));
    }
  }

  /// Queues the rows that this sequence will write, and those that the next will read.
  void look_ahead(const Gradients& gradients) {
    lookahead_.add(gradients.centres.row(first_), length_ * width_);
    lookahead_.add(gradients.targets.row(batch_.ids.size + number_ * negatives_), negatives_ * width_);
    lookahead_.add(gradients.targets.row(first_), length_ * width_);
    if (number_ + 2 >= batch_.offsets.size) return;
    for (Index i = first_ + length_; i < batch_.offsets.data[number_ + 2]; ++i) {
      lookahead_.add(batch_.centres.row(batch_.ids.data[i]), dim_);
      lookahead_.add(batch_.contexts.row(batch_.ids.data[i]), dim_);
    }
    for (Index n = 0; n < negatives_; ++n) {
      lookahead_.add(batch_.contexts.row(batch_.negatives.row(number_ + 1)[n]), dim_);
    }
  }

  void score() {
    std::fill_n(scores_.data, (length_ + negatives_) * kMaxLength, 0.0F);
    if (length_ <= kPanel / 4) {  // an edge, say, which would leave most of a panel empty
      for (Index t = 0; t < length_ + negatives_; ++t) {
        lookahead_.fetch_some();
        for (Index i = 0; i < length_; ++i) scores_.row(t)[i] = dot(targets_.row(t), centres_.row(i), width_);
      }
      return;
    }
    for (Index first = 0; first < length_; first += kPanel) {
      const Index count = std::min(kPanel, length_ - first);
      const Panels panel = transposed_.from(0, first);
      if (count < kPanel) std::fill_n(panel.data, dim_ * kPanel, 0.0F);
      transpose(centres_.from(first, 0), count, dim_, {panel.data, kPanel});
      for (const Range rows : {band(first, count), Range{length_, negatives_}}) {
        product(Left::plain(targets_.from(rows.first, 0)), panel, {rows.count, dim_, kPanel},
                scores_.from(rows.first, first), Write::overwrite, &lookahead_);
      }
    }
  }

  /// Replaces each score by the derivative of the loss by it, a register of centres at a time.
  template <bool WithLoss>
  double find_slopes() {
    double loss = 0;
    for (Index first = 0; first < length_; first += kLanes) {
      IntVec ids;
      Vec positions;
      for (Index lane = 0; lane < kLanes; ++lane) {
        ids[lane] = ids_[first + lane];
        positions[lane] = static_cast<float>(first + lane);
      }
      Vec losses{};
      // With the sign of a context's score turned, a pair's loss is softplus(x) and its slope sigmoid(x).
      const auto weigh = [&](Index target, Vec weight, float sign) {
        float* const score = scores_.row(target) + first;
        const Vec x = weight != 0 ? sign * load(score) : Vec{};
        if constexpr (WithLoss) losses += weight * softplus(x);
        store(score, sign * weight * sigmoid(x));
      };
      const Range scored = band(first / kPanel * kPanel, kPanel);
      const Range contexts = band(first, kLanes);
      const float step = 1.0F / static_cast<float>(batch_.window);
      Vec total{};
      for (Index j = scored.first; j < scored.first + scored.count; ++j) {
        if (j < contexts.first || j >= contexts.first + contexts.count) {
          store(scores_.row(j) + first, Vec{});
          continue;
        }
        const Vec offset = positions - static_cast<float>(j);
        const Vec nearness = static_cast<float>(batch_.window) + 1 - at_least(offset, -offset);
        const Vec weight = ((ids != ids_[j]) & (ids >= 0)) != 0 ? at_least(nearness, Vec{}) * step : Vec{};
        total += weight;
        weigh(j, weight, -1);
      }
      total *= batch_.negative_weight;
      for (Index n = 0; n < negatives_; ++n) {
        weigh(length_ + n, ids != batch_.negatives.row(number_)[n] ? total : Vec{}, 1);
      }
      loss += sum(losses);
    }
    return loss;
  }

  /// The centres' gradients are transpose(slopes) * targets, and the targets' are slopes * centres.
  void apply_slopes(const Gradients& gradients) {
    const Block centres{gradients.centres.row(first_), width_};
    const Block contexts{gradients.targets.row(first_), width_};
    const Block negatives{gradients.targets.row(batch_.ids.size + number_ * negatives_), width_};
    product(Left::transposed(scores_.from(length_, 0)), Panels::plain(targets_.from(length_, 0)),
            {length_, negatives_, width_}, centres, Write::overwrite, &lookahead_);
    product(Left::plain(scores_.from(length_, 0)), Panels::plain(centres_), {negatives_, length_, width_},
            negatives, Write::overwrite, &lookahead_);
    for (Index first = 0; first < length_; first += kTileRows) {
      const Index rows = std::min(kTileRows, length_ - first);
      const Range near = band(first, rows);
      product(Left::transposed(scores_.from(near.first, first)), Panels::plain(targets_.from(near.first, 0)),
              {rows, near.count, width_}, centres.from(first, 0), Write::add, &lookahead_);
      product(Left::plain(scores_.from(first, near.first)), Panels::plain(centres_.from(near.first, 0)),
              {rows, near.count, width_}, contexts.from(first, 0), Write::overwrite, &lookahead_);
    }
  }

  const SkipGramBatch& batch_;
  Index number_;
  Index first_;
  Index length_;
  Index negatives_;
  Index window_;
  Index dim_;
  Index width_;
  Block centres_;
  Block targets_;
  Panels transposed_;  ///< the centres
  Block scores_;
  std::array<std::int32_t, kMaxLength> ids_{};  ///< -1 after the end
  Lookahead lookahead_{8};  // a full sequence has about 150 tiles, and reads and writes 1,200 lines
};

void move_rows(const Team& team, const SkipGramBatch& batch, const Groups& groups, Input gradients,
               Output table) {
  constexpr Index kAhead = 4;  // rows, to cover the latency of main memory
  team.for_segments(groups.offsets(), table.cols, [&](Index first, Index last) {
    for (Index group = first; group < last; ++group) {
      if (group + kAhead < last) {
        prefetch(table.row(groups.key(group + kAhead)), table.cols);
        prefetch(gradients.row(groups.entry(groups.begin(group + kAhead))), table.cols);
      }
      const auto uses = static_cast<float>(groups.end(group) - groups.begin(group));
      const float weight = -batch.rate / std::max(1.0F, uses / batch.max_uses);
      const auto term = [&](Index place) { return Term{gradients.row(groups.entry(place)), weight}; };
      sum_terms(groups.begin(group), groups.end(group), term, {table.row(groups.key(group)), table.cols},
                Write::add);
    }
  });
}

}  // namespace

void CpuBackend::skip_gram(const SkipGramBatch& batch) {
  Team team = this->team();
  constexpr Index kPlacesPerPiece = 160;  // several sequences, since a piece's first is not fetched ahead
  const Index sequences = batch.offsets.size - 1;
  if (sequences <= 0 || batch.ids.empty()) return;
  const Index places = batch.ids.size + batch.negatives.size();
  const Index width = round_up(batch.centres.cols, kPanel);
  const Gradients gradients{team.scratch.matrix(batch.ids.size, width), team.scratch.matrix(places, width)};
  auto* const target_ids = team.scratch.take<std::int32_t>(places);
  auto* const losses = team.scratch.take<double>(sequences);
  Groups centres(team.scratch, batch.ids.size, batch.centres.rows);
  Groups targets(team.scratch, places, batch.contexts.rows);

  const auto sort = [&] {
    std::copy_n(batch.ids.data, batch.ids.size, target_ids);
    std::copy_n(batch.negatives.data, batch.negatives.size(), target_ids + batch.ids.size);
    centres.sort(team, batch.ids.data);
    targets.sort(team, target_ids);
  };
  const Index grain = divide_up(kPlacesPerPiece * sequences, places);
  team.for_each_beside(sort, divide_up(sequences, grain), [&](Index piece, Scratch scratch) {
    for (Index s = piece * grain; s < std::min(sequences, (piece + 1) * grain); ++s) {
      losses[s] = Sequence(batch, s, scratch).find_gradients(gradients);
    }
  });
  move_rows(team, batch, centres, gradients.centres, batch.centres);
  move_rows(team, batch, targets, gradients.targets, batch.contexts);
  if (batch.loss != nullptr) add_in_order(losses, sequences, batch.loss);
}

}  // namespace carl::cpu
