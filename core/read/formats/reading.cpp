#include "core/read/formats/reading.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "core/read/formats/author_notes.h"
#include "core/read/formats/openalex.h"
#include "sampler/parallel.h"

namespace carl {
namespace {

/// A build puts the title before the abstract. A copy at that time would leave the heap full of holes.
void make_room_for_title(Paper& paper) {
  std::string roomy;
  roomy.reserve(paper.title.size() + 1 + paper.abstract.size());
  roomy += paper.abstract;
  paper.abstract = std::move(roomy);
}

}  // namespace

Reading::Reading(ReadJob job)
    : job_(std::move(job)),
      keys_(job_.wanted),
      rejects_([this](Index line, std::string_view cause) { reject(line, std::string(cause)); }) {}

std::optional<std::string_view> Reading::next_line() {
  constexpr std::string_view kMark = "\uFEFF";
  constexpr std::string_view kHardSpace = "\u00A0";
  auto rest = job_.file.next_line();
  if (!rest) return {};
  if (rest->starts_with(kMark)) rest->remove_prefix(kMark.size());
  line_.clear();
  for (auto at = rest->find(kHardSpace); at != std::string_view::npos; at = rest->find(kHardSpace)) {
    line_ += rest->substr(0, at);
    line_ += ' ';
    rest->remove_prefix(at + kHardSpace.size());
  }
  return line_ += *rest;
}

void Reading::add(Cells cells) {
  constexpr std::size_t kRowsTogether = 1000;
  constexpr std::size_t kMostBytes = std::size_t{16} << 20;
  if (dialect_.empty()) dialect_ = cells.dialect->name;
  if (cells.dialect->has_stray_bytes) job_.file.allow_invalid_bytes();
  for (const std::string& text : cells.texts) waiting_bytes_ += text.size();
  waiting_.reserve(kRowsTogether);
  waiting_.push_back(std::move(cells));
  if (waiting_.size() == kRowsTogether || waiting_bytes_ > kMostBytes) hand_over();
}

void Reading::learn_from_sample() {
  columns_.emplace(waiting_, job_.is_person);
  for (const std::string_view remark : columns_->remarks())
    job_.reporter.note(fmt::format("{}: {}", job_.file.path().string(), remark));
}

Reading::Outcome Reading::outcome_of(Cells cells) const {
  const Index line = cells.line;
  try {
    Paper paper = paper_of(std::move(cells), columns_.value());
    std::erase(paper.references, "");
    if (job_.wanted.submissions)
      std::erase_if(paper.authors, [](const Mention& author) { return is_placeholder(author.name); });
    make_room_for_title(paper);
    return {.line = line, .paper = std::move(paper)};
  } catch (const InputError& error) {
    return {.line = line, .fault = error.what()};
  }
}

std::vector<Reading::Outcome> Reading::take_outcomes() {
  constexpr Index kRowsPerPiece = 32;
  if (!columns_) learn_from_sample();
  std::vector<Outcome> outcomes(waiting_.size());
  parallel_for(std::ssize(waiting_), kRowsPerPiece, job_.threads, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) outcomes[i] = outcome_of(std::move(waiting_[i]));
  });
  waiting_.clear();
  waiting_bytes_ = 0;
  return outcomes;
}

void Reading::wait_for_handed_over() {
  if (handed_over_.valid()) handed_over_.get();
}

void Reading::hand_over() {
  std::vector<Outcome> outcomes = take_outcomes();
  wait_for_handed_over();
  if (job_.threads == 1) return pass_on(std::move(outcomes));
  handed_over_ = std::async(std::launch::async, &Reading::pass_on, this, std::move(outcomes));
}

void Reading::pass_on_before_fault() {
  wait_for_handed_over();
  if (columns_) pass_on(take_outcomes());
}

void Reading::pass_on(std::vector<Outcome> outcomes) {
  for (auto& [line, paper, fault] : outcomes) {
    if (!paper) {
      job_.bad.add(job_.file.path(), line, fault);
      continue;
    }
    count(*paper);
    job_.visit(*paper, line);
  }
}

void Reading::count(const Paper& paper) {
  if (records_++ == 0) {
    first_ = fmt::format("; the first is '{}' ({}, {})", paper.id,
                         paper.year ? std::to_string(*paper.year) : "no year",
                         counted(std::ssize(paper.authors), "author"));
  }
  abstracts_ += paper.abstract.empty() ? 0 : 1;
  references_ += std::ssize(paper.references);
  cut_lists_ += paper.id.starts_with(kOpenAlexLink) && paper.authors.size() == kMostOpenAlexAuthors ? 1 : 0;
  with_authors_ += paper.authors.empty() ? 0 : 1;
  with_year_ += paper.year ? 1 : 0;
  with_text_ += paper.title.empty() && paper.abstract.empty() ? 0 : 1;
}

void Reading::check_size(Index line, std::size_t bytes) const {
  if (bytes <= kMaxLineBytes) return;
  throw error_at(job_.file.path(), line,
                 fmt::format("the record is longer than the limit of {} MB", kMaxLineBytes >> 20));
}

void Reading::finish(std::string_view format) {
  std::vector<Outcome> outcomes = take_outcomes();
  wait_for_handed_over();
  pass_on(std::move(outcomes));
  const std::string path = job_.file.path().string();
  job_.reporter.note(fmt::format("{} ({}): {}, {} with an abstract, {}{}", path,
                                 dialect_.empty() ? format : dialect_, counted(records_, "record"),
                                 abstracts_, counted(references_, "reference"), first_));
  for (const auto& [what, count] : keys_.passed_over())
    job_.reporter.note(fmt::format("  passed over, as no papers: {} of {}", count, what));
  if (cut_lists_ > 0) {
    job_.reporter.warn(
        fmt::format("{}: OpenAlex cuts a list of authors at {}, which is the length of {} here; its page of "
                    "a single work has them all",
                    path, kMostOpenAlexAuthors, counted(cut_lists_, "list")));
  }
  job_.file.report_losses(job_.reporter);
  if (keys_.unused().empty() || records_ == 0) return;
  std::vector<std::string_view> lacking;
  if (with_authors_ == 0) lacking.emplace_back("authors");
  // A submission has no year yet.
  const bool lacks_year = with_year_ == 0 && !job_.wanted.submissions;
  if (lacks_year) lacking.emplace_back("a year");
  if (abstracts_ == 0) lacking.emplace_back(with_text_ == 0 ? "a title or an abstract" : "an abstract");
  const std::string unused = fmt::format(
      "{}{}", keys_.unused(), keys_.unused().size() == KeysMet::kMostUnused ? ", among others" : "");
  if (with_authors_ == 0 || lacks_year || (with_text_ == 0 && !job_.wanted.submissions)) {
    job_.reporter.warn(
        fmt::format("{}: no record has {}. These fields are not used, and data.columns can name one: {}",
                    path, fmt::join(lacking, ", or "), unused));
  } else if (dialect_.empty() || abstracts_ == 0 || job_.wanted.submissions) {
    job_.reporter.note(fmt::format("  fields that are not used: {}", unused));
  }
}

}  // namespace carl
