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
  if (entry.track.empty()) entry.track = more.entry.track;
  if (!entry.reviews_needed) entry.reviews_needed = more.entry.reviews_needed;
  entry.status = std::max(entry.status, more.entry.status);
  for (const auto list : {&Paper::Entry::affiliations, &Paper::Entry::emails, &Paper::Entry::keywords})
    add_missing(entry.*list, more.entry.*list);
}

void add_declarations(const Paper& paper, const Origin& origin, std::vector<Declaration>& declarations) {
  for (const std::string& text : paper.entry.conflicts)
    declarations.push_back({origin, text, Declaration::Kind::conflict, paper.id});
  for (const std::string& text : paper.entry.collaborators)
    declarations.push_back({origin, text, Declaration::Kind::collaborator, paper.id});
}

/// Why it gets no reviewers, or nothing. Where no submission is still open, the accepted ones are reviewed,
/// as for their artefacts. A count of its own outranks a decision.
std::optional<Unreviewed> why_unreviewed(const Paper::Entry& entry, bool any_is_open) {
  using enum Paper::Entry::Status;
  if (entry.status == withdrawn) return Unreviewed::withdrawn;
  if (entry.reviews_needed)
    return *entry.reviews_needed == 0 ? std::optional(Unreviewed::finished) : std::nullopt;
  if (entry.status == rejected || (entry.status == accepted && any_is_open)) return Unreviewed::finished;
  return {};
}

void report_unreviewed(const Round& round, Unreviewed cause, std::string_view words, Reporter& reporter) {
  std::vector<std::string> ids;
  for (const auto& [id, why] : round.unreviewed) {
    if (why == cause) ids.push_back(id);
  }
  if (ids.empty()) return;
  reporter.note(fmt::format("  no reviewers go to {} ({}): {}", counted(std::ssize(ids), "submission"), words,
                            some_of(ids)));
}

}  // namespace

void read_submissions(const Config::Data& data, const KnownNodes& known, Reporter& reporter, Round& round) {
  BadRecords bad(data.skip_bad);
  std::vector<Paper> papers;
  std::vector<Origin> origins;
  TextMap<std::size_t> places;
  read_paper_files(data, &known, true, bad, reporter, [&](Paper& paper, const Origin& origin) {
    const auto& [path, line] = origin;
    add_declarations(paper, origin, round.declarations);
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
  const bool any_is_open = std::ranges::any_of(
      papers, [](const Paper& paper) { return paper.entry.status == Paper::Entry::Status::open; });
  for (std::size_t place = 0; Paper& paper : papers) {
    const auto& [path, line] = origins[place++];
    if (const std::optional<Unreviewed> cause = why_unreviewed(paper.entry, any_is_open)) {
      round.unreviewed[paper.id] = *cause;
    } else if (paper.title.empty() && paper.abstract.empty() && paper.entry.keywords.empty()) {
      bad.add(path, line,
              fmt::format("the submission '{}' has no title, abstract or keywords in any file",
                          excerpt(paper.id)));
      round.unreviewed[paper.id] = Unreviewed::withdrawn;
    } else {
      round.papers.push_back(std::move(paper));
    }
  }
  bad.report(reporter);
  report_unreviewed(round, Unreviewed::withdrawn, "withdrawn, desk-rejected or unfinished", reporter);
  report_unreviewed(round, Unreviewed::finished, "decided, or needing none", reporter);
  if (round.papers.empty()) throw InputError("there is no submission to review");
}

void refuse_unread_authors(std::span<const std::string> ids, std::size_t submissions) {
  if (ids.empty()) return;
  throw InputError(
      fmt::format("no author was read for {} of the {} submissions ({}), so their own authors could be "
                  "chosen to review them. Give a "
                  "file that has the authors, or name their column with --set data.columns.authors=NAME. If "
                  "the authors are "
                  "not known, give --anonymous, or set anonymous to true in a request or a call",
                  ids.size(), submissions, some_of(ids)));
}

}  // namespace carl
