#include "core/assign/committee.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/assign/columns.h"
#include "core/io/other_formats.h"
#include "core/read/formats/author_notes.h"
#include "core/read/formats/fields.h"
#include "core/read/formats/lists.h"
#include "encoder/tokeniser.h"
#include "sampler/hash_map.h"

namespace carl {
namespace {

constexpr std::string_view kTopicColumn = "topic: ";

std::vector<std::string> items_in(const std::vector<std::string>& cells) {
  std::vector<std::string> items;
  for (const std::string& cell : cells) std::ranges::move(split_entries(cell), std::back_inserter(items));
  return items;
}

/// "Jane Roe (MIT) <roe@mit.edu>" gives an affiliation and an address too.
void set_name(std::string_view typed, Member& member) {
  NotedNames parts = part_notes(typed);
  member.label = one_line(typed);
  member.name = std::move(parts.names);
  std::ranges::move(parts.affiliations, std::back_inserter(member.affiliations));
  if (member.email.empty() && !parts.emails.empty()) member.email = parts.emails.front();
}

struct CommitteeColumns : PersonColumns {
  explicit CommitteeColumns(const TableHeader& header)
      : PersonColumns(header),
        id(header, "id|#|reviewer id|member id|user id|profile id"),
        authors(header, "author|author id|orcid"),
        affiliations(header, "*affiliation|*organis|*organiz|*institut|*universit|*company|*employer",
                     {"mail", "domain", "type", "city", "country", "organizer", "organiser", "conflict"}),
        domains(header, "*domain"),
        keywords(header, "*keyword|topics|*expertise|*interests|*subjectarea|*researcharea"),
        collaborators(header, "*collaborator|*conflict|coi"),
        quota(header, "*quota|*max|*limit|load|capacity"),
        disabled(header, "disabled"),
        role(header, "role|roles"),
        tracks(header, "track|tracks|track name") {}

  /// Says what each column is taken for.
  void report(const TextFile& file, const TableHeader& header, Reporter& reporter) const {
    const std::initializer_list<std::pair<const Columns*, std::string_view>> uses{
        {&whole, "name"},
        {&given, "name"},
        {&middle, "name"},
        {&surname, "name"},
        {&email, "email"},
        {&id, "id"},
        {&authors, "author"},
        {&domains, "domain"},
        {&affiliations, "affiliation"},
        {&keywords, "keywords"},
        {&collaborators, "collaborators"},
        {&quota, "quota"},
        {&disabled, "disabled"},
        {&role, "role"},
        {&tracks, "tracks"}};
    std::vector<std::string> used, unused;
    for (std::size_t column = 0; column < header.names.size(); ++column) {
      const std::string& heading = header.names[column];
      const auto* const use =
          std::ranges::find_if(uses, [&](const auto& one) { return one.first->has(column); });
      if (use != uses.end()) {
        used.push_back(same_name(heading, use->second) ? heading
                                                       : fmt::format("'{}' as {}", heading, use->second));
      } else if (!heading.empty() && !heading.starts_with(kTopicColumn)) {
        unused.push_back(heading);
      }
    }
    reporter.note(fmt::format("Columns of {}: {}", file.path().string(), fmt::join(used, ", ")));
    reporter.note_count(std::ssize(unused), "is", "are", "not used: " + some_of(unused, ", ", 30));
  }

  [[nodiscard]] Member member(const Table& table) const {
    Member found{.email = email.first(table),
                 .id = id.first(table),
                 .authors = items_in({authors.first(table)}),
                 .affiliations = items_in(affiliations.all(table)),
                 .domains = items_in(domains.all(table)),
                 .keywords = items_in(keywords.all(table)),
                 .collaborators = items_in(collaborators.all(table)),
                 .tracks = items_in(tracks.all(table)),
                 .role = role.first(table)};
    set_name(name(table), found);
    // HotCRP has a column for each topic, with the member's interest as a number.
    for (std::size_t column = 0; const std::string& heading : table.header().names) {
      const std::string_view interest = table.cell(column++);
      if (heading.starts_with(kTopicColumn) && is_number(interest) && interest != "0")
        found.keywords.push_back(heading.substr(heading.find(' ') + 1));
    }
    std::string limit = same_name(disabled.first(table), "yes") ? "0" : quota.first(table);
    if (limit.ends_with(".0") || limit.ends_with(",0")) limit.resize(limit.size() - 2);
    if (limit.empty()) return found;
    if (!is_number(limit) || limit.size() > 9)
      throw InputError(fmt::format("a quota must be a whole number of papers, not '{}'", excerpt(limit)));
    found.quota = std::stol(limit);
    return found;
  }

  Columns id, authors, affiliations, domains, keywords, collaborators, quota, disabled, role, tracks;
};

std::vector<Member> read_committee_table(TextFile& file, const TableHeader& header, Reporter& reporter) {
  const CommitteeColumns columns(header);
  columns.report(file, header, reporter);
  std::vector<Member> members;
  BadRecords bad(false);
  for (Table table(file, header, bad); table.next();) {
    try {
      // A row may stop before its empty cells.
      if (const auto cause = table.misfit(); cause && table.cells().size() > header.names.size())
        throw InputError(*cause);
      members.push_back(columns.member(table));
    } catch (const InputError& error) {
      throw error_at(file.path(), table.line(), error.what());
    }
    members.back().line = table.line();
  }
  return members;
}

char separator_in_member(std::string_view line) {
  for (const char separator : {'\t', ';'}) {
    if (line.find(separator) != std::string_view::npos) return separator;
  }
  return ',';
}

/// A name or an id, perhaps with an address. EasyChair puts its id before those, and a role after them.
Member listed_member(std::string_view line) {
  const char separator = separator_in_member(line);
  std::vector<std::string> cells = split_line(line, separator);
  std::erase(cells, "");
  Member member;
  const auto address = std::ranges::find_if(cells, [](const std::string& cell) {
    return cell.find('@') != std::string::npos && cell.find_first_of(" <(") == std::string::npos;
  });
  if (address == cells.end()) {
    set_name(cells.size() == 1 ? cells.front() : line.substr(0, line.find_last_not_of(",; \t") + 1), member);
    return member;
  }
  member.email = *address;
  const bool has_id = is_number(cells.front());
  if (has_id) member.id = cells.front();
  const auto name = address == cells.begin() ? std::span(cells).subspan(1)
                                             : std::span(cells.begin() + (has_id ? 1 : 0), address);
  set_name(some_of(name), member);
  if (has_id && address + 1 != cells.end()) member.role = address[1];
  if (!has_id && address != cells.begin())
    member.affiliations.insert(member.affiliations.end(), address + 1, cells.end());
  return member;
}

std::vector<Member> read_committee_list(TextFile& file) {
  std::vector<Member> members;
  while (const auto line = file.next_line()) {
    const std::string_view entry = trim(*line);
    if (entry.find_first_not_of(",;\t\"") == std::string_view::npos || entry.starts_with('#')) continue;
    members.push_back(listed_member(entry));
    if (std::ranges::any_of(members.back().affiliations, is_number))
      throw error_at(
          file.path(), file.line(),
          "a number after the address needs a header that says what it is, such as name,email,quota");
    members.back().line = file.line();
  }
  return members;
}

const std::string& address_or_id(const Member& member) {
  if (!member.email.empty()) return member.email;
  return member.id.empty() && !member.authors.empty() ? member.authors.front() : member.id;
}

/// Homonyms are told apart by their addresses or ids.
void give_labels(const std::filesystem::path& file, std::vector<Member>& members) {
  TextMap<int> bearers;
  for (const Member& member : members) ++bearers[member.label];
  TextMap<Index> lines;
  for (Member& member : members) {
    const std::string& other = address_or_id(member);
    if (member.label.empty() && other.empty())
      throw error_at(file, member.line, "the row has no name, id or address");
    if (!other.empty() && (member.label.empty() || bearers.at(member.label) > 1)) member.label = other;
    if (member.id.empty() && member.label.starts_with('~')) member.id = member.label;
    for (const std::string& key :
         {fold(member.label), fold(member.email), member.id.empty() ? "" : "id " + member.id}) {
      const Index first = lines.try_emplace(key, member.line).first->second;
      if (!key.empty() && first != member.line)
        throw error_at(file, member.line,
                       fmt::format("'{}' is on line {} too; list each member once", excerpt(key), first));
    }
  }
}

}  // namespace

std::vector<Member> read_committee(TextFile& file, Reporter& reporter) {
  refuse_other_formats(file);
  // A title above the header could pass for one column.
  std::optional<TableHeader> header;
  for (const std::size_t fewest : {2, 1}) {
    if (header) break;
    header = find_header(file, [&](const TableHeader& line) {
      const CommitteeColumns columns(line);
      // A member's own row may have a cell such as "PC member".
      const auto is_address = [](const std::string& cell) { return cell.find('@') != std::string::npos; };
      return line.names.size() >= fewest && std::ranges::none_of(line.names, is_address) &&
             !(columns.empty() && columns.id.empty() && columns.authors.empty());
    });
  }
  std::vector<Member> members;
  if (header && header->names.size() == 1 && !PersonColumns(*header).whole.empty()) {
    for (Index line = 0; line <= header->lines_above; ++line) file.next_line();
    header.reset();
  }
  members = header ? read_committee_table(file, *header, reporter) : read_committee_list(file);
  file.report_losses(reporter);
  if (members.empty()) throw error_at(file.path(), 1, "the file lists no reviewer");
  give_labels(file.path(), members);
  return members;
}

}  // namespace carl
