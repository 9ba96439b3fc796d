#include "core/network/revision/succession.h"

#include "core/model/mention.h"

namespace carl {
namespace {

struct Claim {
  Row old = kNoRow;
  Row built = kNoRow;
  Index places = 0;
  int by_id = 0;  ///< 2 if the built node has the old id, and 1 if one of its mentions does
};

std::vector<Claim> claims_by_places(std::span<const Row> was, std::span<const Row> is) {
  std::vector<std::pair<Row, Row>> pairs;
  for (std::size_t i = 0; i < was.size(); ++i) {
    if (was[i] != kNoRow && is[i] != kNoRow) pairs.emplace_back(was[i], is[i]);
  }
  std::ranges::sort(pairs);
  std::vector<Claim> claims;
  for (const auto& [old, built] : pairs) {
    if (claims.empty() || claims.back().old != old || claims.back().built != built)
      claims.push_back({old, built});
    ++claims.back().places;
  }
  return claims;
}

/// An old node with no place left, as one whose only record was replaced, is found by its ids.
void add_claims_by_ids(const NodeSet& old, const NodeSet& built, std::vector<Claim>& claims) {
  std::vector<bool> has_places(old.ids.size());
  std::vector<bool> is_claimed(built.ids.size());
  for (const Claim& claim : claims) has_places[claim.old] = is_claimed[claim.built] = true;
  if (std::ranges::count(has_places, false) == 0) return;
  const auto by_id = places_of<Row>(built.ids);
  TextMap<Row> unclaimed;
  for (Row row{}; row < std::ssize(built.ids); ++row) {
    if (is_claimed[row]) continue;
    for (const Mention& mention : mentions_of(built, row)) unclaimed.try_emplace(mention.id, row);
  }
  for (Row row{}; row < std::ssize(old.ids); ++row) {
    if (has_places[row]) continue;
    Row found = value_or(by_id, old.ids[row], kNoRow);
    for (const Mention& mention : mentions_of(old, row)) {
      if (found == kNoRow) found = value_or(unclaimed, mention.id, kNoRow);
    }
    if (found != kNoRow) claims.push_back({row, found});
  }
}

}  // namespace

Succession succession(const NodeSet& old, const NodeSet& built, std::span<const Row> was,
                      std::span<const Row> is) {
  std::vector<Claim> claims = claims_by_places(was, is);
  add_claims_by_ids(old, built, claims);
  for (Claim& claim : claims) {
    const std::string& id = old.ids[claim.old];
    if (id == built.ids[claim.built]) {
      claim.by_id = 2;
    } else if (std::ranges::count(aliases_of(built, claim.built), id) > 0) {
      claim.by_id = 1;
    }
  }
  std::ranges::sort(claims, {}, [](const Claim& claim) {
    return std::tuple(claim.places == 0, -claim.by_id, -claim.places, claim.old, claim.built);
  });

  Succession result{std::vector<Row>(old.ids.size(), kNoRow)};
  std::vector<bool> has_row(built.ids.size());
  for (const Claim& claim : claims) {
    if (result.heirs[claim.old] != kNoRow || has_row[claim.built]) continue;
    result.heirs[claim.old] = claim.built;
    has_row[claim.built] = true;
  }
  result.successors = result.heirs;
  for (const Claim& claim : claims) {
    Row& successor = result.successors[claim.old];
    if (successor == kNoRow) successor = claim.built;
    if (successor != claim.built) result.partings.emplace_back(claim.old, claim.built);
  }
  TextMap<Row, std::string_view> without_rows;
  for (Row row{}; row < std::ssize(built.ids) && !old.alias_rows.empty(); ++row) {
    if (!has_row[row]) without_rows.try_emplace(built.ids[row], row);
  }
  for (const AliasRow& alias : old.alias_rows)
    result.revivals.push_back(value_or(without_rows, alias.id, kNoRow));
  return result;
}

}  // namespace carl
