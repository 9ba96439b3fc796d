#include "eval/plans.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/io/text_file.h"
#include "encoder/tokeniser.h"
#include "eval/random.h"

namespace carl::eval {
namespace {

constexpr std::size_t kMaxNameBytes = 80;

/// A config's keys override a preset's, so what makes a method itself is set last.
Trial method(const std::string& name, const std::string& preset, const std::string& objective,
             const std::string& walks) {
  Trial trial{name, "", name, preset, {"model.objective=" + objective, "walks.kind=" + walks}};
  if (preset != "paper")
    trial.assignments.insert(trial.assignments.end(), {"data.features={}", "words.file=''"});
  return trial;
}

const std::vector<Trial>& methods() {
  static const std::vector<Trial> all{{"default", "", "default", "default"},
                                      {"fast", "", "fast", "fast"},
                                      method("se-hsg-mw", "paper", "se-hsg", "metapath"),
                                      method("se-hsg-rw", "paper", "se-hsg", "random"),
                                      method("hsg-sr-mw", "paper", "hsg-sr", "metapath"),
                                      method("hsg-sr-rw", "paper", "hsg-sr", "random"),
                                      method("deepwalk", "deepwalk", "skip-gram", "random"),
                                      method("line", "line", "line", "random"),
                                      method("node2vec", "node2vec", "skip-gram", "random"),
                                      method("metapath2vec", "metapath2vec", "skip-gram", "metapath")};
  return all;
}

std::vector<Claim> paper_claims() {
  std::vector<Claim> claims{{"Meta-paths beat random walks", "se-hsg-mw", "se-hsg-rw"},
                            {"Meta-paths beat random walks", "hsg-sr-mw", "hsg-sr-rw"},
                            {"se-hsg beats hsg-sr", "se-hsg-mw", "hsg-sr-mw"},
                            {"se-hsg beats hsg-sr", "se-hsg-rw", "hsg-sr-rw"}};
  for (const char* baseline : {"deepwalk", "line", "node2vec", "metapath2vec"})
    claims.push_back({"CARL beats the baselines", "se-hsg-mw", baseline});
  return claims;
}

/// An assignment as the name of a folder. One that had to be changed ends in its fingerprint.
std::string folder_name(const std::string& assignment) {
  std::string name = assignment.substr(0, kMaxNameBytes);
  const auto is_odd = [](unsigned char c) {
    return std::isalnum(c) == 0 &&
           std::string_view("._=+-").find(static_cast<char>(c)) == std::string_view::npos;
  };
  std::ranges::replace_if(name, is_odd, '_');
  return name == assignment ? name : fmt::format("{}{:08x}", name, stable_hash(assignment) >> 32);
}

}  // namespace

std::vector<std::string> method_names() {
  std::vector<std::string> names;
  for (const Trial& trial : methods()) names.push_back(trial.label);
  names.emplace_back("popularity");
  return names;
}

Plan comparison(const std::vector<std::string>& names) {
  const std::vector<std::string> known = method_names();
  for (const std::string& name : names) {
    if (std::ranges::count(known, fold(name)) == 0)
      throw InputError(fmt::format("there is no method '{}'; choose among {}", name, fmt::join(known, ", ")));
  }
  const auto chosen = [&](const std::string& name) {
    return names.empty() ? name != "fast" : std::ranges::count(names, name, fold) > 0;
  };
  Plan plan{"A comparison of methods", {}, paper_claims(), chosen("popularity")};
  std::ranges::copy_if(methods(), std::back_inserter(plan.trials), chosen, &Trial::label);
  return plan;
}

Plan sweep(const std::string& preset, const std::vector<std::string>& sweeps) {
  Plan plan;
  std::vector<std::string> keys;
  for (const std::string& text : sweeps) {
    const std::size_t equals = text.find('=');
    const std::vector<std::string> values =
        split_list(equals == std::string::npos ? "" : text.substr(equals + 1));
    if (values.empty())
      throw InputError(
          fmt::format("--vary needs a key and its values, such as walks.window=1,3,5, not '{}'", text));
    const std::string key = fold(trim(std::string_view(text).substr(0, equals)));
    if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    for (const std::string& value : values) {
      const std::string assignment = fmt::format("{}={}", key, value);
      const std::string folder = folder_name(assignment);
      if (std::ranges::count(plan.trials, folder, &Trial::folder) == 0)
        plan.trials.push_back({value, key, folder, key == "preset" ? value : preset, {assignment}});
    }
  }
  plan.title = fmt::format("A sweep of {}", fmt::join(keys, " and "));
  if (!preset.empty()) plan.title += ", under the preset " + preset;
  return plan;
}

std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> items;
  int depth = 0;
  std::size_t begin = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ',' && depth == 0)) {
      if (const std::string_view item = trim(text.substr(begin, i - begin)); !item.empty())
        items.emplace_back(item);
      begin = i + 1;
    } else if (text[i] == '[' || text[i] == '{') {
      ++depth;
    } else if (text[i] == ']' || text[i] == '}') {
      --depth;
    }
  }
  return items;
}

}  // namespace carl::eval
