find_package(GTest REQUIRED)

add_library(TestSupport STATIC ProfileTesting.cpp)
target_include_directories(TestSupport PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(TestSupport PUBLIC Profiler::Model GTest::gmock_main)

# jsprof_add_unittest(NAME SOURCES ... LIBRARIES ...) builds NAMETests, as one translation unit:
# GoogleTest's headers are most of the cost of compiling a test.
function(jsprof_add_unittest name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name}Tests ${arg_SOURCES})
  set_target_properties(${name}Tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unittests)
  target_compile_options(${name}Tests PRIVATE -O0)
  target_link_libraries(${name}Tests PRIVATE TestSupport ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name}Tests --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()

add_subdirectory(Model)
add_subdirectory(Analysis)
add_subdirectory(Reports)
add_subdirectory(Support)
add_subdirectory(Writers)
add_subdirectory(Readers)
add_subdirectory(Inspector)
add_subdirectory(SourceMaps)
add_subdirectory(QuickJS)
add_subdirectory(Sampling)
