# The page is one file, so its modules become one script: in this order, without their imports.
set(modules format.js calls.js views.js colours.js chart.js panels.js main.js)

function(read_page_file name variable)
  set(path ${CMAKE_CURRENT_SOURCE_DIR}/page/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

set(SCRIPT "")
foreach(module IN LISTS modules)
  read_page_file(${module} text)
  string(REGEX REPLACE "import {[^}]*} from '[^']*';\n" "" text "${text}")
  string(APPEND SCRIPT "${text}")
endforeach()
read_page_file(style.css STYLE)
read_page_file(index.html page)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT Page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)

jsprof_add_library(FlameGraph
  SOURCES AnyFormat.cpp FlameGraph.cpp
  PUBLIC Profiler::Analysis Profiler::Writers
  PRIVATE LLVM::Support Profiler::Support)
target_include_directories(ProfilerFlameGraph PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
