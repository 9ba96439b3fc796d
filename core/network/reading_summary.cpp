#include "core/network/reading_summary.h"

#include <fmt/format.h>

#include <cmath>

#include "core/network/schema.h"
#include "core/read/formats/fields.h"
#include "core/text/strings.h"

namespace carl {
namespace {

void report_references(const CitationCounts& counts, Reporter& reporter) {
  const auto [by_id, by_doi, by_title, by_place, unchecked] = counts.resolved;
  const Index resolved = by_id + by_doi + by_title + by_place;
  reporter.note_count(unchecked, "reference is an id", "references are ids",
                      "that neither the model nor a record has");
  if (const Index all = resolved + counts.unresolved; all > 0) {
    reporter.note(fmt::format(
        "  {} of {} {}references resolved ({:.1f}%): {} by id, {} by DOI, {} by title and year{}", resolved,
        all, unchecked > 0 ? "other " : "", 100.0 * resolved / all, by_id, by_doi, by_title,
        by_place > 0 ? fmt::format(", {} by author, year, volume and page", by_place) : ""));
  }
  reporter.note_count(counts.unresolved, "reference is to a work", "references are to works",
                      "outside the set");
  reporter.note_count(counts.too_rare, "of those makes", "of those make",
                      "no edge, as too few records cite the work");
  reporter.note_count(counts.of_itself, "citation", "citations", "left out: of the citing paper itself");
}

void report_merged_names(const NodeSet& nodes, std::string_view type, Reporter& reporter) {
  Index count = 0;
  std::string example;
  for (Row row{}; row < std::ssize(nodes.ids); ++row) {
    const std::vector<std::string> aliases = aliases_of(nodes, row);
    if (count == 0 && !aliases.empty())
      example = fmt::format("'{}' with '{}'", excerpt(aliases.front()), excerpt(nodes.ids[row]));
    count += std::ssize(aliases);
  }
  reporter.note_count(count, fmt::format("name or id of {} was", plural_of(type)),
                      fmt::format("names or ids of {} were", plural_of(type)),
                      fmt::format("merged, such as {}; merges.tsv lists them", example));
}

}  // namespace

void report_reading(const Built& built, const Intake& intake, const BadRecords& bad, Reporter& reporter) {
  const Network& network = built.network;
  const NodeSet& authors = network.nodes[bibliography::kAuthors];
  const NodeSet& venues = network.nodes[bibliography::kVenues];
  const Index papers = network.nodes[bibliography::kPapers].described;
  const auto edges = [&](int relation) { return std::ssize(network.relations[relation].edges); };
  reporter.note(fmt::format(
      "Read {}: {}, {}, {}; {}, {}", counted(intake.read(), "record"), counted(papers, "paper"),
      counted(std::ssize(authors.ids), "author"), counted(std::ssize(venues.ids), "venue"),
      counted(edges(bibliography::kWrites), "authorship"), counted(edges(bibliography::kCites), "citation")));
  bad.report(reporter);
  intake.filter().report(built.held, reporter);
  intake.filter().warn_of_unseen_venues(reporter);
  reporter.note_count(intake.kept() - built.held - papers, "record repeats a paper, and was",
                      "records repeat a paper, and were", "merged with it");
  report_merged_names(authors, kAuthorType, reporter);
  report_merged_names(venues, kVenueType, reporter);
  report_references(built.citations, reporter);
  reporter.note_count(built.repeated_authors + built.citations.repeated, "author or reference",
                      "authors or references", "listed twice in one record, and counted once");
  reporter.note_count(built.no_abstract, "paper has", "papers have", "no abstract");
  reporter.note_count(built.no_author, "paper has", "papers have", "no author");
  reporter.note_count(papers - edges(bibliography::kAppearsIn), "paper has", "papers have", "no venue");
  const auto times = std::span(network.nodes[bibliography::kPapers].times).first(papers);
  reporter.note_count(std::ranges::count_if(times, [](float time) { return std::isnan(time); }), "paper has",
                      "papers have", "no year");

  if (intake.read() == 0) throw InputError("there is no paper: the input holds no record that can be read");
  if (papers == 0) {
    throw InputError(fmt::format(
        "none of the {} papers passes the filters, such as data.since and data.before", intake.read()));
  }
}

}  // namespace carl
