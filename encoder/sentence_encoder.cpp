#include "encoder/sentence_encoder.h"

#include <cmath>
#include <numeric>
#include <utility>

#include "sampler/interruption.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

float pooling_weight(Pooling pooling, Index token, Index tokens) {
  switch (pooling) {
    case Pooling::first:
      return token == 0 ? 1 : 0;
    case Pooling::last:
      return token + 1 == tokens ? 1 : 0;
    case Pooling::mean_by_root:
      return 1 / std::sqrt(static_cast<float>(tokens));
    case Pooling::mean_by_position:
      return 2.0F * (token + 1) / (tokens * (tokens + 1));
    default:
      return 1.0F / tokens;
  }
}

/// A batch ends with the text that reaches this count. It is enough that the wait for the last piece of each
/// stage costs little.
Index tokens_per_batch(const Backend& backend, int threads) {
  return backend.is_host() ? Index{4096} * threads : 65'536;
}

ScratchNeed largest_batch(const Backend& backend, int threads, const SentenceModel& model, Index texts) {
  const Index longest = model.subwords.most_tokens;
  return {.transformer_tokens = std::min(texts * longest, tokens_per_batch(backend, threads) + longest),
          .transformer = model.shape};
}

}  // namespace

SentenceEncoder::SentenceEncoder(Backend& backend, int threads, SentenceModel model)
    : backend_(&backend),
      threads_(threads),
      model_(std::move(model)),
      layers_(to_device(backend, std::exchange(model_.layers, {}))),
      states_(backend),
      offsets_(backend) {}

ReservedScratch SentenceEncoder::reserve(Index texts) {
  const ScratchNeed need = largest_batch(*backend_, threads_, model_, texts);
  states_.reserve(need.transformer_tokens * model_.shape.dim);
  offsets_.reserve(texts_per_step(*backend_, threads_) + 1);
  return {*backend_, need};
}

Index SentenceEncoder::reserved_bytes(const Backend& backend, int threads, const SentenceModel& model,
                                      Index texts) {
  const ScratchNeed need = largest_batch(backend, threads, model, texts);
  const Index weights = float_bytes(model.layers.rows, model.layers.cols);
  const Index states = float_bytes(need.transformer_tokens, model.shape.dim);
  const Index offsets = (texts_per_step(backend, threads) + 1) * Index{sizeof(std::int32_t)};
  return weights + states + offsets + backend.scratch_bytes(need);
}

Index SentenceEncoder::texts_per_step(const Backend& backend, int threads) {
  return backend.is_host() ? Index{64} * threads : 4096;
}

TokenLists SentenceEncoder::tokenise(std::span<const std::string> texts) const {
  std::vector<std::vector<std::int32_t>> lists(texts.size());
  parallel_for(std::ssize(texts), 1, threads_, [&](Index i, Index) {
    if (texts[i].find_first_not_of(" \n") != std::string::npos)
      lists[i] = model_.subwords(model_.prompt + texts[i]);
  });
  TokenLists tokens;
  for (const auto& list : lists) tokens.add(list);
  return tokens;
}

void SentenceEncoder::embed(std::span<const std::int32_t> text, std::span<float> states) const {
  const Index dim = model_.shape.dim;
  for (Index place = 0; place < std::ssize(text); ++place) {
    const std::span<float> x = states.subspan(place * dim, dim);
    std::ranges::transform(model_.tokens.row(text[place]), model_.positions.row(place), x.begin(),
                           std::plus{});
    const float mean = std::reduce(x.begin(), x.end()) / dim;
    for (float& value : x) value -= mean;
    const float inverse = 1 / std::sqrt(std::transform_reduce(x.begin(), x.end(), x.begin(), 0.0F) / dim +
                                        model_.shape.epsilon);
    for (Index i = 0; i < dim; ++i) x[i] = x[i] * inverse * model_.scale[i] + model_.shift[i];
  }
}

void SentenceEncoder::pool(Input states, std::span<float> vector) const {
  if (states.empty()) return;
  for (float* part = vector.data(); const Pooling pooling : model_.poolings) {
    for (Index token = 0; token < states.rows; ++token) {
      const float* const state = states.row(token);
      const float weight = pooling_weight(pooling, token, states.rows);
      if (pooling == Pooling::largest) {
        for (Index i = 0; i < states.cols; ++i) part[i] = token == 0 ? state[i] : std::max(state[i], part[i]);
      } else {
        for (Index i = 0; i < states.cols; ++i) part[i] += weight * state[i];
      }
    }
    part += states.cols;
  }
  const float length = std::sqrt(std::transform_reduce(vector.begin(), vector.end(), vector.begin(), 0.0F));
  for (float& value : vector) value /= std::max(length, JoinedRows::kLengthFloor);
}

HostMatrix SentenceEncoder::encode(const TokenLists& texts) {
  const Index batch_tokens = tokens_per_batch(*backend_, threads_);
  const Index width = model_.shape.dim;
  HostMatrix vectors = HostMatrix::zeros(texts.size(), dim());
  std::vector<float> states;
  for (Index first = 0, count = 0; first < texts.size(); first += count) {
    std::vector<std::int32_t> offsets{0};
    Index longest = 0;
    for (count = 0; first + count < texts.size() && offsets.back() < batch_tokens; ++count) {
      longest = std::max(longest, std::ssize(texts[first + count]));
      offsets.push_back(offsets.back() + static_cast<std::int32_t>(texts[first + count].size()));
    }
    states.resize(offsets.back() * width);
    parallel_for(count, 1, threads_, [&](Index i, Index) {
      embed(texts[first + i], std::span(states).subspan(offsets[i] * width));
    });
    states_.upload(states, width);
    offsets_.upload(offsets);
    for (Index layer = 0; layer < layers_.matrix().rows; ++layer) {
      backend_->transformer_layer(TransformerLayer::packed(layers_.matrix().row(layer), model_.shape),
                                  {offsets_.span(), longest, states_.matrix()});
    }
    backend_->download(states.data(), states_.data(), states.size() * sizeof(float));
    parallel_for(count, 1, threads_, [&](Index i, Index) {
      pool({states.data() + offsets[i] * width, offsets[i + 1] - offsets[i], width}, vectors.row(first + i));
    });
  }
  return vectors;
}

HostMatrix SentenceEncoder::encode(std::span<const std::string> texts,
                                   const std::function<void(double)>& progress) {
  const Index step = texts_per_step(*backend_, threads_);
  HostMatrix vectors = HostMatrix::zeros(std::ssize(texts), dim());
  for (Index first = 0; first < vectors.rows; first += step) {
    allow_interruption();
    if (progress) progress(static_cast<double>(first) / vectors.rows);
    const HostMatrix part = encode(tokenise(texts.subspan(first, std::min(step, vectors.rows - first))));
    std::ranges::copy(part.values, vectors.row(first).begin());
  }
  if (progress) progress(1);
  return vectors;
}

}  // namespace carl
