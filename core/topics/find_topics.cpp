#include "core/topics/find_topics.h"

#include <numeric>

#include "core/model/streams.h"
#include "core/model/vector_math.h"
#include "core/run/device.h"
#include "core/topics/k_means.h"
#include "core/topics/labels.h"
#include "core/topics/merging.h"
#include "core/topics/subjects.h"

namespace carl {
namespace {

/// The topics are found in a sample of so many nodes.
constexpr Index kMostSampled = 10'000;

/// About the root of the nodes, so that the subtopics grow both in number and in size.
int subtopic_count(Index nodes) {
  constexpr Index kMost = 200;
  constexpr Index kFewestMembers = 10;
  return static_cast<int>(
      std::clamp<Index>(std::min<Index>(std::llround(std::sqrt(nodes)), nodes / kFewestMembers), 1, kMost));
}

std::vector<Row> sample_of(std::span<const Row> rows) {
  std::vector<Row> sample;
  for (const Index place : even_sample(std::ssize(rows), kMostSampled)) sample.push_back(rows[place]);
  return sample;
}

bool has_vector(const Model& model, TypeId type, Row row) {
  return inverse_length(model.vectors.row(model.types.node(type, row))) > 0;
}

/// For each of the rows, the place of its nearest centre.
std::vector<int> nearest_centres(Backend& cpu, const Subjects& subjects, std::span<const Row> rows,
                                 const HostMatrix& centres) {
  constexpr Index kRowsTogether = 8192;
  std::vector<int> nearest(rows.size());
  for (Index first = 0; first < std::ssize(rows); first += kRowsTogether) {
    const auto some = rows.subspan(first, std::min(kRowsTogether, std::ssize(rows) - first));
    with_distances(
        cpu, subjects.of(some, cpu.host_threads()), centres,
        [&](Index i, std::span<const float> distances) { nearest[first + i] = nearest_of(distances); });
  }
  return nearest;
}

/// Adds a topic for each group and a subtopic for each cluster, the largest first, and leaves out the empty
/// ones. Returns each cluster's subtopic.
std::vector<TopicId> number_topics(std::span<const int> group_of, std::span<const int> cluster_of,
                                   std::vector<Topic>& topics) {
  std::vector<Index> sizes(group_of.size());
  std::vector<Index> group_sizes(group_of.size());
  for (const int cluster : cluster_of) {
    ++sizes[cluster];
    ++group_sizes[group_of[cluster]];
  }
  std::vector<int> clusters(group_of.size());
  std::iota(clusters.begin(), clusters.end(), 0);
  std::erase_if(clusters, [&](int cluster) { return sizes[cluster] == 0; });
  std::ranges::sort(clusters, {}, [&](int cluster) {
    return std::tuple(-group_sizes[group_of[cluster]], group_of[cluster], -sizes[cluster], cluster);
  });
  topics.resize(std::ranges::count_if(group_sizes, [](Index size) { return size > 0; }));
  std::vector<TopicId> subtopics(group_of.size(), kNoTopic);
  TopicId parent = 0;
  for (std::size_t i = 0; i < clusters.size(); ++i) {
    if (i > 0 && group_of[clusters[i]] != group_of[clusters[i - 1]]) ++parent;
    subtopics[clusters[i]] = static_cast<TopicId>(topics.size());
    topics.push_back({parent});
  }
  return subtopics;
}

TypeId type_with_topics(const Model& model) {
  std::vector<Index> counts(model.types.size());
  for (TypeId type = 0; type < model.types.size(); ++type)
    counts[type] = type == model.outside ? 0 : model.types.count(type);
  return leading_type(model, counts);
}

}  // namespace

Topics find_topics(const Model& model, int threads) {
  constexpr int kRounds = 12;
  Topics topics{type_with_topics(model)};
  topics.subtopic_of = std::vector(model.types.count(topics.type), kNoTopic);
  std::vector<Row> rows;
  for (Row row{}; row < model.types.count(topics.type); ++row) {
    if (has_vector(model, topics.type, row)) rows.push_back(row);
  }
  if (rows.empty()) return topics;

  const auto cpu = open_cpu({threads});
  const Subjects subjects(model, topics.type);
  const std::vector<Row> sample = sample_of(rows);
  const HostMatrix points = subjects.of(sample, threads);
  const HostMatrix centres = k_means(*cpu, points, subtopic_count(std::ssize(rows)), kRounds,
                                     Random(stream_key(model.config, Draws::topics)))
                                 .centres;
  const std::vector<int> cluster_of = nearest_centres(*cpu, subjects, rows, centres);
  const std::vector<TopicId> subtopics =
      number_topics(merge_clusters(*cpu, points, centres), cluster_of, topics.all);
  for (std::size_t i = 0; i < rows.size(); ++i) topics.subtopic_of[rows[i]] = subtopics[cluster_of[i]];
  find_terms(model, sample, points, threads, topics);
  return topics;
}

void place_in_topics(Model& model, int threads) {
  if (!model.topics) {
    model.topics = find_topics(model, threads);
    return;
  }
  Topics& topics = *model.topics;
  std::vector<Row> placed;
  std::vector<Row> open;
  for (Row row{}; row < model.types.count(topics.type); ++row) {
    if (topics.subtopic_of[row] != kNoTopic) {
      placed.push_back(row);
    } else if (has_vector(model, topics.type, row)) {
      open.push_back(row);
    }
  }
  if (open.empty()) return;
  if (placed.empty()) {
    topics = find_topics(model, threads);
    return;
  }

  const Subjects subjects(model, topics.type);
  const std::vector<Row> sample = sample_of(placed);
  const HostMatrix points = subjects.of(sample, threads);
  std::vector<Index> sizes(topics.all.size());
  for (const Row row : sample) ++sizes[topics.subtopic_of[row]];
  HostMatrix means = HostMatrix::zeros(std::ssize(sizes), points.cols);
  for (Index i = 0; i < points.rows; ++i) {
    const TopicId subtopic = topics.subtopic_of[sample[i]];
    add_scaled(means.row(subtopic), 1.0F / sizes[subtopic], points.row(i));
  }
  std::vector<TopicId> with_members;
  HostMatrix centres;
  for (TopicId topic = 0; topic < means.rows; ++topic) {
    if (sizes[topic] == 0) continue;
    with_members.push_back(topic);
    centres.add_row(means.row(topic));
  }
  const std::vector<int> nearest = nearest_centres(*open_cpu({threads}), subjects, open, centres);
  for (std::size_t i = 0; i < open.size(); ++i) topics.subtopic_of[open[i]] = with_members[nearest[i]];
}

void forget_unused_terms(Model& model) {
  if (!model.topics) return;
  Topics& topics = *model.topics;
  const bool is_indexed = model.has_text(topics.type);
  const WordIndex unindexed = is_indexed ? WordIndex() : WordIndex::of(model.nodes[topics.type].names, 1);
  const auto is_used = [&](const std::string& word) {
    return unindexed.find(word) || std::ranges::any_of(model.text_types, [&](TypeId type) {
             return model.indexes[type].texts.find(word) || model.indexes[type].names.find(word);
           });
  };
  for (Topic& topic : topics.all) {
    std::erase_if(topic.terms,
                  [&](const std::string& term) { return !std::ranges::all_of(words_of(term), is_used); });
  }
}

}  // namespace carl
