#include "core/network/identity/aliases.h"

#include <fmt/format.h>

#include "core/io/other_formats.h"
#include "core/io/table.h"
#include "core/read/formats/fields.h"
#include "encoder/tokeniser.h"

namespace carl {

Aliases::Aliases(const Config::Data& data, std::span<const Alias> stored) : path_(data.aliases) {
  if (!path_.empty()) read(data);
  for (const auto& [type, alias, paper, id] : stored) targets_.try_emplace({type, alias, paper}, Target{id});
  follow_chains();
}

void Aliases::read(const Config::Data& data) {
  TextFile file = data.open(path_);
  refuse_other_formats(file);
  const auto header = find_header(file, [](const TableHeader& h) { return h.find("alias") && h.find("id"); });
  if (!header) throw error_at(path_, 1, "a table of aliases needs a header with the columns alias and id");
  const auto alias_column = header->find("alias");
  const auto id_column = header->find("id");
  const auto type_column = header->find("type");
  const auto paper_column = header->find("paper");

  // A correction that is skipped would change the network unseen, so data.skip_bad does not reach here.
  BadRecords bad(false);
  for (Table table(file, *header, bad); table.next(); ++rows_) {
    const auto fail = [&](std::string_view cause) { return error_at(path_, table.line(), cause); };
    if (const auto cause = table.misfit()) throw fail(*cause);
    const std::string alias = one_line(table.cell(alias_column));
    const std::string id = one_line(table.cell(id_column));
    const std::string type = fold(table.cell(type_column));
    if (alias.empty() || id.empty()) throw fail("the row needs both an alias and an id");
    if (!type.empty() && type != "author" && type != "venue" && type != "paper")
      throw fail(fmt::format("the type must be author, venue or paper, not '{}'", excerpt(type)));
    for (const std::string each : {"author", "venue", "paper"}) {
      if (type == each || (type.empty() && each != "paper"))
        add({each, alias, one_line(table.cell(paper_column))}, {id, table.line()});
    }
    unused_[table.line()] = alias;
  }
}

void Aliases::add(Key key, Target target) {
  const auto& [entry_key, entry] = *targets_.try_emplace(std::move(key), target).first;
  if (entry.id == target.id) return;
  throw error_at(path_, target.line,
                 fmt::format("'{}' is already an alias of '{}', on line {}", std::get<1>(entry_key), entry.id,
                             entry.line));
}

void Aliases::follow_chains() {
  constexpr int kLongestChain = 100;
  for (auto& [key, target] : targets_) {
    const auto& [type, alias, paper] = key;
    if (target.id == alias) continue;
    for (int steps = 0;; ++steps) {
      const auto next = targets_.find({type, target.id, ""});
      if (next == targets_.end() || next->second.id == target.id) break;
      if ((paper.empty() && next->second.id == alias) || steps == kLongestChain)
        throw error_at(path_, target.line, fmt::format("the aliases of '{}' lead in a circle", alias));
      target.id = next->second.id;
    }
  }
}

const std::string* Aliases::target(std::string_view type, const std::string& id,
                                   std::initializer_list<std::string_view> papers) {
  if (targets_.empty()) return nullptr;
  auto found = targets_.find({std::string(type), id, ""});
  for (const std::string_view paper : papers) {
    if (paper.empty()) continue;
    if (const auto own = targets_.find({std::string(type), id, std::string(paper)}); own != targets_.end())
      found = own;
  }
  if (found == targets_.end()) return nullptr;
  unused_.erase(found->second.line);
  return &found->second.id;
}

std::vector<Alias> Aliases::rows() const {
  std::vector<Alias> all;
  for (const auto& [key, target] : targets_) {
    const auto& [type, alias, paper] = key;
    all.push_back({type, alias, paper, target.id});
  }
  return all;
}

void Aliases::report(Reporter& reporter) const {
  if (path_.empty()) return;
  reporter.note(fmt::format("  {} of {} aliases were used", rows_ - std::ssize(unused_), rows_));
  if (unused_.empty()) return;
  const auto& [line, alias] = *unused_.begin();
  reporter.warn(fmt::format("{}:{}: the alias '{}' was not used, as no record has it or an earlier row does",
                            path_.string(), line, alias));
}

}  // namespace carl
