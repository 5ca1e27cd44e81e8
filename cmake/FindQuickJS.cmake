# Finds an installed QuickJS, of either fork, or a checkout that was built in place.
# QuickJS_ROOT names its folder. Defines QuickJS::QuickJS.

find_path(QuickJS_INCLUDE_DIR quickjs.h PATH_SUFFIXES quickjs)
find_library(QuickJS_LIBRARY NAMES libquickjs.a libqjs.a PATH_SUFFIXES quickjs)
find_program(QuickJS_EXECUTABLE qjs)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(QuickJS
  REQUIRED_VARS QuickJS_LIBRARY QuickJS_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Set QuickJS_ROOT to a build of QuickJS, or let utils/build install one.")

if(QuickJS_FOUND AND NOT TARGET QuickJS::QuickJS)
  cmake_path(GET QuickJS_INCLUDE_DIR PARENT_PATH QuickJS_include_parent)
  add_library(QuickJS::QuickJS STATIC IMPORTED GLOBAL)
  set_target_properties(QuickJS::QuickJS PROPERTIES
    IMPORTED_LOCATION ${QuickJS_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES "${QuickJS_INCLUDE_DIR};${QuickJS_include_parent}"
    INTERFACE_LINK_LIBRARIES "m;${CMAKE_DL_LIBS};Threads::Threads")
endif()
