#include "core/ranking/feature_extractor.h"

#include <cmath>
#include <ranges>

#include "core/model/vector_math.h"
#include "core/ranking/sparse_index.h"
#include "kernels/eigen_view.h"
#include "sampler/widest_simd.h"

namespace carl {
namespace {

float vote_at(Index rank) {
  return 1.0F / (5 + rank);
}

/// In half-lives.
float age_of(float freshness) {
  return -std::log2(freshness);
}

/// A type with few nodes, such as the venues, can afford to read more links of each.
Index links_to_read(const Arc& arc) {
  return std::max<Index>(128, 40'000 / arc.links.size());
}

/// Puts shares of the largest on a scale that tells small ones apart. Nothing stays 0.
void squash(std::span<Mass> shares) {
  Eigen::Map<Eigen::ArrayXf> values(reinterpret_cast<float*>(shares.data()), kChannels * std::ssize(shares));
  values = (1 + 300 * values.max(0.0F)).log();
}

/// Each bonus, from a row's share of the query's words or its likeness to the query.
CARL_WIDEST_SIMD void add_bonuses(std::span<const float> shares, float weight, float when_whole,
                                  std::span<float> bonuses) {
  constexpr float kNegligible = 0.01F;  // its eighth power would soon be a denormal number
  for (std::size_t row = 0; row < shares.size(); ++row) {
    const float share = shares[row] > kNegligible ? shares[row] : 0;
    const float fourth_power = share * share * share * share;
    bonuses[row] += weight * fourth_power * fourth_power + (share > 0.9999F ? when_whole : 0);
  }
}

CARL_WIDEST_SIMD void find_hybrid_scores(std::span<const float> cosines, float cosine_weight,
                                         std::span<const float> keywords, float keyword_weight,
                                         std::span<float> scores) {
  for (std::size_t row = 0; row < scores.size(); ++row)
    scores[row] = cosine_weight * cosines[row] + keyword_weight * keywords[row];
}

/// The rows that stand high in the most lists.
std::vector<Row> best_supported(const std::vector<std::vector<ScoredRow>>& lists, Index count) {
  SparseIndex places;
  std::vector<float> support;
  for (const std::vector<ScoredRow>& list : lists) {
    for (Index rank = 0; const ScoredRow& entry : list) {
      const std::int32_t place = places.enter(entry.row);
      support.resize(places.rows().size());
      support[place] += vote_at(rank++);
    }
  }
  std::vector<Row> rows;
  for (const ScoredRow& entry : top_rows(support, count, 0, [](Row) { return true; }))
    rows.push_back(places.rows()[entry.row]);
  return rows;
}

}  // namespace

FeatureExtractor::FeatureExtractor(const Sources& sources, const Seed& seed, const Cosines& cosines)
    : sources_(sources),
      seed_(&seed),
      documents_(document_type(*sources.model, seed.type)),
      log_length_(std::log1p(static_cast<float>(seed.words.size()))),
      terms_(sources.keywords != nullptr ? sources.keywords->terms(count_words())
                                         : std::vector<Keywords::Term>()),
      cosines_(cosines.vectors),
      sentence_cosines_(cosines.sentences),
      result_cosines_(cosines.results),
      keyword_scores_(score_words()),
      from_documents_(*sources.arcs, retrieve()),
      from_query_(*sources.arcs, seed) {
  for (const Seed::Tie& tie : seed.ties) links_ += tie.link.weight;
  if (seed.form != Form::node) return;
  trained_.resize(seed.vector.size());
  for (const Row row : seed.rows) {
    for (const ArcId arc : sources.arcs->leaving(seed.type)) links_ += (*sources.arcs)[arc].totals[row].all;
    age_ += age_of(sources.arcs->freshness(seed.type, row)) / seed.rows.size();
    const std::span<const float> vector =
        sources.model->trained.row(sources.model->types.node(seed.type, row));
    add_scaled(trained_, inverse_length(vector), vector);
  }
  set_length(trained_);
}

Keywords::Counts FeatureExtractor::count_words() const {
  constexpr Index kMostTexts = 5;  // for each of up to three nodes
  Keywords::Counts counts;
  sources_.keywords->count(seed_->words, 1, counts);
  if (seed_->form != Form::node && documents_ == seed_->type) return counts;

  // A node with no text of its own speaks with the newest texts that it is linked to.
  TopK newest(kMostTexts * std::min<Index>(std::max<Index>(std::ssize(seed_->rows), 1), 3));
  const Arcs& arcs = *sources_.arcs;
  for (const Row row : seed_->rows) {
    if (documents_ == seed_->type) newest.offer(row, 1);
    for (const ArcId arc : arcs.leaving(seed_->type)) {
      if (documents_ == seed_->type || arcs[arc].to != documents_) continue;
      for_some_links(arcs[arc].links[row], 1000,
                     [&](const Link& link, float) { newest.offer(link.to, link.freshness); });
    }
  }
  for (const auto& [arc, link] : seed_->ties) {
    if (arcs[arc].to == documents_) newest.offer(link.to, arcs.freshness(documents_, link.to));
  }
  const NodeSet& nodes = sources_.model->nodes[documents_];
  for (const auto [row, weight] : std::move(newest).take()) {
    const std::string_view text = entry_of(nodes.texts, row);
    sources_.keywords->count(words_of(text.empty() ? std::string_view(nodes.names[row]) : text), weight,
                             counts);
  }
  return counts;
}

RowScores FeatureExtractor::score_words() const {
  if (terms_.empty()) return {};
  RowScores scores(cosines_->size());
  sources_.keywords->find_scores(terms_, scores.span());
  return scores;
}

std::vector<ScoredRow> FeatureExtractor::top_by_hybrid_score(Index count, const RowFilter& open) const {
  const auto score = [this](Row row, float cosine) { return hybrid_of(row, cosine); };
  if (keyword_scores_.empty()) {
    std::vector<ScoredRow> rows = cosines_->top(count, kAboveZero, open);
    for (ScoredRow& found : rows) found.score = score(found.row, found.score);
    return rows;
  }
  RowScores bounds(cosines_->size());
  find_hybrid_scores(cosines_->bounds(), cosine_weight_, keyword_scores_.span(), keyword_weight_,
                     bounds.span());
  return cosines_->top_by(bounds.span(), score, count, kAboveZero, open);
}

std::vector<Load> FeatureExtractor::retrieve() {
  constexpr Index kRetrieved = 50;
  constexpr float kSharpness = 15;
  const RowFilter is_other = [&](Row row) {
    return documents_ != seed_->type || !std::ranges::binary_search(seed_->rows, row);
  };
  auto& [by_meaning, by_words, by_both] = retrieved_;
  by_words = top_rows(keyword_scores_.span(), kRetrieved, kAboveZero, is_other);
  by_meaning = cosines_->top(by_words.empty() ? 2 * kRetrieved : kRetrieved, kAboveZero, is_other);
  if (!sentence_cosines_->empty())
    retrieved_by_sentence_ = sentence_cosines_->top(kRetrieved, kAboveZero, is_other);
  if (!by_meaning.empty()) cosine_scale_ = 1 / by_meaning.front().score;
  if (!by_words.empty()) keyword_scale_ = 1 / by_words.front().score;

  if (by_words.empty()) {  // then the hybrid score only scales the cosine
    cosine_weight_ = cosine_scale_;
    for (const auto [row, cosine] : by_meaning) by_both.push_back({row, hybrid_of(row, cosine)});
    by_meaning.resize(std::min(std::ssize(by_meaning), kRetrieved));
  } else {
    const float words_share = by_meaning.empty() ? 1 : 0.55F;
    cosine_weight_ = (1 - words_share) * cosine_scale_;
    keyword_weight_ = words_share * keyword_scale_;
    by_both = top_by_hybrid_score(2 * kRetrieved, is_other);
  }

  SparseIndex places;
  std::vector<Load> retrieved;
  for (int channel = 0; channel < kChannels; ++channel) {
    for (Index rank = 0; const auto [row, score] : retrieved_[std::min(channel, 2)]) {
      const std::int32_t place = places.enter(row);
      if (place == std::ssize(retrieved)) retrieved.push_back({row});
      retrieved[place].mass[channel] = channel >= 2 ? std::exp(kSharpness * (score - 1)) : vote_at(rank++);
    }
  }
  return retrieved;
}

bool FeatureExtractor::is_among_closest(Row row) const {
  return std::ranges::count(retrieved_.back() | std::views::take(20), row, &ScoredRow::row) > 0;
}

void FeatureExtractor::match_names() {
  constexpr std::size_t kLongestName = 100;  // in words
  constexpr std::size_t kTellingWords = 16;  // a text that has so many of a long query's rarest is that text
  constexpr float kAllWords = 8;
  constexpr float kSame = 20;
  if (!bonuses_.empty() || terms_.empty() || seed_->form == Form::node || seed_->form == Form::record) return;
  const bool few = seed_->form == Form::words;
  bonuses_ = RowScores::zeros(cosines_->size());
  RowScores shares = RowScores::zeros(cosines_->size());
  sources_.keywords->find_coverage(
      terms().first(few ? terms_.size() : std::min(terms_.size(), kTellingWords)), shares.span());
  add_bonuses(shares.span(), few ? kAllWords : kSame, 0, bonuses_.span());
  if (seed_->words.size() > kLongestName) return;
  std::ranges::fill(shares.span(), 0);
  sources_.keywords->find_name_likeness(terms_, shares.span());
  add_bonuses(shares.span(), kSame, kSame, bonuses_.span());
}

std::vector<ScoredRow> FeatureExtractor::nearest(const FeatureSchema& schema, const CandidateMask& open,
                                                 Index count, float least) const {
  return (schema.kind.to == documents_ ? *cosines_ : result_cosines_[schema.kind.to])
      .top(count, least, std::cref(open));
}

std::vector<Row> FeatureExtractor::candidates(const FeatureSchema& schema, const CandidateMask& open,
                                              Index each) {
  std::vector<std::vector<ScoredRow>> lists;
  if (schema.kind.to == documents_) {
    const auto propose = [&](const std::vector<ScoredRow>& best, const auto& find_among_open) {
      std::vector<ScoredRow>& list = lists.emplace_back(best);
      std::erase_if(list, [&](const ScoredRow& found) { return !open(found.row); });
      if (std::ssize(list) < each) list = find_among_open();
      list.resize(std::min(std::ssize(list), each));
    };
    const auto& [by_meaning, by_words, by_both] = retrieved_;
    const RowFilter is_open = std::cref(open);
    propose(by_meaning, [&] { return cosines_->top(each, kAboveZero, is_open); });
    propose(by_words, [&] { return top_rows(keyword_scores_.span(), each, kAboveZero, is_open); });
    propose(by_both, [&] { return top_by_hybrid_score(each, is_open); });
    if (!retrieved_by_sentence_.empty())
      propose(retrieved_by_sentence_, [&] { return sentence_cosines_->top(each, kAboveZero, is_open); });
  } else {
    lists.push_back(nearest(schema, open, 2 * each, kAboveZero));
  }
  if (schema.rank == Rank::bm25)
    lists.push_back(top_rows(baseline(schema, Rank::bm25), each, kAboveZero, std::cref(open)));

  for (const auto& [propagation, paths] :
       {std::pair(&from_documents_, &schema.document_paths), std::pair(&from_query_, &schema.query_paths)}) {
    for (const Path& path : *paths) {
      TopK best(path.size() == paths->front().size() ? 2 * each : each);
      for (const Load& load : propagation->reached(path)) {
        if (best.admits(total(load.mass)) && open(load.row)) best.offer(load.row, total(load.mass));
      }
      lists.push_back(std::move(best).take());
    }
  }

  return best_supported(lists, 10 * each);
}

std::vector<ScoredRow> FeatureExtractor::named(const FeatureSchema& schema, const CandidateMask& open,
                                               Index count) {
  constexpr float kLeastBonus = 0.5F;
  if (schema.kind.to != documents_) return {};
  match_names();
  return top_rows(bonuses_.span(), count, kLeastBonus, std::cref(open));
}

float FeatureExtractor::likeness_in_length(Row row) const {
  if (seed_->words.empty() || seed_->form == Form::words) return 0;
  const float gap = log_length_ - sources_.keywords->log_length(row);
  return 1 / (1 + 16 * gap * gap);
}

void FeatureExtractor::fill_likeness(const FeatureSchema& schema, Row row, Candidate& candidate) const {
  const Model& model = *sources_.model;
  const NodeId node = model.types.node(schema.kind.to, row);
  if (schema.kind.to == documents_) {
    candidate.cosine = cosines_->exact(row);
    candidate.keywords = std::min(keyword_scale_ * keyword_score(row), 2.0F);
    candidate.like_length = likeness_in_length(row);
  } else {
    candidate.cosine = cosine_of(model.vectors.row(node), seed_->vector);
  }
  candidate.cosine_of_best = std::clamp(candidate.cosine * cosine_scale_, -2.0F, 2.0F);
  if (!trained_.empty()) candidate.trained_cosine = cosine_of(model.trained.row(node), trained_);
}

void FeatureExtractor::fill_links(const Arc& to_documents, Row row, Candidate& candidate) const {
  float sum = 0, count = 0, peaks = 0, lengths = 0, recent = 0, best_estimate = -1;
  Row best = kNoRow;
  for_some_links(to_documents.links[row], links_to_read(to_documents), [&](const Link& link, float) {
    // The best link counts for most, so it alone is worth reading a whole vector.
    const float score = std::max(hybrid_of(link.to, cosines_->estimate(link.to)), 0.0F);
    if (score > best_estimate) std::tie(best, best_estimate) = std::pair(link.to, score);
    const float weight = link.freshness * link.freshness;
    sum += score;
    ++count;
    peaks += weight * score * score * score * score;
    lengths += weight * likeness_in_length(link.to);
    recent += weight;
  });
  if (count == 0) return;
  candidate.best_link = std::max(hybrid_score(best), 0.0F);
  candidate.mean_link = sum / count;
  candidate.recent_links = peaks / std::sqrt(recent);
  candidate.like_length = std::log(1 + 20 * lengths / recent);
}

HostMatrix FeatureExtractor::neighbour_vectors(TypeId type) const {
  constexpr Index kMost = 64;
  const Model& model = *sources_.model;
  const Arcs& arcs = *sources_.arcs;
  std::vector<Link> links;
  for (const ArcId arc : arcs.leaving(seed_->type)) {
    if (arcs[arc].to != type) continue;
    for (const Row row : seed_->rows)
      for_some_links(arcs[arc].links[row], kMost, [&](const Link& link, float) { links.push_back(link); });
  }
  for (const auto& [arc, link] : seed_->ties) {
    if (arcs[arc].to == type) links.push_back(link);
  }
  HostMatrix vectors = HostMatrix::zeros(0, model.trained.cols());
  for_some_links(links, kMost, [&](const Link& link, float) {
    vectors.add_row(model.trained.row(model.types.node(type, link.to)));
    set_length(vectors.row(vectors.rows - 1));
  });
  return vectors;
}

// A query of many interests is near a candidate that suits any one of them.
void FeatureExtractor::fill_neighbours(const FeatureSchema& schema, std::span<const Row> rows,
                                       std::span<Candidate> candidates) const {
  constexpr float kSharpness = 8;
  const Model& model = *sources_.model;
  const HostMatrix neighbours = neighbour_vectors(schema.kind.to);
  if (neighbours.rows == 0) return;
  Eigen::ArrayXf cosines(neighbours.rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::span<const float> trained = model.trained.row(model.types.node(schema.kind.to, rows[i]));
    dot_with_each_row(neighbours.values, trained, {cosines.data(), static_cast<std::size_t>(cosines.size())});
    cosines *= inverse_length(trained);
    candidates[i].nearest_neighbour = cosines.maxCoeff();
    candidates[i].near_neighbours = (kSharpness * (cosines - 1)).exp().mean();
  }
}

void FeatureExtractor::fill_sentences(const FeatureSchema& schema, Row row, Candidate& candidate) const {
  constexpr float kSharpness = 15;
  const float best = retrieved_by_sentence_.front().score;
  const auto peak = [&](float cosine) { return std::exp(kSharpness * std::min(cosine - best, 0.0F)); };
  if (schema.kind.to == documents_) {
    candidate.sentence = sentence_cosines_->exact(row);
    candidate.sentence_peak = peak(candidate.sentence);
  } else if (schema.to_documents) {
    const Arc& arc = (*sources_.arcs)[*schema.to_documents];
    float peaks = 0;
    for_some_links(arc.links[row], links_to_read(arc), [&](const Link& link, float) {
      const bool may_be_best = sentence_cosines_->bounds()[link.to] > candidate.sentence_links;
      const float cosine =
          may_be_best ? sentence_cosines_->exact(link.to) : sentence_cosines_->estimate(link.to);
      candidate.sentence_links = std::max(candidate.sentence_links, cosine);
      peaks += link.freshness * peak(cosine);
    });
    candidate.sentence_peak = std::log(1 + 10 * peaks);
  }
}

void FeatureExtractor::fill_history(const FeatureSchema& schema, Row row, Candidate& candidate) const {
  const Arcs& arcs = *sources_.arcs;
  const float own = arcs.freshness(schema.kind.to, row);
  float newest = own;
  for (const ArcId arc : schema.own_arcs) newest = std::max(newest, arcs[arc].totals[row].newest);
  candidate.age = age_of(own);
  candidate.age_gap = seed_->form == Form::node ? std::abs(candidate.age - age_) : 0;
  candidate.idleness = age_of(newest);
}

void FeatureExtractor::fill_paths(const FeatureSchema& schema, std::span<const Row> rows, HostMatrix& all) {
  Index column = schema.first_path;
  for (const auto& [propagation, paths] :
       {std::pair(&from_documents_, &schema.document_paths), std::pair(&from_query_, &schema.query_paths)}) {
    for (const Path& path : *paths) {
      std::vector<Mass> masses = propagation->at(path, rows);
      squash(masses);
      for (Index i = 0; i < all.rows; ++i) {
        for (int c = 0; c < kChannels; ++c) all.row(i)[column + c] = masses[i][c];
      }
      column += kChannels;
    }
  }
}

HostMatrix FeatureExtractor::features(const FeatureSchema& schema, std::span<const Row> rows) {
  const Arcs& arcs = *sources_.arcs;
  HostMatrix all = HostMatrix::zeros(std::ssize(rows), std::ssize(schema.features));
  const Model& model = *sources_.model;
  const auto prefetch = [&](Row row) {
    model.vectors.prefetch(model.types.node(schema.kind.to, row));
    model.trained.prefetch(model.types.node(schema.kind.to, row));
    for (const ArcId arc : schema.own_arcs) arcs[arc].totals.prefetch(row);
  };
  std::vector<Candidate> candidates(rows.size(), {.query_links = links_});
  for (Index i = 0; i < all.rows; ++i) {
    constexpr Index kAhead = 3;
    if (i + kAhead < all.rows) prefetch(rows[i + kAhead]);
    Candidate& candidate = candidates[i];
    fill_likeness(schema, rows[i], candidate);
    if (schema.to_documents) fill_links(arcs[*schema.to_documents], rows[i], candidate);
    fill_history(schema, rows[i], candidate);
    if (!retrieved_by_sentence_.empty()) fill_sentences(schema, rows[i], candidate);
  }
  fill_neighbours(schema, rows, candidates);
  for (Index i = 0; i < all.rows; ++i) {
    float* value = all.row(i).data();
    for (const Feature& feature : schema.fixed) *value++ = feature.value(candidates[i]);
    for (const ArcId arc : schema.own_arcs) {
      const LinkTotals& totals = arcs[arc].totals[rows[i]];
      for (const float links : {totals.all, totals.recent, totals.latest}) *value++ = std::log(1 + links);
    }
  }
  fill_paths(schema, rows, all);
  return all;
}

std::vector<float> FeatureExtractor::baseline_scores(const FeatureSchema& schema, std::span<const Row> rows) {
  constexpr float kRange = 13;  // about that of fitted scores, beside which the bonuses for names were set
  constexpr float kTieBreak = 1e-3F;
  const std::vector<float> votes =
      schema.rank == Rank::bm25 ? baseline(schema, Rank::bm25) : std::vector<float>();
  std::vector<float> all;
  for (const Row row : rows) {
    Candidate candidate;
    fill_likeness(schema, row, candidate);
    all.push_back(kRange * (votes.empty() ? candidate.cosine : votes[row] + kTieBreak * candidate.cosine));
  }
  return all;
}

std::vector<float> FeatureExtractor::scores(const FeatureSchema& schema, std::span<const Row> rows) {
  std::vector<float> all =
      schema.rank == Rank::learned ? schema.scores(features(schema, rows)) : baseline_scores(schema, rows);
  if (schema.kind.to != documents_) return all;
  match_names();
  for (std::size_t i = 0; i < rows.size() && !bonuses_.empty(); ++i) all[i] += bonuses_[rows[i]];
  return all;
}

std::vector<float> FeatureExtractor::votes_of_best_texts(const FeatureSchema& schema) const {
  const Arcs& arcs = *sources_.arcs;
  std::vector<float> scores(sources_.model->types.count(schema.kind.to));
  // The best texts vote, the more the newer they are: for themselves, and for what one link leads to.
  for (Index place = 0; const ScoredRow& document : retrieved_[1]) {
    const float vote = vote_at(place++) * arcs.freshness(documents_, document.row);
    for (const Path& path : schema.document_paths) {
      if (path.empty()) scores[document.row] += vote;
      if (path.size() != 1 || (schema.kind.to == documents_ && is_reversed(path.front()))) continue;
      for (const Link& link : arcs[path.front()].links[document.row]) scores[link.to] += vote;
    }
  }
  return scores;
}

std::vector<float> FeatureExtractor::baseline(const FeatureSchema& schema, Rank rank) {
  if (rank == Rank::bm25) return votes_of_best_texts(schema);
  const Arcs& arcs = *sources_.arcs;
  std::vector<float> scores(sources_.model->types.count(schema.kind.to));
  // Counting: the recent paths from the query to a node or, where there are none, the node's recent links.
  // For `counts_of_peers`, the paths that the built-in weights trust count for far more.
  const float* trust = schema.built_in.data() + schema.first_path + kChannels * schema.document_paths.size();
  for (const Path& path : schema.query_paths) {
    const float weight = rank == Rank::counts ? 1 : std::pow(10 * trust[2], 4.0F);
    for (const Load& load : from_query_.reached(path))
      scores[load.row] += weight * load.mass[arcs.has_times() ? 2 : 1];
    trust += kChannels;
  }
  for (const ArcId arc : schema.own_arcs) {
    const Arc& links = arcs[arc];
    if (links.to != schema.kind.from || (links.from == links.to && !is_reversed(arc))) continue;
    for (std::size_t row = 0; row < scores.size(); ++row)
      scores[row] += 1e-12F * std::log(1 + links.totals[row].recent);
  }
  return scores;
}

}  // namespace carl
