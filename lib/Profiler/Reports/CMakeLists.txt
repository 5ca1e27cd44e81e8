jsprof_add_library(Reports
  SOURCES Terminal.cpp
  PUBLIC Profiler::Analysis
  PRIVATE LLVM::Support)
