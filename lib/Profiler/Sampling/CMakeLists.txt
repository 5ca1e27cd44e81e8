if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "The sampler has no port to ${CMAKE_SYSTEM_NAME}: see lib/Profiler/Sampling/OS.h")
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(cpu X86_64)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(cpu AArch64)
else()
  message(FATAL_ERROR "The sampler has no port to ${CMAKE_SYSTEM_PROCESSOR}: see MachineState.h")
endif()

jsprof_add_library(Sampling
  SOURCES
    Chunk.cpp
    Clock.cpp
    Gate.cpp
    MachineState${cpu}.cpp
    OS${CMAKE_SYSTEM_NAME}.cpp
    Options.cpp
    ProcessProfiler.cpp
    Recorder.cpp
    Recording.cpp
    Registry.cpp
    Sampler.cpp
    SamplingProfiler.cpp
    Scripts.cpp
    StackBuilder.cpp
    ThreadMeter.cpp
  PUBLIC Profiler::Model Threads::Threads)
