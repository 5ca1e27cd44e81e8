find_package(benchmark REQUIRED)

add_executable(bench-host Host.cpp)
target_link_libraries(bench-host PRIVATE Profiler::JSModule ProfilerQuickJSInternals)

add_executable(bench-calls Calls.cpp)
target_link_libraries(bench-calls PRIVATE
  Profiler::QuickJS ProfilerQuickJSInternals benchmark::benchmark_main)

add_executable(bench-decode Decode.cpp)
target_include_directories(bench-decode PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(bench-decode PRIVATE Profiler::SourceMaps Profiler::Input)

# The same host with the recorder and without, for its size.
foreach(variant with without)
  add_executable(bench-size-${variant} Size.c)
  target_link_options(bench-size-${variant} PRIVATE -s)
endforeach()
target_link_libraries(bench-size-with PRIVATE Profiler::QuickJS)
target_compile_definitions(bench-size-with PRIVATE WITH_PROFILER)
target_link_libraries(bench-size-without PRIVATE QuickJS::QuickJS)
