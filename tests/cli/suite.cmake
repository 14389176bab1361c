if(TARGET mdlrt AND NOT CMAKE_CROSSCOMPILING)
    file(GLOB scripts CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/test_*.py)
    foreach(script IN LISTS scripts)
        cmake_path(GET script STEM name)
        add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_LIST_DIR})
        set_tests_properties(${name} PROPERTIES TIMEOUT 300 ENVIRONMENT
            "MDLRT=$<TARGET_FILE:mdlrt>;SAMPLES=${PROJECT_BINARY_DIR}/share/mdlrt/samples")
    endforeach()
endif()
