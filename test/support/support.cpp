#include "test/support/support.h"

#include <cmath>
#include <fstream>
#include <numeric>
#include <sstream>

#include "core/network/lookup.h"
#include "core/network/read_network.h"
#include "core/new_nodes/update.h"
#include "core/read/formats/paper_json.h"
#include "core/run/device.h"
#include "core/train/train.h"

namespace carl::test {

std::filesystem::path Folder::write(const std::string& name, std::string_view bytes) const {
  const std::filesystem::path path = *this / name;
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
  return *this / name;
}

std::string read_file(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

std::unique_ptr<Backend> cpu(int threads) {
  return open_cpu({threads});
}

std::string synthetic_papers(const SyntheticSize& size, const std::function<bool(Paper&)>& edit) {
  std::string lines;
  synthesise(size, 1, [&](Paper paper, int) {
    paper.abstract.resize(paper.abstract.rfind(' ', paper.abstract.size() / 5));
    if (!edit || edit(paper)) lines += to_json(paper) + '\n';
  });
  return lines;
}

Config small_config(const std::string& preset, const std::vector<std::string>& settings) {
  std::vector<std::string> all{"model.dim=16",       "train.max_steps=20", "train.walks_per_step=8",
                               "text.max_tokens=12", "words.epochs=2",     "walks.per_node=10"};
  all.insert(all.end(), settings.begin(), settings.end());
  return load_config({"", preset, all});
}

TrainingData training_data_of(const std::string& papers, Config config, Reporter& reporter, int threads) {
  const Folder folder;
  config.data.papers = {folder.write("papers.jsonl", papers)};
  return read_training_data(config, threads, reporter);
}

Model train_on(const std::string& papers, const Config& config, int threads) {
  Reporter quiet;
  return train({*cpu(threads), threads, quiet}, training_data_of(papers, config, quiet, threads));
}

Network read_text(std::string_view papers, Reporter& reporter, Config::Data data) {
  data.papers = {"papers"};
  data.in_memory = {{"papers", papers}};
  return read_network(data, {}, reporter);
}

Network look_up_text(const Topology& model, std::string_view papers, Reporter& reporter) {
  KnownNodes known(model);
  return look_up(known, adding(papers).data, false, 1, reporter);
}

Network look_up_text(const Topology& model, std::string_view papers) {
  Reporter quiet;
  return look_up_text(model, papers, quiet);
}

Change adding(std::string_view papers) {
  return {{.papers = {"papers"}, .in_memory = {{"papers", papers}}}};
}

Model updated(const Model& model, const Change& change, Reporter& reporter) {
  static const auto backend = cpu();
  ModelIndex index(model);
  Embedder embedder({*backend, 1, reporter}, index);
  return Update(revise(model, index.known(), change, 1, reporter), embedder, index, {}).apply(model);
}

TokenLists two_topics() {
  TokenLists texts;
  Random random(RandomKey{1});
  for (int text = 0; text < 400; ++text) {
    for (int i = 0; i < 5 + text % 70; ++i)
      texts.values.push_back(static_cast<std::int32_t>(text % 2 * 10 + random.below(10)));
    texts.end_list();
  }
  return texts;
}

double cosine(std::span<const float> a, std::span<const float> b) {
  const auto dot = [](auto x, auto y) { return std::inner_product(x.begin(), x.end(), y.begin(), 0.0); };
  return dot(a, b) / std::sqrt(dot(a, a) * dot(b, b));
}

}  // namespace carl::test
