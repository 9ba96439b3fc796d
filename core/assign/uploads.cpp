#include "core/assign/uploads.h"

#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "core/assign/result_files.h"
#include "core/read/formats/dialects.h"
#include "core/text/json.h"
#include "core/text/strings.h"

namespace carl {
namespace {

using UploadKeys = std::span<const std::string>;

std::string address_of(const Member& member) {
  return member.email.find('@') == std::string::npos ? "" : member.email;
}

bool hotcrp_removes(const PairChange& change) {
  return is_number(change.paper) && change.email.find('@') != std::string::npos;
}

/// The removals come first, so that no paper has too many reviewers at any time.
std::string for_hotcrp(const Round& /*round*/, const Outcome& outcome, UploadKeys /*keys*/) {
  std::string removals, additions;
  for (const PairChange& change : outcome.changes) {
    const auto row = [&](std::string_view action) {
      return fmt::format("{},{},{}\n", safe_csv_cell(change.paper), action, safe_csv_cell(change.email));
    };
    if (change.kind == PairChange::Kind::added) additions += row("primary");
    if (change.kind == PairChange::Kind::removed && hotcrp_removes(change)) removals += row("clearreview");
  }
  return "paper,action,email\n" + removals + additions;
}

/// The file has no way to state a removal, so it holds the whole assignment.
std::string for_easychair(const Round& round, const Outcome& outcome, UploadKeys keys) {
  std::string text;
  for (std::size_t paper = 0; paper < round.papers.size(); ++paper) {
    for (const int member : outcome.assignment[paper])
      text += fmt::format("{},{}\n", keys[member], round.papers[paper].id);
  }
  return text;
}

std::string for_cmt(const Round& /*round*/, const Outcome& outcome, UploadKeys /*keys*/) {
  pugi::xml_document document;
  pugi::xml_node all = document.append_child("assignments");
  pugi::xml_node submission;
  for (const PairChange& change : outcome.changes) {
    if (change.kind != PairChange::Kind::added) continue;
    if (change.paper != submission.attribute("submissionId").value()) {
      submission = all.append_child("submission");
      submission.append_attribute("submissionId") = change.paper.c_str();
    }
    submission.append_child("user").append_attribute("email") = change.email.c_str();
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

/// As OpenReview's own matcher writes it.
std::string for_openreview(const Round& round, const Outcome& outcome, UploadKeys keys) {
  std::map<std::string, Json> all;
  for (Index paper = 0; paper < std::ssize(round.papers); ++paper) {
    all[round.papers[paper].id] = json_array(outcome.assignment[paper], [&](int member) {
      return Json{{"aggregate_score", json_float(outcome.problem.scores.row(paper)[member])},
                  {"user", keys[member]}};
    });
  }
  return json_text(all) + '\n';
}

/// A note's id may start with a hyphen, and the site would not know it with an apostrophe before it.
std::string id_cell(const std::string& id) {
  const auto is_plain = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
  return std::ranges::all_of(id, is_plain) ? id : safe_csv_cell(id);
}

/// With no header, and with no bids, which the site adds itself.
void write_openreview_scores(const Round& round, const Outcome& outcome, UploadKeys keys,
                             const std::filesystem::path& path) {
  OutputFile file(path);
  const auto add_row = [&](Pairing pairing, std::string& lines) {
    const auto [paper, member] = pairing;
    if (outcome.problem.limits[member] == 0) return;
    const float affinity =
        outcome.problem.scores.row(paper)[member] - kBidWeight * value_or(round.bids, pairing, 0);
    lines += fmt::format("{},{},{:.6f}\n", id_cell(round.papers[paper].id), safe_csv_cell(keys[member]),
                         std::max(affinity, 0.0F));
  };
  write_score_rows(outcome, add_row, file);
}

}  // namespace

std::optional<std::string> UploadFormat::obstacle(const Round& round) const {
  std::vector<std::string> lacking;
  for (const Member& member : round.members) {
    if (key(member).empty() && member.quota != 0) lacking.push_back(member.label);
  }
  if (!lacking.empty())
    return fmt::format("{} needs each member's {}, and the committee's file has none for {}", system, needs,
                       some_of(lacking, "; "));
  const auto unnumbered = std::ranges::find_if_not(round.papers, is_number, &Paper::id);
  if (system == kOpenReview || unnumbered == round.papers.end()) return {};
  return fmt::format("{} knows submissions by their numbers, and one has the id '{:.60}'", system,
                     unnumbered->id);
}

std::string UploadFormat::write(const Round& round, const Outcome& outcome,
                                const std::filesystem::path& folder) const {
  std::vector<std::string> keys(round.members.size());
  std::ranges::transform(round.members, keys.begin(), key);
  write_file(folder / file, {text(round, outcome, keys)});
  std::string advice = fmt::format("Give {} to {}.", file, system);
  if (system == kOpenReview) {
    write_openreview_scores(round, outcome, keys, folder / kOpenReviewScores);
    advice =
        fmt::format("Give {} to OpenReview's matcher, or post the pairs of {}.", kOpenReviewScores, file);
  }
  const Index by_hand = std::ranges::count_if(outcome.changes, [&](const PairChange& change) {
    return change.kind == PairChange::Kind::removed && !(system == kHotCrp && hotcrp_removes(change));
  });
  if (by_hand == 0) return advice;
  return fmt::format("{} The file cannot remove {}, so see to that by hand; changes.csv has the list.",
                     advice, counted(by_hand, "pair"));
}

std::span<const UploadFormat> upload_formats() {
  static constexpr auto kFormats = std::to_array<UploadFormat>(
      {{kHotCrp, "upload-hotcrp.csv", "e-mail address", address_of, for_hotcrp},
       {kEasyChair, "upload-easychair.csv", "number, as in its reviewer.csv",
        [](const Member& member) { return is_number(member.id) ? member.id : ""; }, for_easychair},
       {kCmt, "upload-cmt.xml", "e-mail address", address_of, for_cmt},
       {kOpenReview, "upload-openreview.json", "profile id or e-mail address",
        [](const Member& member) { return member.id.starts_with('~') ? member.id : address_of(member); },
        for_openreview}});
  return kFormats;
}

const UploadFormat* upload_format(std::string_view system) {
  const auto found = std::ranges::find_if(
      upload_formats(), [&](const UploadFormat& format) { return same_name(format.system, system); });
  return found == upload_formats().end() ? nullptr : &*found;
}

}  // namespace carl
