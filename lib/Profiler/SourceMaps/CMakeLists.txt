jsprof_add_library(SourceMaps
  SOURCES Symbolicator.cpp
  PUBLIC Profiler::Model)
