#include <fmt/format.h>

#include "core/assign/committee.h"
#include "core/assign/members.h"
#include "core/assign/pair_files.h"
#include "core/assign/report.h"
#include "core/assign/result_files.h"
#include "core/assign/submissions.h"
#include "core/assign/uploads.h"
#include "core/config/backend_options.h"
#include "core/export/staged_files.h"
#include "core/store/model_store.h"
#include "tools/console.h"
#include "tools/records.h"
#include "tools/serve.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string model, reviewers, out, format, since;
  RecordFlags records;
  std::vector<std::string> conflicts, bids;
  Index per_paper = 3;
  Index max_load = 0;
  Index threads = available_threads();
  bool anonymous = false;
};

/// The files of one run, which appear together or not at all.
class Results {
 public:
  explicit Results(const Arguments& arguments) : folder_(arguments.out), inputs_(arguments.records.papers) {
    inputs_.push_back(arguments.reviewers);
    for (const auto* more : {&arguments.conflicts, &arguments.bids})
      inputs_.insert(inputs_.end(), more->begin(), more->end());
  }

  fs::path add(const char* name) {
    if (is_input(name))
      throw InputError(fmt::format("{} is an input, and a result would replace it; give another --out",
                                   (folder_ / name).string()));
    return files_.add(folder_ / name);
  }

  /// An earlier run's upload would no longer agree with the tables beside it.
  void commit(const UploadFormat* upload) {
    files_.commit();
    for (const UploadFormat& format : upload_formats()) {
      if (&format != upload && !is_input(format.file)) fs::remove(folder_ / format.file);
    }
  }

 private:
  [[nodiscard]] bool is_input(const char* name) const {
    std::error_code absent;
    return std::ranges::any_of(
        inputs_, [&](const std::string& input) { return fs::equivalent(input, folder_ / name, absent); });
  }

  fs::path folder_;
  std::vector<std::string> inputs_;
  StagedFiles files_;
};

Round read_round(const Arguments& arguments, ModelIndex& index, Reporter& reporter) {
  const std::vector<std::string>& types = index.model().types.names();
  if (std::ranges::count(types, kAuthorType) == 0 || std::ranges::count(types, kPaperType) == 0 ||
      std::ranges::count(types, kVenueType) == 0)
    throw InputError(
        "the model must be of a bibliography, from carl_train --papers; this one has the types " +
        some_of(types));
  const Config::Data data = arguments.records.settings(index.model(), reporter);
  Round round;
  read_submissions(data, index.known(), reporter, round);
  std::vector<std::string> bare;
  for (const Paper& paper : round.papers) {
    if (paper.authors.empty() && !arguments.anonymous) bare.push_back(paper.id);
  }
  refuse_unread_authors(bare, round.papers.size());
  TextFile committee(arguments.reviewers, Encoding{data.encoding});
  round.members = read_committee(committee, reporter);
  add_own_declarations(reporter, round);
  for (const std::string& path : arguments.conflicts)
    read_pair_file(path, PairFile::conflicts, data, reporter, round);
  for (const std::string& path : arguments.bids) read_pair_file(path, PairFile::bids, data, reporter, round);
  find_members(index, arguments.reviewers, reporter, round);
  return round;
}

/// That of --format, or else that of the system which wrote the submissions, if the round can be put in it.
const UploadFormat* choose_upload(const Arguments& arguments, const Round& round, Reporter& reporter) {
  const UploadFormat* const format =
      upload_format(arguments.format.empty() ? round.papers.front().entry.system : arguments.format);
  const std::optional<std::string> obstacle = format != nullptr ? format->obstacle(round) : std::nullopt;
  if (!obstacle) return format;
  if (!arguments.format.empty()) throw InputError(*obstacle);
  reporter.warn("there will be no file to upload: " + *obstacle);
  return nullptr;
}

void run(const Arguments& arguments) {
  if (!arguments.format.empty() && upload_format(arguments.format) == nullptr)
    throw InputError(
        fmt::format("--format takes hotcrp, easychair, cmt or openreview, not '{:.40}'", arguments.format));
  AssignOptions options{arguments.per_paper};
  if (arguments.max_load > 0) options.max_load = arguments.max_load;
  if (!arguments.since.empty()) options.coauthors_since = time_given("--coauthors-since", arguments.since);
  Results results(arguments);
  const fs::path scores = results.add("scores.csv");
  const fs::path assignment = results.add("assignment.csv");
  const fs::path conflicts = results.add("conflicts.csv");
  const fs::path report = results.add("report.html");

  const Model model = load_model(arguments.model);
  ModelIndex index(model);
  Console console(stderr);
  const Round round = read_round(arguments, index, console);
  const UploadFormat* const upload = choose_upload(arguments, round, console);
  Reporter quiet;
  const auto threads = static_cast<int>(arguments.threads);
  const Outcome outcome =
      assign({*open_device(Device::cpu, backend_options(model.config, threads), quiet), threads, console},
             index, round, options);

  if (!write_scores(round, outcome, scores))
    console.note(fmt::format("scores.csv is limited to {} pairs, so it has each submission's best members",
                             kMostScores));
  write_assignment(round, outcome, assignment);
  write_conflicts(round, outcome, conflicts);
  write_file(report, {assignment_report(round, outcome)});
  if (upload != nullptr) write_file(results.add(upload->file), {upload->write(round, outcome)});
  results.commit(upload);
  for (const std::string& line : assignment_summary(round, outcome)) fmt::print("{}\n", line);
  fmt::print("Wrote the results to {}. Read report.html first{}.\n", printable(arguments.out),
             upload != nullptr ? fmt::format(", and then give {} to {}", upload->file, upload->system) : "");
}

}  // namespace
}  // namespace carl

int main(int argc, char** argv) {
  constexpr carl::Index kMany = 1'000'000;
  carl::Arguments arguments;
  carl::Command command(
      "carl_assign",
      "Assigns a committee's members to a conference's submissions, with no conflict of interest.");
  command.add("model", "MODEL", arguments.model, "A folder from carl_train, with the members' papers");
  command.add(
      "--papers", "FILE", arguments.records.papers,
      "The submissions, from HotCRP, EasyChair, CMT or OpenReview, or in any format that carl_train reads");
  command.add("--reviewers", "FILE", arguments.reviewers,
              "The committee: names or ids, one a line, or a table with addresses, affiliations, quotas and "
              "keywords");
  command.add("--out", "DIR", arguments.out, "The folder for the results");
  for (const char* name : {"model", "--papers", "--reviewers", "--out"}) command.require(name);
  command.add("--per-paper", arguments.per_paper, 1, 1000, "Reviewers for each submission; 3 by default");
  command.add("--max-load", arguments.max_load, 1, kMany,
              "Lets a member have any load up to this; by default the loads are even");
  command.add_repeated("--conflicts", "FILE", arguments.conflicts,
                       "Declared conflicts: a paper and a reviewer on each row");
  command.add_repeated("--bids", "FILE", arguments.bids, "A paper, a reviewer and a bid on each row");
  command.add("--coauthors-since", "YEAR", arguments.since,
              "Counts co-authors of this year or later; by default, all");
  command.add("--anonymous", arguments.anonymous, "Accepts submissions that name no author");
  command.add(
      "--format", "SYSTEM", arguments.format,
      "The upload to write: hotcrp, easychair, cmt or openreview; by default that of the submissions");
  command.add_repeated("--set", "KEY=VALUE", arguments.records.assignments,
                       "Sets data.columns, data.encoding or data.skip_bad");
  command.add("--threads", arguments.threads, 1, 1024, "Every core by default");
  return command.run(argc, argv, [&] { carl::run(arguments); });
}
