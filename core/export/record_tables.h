// A model's nodes, edges and records as tables, for a database or a vector store. docs/reference/export.md
// has their columns.
#pragma once

#include <array>
#include <filesystem>
#include <functional>

#include "core/model/model.h"
#include "core/model/records.h"
#include "core/text/frame.h"

namespace carl {

inline constexpr std::array<std::string_view, 5> kTableNames{"nodes", "edges", "records", "authorships",
                                                             "references"};

class RecordTables {
 public:
  /// The model must outlive this.
  explicit RecordTables(const Model& model) : model_(model) {}

  /// Throws InputError for a name that is not one of kTableNames.
  Frame frame(std::string_view name);

  /// As CSV. Returns the number of rows.
  Index write(std::string_view name, const std::filesystem::path& path);

 private:
  using Visit = std::function<void(Value::List)>;

  /// The first row names the columns.
  void each_row(std::string_view name, const Visit& visit);
  void each_node(const Visit& visit) const;
  void each_edge(const Visit& visit) const;
  void each_record(const Visit& visit);
  void each_authorship(const Visit& visit);
  void each_reference(const Visit& visit);

  const Records& records();
  [[nodiscard]] Value id_in(std::string_view type, Row row) const;

  const Model& model_;
  std::optional<Records> records_;
};

}  // namespace carl
