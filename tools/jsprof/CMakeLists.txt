add_executable(jsprof
  Diagnostics.cpp
  Main.cpp
)
target_compile_definitions(jsprof PRIVATE JSPROF_VERSION="${PROJECT_VERSION}")
target_link_libraries(jsprof PRIVATE
  CLI11::CLI11
  LLVM::Support
  Profiler::FlameGraph
  Profiler::Model
  Profiler::Reports
)
