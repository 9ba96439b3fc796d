#include "eval/classes.h"

#include <fmt/format.h>

#include <array>
#include <numeric>

#include "core/io/npy.h"
#include "core/io/text_file.h"
#include "core/model/vector_math.h"
#include "core/network/known.h"
#include "core/ranking/logistic_regression.h"
#include "core/store/model_store.h"
#include "eval/cluster_scores.h"
#include "eval/f1.h"
#include "eval/random.h"
#include "eval/split.h"
#include "kernels/eigen_view.h"
#include "sampler/parallel.h"

namespace carl::eval {
namespace {

constexpr int kDrawnSplits = 10;
constexpr Index kMostClustered = 50'000;

using Places = std::vector<Index>;  ///< among the labels

struct ClassSplit {
  Places train, validation, test;
};

/// The questions on one type, which are the same for every folder.
struct ClassTask {
  Labels labels;
  std::vector<ClassSplit> splits;
  Places clustered;
};

Places shuffled_places(Index count, Random& random) {
  Places places(count);
  std::iota(places.begin(), places.end(), 0);
  for (Index i = 1; i < count; ++i)
    std::swap(places[i], places[random.below(static_cast<std::uint32_t>(i + 1))]);
  return places;
}

ClassSplit given_split(const Labels& labels) {
  ClassSplit split;
  for (Index i = 0; const Part part : labels.parts) {
    if (part == Part::train) split.train.push_back(i);
    if (part == Part::validation) split.validation.push_back(i);
    if (part == Part::test) split.test.push_back(i);
    ++i;
  }
  return split;
}

/// Each class gives its share to training, and at least one node.
ClassSplit drawn_split(const Labels& labels, Index percent, Random& random) {
  std::vector<Index> wanted(labels.class_count);
  for (const int number : labels.classes) ++wanted[number];
  for (Index& count : wanted) count = std::max<Index>(count * percent / 100, 1);
  ClassSplit split;
  for (const Index i : shuffled_places(std::ssize(labels.ids), random)) {
    auto& still_wanted = wanted[labels.classes[i]];
    auto& part = still_wanted > 0 ? split.train : split.test;
    part.push_back(i);
    --still_wanted;
  }
  return split;
}

ClassTask make_class_task(Labels labels, const ClassTest& test, std::vector<std::string>& notes) {
  Random random = random_for(test.seed, "classes of " + labels.type);
  ClassTask task{{}, {}, shuffled_places(std::ssize(labels.ids), random)};
  task.clustered.resize(std::min(std::ssize(task.clustered), kMostClustered));
  if (labels.parts.empty()) {
    for (int i = 0; i < kDrawnSplits; ++i)
      task.splits.push_back(drawn_split(labels, test.train_percent, random));
  } else {
    task.splits = {given_split(labels)};
  }
  const ClassSplit& first = task.splits.front();
  const bool given = task.splits.size() == 1;
  if (first.train.empty() || first.test.empty()) {
    throw InputError(fmt::format("{}: no {} has the part {}; --train draws the parts instead",
                                 test.labels.path.string(), labels.type,
                                 first.train.empty() ? "train" : "test"));
  }
  notes.push_back(
      fmt::format("{}: the classifier learns from {} nodes, {}", labels.type, first.train.size(),
                  given ? "which the table names" : fmt::format("in each of {} draws", kDrawnSplits)));
  task.labels = std::move(labels);
  return task;
}

std::vector<int> classes_at(const Labels& labels, const Places& places) {
  std::vector<int> classes;
  classes.reserve(places.size());
  for (const Index i : places) classes.push_back(labels.classes[i]);
  return classes;
}

HostMatrix rows_at(const HostMatrix& vectors, const Places& places) {
  HostMatrix rows = HostMatrix::zeros(0, vectors.cols);
  for (const Index i : places) rows.add_row(vectors.row(i));
  return rows;
}

using Classifier = LogisticRegression<Eigen::MatrixXd>;

std::vector<int> likeliest_classes(const Eigen::MatrixXd& weights, const Eigen::MatrixXd& examples) {
  const Eigen::MatrixXd logits = Classifier::logits(weights, examples);
  std::vector<int> classes(logits.rows());
  for (Eigen::Index row = 0; row < logits.rows(); ++row) logits.row(row).maxCoeff(&classes[row]);
  return classes;
}

F1 classify(const HostMatrix& vectors, const Labels& labels, const ClassSplit& split) {
  const auto examples = [&](const Places& places) -> Eigen::MatrixXd {
    const HostMatrix rows = rows_at(vectors, places);
    return view(rows).cast<double>();
  };
  const Eigen::MatrixXd train = examples(split.train);
  const std::vector<int> train_classes = classes_at(labels, split.train);
  const auto fit = [&](double c) { return Classifier{train, train_classes, labels.class_count, c}.fit(); };
  const auto f1_on = [&](const Eigen::MatrixXd& weights, const Places& places) {
    return f1_of(classes_at(labels, places), likeliest_classes(weights, examples(places)));
  };
  if (split.validation.empty()) return f1_on(fit(10), split.test);
  const std::array fits{fit(10), fit(1), fit(100)};
  std::array<double, 3> scores{};
  std::ranges::transform(fits, scores.begin(), [&](const Eigen::MatrixXd& weights) {
    return f1_on(weights, split.validation).macro;
  });
  return f1_on(fits[std::ranges::max_element(scores) - scores.begin()], split.test);
}

F1 guess_commonest(const Labels& labels, const ClassSplit& split) {
  std::vector<Index> sizes(labels.class_count);
  for (const Index i : split.train) ++sizes[labels.classes[i]];
  const auto commonest = static_cast<int>(std::ranges::max_element(sizes) - sizes.begin());
  return f1_of(classes_at(labels, split.test), std::vector<int>(split.test.size(), commonest));
}

void add_f1(const ClassTask& task, int threads, const std::function<F1(const ClassSplit&)>& score,
            Scores& scores) {
  std::vector<F1> each(task.splits.size());
  parallel_for(std::ssize(each), 1, threads, [&](Index i, Index) { each[i] = score(task.splits[i]); });
  for (const F1& f1 : each) {
    scores[task.labels.type + "_macro_f1"] += f1.macro / std::ssize(each);
    scores[task.labels.type + "_micro_f1"] += f1.micro / std::ssize(each);
  }
}

class VectorFolder {
 public:
  explicit VectorFolder(const ClassedVectors& source) : path_(source.path), model_(source.model) {
    if (model_ != nullptr) return;
    if (!std::filesystem::is_directory(path_))
      throw InputError(fmt::format("{} is not a folder; give a model, or a folder of TYPE.npy and TYPE.ids",
                                   path_.string()));
    if (!is_model_folder(path_)) return;
    loaded_ = std::make_unique<Model>(load_model(path_));
    model_ = loaded_.get();
  }

  /// At unit length, in the order of the labels.
  [[nodiscard]] HostMatrix vectors_of(const Labels& labels, const std::filesystem::path& table) const {
    HostMatrix vectors;
    const auto add = [&](const std::vector<Row>& rows, const HostMatrix& all, Index first) {
      if (const Index missing = std::ranges::count(rows, kNoRow); missing > 0) {
        const auto i = std::ranges::find(rows, kNoRow) - rows.begin();
        throw error_at(table, labels.lines[i],
                       fmt::format("{} has no {} with the id '{:.80}'; it lacks {} of the {} in the table",
                                   path_.string(), labels.type, labels.ids[i], missing, rows.size()));
      }
      for (const Row row : rows) vectors.add_row(all.row(first + row));
    };
    if (model_ != nullptr) {
      KnownNodes known(*model_);
      std::vector<Row> rows(labels.ids.size());
      std::ranges::transform(labels.ids, rows.begin(),
                             [&](const std::string& id) { return known.find_any(labels.type, id); });
      add(rows, model_->vectors.all(), model_->types.first(model_->types.find(labels.type)));
    } else {
      const NamedVectors named = read_named_vectors(file_of(labels.type));
      add(match_rows(labels.ids, named.ids), named.vectors, 0);
    }
    if (vectors.cols == 0) throw InputError(fmt::format("the vectors of {} have no values", path_.string()));
    for (Index row = 0; row < vectors.rows; ++row) set_length(vectors.row(row));
    return vectors;
  }

 private:
  [[nodiscard]] std::filesystem::path file_of(const std::string& type) const {
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(path_)) {
      if (same_name(file.filename().string(), type + ".npy")) return file;
    }
    throw InputError(fmt::format("{} is no model, and has no file {}.npy", path_.string(), type));
  }

  std::filesystem::path path_;
  std::unique_ptr<Model> loaded_;
  const Model* model_;
};

}  // namespace

Results score_classes(std::span<const ClassedVectors> sources, const ClassTest& test, int threads,
                      Reporter& reporter) {
  Results results{"The classes in " + test.labels.path.string()};
  std::vector<ClassTask> tasks;
  for (Labels& labels : read_labels(test.labels, reporter)) {
    const ClassTask& task = tasks.emplace_back(make_class_task(std::move(labels), test, results.notes));
    for (const char* name : {"macro_f1", "micro_f1"})
      results.measures.push_back({task.labels.type, name, std::ssize(task.splits.front().test)});
    for (const char* name : {"nmi", "ari"})
      results.measures.push_back({task.labels.type, name, std::ssize(task.clustered)});
  }
  const auto add_entry = [&](const std::string& label) -> Scores& {
    return results.entries.emplace_back(Entry{label, "", "", {Run{.seed = test.seed}}}).runs.front().scores;
  };
  for (const ClassedVectors& source : sources) {
    const VectorFolder folder(source);
    Scores& scores = add_entry(source.path);
    for (const ClassTask& task : tasks) {
      const Labels& labels = task.labels;
      const HostMatrix vectors = folder.vectors_of(labels, test.labels.path);
      add_f1(
          task, threads, [&](const ClassSplit& split) { return classify(vectors, labels, split); }, scores);
      const RandomKey key{static_cast<std::uint64_t>(test.seed)};
      const auto [nmi, ari] = score_clusters(
          classes_at(labels, task.clustered),
          tightest_clusters(rows_at(vectors, task.clustered), labels.class_count, key, threads));
      scores.insert({{labels.type + "_nmi", nmi}, {labels.type + "_ari", ari}});
    }
  }
  Scores& baseline = add_entry("commonest");
  for (const ClassTask& task : tasks)
    add_f1(task, 1, [&](const ClassSplit& split) { return guess_commonest(task.labels, split); }, baseline);
  return results;
}

}  // namespace carl::eval
