# jsprof_generate_layout(SPECIFICATION OUTPUT FORK) writes the layout of QuickJS's private structures
# to OUTPUT, and sets FORK to the name of the engine's file in lib/Profiler/QuickJS/Forks.
function(jsprof_generate_layout specification output fork)
  set(generator ${PROJECT_SOURCE_DIR}/cmake/generate_layout.py)
  # GNU's, whatever the toolchain: it reads the objects of any CPU, and LLVM's does not print DWARF.
  find_program(JSPROF_READELF NAMES readelf greadelf NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  set(generate ${Python3_EXECUTABLE} ${generator} ${JSPROF_READELF})

  if(JSPROF_QUICKJS_TARGET)
    jsprof_add_layout_probe(${JSPROF_QUICKJS_TARGET} folder)
    set(object $<TARGET_OBJECTS:ProfilerLayoutProbe>)
    add_custom_command(OUTPUT ${output}
      COMMAND ${generate} ${object} ${specification} ${output}
      COMMAND ${CMAKE_COMMAND} -E touch ${output}
      DEPENDS ProfilerLayoutProbe ${object} ${generator} ${specification} VERBATIM)
  else()
    set(folder ${QuickJS_INCLUDE_DIR})
    execute_process(COMMAND ${generate} ${QuickJS_LIBRARY} ${specification} ${output}
      RESULT_VARIABLE failed ERROR_VARIABLE reason)
    if(failed)
      message(FATAL_ERROR "${reason}If your project compiles QuickJS, name its target in "
        "JSPROF_QUICKJS_TARGET instead: that needs no debug information.")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
      ${generator} ${specification} ${QuickJS_LIBRARY})
  endif()

  file(STRINGS ${folder}/quickjs.h is_ng REGEX "define QJS_VERSION_MAJOR")
  if(is_ng)
    set(${fork} NG PARENT_SCOPE)
  else()
    set(${fork} Bellard PARENT_SCOPE)
  endif()
endfunction()

# Compiles the quickjs.c of a project's own target a second time, with the same definitions and
# options, only to read its DWARF. Sets FOLDER to that file's folder.
function(jsprof_add_layout_probe target folder)
  get_target_property(aliased ${target} ALIASED_TARGET)
  if(aliased)
    set(target ${aliased})
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(base ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  set(source ${sources})
  list(FILTER source INCLUDE REGEX "(^|/)quickjs\\.c$")
  if(NOT source)
    message(FATAL_ERROR "JSPROF_QUICKJS_TARGET is ${target}, which does not compile quickjs.c. Name "
      "the target that does or, for a QuickJS that is built already, set QuickJS_ROOT instead.")
  endif()
  if(NOT type STREQUAL "STATIC_LIBRARY")
    message(FATAL_ERROR "JSPROF_QUICKJS_TARGET is ${target}, of type ${type}. Make it a STATIC "
      "library: the profiler has the linker wrap the calls into it.")
  endif()
  cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY ${base})
  cmake_path(GET source PARENT_PATH parent)
  set(${folder} ${parent} PARENT_SCOPE)

  add_library(ProfilerLayoutProbe OBJECT ${source})
  foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    get_source_file_property(own ${source} TARGET_DIRECTORY ${target} ${property})
    set_property(TARGET ProfilerLayoutProbe PROPERTY ${property}
      $<TARGET_PROPERTY:${target},${property}> $<$<BOOL:${own}>:${own}>)
  endforeach()
  get_directory_property(flags DIRECTORY ${base} DEFINITION CMAKE_C_FLAGS)
  set_target_properties(ProfilerLayoutProbe PROPERTIES COMPILE_FLAGS "${flags}")
  set_source_files_properties(${source} PROPERTIES
    COMPILE_OPTIONS "-O0;-g;-gno-split-dwarf;-fno-lto;-w")

  # Link-time optimisation would join the host's calls to the engine before the linker wraps them.
  # QuickJS is one file, so it loses none of its own inlining.
  set_property(SOURCE ${source} TARGET_DIRECTORY ${target} APPEND PROPERTY
    COMPILE_OPTIONS -fno-lto -fasynchronous-unwind-tables)
  target_include_directories(ProfilerEngine SYSTEM INTERFACE ${parent})
endfunction()
