carl_sources(carl_core bad_records.cpp binary_workbook.cpp compound_file.cpp frame_files.cpp input_file.cpp
  mapped_file.cpp npy.cpp numbers.cpp other_formats.cpp output_file.cpp permissions.cpp plain_words.cpp
  row_splitting.cpp sheet.cpp stop_words.cpp stored_indexes.cpp table.cpp text_file.cpp times.cpp whole_file.cpp
  word_vectors.cpp workbook.cpp xml_records.cpp)
