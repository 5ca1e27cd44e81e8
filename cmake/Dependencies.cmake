# Finds the third-party libraries. The recorder needs only the first group.

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(QuickJS REQUIRED)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_writer.hpp REQUIRED)
add_library(protozero::protozero INTERFACE IMPORTED)
target_include_directories(protozero::protozero INTERFACE ${PROTOZERO_INCLUDE_DIR})

if(NOT JSPROF_BUILD_TOOLS)
  return()
endif()

find_package(simdjson REQUIRED)
# In unoptimised builds these checks abort on JSON that is nested more than 1,024 deep.
target_compile_definitions(simdjson::simdjson INTERFACE SIMDJSON_DEVELOPMENT_CHECKS=0)
find_package(CLI11 REQUIRED)
find_package(Boost 1.74 REQUIRED)

# Debian keeps each LLVM under its own prefix. LLVM_DIR picks one.
file(GLOB llvm_prefixes /usr/lib/llvm-1[4-9])
find_package(LLVM REQUIRED CONFIG HINTS ${llvm_prefixes})
# The static Support library alone: loading all of libLLVM would add to every start of the command.
add_library(LLVM::Support INTERFACE IMPORTED)
target_include_directories(LLVM::Support INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(LLVM::Support INTERFACE LLVMSupport)
add_link_options(LINKER:--as-needed)
