#include "core/topics/labels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/stop_words.h"
#include "core/model/node_facts.h"
#include "core/model/vector_math.h"
#include "core/text/strings.h"
#include "core/topics/title_terms.h"
#include "kernels/error.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

constexpr Index kTermsPerLabel = 3;

/// A bag of words is a sum of word vectors, so those share the nodes' space. A GRU's do not.
void add_nearest_words(const Model& model, std::span<const float> centre, Label& label) {
  constexpr Index kMostWords = 2000;  // the most widespread
  constexpr Index kMostTried = 50;
  const Index words = model.config.text.bag() ? std::min(model.vocabulary.size(), kMostWords) : 0;
  std::vector<float> products(words);
  dot_with_each_row(model.encoder.words.slice(0, words), centre, products);
  std::vector<std::pair<float, Index>> ranked;
  for (Index word = 0; word < words; ++word) {
    if (products[word] > 0) ranked.emplace_back(-products[word] * model.vocabulary.idf[word], word);
  }
  const auto tried = std::span(ranked).first(std::min(std::ssize(ranked), kMostTried));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(tried));
  for (const auto& entry : tried) {
    if (std::ssize(label) == kTermsPerLabel) break;
    const std::string& word = model.vocabulary.words[entry.second];
    const auto repeats = [&](const std::string& term) {
      return alike(word, fold(term)) || fold(term).find(word) != std::string::npos;
    };
    if (!is_stop_word(word) && std::ranges::none_of(label, repeats)) label.push_back(word);
  }
}

/// Whether the names of these nodes are long enough to tell their subjects, as those of films are not.
bool have_telling_names(const NodeSet& nodes, std::span<const Row> rows) {
  constexpr Index kFewestBytes = 30;  // on average
  Index bytes = 0;
  for (const Row row : rows) bytes += std::ssize(nodes.names[row]);
  return bytes >= kFewestBytes * std::ssize(rows);
}

/// The first words of its text, or else its name.
std::string_view opening_of(const NodeSet& nodes, Row row) {
  constexpr std::size_t kMostBytes = 120;
  const std::string_view text = entry_of(nodes.texts, row);
  const std::size_t end = text.size() <= kMostBytes ? text.size() : text.rfind(' ', kMostBytes);
  return text.empty() || end == std::string_view::npos ? std::string_view(nodes.names[row])
                                                       : text.substr(0, end);
}

/// A term that already leads the label of an earlier topic of its level would not tell the two apart.
void put_own_terms_first(Topics& topics) {
  for (auto topic = topics.all.begin(); topic != topics.all.end(); ++topic) {
    std::ranges::stable_partition(topic->terms, [&](const std::string& term) {
      return std::none_of(topics.all.begin(), topic, [&](const Topic& other) {
        return other.parent == topic->parent && !other.terms.empty() && alike(term, other.terms.front());
      });
    });
  }
}

/// By topic; kNoRow for one with no member.
std::vector<Row> best_linked_members(const Model& model, const Topics& topics) {
  const std::vector<NodeHistory> histories = node_histories(model);
  const auto links_of = [&](Row row) { return histories[model.types.node(topics.type, row)].links; };
  std::vector<Row> best(topics.all.size(), kNoRow);
  for (Row row{}; const TopicId subtopic : topics.subtopic_of) {
    for (const TopicId topic : {subtopic, topics.broad(subtopic)}) {
      if (topic != kNoTopic && (best[topic] == kNoRow || links_of(row) > links_of(best[topic])))
        best[topic] = row;
    }
    ++row;
  }
  return best;
}

}  // namespace

void find_terms(const Model& model, std::span<const Row> sample, const HostMatrix& subjects, int threads,
                Topics& topics) {
  std::vector<std::string_view> titles;
  std::vector<int> subtopics;
  std::vector<std::vector<Index>> members(topics.all.size());
  const NodeSet& nodes = model.nodes[topics.type];
  const bool by_names = have_telling_names(nodes, sample);
  for (const Row row : sample) {
    const TopicId subtopic = subtopics.emplace_back(topics.subtopic_of[row]);
    for (const TopicId topic : {subtopic, topics.broad(subtopic)})
      members[topic].push_back(std::ssize(titles));
    titles.push_back(by_names ? std::string_view(nodes.names[row]) : opening_of(nodes, row));
  }
  const TitleTerms terms(titles, subtopics);
  parallel_for(std::ssize(topics.all), 1, threads, [&](Index topic, Index) {
    Label& label = topics.all[topic].terms = terms.best(members[topic], kTermsPerLabel);
    if (std::ssize(label) == kTermsPerLabel) return;
    std::vector<float> centre(subjects.cols);
    for (const Index member : members[topic]) add_scaled(centre, 1, subjects.row(member));
    add_nearest_words(model, centre, label);
  });
  put_own_terms_first(topics);
}

std::vector<Label> labels_of(const Model& model, const Topics& topics) {
  std::vector<Label> labels;
  std::vector<Row> best_linked;  // made if it is needed
  for (const Topic& topic : topics.all) {
    const std::size_t place = labels.size();
    Label& label = labels.emplace_back(topic.name.empty() ? topic.terms : Label{topic.name});
    if (!label.empty()) continue;
    if (best_linked.empty()) best_linked = best_linked_members(model, topics);
    const Row row = best_linked[place];
    label = {row == kNoRow ? "(empty)" : name_of(model, model.types.node(topics.type, row))};
  }
  return labels;
}

std::string label_text(const Label& label) {
  return fmt::to_string(fmt::join(label, ", "));
}

std::string_view colour_of(const Topics& topics, TopicId topic) {
  return kTopicColours[topics.broad(topic) % kMostTopics];
}

TopicId find_topic(const Model& model, const Topics& topics, std::string_view typed) {
  const auto count = static_cast<TopicId>(topics.all.size());
  for (TopicId topic = 0; topic < count; ++topic) {
    if (topics.id(topic) == trim(typed)) return topic;
  }
  const std::vector<Label> labels = labels_of(model, topics);
  const std::string wanted = fold(trim(typed));
  std::vector<TopicId> named;
  std::vector<TopicId> with_term;
  for (TopicId topic = 0; topic < count; ++topic) {
    if (fold(label_text(labels[topic])) == wanted) named.push_back(topic);
    if (std::ranges::count(labels[topic], wanted, fold) > 0) with_term.push_back(topic);
  }
  std::vector<TopicId> found = named.empty() ? with_term : named;
  // A topic stands for its subtopics.
  const std::vector<TopicId> with_subtopics = found;
  std::erase_if(found,
                [&](TopicId one) { return std::ranges::count(with_subtopics, topics.all[one].parent) > 0; });
  if (found.size() == 1) return found.front();

  std::string message = found.empty() ? fmt::format("the model has no topic '{:.80}'; its topics are:", typed)
                                      : fmt::format("'{:.80}' fits several topics; give one's id:", typed);
  for (TopicId topic = 0; topic < count; ++topic) {
    if (found.empty() ? topic < topics.broad_count() : std::ranges::count(found, topic) > 0)
      message += fmt::format("\n  {}  {}", topics.id(topic), label_text(labels[topic]));
  }
  throw InputError(message);
}

}  // namespace carl
