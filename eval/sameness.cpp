#include "eval/sameness.h"

#include <fmt/format.h>

#include <sstream>

#include "core/io/text_file.h"
#include "eval/fingerprint.h"

namespace carl::eval {

std::vector<std::string> settings_of(Config config) {
  if (!config.words.file.empty()) config.words.file = "given";
  std::vector<std::string> settings;
  std::istringstream lines(to_yaml(config));
  std::string section;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(' ')) {
      section = line.substr(0, line.find(':'));
    } else if (section != "data") {
      settings.push_back(fmt::format("{}.{}", section, trim(line)));
    }
  }
  return settings;
}

std::string network_fingerprint(const std::vector<NodeSet>& nodes, const std::vector<Relation>& relations) {
  Fingerprint print;
  for (const NodeSet& set : nodes) print.add(set.ids).add(set.names).add(set.times);
  for (const Relation& relation : relations)
    print.add(relation.name).add(std::vector{relation.from, relation.to}).add(relation.edges);
  return print.text();
}

std::string input_fingerprint(const TrainingData& data) {
  const Model& model = data.model;
  Fingerprint print;
  print.add(model.types.names()).add(network_fingerprint(model.nodes, model.relations));
  print.add(model.vocabulary.words).add(data.texts.offsets).add(data.texts.values);
  for (const Features& features : data.content.features)
    print.add(features.values.values).add(features.row_of_node);
  return print.add(data.given_words.vectors.values).text();
}

std::string test_fingerprint(const TestSet& test) {
  Fingerprint print;
  print.add(network_fingerprint(test.split.past.nodes, test.split.past.relations));
  if (test.link) print.add(test.link->train.pairs).add(test.link->test.pairs);
  for (const Ranking& ranking : test.rankings) {
    print.add(ranking.name).add(ranking.cutoffs).add(ranking.queries);
    for (const Ragged<Row>* rows : {&ranking.right, &ranking.rivals})
      print.add(rows->offsets).add(rows->values);
  }
  print.add(network_fingerprint(test.split.later.nodes, {}));
  for (const Network* records : {&test.new_texts, &test.first_year}) {
    print.add(network_fingerprint(records->nodes, records->relations));
    print.add(records->corpus.words).add(records->corpus.texts.offsets).add(records->corpus.texts.values);
  }
  return print.text();
}

std::optional<std::string> difference(const Model& model, const TrainingData& data) {
  const Model& wanted = data.model;
  if (model.types.names() != wanted.types.names() || network_fingerprint(model.nodes, model.relations) !=
                                                         network_fingerprint(wanted.nodes, wanted.relations))
    return "another network";
  const std::vector<std::string> has = settings_of(model.config);
  const std::vector<std::string> needs = settings_of(wanted.config);
  if (const auto [found, needed] = std::ranges::mismatch(has, needs); found != has.end())
    return fmt::format("'{}' rather than '{}'", *found, *needed);
  if (model.vocabulary.words != wanted.vocabulary.words || model.vocabulary.idf != wanted.vocabulary.idf)
    return "other texts";
  const auto alike = [](const FeatureScaling& a, const FeatureScaling& b) {
    return a.type == b.type && a.shift == b.shift && a.scale == b.scale;
  };
  if (!std::ranges::equal(model.features, wanted.features, alike)) return "other features";
  return {};
}

}  // namespace carl::eval
