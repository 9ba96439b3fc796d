#include "core/read/formats/openalex.h"

#include "core/text/strings.h"

namespace carl {
namespace {

/// A letter for the kind of thing, and a long number.
bool is_bare_id(std::string_view id, char kind) {
  constexpr std::size_t kFewestDigits = 6;
  return id.size() > kFewestDigits && id[0] == kind && is_number(id.substr(1));
}

void make_link(std::string& id, char kind, std::string& source) {
  if (!is_bare_id(id, kind)) return;
  id.insert(0, kOpenAlexLink);
  source = source_of(id, "");
}

}  // namespace

void give_openalex_links(Paper& paper) {
  make_link(paper.id, 'W', paper.source);
  // A table of other ids may look alike, so only a work's own id shows whose they are.
  if (!paper.id.starts_with(kOpenAlexLink)) return;
  for (Mention& author : paper.authors) {
    if (!author.source.empty()) make_link(author.id, 'A', author.source);
  }
  if (paper.venue && !paper.venue->source.empty()) make_link(paper.venue->id, 'S', paper.venue->source);
  for (std::string& reference : paper.references) {
    if (is_bare_id(reference, 'W')) reference.insert(0, kOpenAlexLink);
  }
}

}  // namespace carl
