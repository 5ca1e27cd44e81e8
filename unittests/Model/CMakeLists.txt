jsprof_add_unittest(Model SOURCES ProfileTest.cpp TablesTest.cpp)
