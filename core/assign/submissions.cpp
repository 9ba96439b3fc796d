#include "core/assign/submissions.h"

#include <fmt/format.h>

#include "core/network/intake.h"
#include "core/read/formats/fields.h"

namespace carl {
namespace {

template <class Item>
void add_missing(std::vector<Item>& items, std::vector<Item>& more) {
  for (Item& item : more) {
    if (std::ranges::count(items, item) == 0) items.push_back(std::move(item));
  }
}

void merge_into(Paper& paper, Paper& more) {
  for (const auto text : {&Paper::title, &Paper::abstract}) {
    if ((more.*text).size() > (paper.*text).size()) paper.*text = std::move(more.*text);
  }
  add_missing(paper.authors, more.authors);
  if (paper.references.empty()) paper.references = std::move(more.references);
  Paper::Entry& entry = paper.entry;
  if (entry.system.empty()) entry.system = more.entry.system;
  entry.withdrawn |= more.entry.withdrawn;
  for (const auto list : {&Paper::Entry::affiliations, &Paper::Entry::emails, &Paper::Entry::conflicts,
                          &Paper::Entry::keywords})
    add_missing(entry.*list, more.entry.*list);
}

}  // namespace

void read_submissions(const Config::Data& data, KnownNodes& known, Reporter& reporter, Round& round) {
  BadRecords bad(data.skip_bad);
  std::vector<Paper> papers;
  std::vector<Origin> origins;
  TextMap<std::size_t> places;
  read_paper_files(data, &known, true, bad, reporter, [&](Paper& paper, const Origin& origin) {
    const auto& [path, line] = origin;
    const auto [place, is_new] = places.try_emplace(paper.id, papers.size());
    if (is_new) {
      papers.push_back(std::move(paper));
      origins.push_back(origin);
    } else if (paper.source.empty() && paper.doi.empty() && paper.authors != papers[place->second].authors) {
      bad.add(path, line,
              fmt::format("two submissions have the title '{}', and no ids; name their column with --set "
                          "data.columns.id=NAME",
                          excerpt(paper.title)));
    } else if (Paper& first = papers[place->second]; are_unlike(first.title, paper.title)) {
      bad.add(path, line,
              fmt::format("the id '{}' is that of '{}' too, so '{}' needs another", excerpt(paper.id),
                          excerpt(first.title), excerpt(paper.title)));
    } else {
      merge_into(first, paper);
    }
  });
  for (std::size_t place = 0; Paper& paper : papers) {
    const auto& [path, line] = origins[place++];
    if (paper.entry.withdrawn) {
      round.withdrawn.push_back(std::move(paper.id));
    } else if (paper.title.empty() && paper.abstract.empty() && paper.entry.keywords.empty()) {
      bad.add(path, line,
              fmt::format("the submission '{}' has no title, abstract or keywords in any file",
                          excerpt(paper.id)));
      round.withdrawn.push_back(std::move(paper.id));
    } else {
      round.papers.push_back(std::move(paper));
    }
  }
  bad.report(reporter);
  reporter.note_count(
      std::ssize(round.withdrawn),
      fmt::format("submissions get no reviewers, as they are withdrawn, rejected or unfinished: {}",
                  some_of(round.withdrawn)));
  if (round.papers.empty()) throw InputError("there is no submission to review");
}

void refuse_unread_authors(std::span<const std::string> ids, std::size_t submissions) {
  if (ids.empty()) return;
  throw InputError(
      fmt::format("no author was read for {} of the {} submissions ({}), so their own authors could be "
                  "chosen to review them. Give a "
                  "file that has the authors, or name their column with --set data.columns.authors=NAME. If "
                  "the authors are "
                  "not known, give --anonymous",
                  ids.size(), submissions, some_of(ids)));
}

}  // namespace carl
