#include "core/assign/affinity.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>

#include "core/assign/boilerplate.h"
#include "core/model/distinct.h"
#include "core/model/vector_math.h"
#include "core/network/lookup.h"
#include "core/new_nodes/infer.h"
#include "core/text/strings.h"
#include "sampler/parallel.h"
#include "sampler/renumbering.h"

namespace carl {
namespace {

/// Submissions are scored so many at a time, side by side in SIMD registers.
constexpr Index kPapersTogether = 64;
/// A member's closest texts that count.
constexpr Index kPooled = 10;

/// What the words, the model's vectors and the sentence vectors count for in the likeness of two texts.
struct Shares {
  float words, vectors, sentences;
};
constexpr Shares kWithoutEncoder{0.8F, 0.2F, 0};
constexpr Shares kWithEncoder{0.4F, 0.1F, 0.5F};

std::string body_of(const Paper& paper) {
  std::string text = paper.abstract;
  if (!paper.entry.keywords.empty()) text += fmt::format("\n{}", fmt::join(paper.entry.keywords, "; "));
  return text;
}

/// The newest, as those from long ago say little of someone who has written so many since.
std::vector<Row> works_of(const KnownNodes& known, const Member& member) {
  constexpr std::size_t kMostWorks = 300;
  std::vector<Row> works;
  for (const Row node : member.nodes) std::ranges::copy(known.papers_of(node), std::back_inserter(works));
  sort_distinct(works);
  const std::vector<float>& times = known.nodes(kPaperType).times;
  std::ranges::stable_sort(works, std::greater{}, [&](Row work) { return std::fmax(times[work], 0.0F); });
  works.resize(std::min(works.size(), kMostWorks));
  return works;
}

float harmonic_number(Index count) {
  float sum = 0;
  for (Index rank = 1; rank <= count; ++rank) sum += 1.0F / rank;
  return sum;
}

}  // namespace

Affinity::Affinity(const RunContext& context, const ModelIndex& index, const Round& round)
    : context_(context), round_(&round) {
  std::vector<std::string> texts;
  for (const Paper& paper : round.papers) {
    texts.push_back(paper.title + '\n' + body_of(paper));
    captions_.push_back(fmt::format("bid for {}, '{}'", paper.id, paper.title));
  }
  std::vector<std::vector<std::int32_t>> own(round.members.size());
  for (const auto& [pairing, bid] : round.bids) {
    if (bid > 0 && round.members[pairing.second].nodes.empty()) own[pairing.second].push_back(pairing.first);
  }
  for (std::size_t member = 0; member < own.size(); ++member) {
    const std::vector<std::string>& given = round.members[member].keywords;
    if (given.empty()) continue;
    own[member].push_back(static_cast<std::int32_t>(captions_.size()));
    texts.push_back(fmt::to_string(fmt::join(given, "; ")));
    captions_.push_back("gave the keywords " + some_of(given, "; "));
  }
  Renumbering<Row> works;
  for (std::size_t member = 0; member < own.size(); ++member) {
    for (const Row work : works_of(index.known(), round.members[member]))
      own[member].push_back(static_cast<std::int32_t>(captions_.size()) + works.number(work));
    texts_of_member_.add(own[member]);
  }
  const NodeSet& all = index.known().nodes(kPaperType);
  for (const Row work : works.ids()) {
    texts.push_back(all.texts.empty() ? all.names[work] : all.texts[work]);
    captions_.push_back(
        fmt::format("wrote '{}'{}", all.names[work].empty() ? all.ids[work] : all.names[work],
                    std::isnan(all.times[work]) ? "" : fmt::format(" ({:.0f})", all.times[work])));
  }
  remove_boilerplate(texts);
  CorpusBuilder builder(context.threads);
  builder.add_all(texts);
  const Corpus corpus = std::move(builder).finish();
  constexpr Index kMostTokens = 1000;
  vocabulary_ = Vocabulary::of(corpus, 1, std::ssize(corpus.words));
  bags_ = make_bags(vocabulary_.translate(corpus), vocabulary_, kMostTokens);
  embed(index, std::span(texts).first(texts.size() - works.ids().size()), works.ids());
}

void Affinity::embed(const ModelIndex& index, std::span<const std::string> new_texts,
                     std::span<const Row> works) {
  const Model& model = index.model();
  const TypeId type = model.types.find(std::string(kPaperType));
  const LazyMatrix& sentences = model.nodes[type].sentence_vectors;
  const Shares shares = model.pretrained ? kWithEncoder : kWithoutEncoder;
  words_share_ = shares.words;
  vectors_ = HostMatrix::zeros(bags_.size(), model.vectors.cols() + sentences.cols());
  Index next = 0;
  const auto add = [&](std::span<const float> vector, std::span<const float> sentence) {
    const std::span<float> row = vectors_.row(next++);
    add_scaled(row.first(vector.size()), std::sqrt(shares.vectors) * inverse_length(vector), vector);
    add_scaled(row.last(sentence.size()), std::sqrt(shares.sentences), sentence);
  };

  // As records with no authors, so that who wrote a submission has no say in who suits it. Their ids and
  // titles must not be taken for those of the model's papers.
  std::vector<Paper> papers;
  for (const std::string& text : new_texts) {
    const std::size_t place = papers.size();
    const std::size_t title_end = std::min(text.find('\n'), text.size());
    papers.push_back({.id = fmt::format("record {} of a round", place),
                      .title = text.substr(0, title_end),
                      .abstract = one_line(text.substr(title_end)),
                      .source = std::string(kOwnIds)});
    if (place < round_->papers.size()) papers.back().references = round_->papers[place].references;
  }
  const Network fresh = look_up(index.known(), std::move(papers));
  const NewRecords records = Embedder(context_, index).embed_records(fresh).records;
  const TypeId theirs = fresh.types.find(std::string(kPaperType));
  for (Row row{}; row < fresh.nodes[theirs].described; ++row)
    add(records.vectors.row(fresh.types.node(theirs, row)),
        records.sentence_vector(fresh.types.node(theirs, row)));
  for (const Row work : works) add(model.vectors.row(model.types.node(type, work)), sentences.row(work));
}

void Affinity::pool(const HostMatrix& likeness, Index first_paper, HostMatrix& scores) const {
  using Lanes = std::array<float, kPapersTogether>;
  parallel_for(scores.cols, 64, context_.threads, [&](Index begin, Index end) {
    for (Index member = begin; member < end; ++member) {
      const Index count = std::min(std::ssize(texts_of_member_[member]), kPooled);
      std::array<Lanes, kPooled> closest{};  // falling
      for (const std::int32_t text : texts_of_member_[member]) {
        Lanes rest;
        std::ranges::copy(likeness.row(text), rest.begin());
        for (Index rank = 0; rank < count; ++rank) {
          for (Index i = 0; i < kPapersTogether; ++i) {
            const float held = closest[rank][i];
            const float offered = rest[i];
            closest[rank][i] = std::max(held, offered);
            rest[i] = std::min(held, offered);
          }
        }
      }
      // Between a mean, which would favour the author of one paper, and a sum, which would shut them out.
      const float scale = count == 0 ? 0 : 1 / std::sqrt(harmonic_number(count) * harmonic_number(kPooled));
      for (Index i = 0; i < std::min(kPapersTogether, scores.rows - first_paper); ++i) {
        float sum = 0;
        for (Index rank = 0; rank < count; ++rank) sum += closest[rank][i] / (rank + 1);
        scores.row(first_paper + i)[member] = scale * sum;
      }
    }
  });
}

HostMatrix Affinity::scores() const {
  const std::vector<std::int32_t> offsets(bags_.offsets.begin(), bags_.offsets.end());
  std::vector<std::int32_t> words;
  std::vector<float> weights;
  for (const auto [word, weight] : bags_.values) {
    words.push_back(word);
    weights.push_back(weight);
  }
  const SparseRows bags{{offsets.data(), std::ssize(offsets)},
                        {words.data(), std::ssize(words)},
                        {weights.data(), std::ssize(weights)}};
  const auto view = [](auto& matrix) {
    return Matrix<std::remove_pointer_t<decltype(matrix.values.data())>>{matrix.values.data(), matrix.rows,
                                                                         matrix.cols};
  };

  HostMatrix scores = HostMatrix::zeros(std::ssize(round_->papers), std::ssize(round_->members));
  HostMatrix by_word = HostMatrix::zeros(vocabulary_.size(), kPapersTogether);
  HostMatrix block = HostMatrix::zeros(kPapersTogether, vectors_.cols);
  HostMatrix likeness = HostMatrix::zeros(vectors_.rows, kPapersTogether);
  for (Index first = 0; first < scores.rows; first += kPapersTogether) {
    context_.reporter.progress("affinities", static_cast<double>(first) / scores.rows, "");
    const Index count = std::min(kPapersTogether, scores.rows - first);
    const auto enter_words = [&](float share) {
      for (Index i = 0; i < count; ++i) {
        for (const auto [word, weight] : bags_[first + i]) by_word.row(word)[i] = share * weight;
      }
    };
    enter_words(words_share_);
    context_.backend.sum_rows(bags, view(by_word), view(likeness), Write::overwrite);
    enter_words(0);
    std::ranges::copy(vectors_.slice(first, count), block.values.begin());
    context_.backend.multiply(view(vectors_), view(block), Transpose::right, view(likeness), Write::add);
    pool(likeness, first, scores);
  }
  context_.reporter.progress("affinities", 1, "");
  return scores;
}

std::string Affinity::reason(Pairing pairing) const {
  constexpr std::size_t kWords = 4;
  constexpr float kLeastIdf = 1.2F;  // a word that a third of the texts have explains nothing
  const auto [paper, member] = pairing;
  std::vector<float> weights(vocabulary_.size());
  for (const auto [word, weight] : bags_[paper]) weights[word] = weight;
  const auto likeness = [&, paper = paper](Index text) {
    float words = 0;
    for (const auto [word, weight] : bags_[text]) words += weight * weights[word];
    return words_share_ * words + dot(vectors_.row(paper), vectors_.row(text));
  };
  if (texts_of_member_[member].empty()) return "nothing describes this reviewer";
  const Index closest = std::ranges::max(texts_of_member_[member], {}, likeness);
  std::vector<WeightedWord> shared;
  // A text repeats the words of its subject, and has words such as "previously" once.
  const auto unit = [&](WeightedWord each) { return each.weight / vocabulary_.idf[each.word]; };
  const auto once_in = [&](Index text) {
    return bags_[text].empty() ? 1 : unit(std::ranges::min(bags_[text], {}, unit));
  };
  const float their_once = once_in(closest);
  const float our_once = once_in(paper);
  for (const auto [word, weight] : bags_[closest]) {
    if (weights[word] > 0 && closest != paper && vocabulary_.idf[word] > kLeastIdf &&
        !is_number(vocabulary_.words[word]))
      shared.push_back({word, weight * weights[word] * (unit({word, weight}) / their_once) *
                                  (unit({word, weights[word]}) / our_once)});
  }
  std::ranges::stable_sort(shared, std::greater{}, &WeightedWord::weight);
  std::vector<std::string> words;
  for (std::size_t i = 0; i < std::min(shared.size(), kWords); ++i)
    words.push_back(vocabulary_.words[shared[i].word]);
  return captions_[closest] + (words.empty() ? "" : "; shared words: " + some_of(words));
}

std::vector<std::int32_t> Affinity::words_of_member(int member) const {
  std::vector<std::int32_t> words;
  for (const std::int32_t text : texts_of_member_[member]) {
    for (const WeightedWord& entry : bags_[text]) words.push_back(entry.word);
  }
  sort_distinct(words);
  return words;
}

}  // namespace carl
