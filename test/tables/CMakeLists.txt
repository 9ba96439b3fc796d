carl_add_tests(tables cells_test.cpp network_test.cpp)
carl_add_test(tables_real COMMAND carl_test_tables [real])
