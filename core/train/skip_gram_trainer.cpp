#include "core/train/skip_gram_trainer.h"

#include <fmt/format.h>

#include <cmath>
#include <deque>
#include <numeric>
#include <utility>

#include "core/run/checkpoints.h"
#include "kernels/batch_upload.h"
#include "sampler/alias_table.h"

namespace carl {
namespace {

enum class SkipGramDraws { weights, batch, order };

/// A batch is as large as leaves the run this many steps, within bounds: small batches learn like sequential
/// SGD, and large ones keep a device busy.
constexpr double kWantedSteps = 4000;
constexpr double kMinBatchIds = 256;
constexpr double kMaxBatchIds = 2048;
/// The fewer a sequence shares, the harder each is pushed, and the noisier the contexts become.
constexpr int kSharedNegatives = SkipGramBatch::kMaxNegatives;

/// A centre's step sums its pairs' gradients. Beyond this many, counted as window x negatives, the rate is
/// lowered so that the sum stays stable.
constexpr double kMaxPairs = 80;

struct Slot {
  explicit Slot(Backend& backend) : upload(backend) {}

  TokenLists whole;  ///< the sequences before they are thinned out
  Staged<std::int32_t> offsets;
  Staged<std::int32_t> ids;
  Staged<std::int32_t> negatives;
  BatchUpload upload;
};

/// How the sequences are cut into batches, and the memory for the largest of those.
struct BatchPlan {
  BatchPlan(const Sequences& sequences, const SkipGramSettings& settings)
      // A single pair has nobody to share its negatives with.
      : negatives(sequences.mean_length <= 2 ? std::min(settings.negatives, kSharedNegatives)
                                             : kSharedNegatives) {
    const double batch_ids =
        std::clamp(sequences.count * sequences.mean_length / kWantedSteps, kMinBatchIds, kMaxBatchIds);
    per_step = static_cast<Index>(std::ceil(batch_ids / sequences.mean_length));
    const Index ids = sequences.most_ids(per_step);
    const Index pieces = per_step + (ids - 1) / SkipGramBatch::kMaxLength;
    upload_bytes = BatchUpload::bytes_for({pieces + 1, ids, pieces * negatives});
    scratch = {.dim = settings.dim, .skip_gram_rows = 2 * ids + pieces * negatives};
  }

  int negatives;   ///< of each sequence
  Index per_step;  ///< sequences
  Index upload_bytes;
  ScratchNeed scratch;
};

/// word2vec's chance of keeping each occurrence of an id.
std::vector<float> chances_to_keep(const std::vector<std::int64_t>& frequencies, double threshold) {
  const double common = threshold * std::accumulate(frequencies.begin(), frequencies.end(), 0.0);
  std::vector<float> chances(frequencies.size(), 1);
  for (std::size_t id = 0; threshold > 0 && id < chances.size(); ++id) {
    const double ratio = common / std::max<double>(frequencies[id], 1);
    chances[id] = static_cast<float>(std::sqrt(ratio) + ratio);
  }
  return chances;
}

/// Where a few ids make up the whole corpus, all rows are at the limit on uses at once, and they overshoot
/// together. So the limit falls with the perplexity of the negatives.
float safe_uses(const std::vector<std::int64_t>& frequencies, const SkipGramSettings& settings) {
  constexpr double kIdsPerUse = 100;
  double total = 0;
  double weighted_logs = 0;
  for (const std::int64_t frequency : frequencies) {
    if (frequency == 0) continue;
    const double weight = std::pow(frequency, settings.negative_power);
    total += weight;
    weighted_logs += weight * std::log(weight);
  }
  const double perplexity = total / std::exp(weighted_logs / total);
  return std::min(settings.max_uses, static_cast<float>(std::max(2.0, perplexity / kIdsPerUse)));
}

/// Ends the sequence that follows the last offset, in even pieces that the kernel can take.
void end_sequence(std::vector<std::int32_t>& offsets, Index end) {
  const Index begin = offsets.back();
  const Index pieces = (end - begin + SkipGramBatch::kMaxLength - 1) / SkipGramBatch::kMaxLength;
  for (Index piece = 1; piece <= pieces; ++piece) {
    offsets.push_back(static_cast<std::int32_t>(begin + (end - begin) * piece / pieces));
  }
}

/// The summed weight of the pairs in these sequences; see kernels/skip_gram.h.
double pair_weight(const Slot& slot, int window) {
  const std::vector<std::int32_t>& offsets = slot.offsets.host;
  const std::vector<std::int32_t>& ids = slot.ids.host;
  double weight = 0;
  for (std::size_t sequence = 1; sequence < offsets.size(); ++sequence) {
    for (int i = offsets[sequence - 1]; i < offsets[sequence]; ++i) {
      for (int k = 1; k <= window && i + k < offsets[sequence]; ++k)
        weight += ids[i] == ids[i + k] ? 0 : 2.0 * (window + 1 - k) / window;
    }
  }
  return weight;
}

}  // namespace

HostMatrix train_skip_gram(const RunContext& context, const std::string& stage, const Sequences& sequences,
                           const SkipGramSettings& settings, RandomKey key) {
  Backend& backend = context.backend;
  const Index ids = std::ssize(sequences.frequencies);
  const Buffer<float> centres =
      random_matrix(backend, ids, settings.dim, 1.0F / settings.dim, key.fork(SkipGramDraws::weights));
  Buffer<float> contexts(backend, settings.one_table ? 0 : ids, settings.dim);
  contexts.zero();

  const AliasTable noise = AliasTable::from_counts(sequences.frequencies, settings.negative_power);
  const std::vector<float> keep = chances_to_keep(sequences.frequencies, settings.subsample);
  const BatchPlan plan(sequences, settings);
  const ReservedScratch scratch(backend, plan.scratch);
  const int shared = plan.negatives;
  const Index per_step = plan.per_step;
  const Index steps = divide_up(sequences.count, per_step);

  const double rate = settings.rate * std::min(1.0, kMaxPairs / (settings.window * settings.negatives));
  const float max_uses = safe_uses(sequences.frequencies, settings);

  Index taken = 0;
  const Checkpoints::Part part = context.checkpoints.resume(stage, [&](Archive& archive) {
    archive.add("steps", taken);
    archive.add("centres", backend, centres.span());
    archive.add("contexts", backend, contexts.span());
  });

  std::deque<Slot> slots;
  while (std::ssize(slots) < context.stream().slots())
    slots.emplace_back(backend).upload.reserve(plan.upload_bytes);
  Stream stream(context.stream(), taken, steps, [&](Index step, int index) {
    Slot& slot = slots[index];
    Random random(key.fork(SkipGramDraws::batch).fork(step));
    std::vector<std::int32_t>& kept = slot.ids.host;
    kept.clear();
    slot.offsets.host.assign(1, 0);
    slot.whole.clear();
    sequences.add(step * per_step, std::min(per_step, sequences.count - step * per_step), slot.whole);
    for (Index i = 0; i < slot.whole.size(); ++i) {
      const auto thinned = [&](std::int32_t id) { return keep[id] < 1 && random.uniform() >= keep[id]; };
      std::ranges::remove_copy_if(slot.whole[i], std::back_inserter(kept), thinned);
      end_sequence(slot.offsets.host, std::ssize(kept));
    }
    slot.negatives.host.resize((slot.offsets.host.size() - 1) * shared);
    for (std::int32_t& negative : slot.negatives.host) negative = noise.draw(random);
    slot.upload.add(slot.offsets);
    slot.upload.add(slot.ids);
    slot.upload.add(slot.negatives);
    slot.upload.seal();
  });

  // The loss slows a step and its reading waits for the device, so it is taken on a few steps only.
  constexpr Index kStepsPerReading = 256;
  constexpr Index kStepsRead = 8;
  Buffer<double> loss_sum(backend, 1);
  loss_sum.zero();
  double pairs = 0;
  std::string reading;

  Pacer pacer(backend);
  while (taken < steps) {
    const Index until_reading = (steps - 1 - taken) % kStepsPerReading;
    const bool measured = settings.reports_loss && until_reading < kStepsRead;
    const double done = static_cast<double>(taken) / steps;
    Slot& slot = slots[stream.next()];
    slot.upload.send();
    backend.skip_gram({.centres = centres.matrix(),
                       .contexts = settings.one_table ? centres.matrix() : contexts.matrix(),
                       .offsets = slot.offsets.device,
                       .ids = slot.ids.device,
                       .negatives = {slot.negatives.device.data, slot.offsets.device.size - 1, shared},
                       .window = settings.window,
                       .negative_weight = static_cast<float>(settings.negatives) / shared,
                       .rate = static_cast<float>(rate * (1 - done)),
                       .max_uses = max_uses,
                       .loss = measured ? loss_sum.data() : nullptr});
    pacer.step_queued();
    if (measured) pairs += pair_weight(slot, settings.window);
    if (until_reading == 0 && pairs > 0) {
      reading = fmt::format("loss {:.4f}", loss_sum.download()[0] / std::exchange(pairs, 0));
      loss_sum.zero();
    }
    context.reporter.progress(stage, done, reading);
    context.checkpoints.offer(stage, ++taken);
  }
  HostMatrix vectors = to_host(backend, centres.matrix());
  context.reporter.progress(stage, 1, reading);
  if (!reading.empty())
    context.reporter.note(fmt::format("Trained {} steps of {}: {} a pair", steps, stage, reading));
  return vectors;
}

Index skip_gram_bytes(const RunContext& context, const Sequences& sequences,
                      const SkipGramSettings& settings) {
  const BatchPlan plan(sequences, settings);
  const Index tables =
      float_bytes((settings.one_table ? 1 : 2) * std::ssize(sequences.frequencies), settings.dim);
  return tables + context.stream().slots() * plan.upload_bytes + context.backend.scratch_bytes(plan.scratch) +
         sizeof(double);
}

Sequences shuffled_texts(const TokenLists& texts, Index words, Index epochs, RandomKey key) {
  std::vector<Index> order;
  Random random(key.fork(SkipGramDraws::order));
  for (Index text = 0; text < texts.size(); ++text) {
    if (texts[text].empty()) continue;
    order.push_back(text);
    std::swap(order.back(), order[random.below(static_cast<std::uint32_t>(order.size()))]);
  }
  const Index per_epoch = std::ssize(order);
  Sequences sequences{.count = epochs * per_epoch,
                      .mean_length = static_cast<double>(texts.values.size()) / per_epoch,
                      .frequencies = std::vector<std::int64_t>(words)};
  const auto text_at = [&texts, order = std::move(order)](Index i) {
    return texts[order[i % std::ssize(order)]];
  };
  sequences.add = [text_at](Index first, Index count, TokenLists& out) {
    for (Index i = first; i < first + count; ++i) out.add(text_at(i));
  };
  sequences.most_ids = [text_at, per_epoch](Index count) {
    Index most = 0;
    Index in_window = 0;
    for (Index i = 0; i < per_epoch + count; ++i) {
      in_window += std::ssize(text_at(i)) - (i >= count ? std::ssize(text_at(i - count)) : 0);
      most = std::max(most, in_window);
    }
    return most;
  };
  for (const std::int32_t word : texts.values) ++sequences.frequencies[word];
  return sequences;
}

HostMatrix word2vec(const RunContext& context, const TokenLists& texts, Index words, Index epochs,
                    const SkipGramSettings& settings, RandomKey key) {
  return train_skip_gram(context, "word2vec", shuffled_texts(texts, words, epochs, key), settings, key);
}

}  // namespace carl
