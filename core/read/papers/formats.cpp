#include "core/read/papers/formats.h"

#include <fmt/format.h>

#include <array>

#include "core/read/papers/fields.h"
#include "core/read/papers/json_text.h"
#include "sampler/schema.h"

namespace carl {
namespace {

constexpr std::size_t kHeadBytes = std::size_t{1} << 16;

std::string_view first_line(std::string_view text) {
  return text.substr(0, text.find_first_of("\r\n"));
}

std::string_view after_first_line(std::string_view text) {
  return trim(text.substr(first_line(text).size()));
}

/// The first record may be a broken one.
bool is_json(std::string_view head) {
  while (is_json_comment(head)) head = after_first_line(head);
  if (head.starts_with('[')) head = trim(head.substr(1));
  return head.empty() || head.starts_with('{') || head.starts_with(']') ||
         after_first_line(head).starts_with("{\"");
}

/// Files that people have, and that would otherwise be refused as tables with no header.
void refuse_other_formats(const TextFile& file, std::string_view head) {
  static constexpr auto kOthers = std::to_array<std::array<std::string_view, 2>>({
      {"PK\x03\x04", "a ZIP archive or a workbook; unpack it, or save it as CSV"},
      {"PAR1\x15", "Parquet; convert it to CSV or JSON lines"},
      {"TY  - ", "RIS; export the records as CSV"},
      {"@article{", "BibTeX; export the records as CSV"},
      {"@inproceedings{", "BibTeX; export the records as CSV"},
      {"<?xml", "XML; export the records as CSV"},
      {"<!doctype", "a web page, not a download"},
  });
  for (const auto& [start, what] : kOthers) {
    if (same_name(head.substr(0, start.size()), start))
      throw error_at(file.path(), 1, fmt::format("this looks like {}", what));
  }
}

std::string_view read_any_format(const Reading& reading, const ColumnNames& columns) {
  const std::string_view text = reading.file.peek(kHeadBytes);
  const std::string_view head = trim(text);
  if (head.empty() && text.size() < kHeadBytes)
    throw error_at(reading.file.path(), 1, "the file is empty; it should hold papers");

  constexpr std::size_t kTarMarkAt = 257;
  if (text.size() > kTarMarkAt && text.substr(kTarMarkAt).starts_with("ustar") &&
      text.find('\0') < kTarMarkAt)
    throw error_at(reading.file.path(), 1, "this is a tar archive; unpack it, or give <(tar -xzOf FILE)");

  const std::string_view after_count = is_number(trim(first_line(head))) ? after_first_line(head) : head;
  if (after_count.starts_with("#*") || after_count.starts_with("#index")) return read_aminer_text(reading);
  if (is_json(head)) return read_json_papers(reading);
  const bool one_cell = first_line(head).find_first_of("\t,;") == std::string_view::npos;
  if (head.starts_with("FN ") || (head.starts_with("PT ") && one_cell))
    return read_web_of_science_text(reading);
  refuse_other_formats(reading.file, head);
  return read_paper_table(reading, columns);
}

}  // namespace

void Reading::add(Index line, const std::function<Paper()>& make) const {
  Paper paper;
  try {
    paper = make();
  } catch (const InputError& error) {
    return reject(line, error.what());
  }
  std::erase(paper.references, "");
  visit(paper, line);
}

void Reading::check_size(Index line, std::size_t bytes) const {
  if (bytes <= kMaxLineBytes) return;
  throw error_at(file.path(), line,
                 fmt::format("the record is longer than the limit of {} MB", kMaxLineBytes >> 20));
}

void read_papers(const Reading& reading, const ColumnNames& columns) {
  Index records = 0;
  Index abstracts = 0;
  Index references = 0;
  std::string first;
  const auto count = [&](Paper& paper, Index line) {
    if (records++ == 0) {
      first = fmt::format("; the first is '{}' ({}, {} authors)", paper.id,
                          paper.year ? std::to_string(*paper.year) : "no year", paper.authors.size());
    }
    abstracts += paper.abstract.empty() ? 0 : 1;
    references += std::ssize(paper.references);
    reading.visit(paper, line);
  };
  const std::string_view format =
      read_any_format({reading.file, reading.bad, reading.reporter, count}, columns);
  reading.reporter.note(fmt::format("{} ({}): {} records, {} with an abstract, {} references{}",
                                    reading.file.path().string(), format, records, abstracts, references,
                                    first));
  reading.file.report_invalid_bytes(reading.reporter);
}

}  // namespace carl
