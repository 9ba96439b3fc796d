#include "core/network/read_network.h"

#include <malloc.h>

#include "core/model/packed_records.h"
#include "core/network/reading_summary.h"
#include "core/read/tables/read_tables.h"
#include "kernels/error.h"

namespace carl {
namespace {

Network read_bibliography(const Config::Data& data, const ReadOptions& options, Reporter& reporter) {
  Records records;
  Aliases aliases(data, {});
  BadRecords bad(data.skip_bad);
  Intake intake(records, data, aliases, bad);
  read_paper_files(
      data, nullptr, false, bad, reporter,
      [&](Paper& paper, const Origin& origin) { intake.add(std::move(paper), origin); }, options.threads);
  Built built =
      build_network(records, aliases, {data.exact_names, options.threads, options.min_citations.value_or(1)});
  report_reading(built, intake, bad, reporter);
  aliases.report(reporter);
  if (options.min_citations) built.network.records = pack(std::move(records));
  return std::move(built.network);
}

}  // namespace

bool names_tables(const Config::Data& data) {
  if (data.nodes.empty() && data.edges.empty()) {
    if (!data.papers.empty()) return false;
    throw InputError(
        "there is nothing to read; give --papers FILE, --edges FILE, or a config with data.papers or with "
        "tables in "
        "data.nodes and data.edges");
  }
  if (!data.papers.empty())
    throw InputError(
        "give either papers (--papers, data.papers) or tables (data.nodes, data.edges), not both");
  if (!data.columns.empty() || !data.aliases.empty() || data.min_venue_papers > 0 || !data.venues.empty() ||
      data.require_abstract) {
    throw InputError(
        "data.columns, aliases, min_venue_papers, venues and require_abstract are for papers, and do not "
        "apply to data.nodes and data.edges");
  }
  return true;
}

Network read_network(const Config::Data& data, const ReadOptions& options, Reporter& reporter) {
  if (names_tables(data)) return read_tables(data, options.threads, nullptr, reporter);
  Network network = read_bibliography(data, options, reporter);
  // The records' memory lies between strings that stay, and training could not use it.
  malloc_trim(0);
  return network;
}

}  // namespace carl
