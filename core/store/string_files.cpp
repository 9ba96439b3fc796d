#include "core/store/string_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/output_file.h"
#include "core/io/whole_file.h"
#include "kernels/error.h"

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

std::vector<std::string> strings_in(std::string_view text, Escapes escapes) {
  std::vector<std::string> lines;
  for (std::size_t begin = 0, end = 0; (end = text.find('\n', begin)) != std::string::npos; begin = end + 1) {
    lines.emplace_back(text.substr(begin, end - begin));
    if (escapes == Escapes::used) unescape(lines.back());
  }
  return lines;
}

void append_escaped(std::string_view text, std::string& lines) {
  std::size_t backslash = text.find('\\');
  std::size_t line_feed = text.find('\n');
  std::size_t begin = 0;
  for (std::size_t at = 0; (at = std::min(backslash, line_feed)) != std::string_view::npos; begin = at + 1) {
    lines.append(text.substr(begin, at - begin)).append(at == backslash ? "\\\\" : "\\n");
    auto& next_of_its_kind = at == backslash ? backslash : line_feed;
    next_of_its_kind = text.find(text[at], at + 1);
  }
  lines.append(text.substr(begin));
}

/// Returns the start of each page, and then the end of the last.
std::vector<Index> write_strings(const std::filesystem::path& path, const std::vector<std::string>& strings,
                                 Escapes escapes) {
  constexpr Index kPage = NodeSet::Column::kPageSize;
  OutputFile file(path);
  std::vector<Index> starts{0};
  std::string page;
  for (Index first = 0; first < std::ssize(strings); first += kPage) {
    page.clear();
    for (const std::string& string :
         std::span(strings).subspan(first, std::min(kPage, std::ssize(strings) - first))) {
      if (escapes == Escapes::used) {
        append_escaped(string, page);
      } else {
        page += string;
      }
      page += '\n';
    }
    file.write(page);
    starts.push_back(starts.back() + std::ssize(page));
  }
  file.flush();
  return starts;
}

}  // namespace

void write_escaped(const std::filesystem::path& path, const std::vector<std::string>& strings) {
  write_strings(path, strings, Escapes::used);
}

std::vector<std::string> read_escaped(const std::filesystem::path& path) {
  return strings_in(read_whole_file(path), Escapes::used);
}

void write_column(const std::filesystem::path& path, const std::filesystem::path& pages,
                  const std::vector<std::string>& strings, Escapes escapes) {
  const std::vector<Index> starts = write_strings(path, strings, escapes);
  write_file(pages, {{reinterpret_cast<const char*>(starts.data()), starts.size() * sizeof(Index)}});
}

NodeSet::Column map_column(const std::shared_ptr<const MappedFile>& file, const Checked<Index>& pages,
                           Index count, Escapes escapes) {
  constexpr Index kPage = NodeSet::Column::kPageSize;
  const auto require_fit = [file](bool fits) {
    if (!fits) throw InputError(fmt::format("{} does not match model.yaml", file->path().string()));
  };
  const auto read = [=](Index first_byte, Index end_byte, Index wanted) {
    require_fit(first_byte >= 0 && first_byte <= end_byte && end_byte <= file->size());
    const std::span<const char> text = values_in<char>(file).slice(first_byte, end_byte - first_byte);
    std::vector<std::string> strings = strings_in({text.data(), text.size()}, escapes);
    require_fit(std::ssize(strings) == wanted);
    return strings;
  };
  if (pages.empty()) return read(0, file->size(), count);
  require_fit(count >= 0 && pages.size() == divide_up(count, kPage) + 1);
  return NodeSet::Column::in_file(count, [=](Index begin, Index end) {
    return read(pages[begin / kPage], pages[divide_up(end, kPage)], end - begin);
  });
}

}  // namespace carl
