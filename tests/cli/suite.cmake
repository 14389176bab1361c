if(TARGET mdlrt AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME test_cli COMMAND Python3::Interpreter ${CMAKE_CURRENT_LIST_DIR}/test_cli.py)
    set_tests_properties(test_cli PROPERTIES TIMEOUT 300 ENVIRONMENT
        "MDLRT=$<TARGET_FILE:mdlrt>;SAMPLES=${PROJECT_BINARY_DIR}/share/mdlrt/samples")
endif()
