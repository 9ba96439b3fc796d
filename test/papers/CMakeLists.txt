carl_add_tests(papers formats_test.cpp bibliography_test.cpp)
carl_add_test(papers_real COMMAND carl_test_papers [real])
