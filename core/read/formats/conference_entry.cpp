#include "core/read/formats/conference_entry.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/plain_words.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"

namespace carl {
namespace {

using Status = Paper::Entry::Status;

std::vector<std::string> semicolon_items(const std::string& cell) {
  std::vector<std::string> items = split(replaced(cell, "\n", ";"), ";");
  std::erase(items, "");
  return items;
}

Status status_in(const std::string& text) {
  const std::string words = plain_words(text);
  const auto says = [&](std::string_view start) { return words.find(start) != std::string::npos; };
  if (says(" not accept") || says(" declined")) return Status::rejected;
  // EasyChair marks a decision that is only proposed with a question mark.
  if (text.ends_with('?') ||
      std::ranges::any_of(std::array{" not ", " revis", " resubmi", " conditional", " for review"}, says))
    return Status::open;
  if (words == " draft" ||
      std::ranges::any_of(std::array{" withdraw", " desk reject", " retract", " cancel"}, says))
    return Status::withdrawn;
  if (says(" accept") == says(" reject")) return Status::open;
  return says(" accept") ? Status::accepted : Status::rejected;
}

Status submission_status(const Cells& cells) {
  const auto is_set = [](const std::string& flag) {
    return !same_name(flag, "no") && !same_name(flag, "false") && flag != "0";
  };
  if (std::ranges::any_of(semicolon_items(cells[Field::deleted]), is_set)) return Status::withdrawn;
  Status status = Status::open;
  for (const std::string& text : semicolon_items(cells[Field::status]))
    status = std::max(status, status_in(text));
  return status;
}

std::optional<int> reviews_needed(std::string_view cell) {
  constexpr std::size_t kMostDigits = 3;
  if (cell.empty()) return {};
  const std::string count(without_fraction(cell));
  if (!is_number(count) || count.size() > kMostDigits)
    throw InputError(fmt::format("a submission needs from 0 to 999 reviewers, not '{}'", excerpt(cell)));
  return std::stoi(count);
}

}  // namespace

Paper::Entry conference_entry(const Cells& cells) {
  Paper::Entry entry{.system = cells.dialect->name,
                     .status = submission_status(cells),
                     .track = one_line(cells[Field::track]),
                     .reviews_needed = reviews_needed(trim(cells[Field::reviews_needed])),
                     .affiliations = semicolon_items(cells[Field::affiliations]),
                     .emails = semicolon_items(cells[Field::emails]),
                     .conflicts = split_entries(cells[Field::conflicts]),
                     .collaborators = split_entries(cells[Field::collaborators]),
                     .keywords = semicolon_items(cells[Field::keywords])};
  // CMT only counts them.
  if (entry.system == kCmt) std::erase_if(entry.conflicts, is_number);
  std::erase_if(entry.collaborators, is_number);
  return entry;
}

}  // namespace carl
