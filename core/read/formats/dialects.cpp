#include "core/read/formats/dialects.h"

#include <algorithm>

namespace carl {

std::span<const Dialect> submission_dialects() {
  using enum Field;
  static const std::vector<Dialect> all{
      {.name = kHotCrp,
       .signs = "pid+title|paper+title+email",
       .keys = {{id, "pid|paper"}, {given_name, "first|given_name"}, {surname, "last|family_name"}},
       .paper_ids = kFileKeys},
      {.name = kEasyChair,
       .signs = "=#+title|=submission #+last name",
       .keys = {{id, "#|submission #"}, {given_name, "first name"}, {surname, "last name"}},
       .paper_ids = kFileKeys},
      {.name = kOpenReview,
       .signs = "number+forum+title",
       .keys = {{id, "id|forum>id=|forum"}, {author_ids, "authorids"}},
       .paper_ids = "openreview",
       .author_ids = "openreview"},
      {.name = "Web of Science",
       .signs = "TI+PT|TI+UT|TI+AU",
       .keys = {{id, "UT"},
                {doi, "DI"},
                {title, "TI"},
                {abstract, "AB"},
                {authors, "AF|AU"},
                {orcids, "OI"},
                {venue, "SO|CT"},
                {year, "PY|EA"},
                {references, "CR"},
                {volume, "VL"},
                {page, "BP"},
                {affiliations, "C1"},
                {keywords, "DE|ID"}},
       .has_plain_keys = false,
       .paper_ids = "wos",
       .authors = ListStyle::items,
       .references = ListStyle::items,
       .markup = Markup::html,
       .has_notices = true},
      {.name = "Web of Science",
       .signs = "UT (Unique WOS ID)|=Article Title+=Source Title",
       .keys = {{authors, "Author Full Names"},
                {orcids, "ORCIDs"},
                {year, "Publication Year|Early Access Date"},
                {volume, "Volume"},
                {page, "Start Page"},
                {affiliations, "Addresses"},
                {keywords, "Keywords Plus"}},
       .paper_ids = "wos",
       .authors = ListStyle::items,
       .references = ListStyle::items,
       .markup = Markup::html,
       .has_notices = true},
      {.name = "pybliometrics",
       .signs = "eid+publicationName|eid+coverDate",
       .keys = {{year, "coverDate"}, {volume, "volume"}, {page, "pageRange"}},
       .paper_ids = "scopus",
       .author_ids = "scopus",
       .authors = ListStyle::items,
       .markup = Markup::html,
       .has_notices = true},
      {.name = "Scopus",
       .signs = "EID|=Source title+=Author(s) ID|=Source title+=Cited by",
       .keys = {{authors, "Author full names"},
                {volume, "Volume"},
                {page, "Page start"},
                {affiliated_authors, "Authors with affiliations"},
                {keywords, "Index Keywords"}},
       .paper_ids = "scopus",
       .author_ids = "scopus",
       .authors = ListStyle::scopus,
       .references = ListStyle::scopus,
       .markup = Markup::html,
       .has_notices = true},
      {.name = "Springer",
       .signs = "Item Title+Item DOI",
       .keys = {{doi, "Item DOI"}, {event, "Book Series Title"}},
       .authors = ListStyle::run_together},
      {.name = "OpenAlex",
       .signs = "authorships+!authors|abstract_inverted_index|primary_location|host_venue",
       .keys = {{authors, "authorships"},
                {venue, "primary_location.source|host_venue"},
                {event, "primary_location.raw_source_name"},
                {volume, "biblio.volume"},
                {page, "biblio.first_page"}},
       .markup = Markup::html},
      {.name = "AMiner JSON", .signs = "n_citation|indexed_abstract|fos|_id+lang", .has_stray_bytes = true},
      {.name = "Semantic Scholar",
       .signs = "=paperId+!id|corpusId+externalIds",
       .keys = {{id, "paperId|corpusId"},
                {doi, "externalIds.DOI"},
                {venue, "venue|publicationVenue.name|journal.name"}},
       .paper_ids = "s2",
       .author_ids = "s2"},
      {.name = "arXiv",
       .signs = "authors_parsed|journal-ref+versions",
       .keys = {{authors, "authors_parsed"}, {year, "versions.created"}, {citation, "journal-ref"}},
       .paper_ids = "arxiv",
       .markup = Markup::tex},
      {.name = kCmt,
       .signs = "Paper ID+Paper Title+Primary Subject Area|Paper ID+Paper Title+Author Emails|Paper ID+Paper "
                "Title+Track Name"},
      {.name = kOpenReview,
       .signs = "=content+!title+!abstract+!authors|content.title",
       .keys = {{title, "content.title"},
                {abstract, "content.abstract|content"},
                {authors, "content.authors"},
                {author_ids, "content.authorids"},
                {venue, "content.venue"},
                {venue_id, "content.venueid"},
                {year, "content.year|pdate|cdate|tcdate"}},
       .paper_ids = "openreview",
       .author_ids = "openreview",
       .has_free_dates = true},
      {.name = "CSL or Crossref",
       .signs = "container-title+!authors|issued+!authors+!year",
       .keys = {{subtitle, "subtitle"},
                {authors, "author|editor"},
                {venue, "container-title|event-title|event.name"},
                {year, "issued.date-parts|issued.raw|issued.literal|issued|published.date-parts"},
                {references, "reference"},
                {volume, "volume"},
                {page, "page"}},
       .paper_ids = kFileKeys,
       .markup = Markup::html,
       .has_free_dates = true},
      {.keys = {{id,
                 "id|EID|UT (Unique WOS ID)|UT (Unique ID)|paper id|work id|publication id|lens id@lens|"
                 "article id|_id|pmid@pubmed|arxiv id@arxiv|key@key"},
                {doi, "doi|*"},
                {title, "title|*|display name"},
                {abstract, "abstract|*|text"},
                {inverted_abstract, "indexed_abstract|abstract_inverted_index"},
                {authors, "authors|*|authorships.author.display_name|authorships.raw_author_name"},
                {author_ids, "author_ids|*|authorships.author.id"},
                {venue, "venue|*|primary_location.source.display_name"},
                {event, "conference|*|primary_location.raw_source_name"},
                {citation, "source|journal ref"},
                {year, "year|*"},
                {references, "references|*"},
                {affiliations, "affiliations|*"},
                {keywords, "keywords|*"}},
       .has_plain_keys = false},
  };
  return all;
}

std::span<const Dialect> keyed_dialects() {
  const std::span<const Dialect> all = submission_dialects();
  return {std::ranges::find(all, "Web of Science", &Dialect::name), all.end()};
}

const Dialect& submission_keys() {
  using enum Field;
  static const Dialect keys{
      .keys = {
          {id, "submission id|submission #|submission number|paper number"},
          {track, "track name|track|content.track"},
          {reviews_needed, "per paper|reviews needed|reviewers needed|required reviews|number of reviewers"},
          {status, "status|decision|content.venueid"},
          {deleted, "deleted?|withdrawn|draft|ddate"},
          {more_authors,
           "co-authors|other authors|first author|corresponding author|contact "
           "author|presenter|co-author|additional authors|submitter|primary contact author name|~author#"},
          {affiliations,
           "affiliations|affiliation|author "
           "affiliations|institutions|institution|organization|C1|authors.affiliation|authors.institution|"
           "university|author institutions|~affiliation"},
          {emails,
           "emails|email|author emails|email "
           "addresses|domains|EM|authors.email|contacts.email|content.authorids|authorids|~email"},
          {conflicts,
           "pc_conflicts|conflicts|conflict|declared conflicts|conflicts of interest|conflict of "
           "interest|conflicted reviewers|excluded reviewers|opposed reviewers|reviewers to exclude|coi"},
          {collaborators, "collaborators|~conflict"},
          {keywords,
           "keywords|author keywords|topics|topic|primary subject area|secondary subject "
           "areas|DE|content.keywords"}}};
  return keys;
}

std::span<const Dialect> bibtex_dialects() {
  static const std::vector<Dialect> all = [] {
    using enum Field;
    const Dialect any{.name = "BibTeX",
                      .keys = {{id, "unique-id|url>eid=|entry key"},
                               {doi, "doi|url>doi.org/"},
                               {title, "title"},
                               {subtitle, "subtitle"},
                               {abstract, "abstract"},
                               {authors, "author|editor"},
                               {orcids, "orcid-numbers"},
                               {venue, "journal|journaltitle|booktitle|eventtitle"},
                               {year, "year|date|EarlyAccessDate"},
                               {references, "references|cited-references"},
                               {volume, "volume"},
                               {page, "pages"},
                               {affiliations, "affiliation|affiliations"},
                               {keywords, "keywords|author_keywords"}},
                      .has_plain_keys = false,
                      .paper_ids = kFileKeys,
                      .authors = ListStyle::bibtex,
                      .references = ListStyle::scopus,
                      .markup = Markup::tex,
                      .has_notices = true,
                      .has_free_dates = true};
    Dialect web_of_science = any;
    web_of_science.signs = "cited-references";
    web_of_science.references = ListStyle::items;
    return std::vector{web_of_science, any};
  }();
  return all;
}

const Dialect& ris_dialect() {
  using enum Field;
  static const Dialect ris{.name = "RIS",
                           .keys = {{id, "UR>eid=|AN|ID"},
                                    {doi, "DO|UR>doi.org/"},
                                    {title, "TI|T1|CT"},
                                    {abstract, "AB|N2"},
                                    {authors, "AU|A1"},
                                    {venue, "JF|T2|JO|BT|JA|J2|J1|C3"},
                                    {year, "PY|Y1|DA"},
                                    {references, "N1>References:"},
                                    {volume, "VL"},
                                    {page, "SP"},
                                    {affiliations, "AD"},
                                    {keywords, "KW"}},
                           .has_plain_keys = false,
                           .paper_ids = kFileKeys,
                           .authors = ListStyle::items,
                           .references = ListStyle::scopus,
                           .markup = Markup::html,
                           .has_notices = true,
                           .has_free_dates = true};
  return ris;
}

const Dialect& medline_dialect() {
  using enum Field;
  static const Dialect medline{.name = "MEDLINE",
                               .keys = {{id, "PMID"},
                                        {doi, "LID<[doi]|AID<[doi]"},
                                        {title, "TI|BTI|TT"},
                                        {abstract, "AB|OAB"},
                                        {authors, "FAU|AU"},
                                        {groups, "CN"},
                                        {orcids, "AUID"},
                                        {venue, "JT|TA"},
                                        {year, "DP"},
                                        {volume, "VI"},
                                        {page, "PG"},
                                        {affiliations, "AD"},
                                        {keywords, "OT|MH"}},
                               .has_plain_keys = false,
                               .paper_ids = "pubmed",
                               .authors = ListStyle::items,
                               .markup = Markup::html,
                               .has_notices = true,
                               .has_free_dates = true};
  return medline;
}

const Dialect& refworks_dialect() {
  using enum Field;
  static const Dialect refworks{.name = "RefWorks",
                                .keys = {{doi, "DO"},
                                         {title, "T1"},
                                         {abstract, "AB"},
                                         {authors, "A1"},
                                         {venue, "JF|T2|JO"},
                                         {year, "YR|FD"},
                                         {volume, "VO"},
                                         {page, "SP"},
                                         {affiliations, "AD"},
                                         {keywords, "K1"}},
                                .has_plain_keys = false,
                                .authors = ListStyle::items,
                                .markup = Markup::html,
                                .has_notices = true,
                                .has_free_dates = true};
  return refworks;
}

const Dialect& plain_dialect() {
  return keyed_dialects().back();
}

const Dialect& web_of_science_dialect() {
  return keyed_dialects().front();
}

}  // namespace carl
