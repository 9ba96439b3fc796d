carl_add_tests(eval classes_test.cpp experiments_test.cpp learning_test.cpp tasks_test.cpp)
carl_add_test(eval_real COMMAND carl_test_eval [real])
target_link_libraries(carl_test_eval PRIVATE carl_evaluation)
set_tests_properties(eval_real PROPERTIES COST 1000) # by far the longest, so it starts first
