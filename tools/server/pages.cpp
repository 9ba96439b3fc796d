#include "tools/server/pages.h"

#include <algorithm>

namespace carl::server {
namespace {

struct Page {
  std::string_view path, text;
};

constexpr Page kPages[] = {
#include "pages.inc"
};

constexpr std::pair<std::string_view, std::string_view> kContentTypes[] = {
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".json", "application/json"},
    {".svg", "image/svg+xml"}};

std::string_view content_type_of(std::string_view path) {
  for (const auto& [ending, type] : kContentTypes) {
    if (path.ends_with(ending)) return type;
  }
  return "text/html; charset=utf-8";
}

}  // namespace

std::optional<Response> page_at(std::string_view path) {
  const Page* const page = std::ranges::find(kPages, path, &Page::path);
  if (page == std::end(kPages)) return {};
  return Response{Status::ok, std::string(page->text), content_type_of(path)};
}

}  // namespace carl::server
