jsprof_add_library(Inspector
  SOURCES Address.cpp CAPI.cpp DeviceProtocol.cpp Inspector.cpp Message.cpp MetroClient.cpp Network.cpp
    RemoteSession.cpp RemoteTarget.cpp ScrapeEndpoint.cpp ScriptCatalog.cpp Server.cpp Session.cpp
    SessionRecording.cpp Target.cpp
  PUBLIC Profiler::Sampling
  PRIVATE $<BUILD_INTERFACE:Boost::headers> LLVM::Support Profiler::Input Profiler::SourceMaps Profiler::Writers
    simdjson::simdjson Threads::Threads)
target_compile_definitions(ProfilerInspector PRIVATE JSPROF_VERSION="${PROJECT_VERSION}")
# Beast is slow to compile, and no time is spent in it that optimising further would save. GCC warns
# that ThreadSanitizer ignores Asio's fences, which only repeat what its locks do.
set_source_files_properties(Network.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<NOT:$<CONFIG:Debug>>:-O1>;-g0;$<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>")
