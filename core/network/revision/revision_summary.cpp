#include "core/network/revision/revision_summary.h"

#include <fmt/format.h>

#include "core/text/strings.h"

namespace carl {
namespace {

constexpr std::size_t kMostListed = 10;

std::string key_of(const Topology& network, Place node) {
  return network.types.name(node.type) + ':' + network.nodes[node.type].ids[node.row];
}

void list_under(const std::string& heading, std::span<const std::string> lines, std::size_t most,
                Reporter& reporter) {
  if (lines.empty()) return;
  reporter.note(fmt::format("{} ({}):", heading, lines.size()));
  for (const std::string& line : lines.first(std::min(most, lines.size()))) reporter.note("  " + line);
  if (lines.size() > most) reporter.note(fmt::format("  and {} more", lines.size() - most));
}

void report_outside_works(const Revision& revision, std::span<const RetiredRow> retired, Reporter& reporter) {
  const TypeId type = revision.outside.value();
  const Index added = std::ranges::count(revision.origins[type], kNoRow, &NodeOrigin::row);
  const auto count_retired = [&](bool as_papers) {
    return std::ranges::count_if(retired, [&](const RetiredRow& row) {
      const bool is_paper = row.successor.row != kNoRow && row.successor.type != type;
      return row.type == type && !row.is_dropped && is_paper == as_papers;
    });
  };
  if (added + count_retired(true) + revision.new_edges.back() + count_retired(false) == 0) return;
  reporter.note(fmt::format("Outside works: {} new, {} now with records, and {}", added, count_retired(true),
                            counted(revision.new_edges.back(), "new citation")));
  reporter.note_count(count_retired(false), "was joined with another, or is",
                      "were joined with others, or are", "now cited too seldom");
}

std::string text_of_dropped(const std::string& key, const RetiredRow& row) {
  const bool has_name = !row.name.empty() && row.name != row.id;
  return fmt::format("{}{}, row {}", key, has_name ? fmt::format(" ({:.80})", row.name) : "", row.row);
}

}  // namespace

void report_revision(const Model& model, const Revision& revision, std::span<const RowMap> maps,
                     std::span<const RetiredRow> retired, Reporter& reporter) {
  const Topology& network = revision.network;
  std::vector<std::string> joined, orphaned, dropped, parted, renamed;
  for (const RetiredRow& row : retired) {
    const std::string key = network.types.name(row.type) + ':' + row.id;
    if (row.is_dropped) {
      dropped.push_back(text_of_dropped(key, row));
    } else if (row.type != revision.outside && row.successor.row == kNoRow) {
      orphaned.push_back(key);
    } else if (row.type != revision.outside) {
      joined.push_back(fmt::format("{} is now {}", key, key_of(network, row.successor)));
    }
  }
  Index nodes = 0;
  for (TypeId type = 0; type < model.types.size(); ++type) {
    if (type == revision.outside) continue;
    nodes += std::ranges::count(revision.origins[type], kNoRow, &NodeOrigin::row);
    for (Row old{}; old < model.types.count(type); ++old) {
      const Row row = maps[type].of_old[old];
      if (row != kNoRow && network.nodes[type].ids[row] != model.nodes[type].ids[old])
        renamed.push_back(
            fmt::format("{} is now {}", key_of(model, {type, old}), key_of(network, {type, row})));
    }
    for (const auto& [old, row] : maps[type].partings)
      parted.push_back(
          fmt::format("{} gives records to {}", key_of(model, {type, old}), key_of(network, {type, row})));
  }
  Index edges = 0;
  Index lost_edges = 0;
  for (std::size_t r = 0; r < model.relations.size(); ++r) {
    if (network.relations[r].to == revision.outside) continue;
    edges += revision.new_edges[r];
    lost_edges +=
        std::ssize(model.relations[r].edges) + revision.new_edges[r] - std::ssize(network.relations[r].edges);
  }

  list_under("Joined, with their rows kept as aliases", joined, kMostListed, reporter);
  list_under("With new ids, in their old rows", renamed, renamed.size(), reporter);
  list_under("Parted", parted, kMostListed, reporter);
  if (!parted.empty())
    reporter.note(
        "  The records no longer show that these are one. If they are, join them with carl_edit --aliases.");
  list_under("No longer nodes, as fuller records name others; their rows are kept", orphaned, kMostListed,
             reporter);
  list_under("Removed, so that later rows move up", dropped, dropped.size(), reporter);
  reporter.note(fmt::format("The model gains {} and {}{}", counted(nodes, "node"), counted(edges, "edge"),
                            lost_edges > 0 ? ", and loses " + counted(lost_edges, "edge") : ""));
  if (revision.outside) report_outside_works(revision, retired, reporter);
}

}  // namespace carl
