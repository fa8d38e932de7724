set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# With no build type CMake would not optimise, and a project that fetches Stowage may name none.
add_compile_options("$<$<CONFIG:>:-O2;-DNDEBUG>")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

  # Paths are made relative, so that a second checkout hits the first one's cache.
  find_program(STOWAGE_CCACHE ccache)
  if(STOWAGE_CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER
        env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${STOWAGE_CCACHE})
  endif()

  find_program(STOWAGE_MOLD mold)
  if(STOWAGE_MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
endif()

# Clang blames callers of std::stable_sort for a deprecated call inside libstdc++ 12.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  add_compile_options(-Wno-deprecated-declarations)
endif()

# GCC takes each source of a unity build for a header, and warns of its private types. GCC 12 also
# sees overlaps that are not there in string concatenation.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options(-Wno-subobject-linkage -Wno-restrict)
endif()

if(STOWAGE_SANITIZERS)
  add_compile_options(-fsanitize=${STOWAGE_SANITIZERS} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${STOWAGE_SANITIZERS})
endif()
