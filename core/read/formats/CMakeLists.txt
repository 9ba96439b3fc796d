carl_sources(carl_core affiliations.cpp aminer_text.cpp author_notes.cpp authors.cpp bibtex.cpp cells.cpp
  column_words.cpp conference_entry.cpp dialects.cpp fields.cpp formats.cpp json_papers.cpp json_text.cpp keys_met.cpp
  layout.cpp lists.cpp markup.cpp openalex.cpp paper_json.cpp paper_table.cpp plain_rows.cpp reading.cpp
  tagged_lines.cpp xml_papers.cpp)
