find_program(LIT NAMES lit lit.py HINTS ${LLVM_INSTALL_PREFIX}/build/utils/lit REQUIRED)
find_program(FILECHECK FileCheck HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
cmake_path(GET FILECHECK PARENT_PATH llvm_tools)
configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_test(NAME lit COMMAND Python3::Interpreter ${LIT} --succinct --verbose ${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(lit PROPERTIES TIMEOUT 1200)
