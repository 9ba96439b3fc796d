#pragma once

#include "eval/experiment.h"
#include "test/support/support.h"

namespace carl::test {

/// A folder with data, and the settings of a quick run on it.
struct Evaluation : Folder {
  void use_papers(const std::string& papers, double split) {
    setup.papers = {write("papers.jsonl", papers)};
    setup.test.time = split;
  }

  /// 400 synthetic papers, ten years from 2000 on, split at 2007.
  void use_synthetic_papers(const std::function<void(Paper&)>& edit = {}) {
    int count = 0;
    const auto date = [&](Paper& paper) {
      paper.year = 2000 + count++ / 40;
      if (edit) edit(paper);
      return true;
    };
    use_papers(synthetic_papers({400, 250, 12}, date), 2007);
  }

  /// Synthetic shops with text, dated in 2000 and 2001, which sell 150 goods and are of four kinds.
  void use_tables() {
    std::string shops = "id\tname\topened\tabout\n";
    std::string sells = "shop\tgood\tamount\n";
    std::string kinds = "kind\tshop\n";
    for (int i = 0; i < 200; ++i) {
      const std::string id = "s" + std::to_string(i);
      shops += id + "\tShop, no. " + std::to_string(i) + '\t' + (i < 160 ? "2000" : "2001") + "-0" +
               std::to_string(1 + i % 9) + "-15\tA \"word" + std::to_string(i % 4) + "\", and more\n";
      for (int j = 0; j < 3; ++j)
        sells += id + "\tg" + std::to_string((i + 50 * j) % 150) + (j == 0 ? "\t1\n" : "\t0.3\n");
      kinds += "k" + std::to_string(i % 4) + '\t' + id + '\n';
    }
    write("shops.tsv", shops);
    write("sells.tsv", sells);
    write("kinds.tsv", kinds);
    setup.sources.file = write("shops.yaml", R"(data:
  nodes: {shop: {file: shops.tsv, id: id, name: name, text: [about], time: opened}}
  edges:
    sells: {file: sells.tsv, from: shop, to: good, weight: amount}
    kind: {file: kinds.tsv, from: kind, to: shop}
)");
  }

  eval::TestSet test_set() { return eval::read_test_set(setup, 1, told); }

  /// As carl_train would have it, with these settings too.
  [[nodiscard]] Config config(const std::string& preset, const std::vector<std::string>& settings) const {
    ConfigSources sources{setup.sources.file, preset, setup.sources.assignments};
    sources.assignments.insert(sources.assignments.end(), settings.begin(), settings.end());
    Config result = load_config(sources);
    result.data.papers = setup.papers;
    return result;
  }

  Recorder told;
  eval::Machine machine{Device::cpu, 1, told};
  eval::Setup setup{{"",
                     "",
                     {"model.dim=16", "train.max_steps=20", "train.walks_per_step=8", "text.max_tokens=12",
                      "words.epochs=1"}}};
};

}  // namespace carl::test
