jsprof_add_library(SourceMaps
  SOURCES
    Assignment.cpp Chain.cpp Discovery.cpp Evidence.cpp Fit.cpp FunctionMap.cpp Library.cpp
    MapLink.cpp Mappings.cpp Outline.cpp Rewrite.cpp ScriptMapper.cpp SourceMap.cpp
    Symbolicator.cpp Syntax.cpp Text.cpp Tokens.cpp Urls.cpp
  PUBLIC Profiler::Model
  PRIVATE Profiler::Input Profiler::Support LLVM::Support simdjson::simdjson)
