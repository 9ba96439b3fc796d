#include "core/pretrained/hub.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "core/io/plain_words.h"
#include "core/io/whole_file.h"
#include "core/pretrained/hub_cache.h"
#include "core/pretrained/sentence_model.h"
#include "kernels/error.h"

namespace carl {
namespace {

using Fetch = std::function<std::optional<std::string>(const std::string&)>;

constexpr const char* kModulesFile = "modules.json";
constexpr const char* kPromptsFile = "config_sentence_transformers.json";
constexpr const char* kChosenPooling = "chosen_pooling";

/// Gathers an encoder's files, and writes the choices into them, so that a model's copy needs no settings.
class EncoderGathering {
 public:
  EncoderGathering(const EncoderChoice& choice, const Fetch& fetch) : choice_(choice), fetch_(fetch) {}

  EncoderFiles gather(Reporter& reporter) && {
    const SentenceModel model =
        read_sentence_model([&](const std::string& file) { return bytes_of(file); }, choice_.name);
    std::vector<std::string_view> poolings;
    std::ranges::transform(model.poolings, std::back_inserter(poolings), pooling_name);
    reporter.note(fmt::format(
        "Encoder {}: the pooling is {}, {}, and a text is cut at {} tokens", choice_.name,
        fmt::join(poolings, " and "),
        model.prompt.empty() ? "there is no prompt" : fmt::format("the prompt is '{}'", model.prompt),
        model.subwords.most_tokens));
    return std::move(files_);
  }

 private:
  const std::string* bytes_of(const std::string& file) {
    if (const auto held = files_.find(file); held != files_.end()) return &held->second;
    std::optional<std::string> bytes = fetch_(file);
    if (file == kModulesFile) bytes = with_pooling(std::move(bytes));
    if (file == kPromptsFile) bytes = with_prompt(std::move(bytes));
    return bytes ? &(files_[file] = std::move(*bytes)) : nullptr;
  }

  std::string with_pooling(std::optional<std::string> bytes) {
    nlohmann::json modules = nlohmann::json::parse(bytes.value_or("[]"));
    const auto pooling = std::find_if(modules.begin(), modules.end(), [](const nlohmann::json& module) {
      return module.at("type").get<std::string>().ends_with(".Pooling");
    });
    if (choice_.pooling == "auto") {
      if (bytes && pooling != modules.end()) return std::move(*bytes);
      throw InputError(
          "its files name no pooling. Give the one that its model card names, with --set text.pooling=cls "
          "(as for SPECTER) or --set text.pooling=mean");
    }
    if (std::ranges::count(pooling_names(), choice_.pooling) == 0)
      throw InputError(
          fmt::format("text.pooling must be auto or one of {}", fmt::join(pooling_names(), ", ")));
    if (pooling != modules.end()) modules.erase(pooling);
    modules.push_back({{"type", "sentence_transformers.models.Pooling"}, {"path", kChosenPooling}});
    files_[std::string(kChosenPooling) + "/config.json"] =
        nlohmann::json{{"pooling_mode", choice_.pooling}}.dump();
    return modules.dump();
  }

  /// The E5 models state their prompts only on their cards, which advise this one for texts that are compared
  /// alike.
  [[nodiscard]] bool is_e5() const {
    const std::string trained_as = nlohmann::json::parse(files_.at("config.json")).value("_name_or_path", "");
    const auto has_word = [](const std::filesystem::path& name) {
      return (plain_words((name.has_filename() ? name : name.parent_path()).filename().string()) + ' ')
                 .find(" e5 ") != std::string::npos;
    };
    return has_word(choice_.name) || has_word(trained_as);
  }

  [[nodiscard]] std::optional<std::string> with_prompt(std::optional<std::string> bytes) const {
    nlohmann::json settings = nlohmann::json::parse(bytes.value_or("{}"));
    std::string prompt = choice_.prompt;
    if (prompt == "auto") {
      if (settings.value("default_prompt_name", nlohmann::json()).is_string()) return bytes;
      if (!is_e5()) {
        refuse_open_prompts(settings.value("prompts", nlohmann::json::object()));
        return bytes;
      }
      prompt = "query: ";
    }
    settings["prompts"] = {{"chosen", prompt}};
    settings["default_prompt_name"] = "chosen";
    return settings.dump();
  }

  static void refuse_open_prompts(const nlohmann::json& prompts) {
    for (const nlohmann::json& prompt : prompts) {
      if (prompt.get<std::string>().empty()) continue;
      throw InputError(fmt::format(
          "it has the prompts {:.300}, and no default. Give one, as with --set 'text.prompt={:.200}', "
          "or none with --set text.prompt=",
          prompts.dump(), prompt.dump()));
    }
  }

  const EncoderChoice& choice_;
  const Fetch& fetch_;
  EncoderFiles files_;
};

EncoderFiles fetch_from_hub(const EncoderChoice& choice, Reporter& reporter) {
  CachedModel cache(choice.name, reporter);
  const Fetch fetch = [&](const std::string& file) { return cache[file]; };
  for (;;) {
    try {
      EncoderFiles files = EncoderGathering(choice, fetch).gather(reporter);
      cache.keep_unchecked();
      return files;
    } catch (const InputError&) {
      if (!cache.doubt_marks()) throw;
    }
  }
}

}  // namespace

EncoderFiles fetch_encoder(const EncoderChoice& choice, Reporter& reporter) {
  if (std::filesystem::is_directory(choice.name)) {
    const Fetch fetch = [&](const std::string& file) {
      const std::filesystem::path path = std::filesystem::path(choice.name) / file;
      return std::filesystem::exists(path) ? std::optional(read_whole_file(path)) : std::nullopt;
    };
    return EncoderGathering(choice, fetch).gather(reporter);
  }
  if (is_hub_name(choice.name)) return fetch_from_hub(choice, reporter);
  throw InputError(
      fmt::format("the encoder '{:.200}' is neither a folder nor a hub's name, such as "
                  "sentence-transformers/all-MiniLM-L6-v2",
                  choice.name));
}

}  // namespace carl
