cmake_minimum_required(VERSION 3.25)
project(Stowage VERSION 0.3.0 LANGUAGES C CXX
        DESCRIPTION "Places Kubernetes pods on the fewest and cheapest nodes")

option(STOWAGE_DEVELOPER "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(STOWAGE_WERROR "Treat warnings as errors" OFF)
set(STOWAGE_SANITIZERS "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

include(GNUInstallDirs)
include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)
include(cmake/image.cmake)

# Inside another project, build only the layers that it links, each as one unit.
if(NOT PROJECT_IS_TOP_LEVEL)
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

stowage_add_subdirectories(src)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
  include(cmake/package.cmake)
endif()

if(STOWAGE_DEVELOPER)
  enable_testing()
  stowage_add_subdirectories(examples .dir)
  add_subdirectory(tests EXCLUDE_FROM_ALL)
  add_subdirectory(bench EXCLUDE_FROM_ALL)
endif()
