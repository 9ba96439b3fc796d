#include "core/store/string_files.h"

#include <algorithm>

#include "core/io/output_file.h"
#include "core/io/strings.h"
#include "core/io/whole_file.h"

namespace carl {
namespace {

void unescape(std::string& text) {
  std::size_t kept = text.find('\\');
  for (std::size_t at = kept; at < text.size();) {  // `at` is at a backslash
    text[kept++] = text[at + 1] == 'n' ? '\n' : text[at + 1];
    const std::size_t begin = std::min(at + 2, text.size());
    at = std::min(text.find('\\', begin), text.size());
    kept = std::copy(text.begin() + begin, text.begin() + at, text.begin() + kept) - text.begin();
  }
  text.resize(std::min(kept, text.size()));
}

}  // namespace

void write_escaped(const std::filesystem::path& path, const std::vector<std::string>& strings) {
  OutputFile file(path);
  for (const std::string& string : strings)
    file.write(replaced(replaced(string, "\\", "\\\\"), "\n", "\\n") += '\n');
  file.flush();
}

std::vector<std::string> read_exact_lines(const std::filesystem::path& path) {
  const std::string text = read_whole_file(path);
  std::vector<std::string> lines;
  for (std::size_t begin = 0, end = 0; (end = text.find('\n', begin)) != std::string::npos; begin = end + 1)
    lines.emplace_back(text, begin, end - begin);
  return lines;
}

std::vector<std::string> read_escaped(const std::filesystem::path& path) {
  std::vector<std::string> lines = read_exact_lines(path);
  std::ranges::for_each(lines, unescape);
  return lines;
}

}  // namespace carl
