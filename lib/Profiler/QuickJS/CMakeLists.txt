set(generator ${PROJECT_SOURCE_DIR}/cmake/generate_layout.py)
execute_process(
  COMMAND ${Python3_EXECUTABLE} ${generator} ${CMAKE_READELF} ${QuickJS_LIBRARY}
          ${CMAKE_CURRENT_SOURCE_DIR}/Layout.txt ${CMAKE_CURRENT_BINARY_DIR}/Layout.inc
  RESULT_VARIABLE failed ERROR_VARIABLE reason)
if(failed)
  message(FATAL_ERROR "${reason}")
endif()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${generator} ${QuickJS_LIBRARY} Layout.txt EntryPoints.cpp)

jsprof_add_library(QuickJS
  SOURCES
    AsyncTasks.cpp
    Builtins.cpp
    CAPI.cpp
    Calibration.cpp
    ClassHooks.cpp
    CodeRange.cpp
    Context.cpp
    ContextLabels.cpp
    Contexts.cpp
    DevMenu.cpp
    EntryPoints.cpp
    EnvironmentOutput.cpp
    FunctionCapture.cpp
    FunctionTable.cpp
    LeafPosition.cpp
    ObjectReader.cpp
    PositionTable.cpp
    QuickJSEngine.cpp
    Task.cpp
    Walker.cpp
  PUBLIC Profiler::Sampling Profiler::Writers QuickJS::QuickJS)

# What the library's own code, and its tests, need to see QuickJS's internals.
add_library(QuickJSInternals INTERFACE)
target_include_directories(QuickJSInternals INTERFACE
  ${PROJECT_SOURCE_DIR}/lib/Profiler ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(ProfilerQuickJS PRIVATE $<BUILD_INTERFACE:QuickJSInternals>)

# Whatever links the library has its calls of the engine's entry points wrapped.
file(STRINGS EntryPoints.cpp wrapped REGEX "^(WRAP|ENTRY|CONVERSION)\\(")
list(TRANSFORM wrapped REPLACE "^[^,]*, (JS_[A-Za-z0-9]+),.*" "LINKER:--wrap=\\1")
target_link_options(ProfilerQuickJS INTERFACE ${wrapped})
