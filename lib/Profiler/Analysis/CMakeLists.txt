jsprof_add_library(Analysis
  SOURCES Filter.cpp Names.cpp Pattern.cpp
  PUBLIC Profiler::Model)
