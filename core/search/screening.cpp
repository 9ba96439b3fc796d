#include "core/search/screening.h"

#include <Eigen/SparseCore>

#include "core/model/vector_math.h"
#include "core/ranking/logistic_regression.h"
#include "core/ranking/row_scores.h"
#include "core/topics/subjects.h"

namespace carl {
namespace {

using SparseExamples = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// The marked texts, and a sample of the others as a weak kind of irrelevant ones.
struct Marks {
  void add(Row row, bool is_relevant, double weight) {
    rows.push_back(row);
    classes.push_back(is_relevant ? 1 : 0);
    importance.push_back(weight);
  }

  std::vector<Row> rows;
  std::vector<int> classes;
  std::vector<double> importance;
};

/// Both kinds of mark weigh the same in all. Most unmarked texts are irrelevant too, so a sample of them
/// teaches which words are merely common, as the first few marks cannot.
Marks marks_of(const Query& query, Index texts) {
  constexpr Index kUnmarked = 100;
  constexpr double kUnmarkedWeight = 0.5;  // beside each kind of mark
  const std::vector<Row>& relevant = query.seeds.front().rows;
  const std::vector<Row>& irrelevant = query.seeds.back().rows;
  const double each_kind = (std::ssize(relevant) + std::ssize(irrelevant)) / 2.0;
  Marks marks;
  for (const Row row : relevant) marks.add(row, true, each_kind / std::ssize(relevant));
  for (const Row row : irrelevant) marks.add(row, false, each_kind / std::ssize(irrelevant));
  for (const Index place : even_sample(texts, kUnmarked)) {
    const auto row = static_cast<Row>(place);
    if (!std::ranges::binary_search(relevant, row) && !std::ranges::binary_search(irrelevant, row))
      marks.add(row, false, kUnmarkedWeight * each_kind / kUnmarked);
  }
  return marks;
}

/// Numbers the features as they come, and gathers their values.
class ExampleTable {
 public:
  /// The features of one kind, by their own numbers.
  using Columns = tsl::robin_map<std::int32_t, int>;

  /// Returns whether the feature is new.
  bool add(int example, Columns& columns, std::int32_t feature, double value) {
    const auto [column, is_new] = columns.try_emplace(feature, features_);
    features_ += is_new ? 1 : 0;
    entries_.emplace_back(example, column->second, value);
    return is_new;
  }

  /// Scales the values since the last call, so that so many examples have this length on average. Returns the
  /// factor.
  double end_kind(Index examples, double length) {
    const auto own = std::span(entries_).subspan(std::exchange(scaled_, entries_.size()));
    double squares = 0;
    for (const auto& entry : own) squares += entry.value() * entry.value();
    const double scale = squares > 0 ? length * std::sqrt(examples / squares) : 0;
    for (auto& entry : own) entry = {entry.row(), entry.col(), scale * entry.value()};
    return scale;
  }

  [[nodiscard]] SparseExamples matrix(Index examples) const {
    SparseExamples all(examples, features_);
    all.setFromTriplets(entries_.begin(), entries_.end());
    return all;
  }

 private:
  std::vector<Eigen::Triplet<double>> entries_;
  std::size_t scaled_ = 0;
  int features_ = 0;
};

/// The BM25 scores of a text's terms.
class WordFeatures {
 public:
  WordFeatures(const ModelIndex& index, TypeId type, std::span<const Row> rows, ExampleTable& examples)
      : keywords_(index.keywords(type)) {
    const NodeSet& nodes = index.model().nodes[type];
    for (int example = 0; const Row row : rows) {
      Keywords::Counts counts;
      keywords_.count(words_of(nodes.names[row] + ' ' + std::string(entry_of(nodes.texts, row))), 1, counts);
      for (const Keywords::Term& term : keywords_.terms(std::move(counts))) {
        if (examples.add(example, columns_, term.first_spelling, term.idf * keywords_.impact(row, term)))
          terms_.push_back(term);
      }
      ++example;
    }
    scale_ = examples.end_kind(std::ssize(rows), 1);
  }

  void set_scores(const Eigen::VectorXd& weights, std::span<float> scores) const {
    std::vector<Keywords::Term> terms = terms_;
    for (Keywords::Term& term : terms)
      term.weight = static_cast<float>(scale_ * term.idf * weights[columns_.at(term.first_spelling)]);
    // In a large model only the first are used.
    std::ranges::stable_sort(terms, std::greater{},
                             [](const Keywords::Term& term) { return std::abs(term.weight); });
    keywords_.find_scores(terms, scores);
  }

 private:
  const Keywords& keywords_;
  std::vector<Keywords::Term> terms_;
  ExampleTable::Columns columns_;  ///< by first spelling
  double scale_ = 0;
};

/// A text's unit vector.
class VectorFeatures {
 public:
  VectorFeatures(const Model& model, TypeId type, std::span<const Row> rows, ExampleTable& examples)
      : model_(model), type_(type) {
    constexpr double kLength = 0.25;  // beside that of the words
    for (int example = 0; const Row row : rows) {
      const std::span<const float> vector = vector_of(row);
      const float inverse = inverse_length(vector);
      for (int i = 0; i < std::ssize(vector); ++i) examples.add(example, columns_, i, inverse * vector[i]);
      ++example;
    }
    scale_ = examples.end_kind(std::ssize(rows), kLength);
  }

  void add_scores(const Eigen::VectorXd& weights, std::span<float> scores) const {
    std::vector<float> direction(columns_.size());
    for (const auto& [dimension, column] : columns_)
      direction[dimension] = static_cast<float>(scale_ * weights[column]);
    for (Row row{}; row < std::ssize(scores); ++row)
      scores[row] += inverse_length(vector_of(row)) * dot(vector_of(row), direction);
  }

 private:
  [[nodiscard]] std::span<const float> vector_of(Row row) const {
    return model_.vectors.row(model_.types.node(type_, row));
  }

  const Model& model_;
  TypeId type_;
  ExampleTable::Columns columns_;  ///< by dimension
  double scale_ = 0;
};

/// The nodes that a text is linked to, such as its references and authors, and itself. The rarer count for
/// more.
class LinkFeatures {
 public:
  LinkFeatures(const ModelIndex& index, TypeId type, std::span<const Row> rows, ExampleTable& examples)
      : index_(index), types_(index.model().types), type_(type) {
    constexpr double kLength = 0.4;  // beside that of the words
    for (int example = 0; const Row row : rows) {
      const NodeId text = types_.node(type, row);
      with_neighbours(text, [&](NodeId node) {
        if (links_of(node) <= kMostLinks) examples.add(example, columns_, node, value_of(text, node));
      });
      ++example;
    }
    scale_ = examples.end_kind(std::ssize(rows), kLength);
  }

  void add_scores(const Eigen::VectorXd& weights, std::span<float> scores) const {
    for (const auto& [number, column] : columns_) {
      const NodeId node{number};
      const double weight = scale_ * weights[column];
      with_neighbours(node, [&](NodeId text) {
        if (types_.type_of(text) == type_)
          scores[types_.row_of(text)] += static_cast<float>(weight * value_of(text, node));
      });
    }
  }

 private:
  /// A node with more says little, and would take long.
  static constexpr Index kMostLinks = 2000;

  template <class Visit>
  void with_neighbours(NodeId node, const Visit& visit) const {
    visit(node);
    for (const ArcId id : index_.arcs().leaving(types_.type_of(node))) {
      const Arc& arc = index_.arcs()[id];
      for (const Link& link : arc.links[types_.row_of(node)]) visit(types_.node(arc.to, link.to));
    }
  }

  [[nodiscard]] Index links_of(NodeId node) const { return index_.histories()[node].links; }
  [[nodiscard]] double value_of(NodeId text, NodeId node) const {
    constexpr double kFewLinks = 20;
    const Index texts = types_.count(type_);
    return idf_of(std::min(links_of(node), texts), texts) / std::sqrt(kFewLinks + links_of(text));
  }

  const ModelIndex& index_;
  const NodeTypes& types_;
  TypeId type_;
  ExampleTable::Columns columns_;  ///< by node
  double scale_ = 0;
};

}  // namespace

bool has_marks_of_both_kinds(const Model& model, const Query& query, TypeId type) {
  const auto is_marked = [&](const Seed& seed) { return seed.form == Form::node && seed.type == type; };
  return model.has_text(type) && query.seeds.size() == 2 && query.seeds.back().weight < 0 &&
         std::ranges::all_of(query.seeds, is_marked);
}

std::vector<ScoredRow> screen(const ModelIndex& index, const Query& query, const CandidateMask& open,
                              Index k) {
  constexpr double kInversePenalty = 0.5;
  constexpr double kLeastGain = 1e-5;
  const Index texts = index.model().types.count(query.type());
  const Marks marks = marks_of(query, texts);
  ExampleTable examples;
  const WordFeatures words(index, query.type(), marks.rows, examples);
  const VectorFeatures vectors(index.model(), query.type(), marks.rows, examples);
  const LinkFeatures links(index, query.type(), marks.rows, examples);
  const SparseExamples matrix = examples.matrix(std::ssize(marks.rows));
  const Eigen::MatrixXd of_classes =
      LogisticRegression<SparseExamples>{matrix, marks.classes, 2, kInversePenalty, marks.importance}.fit(
          kLeastGain);
  const Eigen::VectorXd weights = of_classes.col(1) - of_classes.col(0);

  RowScores scores(texts);
  words.set_scores(weights, scores.span());
  vectors.add_scores(weights, scores.span());
  links.add_scores(weights, scores.span());
  for (float& score : scores.span()) score += static_cast<float>(weights[matrix.cols()]);
  return top_rows(scores.span(), k, TopK::kAnyScore, std::cref(open));
}

}  // namespace carl
