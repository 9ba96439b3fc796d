#include "core/io/bad_records.h"

#include <fmt/format.h>

#include "core/io/text_file.h"
#include "core/text/strings.h"

namespace carl {
namespace {

constexpr Index kExamples = 5;

}  // namespace

void BadRecords::add(const std::filesystem::path& file, Index line, std::string_view cause) {
  if (hand_on_) return hand_on_(line, cause);
  if (!skip_) throw error_at(file, line, fmt::format("{}{}", cause, kAdviceToSkip));
  if (count_++ < kExamples) examples_ += fmt::format("\n  {}", error_at(file, line, cause).what());
}

void BadRecords::report(Reporter& reporter) const {
  if (count_ == 0) return;
  reporter.warn(fmt::format("skipped {}{}:{}", counted(count_, "bad record"),
                            count_ > kExamples ? ", starting with" : "", examples_));
}

}  // namespace carl
