#include "core/config/yaml_file.h"

#include <fmt/format.h>

#include "core/io/text_file.h"

namespace carl::config {

YAML::Node read_yaml_map(const std::filesystem::path& file) {
  constexpr std::size_t kMaxBytes = 1 << 20;
  std::string text;
  read_lines(file, [&](std::string_view line, Index) {
    text.append(line).push_back('\n');
    if (text.size() > kMaxBytes)
      throw InputError("a config may hold 1 MB at most; files of papers go after --papers");
    const std::string_view indent = line.substr(0, line.find_first_not_of(" \t"));
    if (indent != line && indent.find('\t') != std::string_view::npos)
      throw InputError("YAML is indented with spaces, not tabs");
  });
  std::vector<YAML::Node> documents;
  try {
    documents = YAML::LoadAll(text);
  } catch (const YAML::Exception& error) {
    throw error_at(file, error.mark.line + 1, "not valid YAML: " + error.msg);
  }
  std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
  if (documents.empty()) throw error_at(file, 1, "the file is empty");
  if (documents.size() > 1 || !documents[0].IsMap()) {
    throw error_at(file, documents.back().Mark().line + 1,
                   "a config must be one map of `key: value` lines; files of papers go after --papers");
  }
  return documents[0];
}

}  // namespace carl::config
