// What the parsers of bibliographies share.
#pragma once

#include <functional>
#include <future>

#include "core/io/bad_records.h"
#include "core/io/table.h"
#include "core/io/text_file.h"
#include "core/read/formats/keys_met.h"
#include "core/read/formats/plain_rows.h"

namespace carl {

/// One file that is being read, and where its records go.
struct ReadJob {
  TextFile& file;
  BadRecords& bad;
  Reporter& reporter;
  std::function<void(Paper&, Index line)> visit;
  Wanted wanted;
  std::function<bool(std::string_view)> is_person;  ///< see PlainRows
  /// With more than one, `visit` and `bad` are used from another thread, in the file's order.
  int threads = 1;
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
  [[nodiscard]] int threads() const { return job_.threads; }
  [[nodiscard]] KeysMet& keys() { return keys_; }

  /// The file's next line, without the byte-order mark that joining files leaves, and with plain spaces for
  /// those that copying from a web page does. It lasts until the next call.
  std::optional<std::string_view> next_line();

  /// The first records wait until there are enough for a sample.
  void add(Cells cells);
  void reject(Index line, std::string cause) { add({.line = line, .fault = std::move(cause)}); }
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
  /// A record's paper, or else why it is bad.
  struct Outcome {
    Index line = 0;
    std::optional<Paper> paper;
    std::string fault;
  };

  void learn_from_sample();
  [[nodiscard]] Outcome outcome_of(Cells cells) const;
  /// Of the waiting records, which then wait no more.
  std::vector<Outcome> take_outcomes();
  /// Starts to pass on the waiting records, and returns once that is done for those before them.
  void hand_over();
  void wait_for_handed_over();
  void pass_on(std::vector<Outcome> outcomes);
  void count(const Paper& paper);

  ReadJob job_;
  KeysMet keys_;
  BadRecords rejects_;
  std::vector<Cells> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::optional<PlainRows> columns_;
  std::string_view dialect_;
  std::string first_, line_;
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
