#include "core/read/read_network.h"

#include "core/io/text_file.h"
#include "core/read/papers/bibliography.h"
#include "core/read/tables/read_tables.h"
#include "kernels/error.h"

namespace carl {

Network read_network(const Config::Data& data, const ReadOptions& options, Reporter& reporter) {
  if (data.nodes.empty() && data.edges.empty()) {
    if (!data.papers.empty()) return read_bibliography(data, options, reporter);
    throw InputError(
        "there is nothing to read; give --papers FILE, or a config with data.papers or with tables in "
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
  return read_tables(data, options, reporter);
}

Network parse_papers(KnownNodes& model, const Config::Data& data, const std::string& lines,
                     const std::string& source) {
  TextFile file(source, lines);
  Reporter quiet;
  return read_bibliography(file, data, {1, &model}, quiet);
}

Config::Data data_for_new_papers(const Model& model, Reporter& reporter) {
  const Config::Data& trained = model.config.data;
  Config::Data data{.columns = trained.columns, .exact_names = trained.exact_names};
  if (trained.aliases.empty() || !model.aliases.empty()) return data;
  if (std::filesystem::exists(trained.aliases)) {
    data.aliases = trained.aliases;
  } else {
    reporter.warn("the model was trained with the aliases in " + trained.aliases.string() +
                  ", which is not there now; give them with --set data.aliases=FILE");
  }
  return data;
}

}  // namespace carl
