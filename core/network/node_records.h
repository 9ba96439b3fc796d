// Records that are made from nodes, where none were kept: for a model of an earlier format, and for papers
// that came from tables.
#pragma once

#include <functional>

#include "core/model/model.h"
#include "core/model/records.h"

namespace carl {

/// Whether some of the model's nodes came from papers' records.
bool is_bibliography(const Model& model);

/// The model's records. If it has none of papers, and is a bibliography or `gains_papers`, these are made so
/// that they give exactly its nodes and edges.
Records records_of_model(const Model& model, bool gains_papers = false);

/// A settled record with a paper's ids, text and time.
Record record_of_node(const NodeSet& papers, Row row);

/// The model's relation with that name and those ends.
std::optional<int> find_relation(const Topology& model, const std::string& name, TypeId from, TypeId to);

/// The same for a relation of new records, or -1 if the model lacks it and it has no edges. Throws
/// InputError.
int match_relation(const Topology& model, const Relation& relation, TypeId from, TypeId to);

/// The one under which the node is shown.
Mention usual_mention(const NodeSet& nodes, Row row);

/// A paper's authors, each with the mention that its byline shows. Those that it does not show come last.
std::vector<std::pair<Row, Mention>> in_byline_order(std::string_view byline, std::span<const Row> rows,
                                                     const NodeSet& authors);

/// The node's id or, if that is taken, the same with a mark or a number.
std::string unused_id(const NodeSet& nodes, Row row, bool is_document,
                      const std::function<bool(const std::string&)>& is_taken);

}  // namespace carl
