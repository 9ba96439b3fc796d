#include "core/config/yaml_file.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>

#include <map>
#include <sstream>
#include <utility>

#include "core/io/text_file.h"

namespace carl::config {
namespace {

constexpr std::size_t kMaxBytes = 1 << 20;
constexpr std::size_t kMaxDepth = 32;

/// Adds up what the values would take with every alias written out, at a few bytes each besides their text.
class Limits : public YAML::EventHandler {
 public:
  /// A text such as "," gives yaml-cpp empty documents without end.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_at_, mark.pos) == mark.pos)
      throw YAML::ParserException(mark, "a stray comma or other mark");
    sizes_.clear();
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { OnScalar(mark, "", anchor, ""); }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& value) override {
    grow(mark, sizes_[anchor] = kBytesPerValue + value.size());
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!sizes_.contains(anchor)) throw YAML::ParserException(mark, "an alias stands inside its own anchor");
    grow(mark, sizes_[anchor]);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    if (open_.size() == kMaxDepth)
      throw YAML::ParserException(mark, fmt::format("it is nested more than {} levels deep", kMaxDepth));
    open_.emplace_back(anchor, size_);
    grow(mark, kBytesPerValue);
  }
  void OnSequenceEnd() override {
    sizes_[open_.back().first] = size_ - open_.back().second;
    open_.pop_back();
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    OnSequenceStart(mark, tag, anchor, style);
  }
  void OnMapEnd() override { OnSequenceEnd(); }

 private:
  static constexpr std::size_t kBytesPerValue = 16;
  static constexpr std::size_t kMaxSize = 4 * kMaxBytes;

  void grow(const YAML::Mark& mark, std::size_t bytes) {
    size_ += bytes;
    if (size_ > kMaxSize)
      throw YAML::ParserException(mark, "it has too many values, counting those of aliases");
  }

  int document_at_ = -1;
  std::size_t size_ = 0;
  std::map<YAML::anchor_t, std::size_t> sizes_;
  std::vector<std::pair<YAML::anchor_t, std::size_t>> open_;  ///< with size_ at the start of each
};

}  // namespace

std::vector<YAML::Node> load_yaml(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (Limits limits; parser.HandleNextDocument(limits);) {
  }
  return YAML::LoadAll(text);
}

YAML::Node read_yaml_map(const std::filesystem::path& file) {
  TextFile text(file);
  return read_yaml_map(text);
}

YAML::Node read_yaml_map(TextFile& file) {
  if (file.peek(kMaxBytes + 1).size() > kMaxBytes)
    throw error_at(file.path(), 1, "a config may hold 1 MB at most; files of papers go after --papers");
  std::string text;
  while (const auto line = file.next_line()) {
    text.append(*line).push_back('\n');
    const std::string_view indent = line->substr(0, line->find_first_not_of(" \t"));
    if (indent != *line && indent.find('\t') != std::string_view::npos)
      throw error_at(file.path(), file.line(), "YAML is indented with spaces, not tabs");
  }
  std::vector<YAML::Node> documents;
  try {
    documents = load_yaml(text);
  } catch (const YAML::Exception& error) {
    const bool pasted = text.find("\u00A0") != std::string::npos;
    throw error_at(
        file.path(), error.mark.line + 1,
        fmt::format("not valid YAML: {}{}", error.msg,
                    pasted ? "; the file has no-break spaces, which YAML does not take for spaces" : ""));
  }
  const auto holds_values = [](const YAML::Node& document) { return !document.IsNull(); };
  const auto first = std::ranges::find_if(documents, holds_values);
  if (first == documents.end()) throw error_at(file.path(), 1, "the file is empty");
  const auto second = std::find_if(first + 1, documents.end(), holds_values);
  if (second != documents.end() || !first->IsMap()) {
    throw error_at(file.path(), (second != documents.end() ? second : first)->Mark().line + 1,
                   "a config must be one map of `key: value` lines; files of papers go after --papers");
  }
  return *first;
}

}  // namespace carl::config
