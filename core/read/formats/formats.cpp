#include "core/read/formats/formats.h"

#include "core/io/other_formats.h"
#include "core/read/formats/json_text.h"
#include "core/text/frame.h"

namespace carl {
namespace {

constexpr std::size_t kHeadBytes = std::size_t{1} << 16;
constexpr std::size_t kNextLineBytes = 128;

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
  return head.empty() || head.starts_with('{') || head.starts_with(']') || head.starts_with("null,") ||
         after_first_line(head).starts_with("{\"");
}

std::string_view read_any_format(Reading& reading) {
  TextFile& file = reading.file();
  if (const Frame* frame = file.frame())
    return frame->columns.empty() ? read_given_papers(reading) : read_paper_table(reading);
  if (is_xml_bibliography(file.peek(kHeadBytes).substr(0, kHeadBytes))) return read_xml_papers(reading);
  refuse_other_formats(file);
  const std::string text(file.peek(kHeadBytes).substr(0, kHeadBytes));
  const std::string_view head = trim(text);
  if (head.empty() && text.size() < kHeadBytes)
    throw error_at(file.path(), 1, "the file is empty; it should hold papers");

  const std::string_view after_count = is_number(trim(first_line(head))) ? after_first_line(head) : head;
  if (after_count.starts_with("#*") || after_count.starts_with("#index")) return read_aminer_text(reading);
  if (is_json(head)) return read_json_papers(reading);

  // Any of the rest may start with a title or a comment, so the earliest line that tells decides.
  TextFile lines(file.path(), text);
  lines.allow_invalid_bytes();
  Reading trial({lines, reading.bad(), reading.reporter()});
  while (const auto line = trial.next_line()) {
    const bool tagged = opens_tagged_record(*line);
    if (!tagged && !opens_bibtex_entry(std::string(*line) + '\n' +
                                       std::string(lines.peek(kNextLineBytes).substr(0, kNextLineBytes))))
      continue;
    const auto header = find_paper_header(reading, 2);
    if (header && header->lines_above < lines.line()) break;
    return tagged ? read_tagged_lines(reading) : read_bibtex(reading);
  }
  return read_paper_table(reading);
}

}  // namespace

void read_papers(ReadJob job) {
  Reading reading(std::move(job));
  std::string_view format;
  try {
    format = read_any_format(reading);
  } catch (const InputError&) {
    reading.pass_on_before_fault();
    throw;
  }
  reading.finish(format);
}

}  // namespace carl
