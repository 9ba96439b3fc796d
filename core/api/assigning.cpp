#include <fmt/format.h>

#include "core/api/state.h"
#include "core/assign/committee.h"
#include "core/assign/members.h"
#include "core/assign/pair_files.h"
#include "core/assign/report.h"
#include "core/assign/result_files.h"
#include "core/assign/submissions.h"
#include "core/assign/uploads.h"
#include "core/config/backend_options.h"
#include "core/export/staged_files.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

/// The files of one round, which appear together or not at all.
class RoundFiles {
 public:
  /// Refuses a folder that cannot take them, before any work.
  explicit RoundFiles(const Conference& conference)
      : folder_(conference.out), inputs_(conference.submissions.papers) {
    inputs_.push_back(conference.reviewers);
    for (const auto* more : {&conference.conflicts, &conference.bids})
      inputs_.insert(inputs_.end(), more->begin(), more->end());
    scores_ = add("scores.csv");
    assignment_ = add("assignment.csv");
    conflicts_ = add("conflicts.csv");
    report_ = add("report.html");
  }

  /// Returns a sentence on what to do with them.
  std::string write(const Round& round, const Outcome& outcome, const std::string& report,
                    const UploadFormat* upload, Reporter& reporter) {
    if (!write_scores(round, outcome, scores_))
      reporter.note(fmt::format("scores.csv is limited to {} pairs, so it has each submission's best members",
                                kMostScores));
    write_assignment(round, outcome, assignment_);
    write_conflicts(round, outcome, conflicts_);
    write_file(report_, {report});
    if (upload != nullptr) write_file(add(upload->file), {upload->write(round, outcome)});
    files_.commit();
    // An earlier run's upload would no longer agree with the tables beside it.
    for (const UploadFormat& format : upload_formats()) {
      if (&format != upload && !is_input(format.file)) fs::remove(folder_ / format.file);
    }
    return fmt::format(
        "Wrote the results to {}. Read report.html first{}.", printable(folder_.string()),
        upload != nullptr ? fmt::format(", and then give {} to {}", upload->file, upload->system) : "");
  }

 private:
  fs::path add(const char* name) {
    if (is_input(name))
      throw InputError(fmt::format("{} is an input, and a result would replace it; give another --out",
                                   (folder_ / name).string()));
    return files_.add(folder_ / name);
  }

  [[nodiscard]] bool is_input(const char* name) const {
    std::error_code absent;
    return std::ranges::any_of(
        inputs_, [&](const std::string& input) { return fs::equivalent(input, folder_ / name, absent); });
  }

  fs::path folder_;
  std::vector<std::string> inputs_;
  StagedFiles files_;
  fs::path scores_, assignment_, conflicts_, report_;
};

Round read_round(const Conference& conference, ModelIndex& index, Reporter& reporter) {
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
  add_own_declarations(reporter, round);
  for (const std::string& path : conference.conflicts)
    read_pair_file(path, PairFile::conflicts, data, reporter, round);
  for (const std::string& path : conference.bids) read_pair_file(path, PairFile::bids, data, reporter, round);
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

void list_pairs(const Round& round, Outcome outcome, Reviewing& result) {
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
      result.conflicts.push_back({paper.id, round.members[member].label,
                                  std::string(kCauseNames[static_cast<int>(cause)]), std::move(detail)});
    }
  }
  for (const Member& member : round.members) result.reviewers.push_back(member.label);
  result.scores = std::move(outcome.problem.scores.values);
}

}  // namespace

Reviewing Engine::assign(const Conference& conference, Reporter* reporter) const {
  const Call call(reporter);
  if (!conference.format.empty() && upload_format(conference.format) == nullptr)
    throw InputError(
        fmt::format("--format takes hotcrp, easychair, cmt or openreview, not '{:.40}'", conference.format));
  if (!conference.format.empty() && conference.out.empty())
    throw InputError("--format needs --out, for the upload");
  AssignOptions options{within("--per-paper", conference.per_paper, 1, 1000), {}, conference.coauthors_since};
  if (within("--max-load", conference.max_load, 0, 1'000'000) > 0) options.max_load = conference.max_load;
  std::optional<RoundFiles> files;
  if (!conference.out.empty()) files.emplace(conference);

  ModelIndex index(state_->model);
  const Round round = read_round(conference, index, call.reporter());
  const UploadFormat* const upload = files ? choose_upload(conference, round, call.reporter()) : nullptr;
  const int threads = state_->processors.threads;
  const auto backend = open_cpu(backend_options(state_->model.config, threads));
  Outcome outcome = carl::assign({*backend, threads, call.reporter()}, index, round, options);

  Reviewing result{.summary = assignment_summary(round, outcome),
                   .report = assignment_report(round, outcome)};
  if (files) result.summary.push_back(files->write(round, outcome, result.report, upload, call.reporter()));
  list_pairs(round, std::move(outcome), result);
  return result;
}

}  // namespace carl
