#include "core/assign/result_folder.h"

#include <fmt/format.h>

#include <fstream>

#include "core/assign/report.h"
#include "core/assign/result_files.h"
#include "core/text/strings.h"
#include "kernels/error.h"

namespace carl {
namespace {

namespace fs = std::filesystem;

constexpr const char* kReportFile = "report.html";

bool holds_round(const fs::path& folder) {
  std::string head(256, '\0');
  std::ifstream(folder / kReportFile).read(head.data(), std::ssize(head));
  return head.find(kReportTitle) != std::string::npos;
}

std::vector<std::string> result_names(const fs::path& /*folder*/) {
  std::vector<std::string> names{kReportFile,     kAssignmentFile, kChangesFile,     "scores.csv",
                                 "conflicts.csv", "unmatched.csv", kOpenReviewScores};
  for (const UploadFormat& format : upload_formats()) names.emplace_back(format.file);
  return names;
}

constexpr FolderKind kRoundKind{"round", kReportFile, holds_round, result_names};

}  // namespace

ResultFolder::ResultFolder(const fs::path& folder, std::span<const std::string> inputs) : folder_(folder) {
  for (const std::string& name : result_names(folder)) {
    std::error_code absent;
    const auto is_it = [&](const std::string& input) { return fs::equivalent(input, folder / name, absent); };
    if (std::ranges::any_of(inputs, is_it))
      throw InputError(fmt::format("{} is an input, and a result would replace it; give another --out",
                                   (folder / name).string()));
  }
  check_destination(folder, kRoundKind);
  lock_.emplace(folder, kRoundKind);
}

std::string ResultFolder::write(const Round& round, const Outcome& outcome, const std::string& report,
                                const UploadFormat* upload, Reporter& reporter) const {
  if (!has_room_for_all_scores(outcome))
    reporter.note(fmt::format("scores.csv is limited to {} pairs, so it has each submission's best members",
                              kMostScores));
  std::string advice =
      fmt::format("Wrote the results to {}. Read {} first.", printable(folder_.string()), kReportFile);
  replace_folder(folder_, kRoundKind, [&](const fs::path& staged) {
    fs::create_directory(staged);
    write_scores(round, outcome, staged / "scores.csv");
    write_assignment(round, outcome, staged / kAssignmentFile);
    write_changes(outcome, staged / kChangesFile);
    write_conflicts(round, outcome, staged / "conflicts.csv");
    write_unmatched(round, staged / "unmatched.csv");
    write_file(staged / kReportFile, {report});
    if (upload != nullptr) advice += ' ' + upload->write(round, outcome, staged);
    sync_folder(staged);
  });
  return advice;
}

}  // namespace carl
