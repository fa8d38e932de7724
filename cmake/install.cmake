# Installs the program (component Runtime) and the CMake package Stowage (component Development).
include(CMakePackageConfigHelpers)

install(TARGETS stowage COMPONENT Runtime)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Stowage)
get_property(layers GLOBAL PROPERTY STOWAGE_LAYERS)
install(TARGETS ${layers} EXPORT StowageTargets COMPONENT Development)
install(EXPORT StowageTargets NAMESPACE stowage:: DESTINATION ${package} COMPONENT Development)
install(DIRECTORY include/stowage TYPE INCLUDE COMPONENT Development)

# Source that builds with one release builds with every later one.
write_basic_package_version_file(StowageConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/StowageConfig.cmake cmake/dependencies.cmake
              ${PROJECT_BINARY_DIR}/StowageConfigVersion.cmake
        DESTINATION ${package} COMPONENT Development)
