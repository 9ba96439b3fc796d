// What the parsers of bibliographies share.
#pragma once

#include <functional>
#include <set>

#include <future>
#include "core/io/bad_records.h"
#include "core/io/table.h"
#include "core/io/text_file.h"
#include "core/read/formats/plain_rows.h"
#include "sampler/hash_map.h"

namespace carl {

/// One file that is being read, and where its records go.
struct ReadJob {
  TextFile& file;
  BadRecords& bad;
  Reporter& reporter;
  std::function<void(Paper&, Index line)> visit;
  Wanted wanted;
  std::function<bool(std::string_view)> is_person;  ///< see PlainRows
  int threads =
      1;  ///< with more than one, `visit` and `bad` are used from another thread, in the file's order
};

/// Takes a parser's records, passes on their papers, and counts them.
class Reading {
 public:
  explicit Reading(ReadJob job);
  Reading(const Reading&) = delete;
  Reading& operator=(const Reading&) = delete;

  [[nodiscard]] TextFile& file() const { return job_.file; }
  [[nodiscard]] Reporter& reporter() const { return job_.reporter; }
  [[nodiscard]] BadRecords& bad() { return rejects_; }
  [[nodiscard]] const Wanted& wanted() const { return job_.wanted; }

  /// The file's next line, without the byte-order mark that joining files leaves, and with plain spaces for
  /// those that copying from a web page does. It lasts until the next call.
  std::optional<std::string_view> next_line();

  /// It lasts until the next call. The dialects must be the same in every call.
  const Layout& layout_of(std::span<const Dialect> dialects, std::span<const std::string_view> keys);
  void note_unused(std::string_view key);

  /// The first records wait until there are enough for a sample.
  void add(Cells cells);
  void reject(Index line, std::string cause) { add({.line = line, .fault = std::move(cause)}); }
  /// Counts an entry that is no paper, such as "the entries @set".
  void pass_over(const std::string& what) { ++passed_over_[what]; }
  /// For a file that ends between two records. An extract looks the same, so data.skip_bad lets it pass.
  void reject_as_cut_short(std::string_view sign) {
    reject(job_.file.line(), "the file is cut short, as " + std::string(sign));
  }
  /// Throws InputError for a record of more than kMaxLineBytes.
  void check_size(Index line, std::size_t bytes) const;

  /// For a parser that has failed. It throws the fault of any earlier record, which is to be told first.
  void pass_on_before_fault();
  /// Passes on what still waits, and reports. `format` is its name, unless the records' dialect has one.
  void finish(std::string_view format);

 private:
  void learn_from_sample();
  /// Starts to pass on the waiting records, and returns once that is done for those before them.
  void hand_over();
  void wait_for_handed_over();
  void pass_on(std::vector<Cells> records);
  void count(const Paper& paper);

  ReadJob job_;
  TextMap<Layout> layouts_;  ///< by their keys
  std::set<std::string, std::less<>> unused_;
  BadRecords rejects_;
  std::vector<Cells> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::optional<PlainRows> columns_;
  std::string_view dialect_;
  std::string first_, line_;
  std::map<std::string, Index> passed_over_;
  Index cut_lists_ = 0;
  Index records_ = 0, abstracts_ = 0, references_ = 0, with_authors_ = 0, with_year_ = 0, with_text_ = 0;
  std::future<void> handed_over_;  ///< last, so that it ends before what it uses
};

// One parser a syntax. Each returns its name, and throws InputError for a fault of the whole file.

/// Objects, one a line, in an array or in the pages of an API.
std::string_view read_json_papers(Reading& reading);
/// The same objects, as the rows of a frame.
std::string_view read_given_papers(Reading& reading);

/// Lines that start with #*, #@, #index and so on.
std::string_view read_aminer_text(Reading& reading);
std::string_view read_bibtex(Reading& reading);
bool opens_bibtex_entry(std::string_view text);
/// Lines that start with short tags: those of Web of Science, RIS or MEDLINE.
std::string_view read_tagged_lines(Reading& reading);
bool opens_tagged_record(std::string_view line);
/// PubMed's, or DBLP's.
std::string_view read_xml_papers(Reading& reading);
bool is_xml_bibliography(std::string_view head);
std::string_view read_paper_table(Reading& reading);
/// The first line that names at least so many fields of a paper.
std::optional<TableHeader> find_paper_header(Reading& reading, int fewest);

}  // namespace carl
