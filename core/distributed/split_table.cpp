#include "core/distributed/split_table.h"

#include <numeric>

namespace carl {
namespace {

Index rows_of_rank(Index rows, int rank, int ranks) {
  return (rows + ranks - 1 - rank) / ranks;
}

}  // namespace

SplitTable::SplitTable(Ranks& ranks, Backend& backend, Index rows, Index cols)
    : ranks_(&ranks),
      backend_(&backend),
      rows_(rows),
      own_(Buffer<float>(backend, rows_of_rank(rows, ranks.rank(), ranks.size()), cols)),
      upload_(backend),
      spread_(backend),
      outgoing_(backend),
      asked_rows_(backend) {}

void SplitTable::take_own_rows(Input whole) {
  std::vector<std::int32_t> own;
  for (std::int32_t row = ranks_->rank(); row < whole.rows; row += ranks_->size()) own.push_back(row);
  backend_->join_rows({whole, Buffer<std::int32_t>(*backend_, own).span()}, own_.values());
}

void SplitTable::fetch(Ranks& ranks, std::span<const Loan> loans) {
  const std::vector<Index> ones(ranks.size(), 1);
  std::vector<Parcel> counts;
  for (const auto& [table, request, out] : loans) {
    table->asked_counts_.resize(ranks.size());
    counts.push_back({request->counts.data(), ones, table->asked_counts_.data(), ones, sizeof(Index)});
  }
  ranks.exchange(counts);

  std::vector<Parcel> numbers;
  for (const auto& [table, request, out] : loans) {
    std::vector<std::int32_t>& asked = table->asked_.host;
    asked.resize(std::reduce(table->asked_counts_.begin(), table->asked_counts_.end()));
    numbers.push_back(
        {request->wanted.data(), request->counts, asked.data(), table->asked_counts_, sizeof(std::int32_t)});
  }
  ranks.exchange(numbers);

  std::vector<Parcel> rows;
  for (const auto& [table, request, out] : loans)
    rows.push_back(
        {table->lend_rows().data, table->asked_counts_, out.data, request->counts, table->row_bytes()});
  ranks.exchange_on_device(rows);
}

Input SplitTable::lend_rows() {
  std::vector<std::uint64_t> by_row(asked_.host.size());
  for (std::size_t place = 0; place < by_row.size(); ++place)
    by_row[place] = static_cast<std::uint64_t>(asked_.host[place]) << 32 | place;
  std::ranges::stable_sort(by_row);  // by merging, which suits lists that are mostly sorted
  distinct_.host.clear();
  askers_.clear();
  for (std::size_t i = 0; i < by_row.size(); ++i) {
    askers_.add(static_cast<std::int32_t>(static_cast<std::uint32_t>(by_row[i])), 1);
    if (i + 1 < by_row.size() && by_row[i + 1] >> 32 == by_row[i] >> 32) continue;
    distinct_.host.push_back(static_cast<std::int32_t>(by_row[i] >> 32));
    askers_.end_row();
  }
  upload_.deliver(asked_, distinct_, askers_);

  const Output asked = asked_rows_.resize(std::ssize(asked_.host), cols());
  backend_->join_rows({own_.values(), asked_.device}, asked);
  return asked;
}

Input SplitTable::gradient_by_place(const RowRequest& request, const AdamUpdate& update) {
  JoinedRows gradient{{update.gradient.data, update.gradient.size() / cols(), cols()},
                      request.gradient_rows.device};
  if (!update.spread.offsets.empty()) {
    backend_->sum_rows(update.spread, update.source, spread_.resize(update.spread.rows(), cols()),
                       Write::overwrite);
    gradient = {spread_.matrix(), request.sources.device, gradient.first, gradient.first_rows};
  }
  const Output outgoing = outgoing_.resize(std::ssize(request.wanted), cols());
  backend_->join_rows(gradient, outgoing);
  return outgoing;
}

void SplitTable::sum_updates(Ranks& ranks, std::span<const Loan> loans, std::span<AdamUpdate> updates) {
  std::vector<Parcel> gradients;
  for (std::size_t i = 0; i < loans.size(); ++i) {
    SplitTable& table = *loans[i].table;
    const RowRequest& request = *loans[i].request;
    gradients.push_back({table.gradient_by_place(request, updates[i]).data, request.counts,
                         table.asked_rows_.data(), table.asked_counts_, table.row_bytes()});
    updates[i] = {.state = table.own_.state(),
                  .settings = updates[i].settings,
                  .gradient = {nullptr, 0, table.cols()},
                  .lazy = true,
                  .rows = table.distinct_.device,
                  .spread = table.askers_.device(),
                  .source = table.asked_rows_.matrix()};
  }
  ranks.exchange_on_device(gradients);
}

std::vector<Index> SplitTable::shares(Index count) const {
  std::vector<Index> floats(ranks_->size());
  for (int rank = 0; ranks_->is_root() && rank < ranks_->size(); ++rank)
    floats[rank] = rows_of_rank(count, rank, ranks_->size()) * cols();
  return floats;
}

std::vector<Index> SplitTable::with_root(Index count) const {
  std::vector<Index> floats(ranks_->size());
  floats[0] = count;
  return floats;
}

Span<float> SplitTable::own_part(Part part, Index first, Index count) {
  Output matrix = own_.values();
  if (part != Part::values) matrix = part == Part::mean ? own_.state().mean : own_.state().variance;
  return matrix.slice(first / ranks_->size(), rows_of_rank(count, ranks_->rank(), ranks_->size())).flat();
}

void SplitTable::gather(Part part, Index first, Index count, std::span<float> rows) {
  const std::vector<float> own = download(*backend_, own_part(part, first, count));
  const std::vector<float> by_rank = ranks_->exchange<float>(own, with_root(std::ssize(own)), shares(count));
  const float* next = by_rank.data();
  for (int rank = 0; ranks_->is_root() && rank < ranks_->size(); ++rank) {
    for (Index row = rank; row < count; row += ranks_->size(), next += cols())
      std::copy_n(next, cols(), &rows[row * cols()]);
  }
}

void SplitTable::scatter(Part part, Index first, Index count, std::span<const float> rows) {
  std::vector<float> by_rank;
  by_rank.reserve(rows.size());
  for (int rank = 0; ranks_->is_root() && rank < ranks_->size(); ++rank) {
    for (Index row = rank; row < count; row += ranks_->size())
      by_rank.insert(by_rank.end(), &rows[row * cols()], &rows[row * cols()] + cols());
  }
  const Span<float> own = own_part(part, first, count);
  const std::vector<float> mine = ranks_->exchange<float>(by_rank, shares(count), with_root(own.size));
  backend_->upload(own.data, mine.data(), mine.size() * sizeof(float));
}

}  // namespace carl
