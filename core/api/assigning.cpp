#include <fmt/format.h>

#include "core/api/state.h"
#include "core/assign/committee.h"
#include "core/assign/declarations.h"
#include "core/assign/earlier_round.h"
#include "core/assign/members.h"
#include "core/assign/pair_files.h"
#include "core/assign/report.h"
#include "core/assign/result_folder.h"
#include "core/assign/roles.h"
#include "core/assign/submissions.h"
#include "core/assign/summary.h"
#include "core/config/backend_options.h"

namespace carl {
namespace {

std::vector<std::string> inputs_of(const Conference& conference) {
  std::vector<std::string> inputs = conference.submissions.papers;
  inputs.push_back(conference.reviewers);
  for (const auto* more : {&conference.conflicts, &conference.bids})
    inputs.insert(inputs.end(), more->begin(), more->end());
  return inputs;
}

Round read_round(const Conference& conference, const ModelIndex& index, Reporter& reporter) {
  const std::vector<std::string>& types = index.model().types.names();
  if (std::ranges::count(types, kAuthorType) == 0 || std::ranges::count(types, kPaperType) == 0 ||
      std::ranges::count(types, kVenueType) == 0)
    throw InputError(
        "the model must be of a bibliography, from carl_train --papers; this one has the types " +
        some_of(types));
  const Config::Data data = data_of_records(conference.submissions, index.model(), reporter);
  Round round;
  read_submissions(data, index.known(), reporter, round);
  std::vector<std::string> bare;
  for (const Paper& paper : round.papers) {
    if (paper.authors.empty() && !conference.anonymous) bare.push_back(paper.id);
  }
  refuse_unread_authors(bare, round.papers.size());
  TextFile committee = data.open(conference.reviewers);
  round.members = read_committee(committee, reporter);
  for (int place = 0; const Member& member : round.members) {
    for (const std::string& entry : member.collaborators)
      round.declarations.push_back(
          {{conference.reviewers, member.line}, entry, Declaration::Kind::of_member, "", place});
    ++place;
  }
  apply_roles(conference.roles, reporter, round.members);
  check_tracks(round, reporter);
  if (!conference.keep.empty()) read_earlier_round(conference.keep, data, reporter, round);
  for (const std::string& path : conference.conflicts)
    read_pair_file(path, PairFile::conflicts, data, reporter, round);
  for (const std::string& path : conference.bids) read_pair_file(path, PairFile::bids, data, reporter, round);
  BadRecords bad(data.skip_bad);
  match_declarations(bad, round);
  bad.report(reporter);
  find_members(index, conference.reviewers, reporter, round);
  return round;
}

/// That of --format, or else that of the system which wrote the submissions, if the round can be put in it.
const UploadFormat* choose_upload(const Conference& conference, const Round& round, Reporter& reporter) {
  const UploadFormat* const format =
      upload_format(conference.format.empty() ? round.papers.front().entry.system : conference.format);
  const std::optional<std::string> obstacle = format != nullptr ? format->obstacle(round) : std::nullopt;
  if (!obstacle) return format;
  if (!conference.format.empty()) throw InputError(*obstacle);
  reporter.warn("there will be no file to upload: " + *obstacle);
  return nullptr;
}

void list_pairs(const Round& round, Outcome outcome, ReviewAssignment& result) {
  for (Index place = 0; place < std::ssize(round.papers); ++place) {
    const Paper& paper = round.papers[place];
    result.papers.push_back(paper.id);
    for (std::size_t i = 0; const int number : outcome.assignment[place]) {
      const Member& member = round.members[number];
      result.reviews.push_back({paper.id, paper.title, member.label, member.email,
                                outcome.problem.scores.row(place)[number],
                                std::move(outcome.reasons[place][i++])});
    }
    for (auto& [member, cause, detail] : outcome.conflicts[place]) {
      result.conflicts.push_back(
          {paper.id, round.members[member].label, std::string(name_of(cause)), std::move(detail)});
    }
  }
  for (const Member& member : round.members) result.reviewers.push_back(member.label);
  for (PairChange& change : outcome.changes) {
    result.changes.push_back({std::move(change.paper), std::move(change.reviewer), std::move(change.email),
                              std::string(name_of(change.kind)), std::move(change.cause)});
  }
  for (const auto& [where, entry, cause] : round.unmatched)
    result.unmatched.push_back({where.file.string(), where.line, entry, cause});
  result.scores = std::move(outcome.problem.scores.values);
}

}  // namespace

ReviewAssignment Engine::assign(const Conference& conference, Reporter* reporter) const {
  const Call call(reporter);
  if (!conference.format.empty() && upload_format(conference.format) == nullptr)
    throw InputError(
        fmt::format("--format takes hotcrp, easychair, cmt or openreview, not '{:.40}'", conference.format));
  if (!conference.format.empty() && conference.out.empty())
    throw InputError("--format needs --out, for the upload");
  AssignOptions options{within("--per-paper", conference.per_paper, 1, 1000), {}, conference.coauthors_since};
  if (within("--max-load", conference.max_load, 0, 1'000'000) > 0) options.max_load = conference.max_load;
  std::optional<ResultFolder> folder;
  if (!conference.out.empty()) folder.emplace(conference.out, inputs_of(conference));

  const ModelIndex& index = state_->index.value();
  const Round round = read_round(conference, index, call.reporter());
  const UploadFormat* const upload = folder ? choose_upload(conference, round, call.reporter()) : nullptr;
  const int threads = state_->processors.threads;
  const auto backend = open_cpu(backend_options(state_->model.config, threads));
  Outcome outcome = carl::assign({*backend, threads, call.reporter()}, index, round, options);

  ReviewAssignment result{.summary = assignment_summary(round, outcome)};
  result.report = assignment_report(round, outcome, result.summary);
  if (folder) result.summary.push_back(folder->write(round, outcome, result.report, upload, call.reporter()));
  list_pairs(round, std::move(outcome), result);
  return result;
}

}  // namespace carl
