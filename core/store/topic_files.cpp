#include "core/store/topic_files.h"

#include <fmt/format.h>

#include "core/io/npy.h"
#include "core/io/output_file.h"
#include "core/text/json.h"

namespace carl {
namespace {

void require_topics_fit(bool fits, const MappedFile& file) {
  if (!fits) throw InputError(fmt::format("{} does not match the rest of the model", file.path().string()));
}

}  // namespace

void write_topics(const Model& model, const std::filesystem::path& state) {
  if (!model.topics) return;
  const Topics& topics = *model.topics;
  const auto entry_of_topic = [](const Topic& topic) {
    return Json{{"parent", topic.parent}, {"terms", topic.terms}, {"name", topic.name}};
  };
  const Json list{{"type", model.types.name(topics.type)},
                  {"topics", json_array(topics.all, entry_of_topic)}};
  write_file(state / kTopicsFile, {json_text(list), "\n"});
  write_npy(state / kSubtopicsFile, topics.subtopic_of.all(), std::ssize(topics.subtopic_of), 1);
}

Topics read_topics(const NodeTypes& types, const std::shared_ptr<const MappedFile>& list,
                   const std::shared_ptr<const MappedFile>& subtopics) {
  Topics topics;
  try {
    const std::span<const char> text = values_in<char>(list).all();
    const Json json = Json::parse(text.begin(), text.end());
    topics.type = types.find(json.at("type").get<std::string>());
    for (const Json& entry : json.at("topics"))
      topics.all.push_back({entry.at("parent"), entry.at("terms"), entry.at("name")});
  } catch (const Json::exception&) {
    require_topics_fit(false, *list);
  }
  const TopicId broad = topics.broad_count();
  const auto has_parent = [&](const Topic& topic) {
    return topic.parent >= kNoTopic && topic.parent < broad;
  };
  require_topics_fit(
      std::ranges::is_sorted(topics.all, {}, &Topic::parent) && std::ranges::all_of(topics.all, has_parent),
      *list);

  const MappedNpy<TopicId> stored(subtopics);
  require_topics_fit(stored.values.size() == types.count(topics.type), *subtopics);
  const auto read = [stored, subtopics, broad, count = std::ssize(topics.all)](Index begin, Index end) {
    const std::span<const TopicId> some = stored.values.slice(begin, end - begin);
    for (const TopicId one : some)
      require_topics_fit(one == kNoTopic || (one >= broad && one < count), *subtopics);
    return std::vector(some.begin(), some.end());
  };
  topics.subtopic_of = LazyVector<TopicId>::in_file(stored.values.size(), read);
  return topics;
}

}  // namespace carl
