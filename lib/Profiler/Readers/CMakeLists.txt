jsprof_add_library(Readers
  SOURCES CallFrame.cpp CallTree.cpp ChromeTrace.cpp Collapsed.cpp CPUProfile.cpp Extension.cpp
    Functions.cpp HermesDump.cpp HermesNames.cpp Json.cpp JsonCursor.cpp Pprof.cpp PprofMessage.cpp
    Readers.cpp Timelines.cpp V8Tree.cpp
  PUBLIC Profiler::Input Profiler::Model
  PRIVATE LLVM::Support $<BUILD_INTERFACE:protozero::protozero> simdjson::simdjson)
