include(QuickJSLayout)
jsprof_generate_layout(${CMAKE_CURRENT_SOURCE_DIR}/Layout.txt ${CMAKE_CURRENT_BINARY_DIR}/Layout.inc fork)

jsprof_add_library(QuickJS
  SOURCES
    AsyncTasks.cpp Builtins.cpp CAPI.cpp Calibration.cpp ClassHooks.cpp CodeRange.cpp Context.cpp
    ContextLabels.cpp Contexts.cpp DevMenu.cpp EntryPoints.cpp EnvironmentOutput.cpp
    Forks/${fork}.cpp FunctionCapture.cpp FunctionTable.cpp HostCallbacks.cpp LeafPosition.cpp
    ObjectReader.cpp PositionTable.cpp QuickJSEngine.cpp Task.cpp Walker.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/Layout.inc
  PUBLIC Profiler::Sampling Profiler::Writers QuickJS::QuickJS)

# What the library's own code, and its tests, need to see QuickJS's internals.
add_library(ProfilerQuickJSInternals INTERFACE)
target_include_directories(ProfilerQuickJSInternals INTERFACE
  ${PROJECT_SOURCE_DIR}/lib/Profiler ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ProfilerQuickJS PRIVATE $<BUILD_INTERFACE:ProfilerQuickJSInternals>)

# Whatever links the library has its calls of the engine's entry points wrapped.
foreach(file EntryPoints.cpp Forks/${fork}.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(STRINGS ${file} wrapped REGEX "^[A-Z]+\\([^,]*, JS_")
  list(TRANSFORM wrapped REPLACE "^[^,]*, (JS_[A-Za-z0-9]+),.*" "LINKER:--wrap=\\1")
  target_link_options(ProfilerQuickJS INTERFACE ${wrapped})
endforeach()
