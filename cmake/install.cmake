# Installs the program (component Runtime) and the CMake package Stowage (component Development).
include(CMakePackageConfigHelpers)

install(TARGETS stowage COMPONENT Runtime)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Stowage)
get_property(layers GLOBAL PROPERTY STOWAGE_LAYERS)
install(TARGETS ${layers} EXPORT StowageTargets COMPONENT Development)
install(TARGETS stowage_launcher EXPORT StowageTargets DESTINATION ${CMAKE_INSTALL_LIBEXECDIR}/stowage
        COMPONENT Development)
install(PROGRAMS scripts/setup DESTINATION ${CMAKE_INSTALL_DATADIR}/stowage COMPONENT Development)
install(EXPORT StowageTargets NAMESPACE stowage:: DESTINATION ${package} COMPONENT Development)
install(DIRECTORY include/stowage TYPE INCLUDE COMPONENT Development)

# Source that builds with one release builds with every later one.
write_basic_package_version_file(StowageConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/StowageConfig.cmake cmake/dependencies.cmake cmake/image.cmake cmake/image.sh
              ${PROJECT_BINARY_DIR}/StowageConfigVersion.cmake
        DESTINATION ${package} COMPONENT Development)
