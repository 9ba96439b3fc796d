#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/npy.h"
#include "core/io/output_file.h"
#include "core/model/public_rows.h"
#include "core/store/checksums.h"
#include "core/store/history_files.h"
#include "core/store/merges.h"
#include "core/store/model_store.h"
#include "core/store/ranking_files.h"
#include "core/store/search_index.h"
#include "core/store/string_files.h"
#include "core/store/topic_files.h"
#include "kernels/error.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

std::string manifest(const Model& model) {
  std::string text =
      fmt::format("carl_model_format: {}\nwords: {}\ntypes:\n", kModelFormat, model.vocabulary.size());
  for (TypeId type = 0; type < model.types.size(); ++type) {
    const bool outside = type == model.outside;
    text +=
        fmt::format("  - {{name: \"{}\", nodes: {}, added: {}, hub: {}, outside: {}, text: {}, features: {}",
                    model.types.name(type), model.types.count(type), model.nodes[type].added,
                    model.is_hub(type) && !outside, outside, model.has_text(type), model.has_features(type));
    for (const auto [name, column] : kOptionalColumns)
      text += fmt::format(", {}: {}", name, !(model.nodes[type].*column).empty());
    if (const auto set = std::ranges::find(model.features, type, &FeatureScaling::type);
        set != model.features.end() && set->nodes > 0)
      text += fmt::format(", with_features: {}", set->nodes);
    if (const NodeSet& nodes = model.nodes[type]; nodes.unlearned != nodes.added && !outside)
      text += fmt::format(", unlearned: {}", nodes.unlearned);
    if (const std::size_t count = model.nodes[type].alias_rows.size(); count > 0)
      text += fmt::format(", alias_rows: {}", count);
    text += "}\n";
  }
  text += "relations:\n";
  for (int r = 0; r < std::ssize(model.relations); ++r) {
    const Relation& relation = model.relations[r];
    text +=
        fmt::format(R"(  - {{name: "{}", from: "{}", to: "{}", edges: {})", relation.name,
                    model.types.name(relation.from), model.types.name(relation.to), relation.edges.size());
    if (model.added_edges.contains(r)) text += fmt::format(", added: {}", model.added_edges.at(r));
    if (model.unlearned_edges.contains(r))
      text += fmt::format(", unlearned: {}", model.unlearned_edges.at(r));
    text += "}\n";
  }
  if (model.records) text += "records: true\n";
  if (model.topics) text += "topics: true\n";
  if (!model.keeps_texts) text += "keeps_texts: false\n";
  text += "config:\n";
  const std::string config = to_yaml(model.config);
  for (std::size_t begin = 0; begin < config.size(); begin = config.find('\n', begin) + 1) {
    text += "  " + config.substr(begin, config.find('\n', begin) + 1 - begin);
  }
  return text + fmt::format("chosen: [{}]\nsteps: {}\n", fmt::join(model.chosen, ", "), model.steps);
}

void write_values(const fs::path& path, const std::vector<float>& values) {
  write_npy(path, values, std::ssize(values), 1);
}

void write_edges(const Relation& relation, const fs::path& state) {
  std::vector<std::int32_t> ends;
  std::vector<float> values;
  for (const Edge& edge : relation.edges) {
    ends.insert(ends.end(), {edge.from, edge.to});
    values.insert(values.end(), {edge.weight, edge.time});
  }
  write_npy(state / (relation.name + ".edges.npy"), ends, std::ssize(relation.edges), 2);
  write_npy(state / (relation.name + ".edge_values.npy"), values, std::ssize(relation.edges), 2);
}

/// Each writes files of its own.
using Writers = std::vector<std::function<void()>>;

void add_type(const Model& model, TypeId type, const fs::path& folder, Writers& writers) {
  const fs::path state = folder / "state";
  const std::string& name = model.types.name(type);
  const NodeSet& nodes = model.nodes[type];
  // Neither could be read back, and a folder that cannot must never replace one that can.
  const auto count = static_cast<std::size_t>(model.types.count(type));
  const auto misfits = [&](const OptionalColumn& column) {
    return !(nodes.*column.values).empty() && (nodes.*column.values).size() != count;
  };
  if (nodes.ids.size() != count || nodes.names.size() != count || nodes.times.size() != count ||
      std::ranges::any_of(kOptionalColumns, misfits))
    throw std::logic_error(fmt::format("the lists of the type {} differ in length", name));
  for (const std::string& id : nodes.ids) {
    if (id.find('\n') != std::string::npos)
      throw InputError(fmt::format("the {} id '{}' holds a line break", name, id));
  }
  const auto write_strings = [state](const fs::path& path, const std::vector<std::string>& strings,
                                     Escapes escapes) {
    write_column(path, state / (path.filename().string() + kPagesSuffix), strings, escapes);
  };
  writers.emplace_back([=, &model, &nodes] {
    const Index dim = model.vectors.cols();
    if (nodes.alias_rows.empty()) {
      write_npy(folder / (name + ".npy"), model.vectors.slice(model.types.first(type), count), count, dim);
      write_strings(folder / (name + ".ids"), nodes.ids, Escapes::none);
    } else {
      const std::vector<std::string> ids = public_ids(nodes);
      write_npy(folder / (name + ".npy"), public_vectors(model, type), std::ssize(ids), dim);
      write_strings(folder / (name + ".ids"), ids, Escapes::none);
    }
  });
  writers.emplace_back([=, &model, &nodes] {
    write_strings(state / (name + ".names"), nodes.names, Escapes::used);
    for (const auto [suffix, column] : kOptionalColumns) {
      if (!(nodes.*column).empty())
        write_strings(state / (name + '.' + suffix), nodes.*column, Escapes::used);
    }
    write_values(state / (name + ".times.npy"), nodes.times);
    if (model.pretrained && model.has_text(type))
      write_npy(state / (name + ".sentence_vectors.npy"), nodes.sentence_vectors.all());
  });
}

void write_encoder(const Model& model, const fs::path& state) {
  for (std::size_t set = 0; set < model.features.size(); ++set) {
    const TypeId type = model.features[set].type;
    const std::string name = type == FeatureScaling::kSentences ? kSentenceStem : model.types.name(type);
    write_values(state / (name + ".feature_shift.npy"), model.features[set].shift);
    write_values(state / (name + ".feature_scale.npy"), model.features[set].scale);
    write_npy(state / (name + ".feature_weights.npy"), model.encoder.features[set]);
  }
  if (model.pretrained) write_encoder_files(*model.pretrained, state / "encoder");
  write_escaped(state / "vocabulary.txt", model.vocabulary.words);
  write_values(state / "idf.npy", model.vocabulary.idf);
  write_npy(state / "words.npy", model.encoder.words);
  write_npy(state / "gru.npy", model.encoder.gru);
}

void write_model(const Model& model, std::string_view origin, int threads, const fs::path& folder) {
  const fs::path state = folder / "state";
  fs::create_directories(state);
  Writers writers{[&] {
    write_npy(state / "trained.npy", model.trained.slice(0, model.trained.rows()), model.trained.rows(),
              model.trained.cols());
  }};
  for (TypeId type = 0; type < model.types.size(); ++type) add_type(model, type, folder, writers);
  std::ranges::move(ranking_writers(model, state), std::back_inserter(writers));
  const SearchIndex index(model);
  std::ranges::move(index.stored().writers(folder), std::back_inserter(writers));
  for (const Relation& relation : model.relations)
    writers.emplace_back([&] { write_edges(relation, state); });
  writers.emplace_back([&] { write_encoder(model, state); });
  writers.emplace_back([&] { write_history(model, folder); });
  writers.emplace_back([&] { write_topics(model, state); });
  writers.emplace_back([&] { write_merges(model, folder); });
  if (model.records)
    writers.emplace_back([&] {
      write_file(state / kRecordsFile, {{model.records->all().data(), model.records->all().size()}});
    });
  parallel_jobs(threads, writers);

  write_npy(state / "type_means.npy", model.type_means);
  write_npy(state / "losses.npy", model.losses);
  std::vector<std::string> aliases;
  for (const auto& [type, alias, paper, id] : model.aliases)
    aliases.insert(aliases.end(), {type, alias, paper, id});
  write_escaped(state / "aliases.txt", aliases);
  if (!origin.empty()) write_file(state / "origin.txt", {origin});
  write_file(folder / "model.yaml", {manifest(model)});
  write_checksums(folder, threads);
  sync_folder(folder / StoredIndexes::kFolder);
  sync_folder(state);
  sync_folder(folder);
}

}  // namespace

void save_model(const Model& model, const fs::path& folder, std::string_view origin, int threads) {
  replace_folder(folder, model_kind(),
                 [&](const fs::path& staged) { write_model(model, origin, threads, staged); });
}

}  // namespace carl
