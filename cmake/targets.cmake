# Adds every folder under `parent` that has a CMakeLists.txt. A second argument ends the name of each
# build folder, which leaves the plain name free for a program.
function(stowage_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    add_subdirectory(${folder} ${parent}/${name}${ARGN})
  endforeach()
endfunction()

function(stowage_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wno-sign-conversion
                         -Wno-missing-field-initializers $<$<BOOL:${STOWAGE_WERROR}>:-Werror>)
endfunction()

# Makes the current folder the library stowage::<name>. Its private headers are reached as
# "<name>/file.h" through a link that only its dependents have on their include path, so an
# include that points up the layers does not compile.
function(stowage_layer name)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(FILTER sources EXCLUDE REGEX "/main\\.cc$")
  add_library(stowage_${name} STATIC ${sources})
  add_library(stowage::${name} ALIAS stowage_${name})
  set_target_properties(stowage_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY STOWAGE_LAYERS stowage_${name})

  set(headers ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${headers}/${name} SYMBOLIC)
  target_include_directories(stowage_${name} PUBLIC
    $<BUILD_INTERFACE:${headers}>
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_features(stowage_${name} PUBLIC cxx_std_20)
  target_link_libraries(stowage_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  stowage_warnings(stowage_${name})
endfunction()

# Makes the current folder's sources a GoogleTest program, labelled `unit`, `e2e` or `alluxio`. CTest
# runs programs side by side, so they share no port or folder. One that exits with 77 is skipped.
#   SHARDS      How many processes its tests are dealt to, as <name>.1 and so on.
#   COST        Roughly the seconds that each takes. The longest start first.
#   PROCESSORS  Its share of scripts/test's jobs: 1 if it mostly waits, 2 if it keeps a core busy.
function(stowage_test name label)
  cmake_parse_arguments(ARG "" "TIMEOUT;SHARDS;COST;PROCESSORS" "LINKS;DEPENDS" ${ARGN})
  foreach(default TIMEOUT=1800 SHARDS=1 COST=10 PROCESSORS=1)
    string(REGEX MATCH "(.*)=(.*)" default ${default})
    if(NOT DEFINED ARG_${CMAKE_MATCH_1})
      set(ARG_${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
    endif()
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE ${ARG_LINKS} test_support GTest::gmock_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  stowage_warnings(${name})
  if(ARG_DEPENDS)
    add_dependencies(${name} ${ARG_DEPENDS})
  endif()
  add_dependencies(${label}_tests ${name})
  foreach(shard RANGE 1 ${ARG_SHARDS})
    set(test ${name})
    set(environment "")
    if(ARG_SHARDS GREATER 1)
      set(test ${name}.${shard})
      math(EXPR index "${shard} - 1")
      set(environment GTEST_TOTAL_SHARDS=${ARG_SHARDS} GTEST_SHARD_INDEX=${index})
    endif()
    add_test(NAME ${test} COMMAND ${name})
    set_tests_properties(${test} PROPERTIES LABELS ${label} TIMEOUT ${ARG_TIMEOUT} COST ${ARG_COST}
                         PROCESSORS ${ARG_PROCESSORS} ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
  endforeach()
endfunction()
