stowage_layer(codegen
  PUBLIC stowage::client
  PRIVATE absl::strings fmt::fmt PkgConfig::re2)

# Compiles the files under templates/ into the program, as {path, text} pairs.
file(GLOB_RECURSE templates CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/templates
     templates/*.in)
set(entries "")
foreach(template IN LISTS templates)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS templates/${template})
  file(READ templates/${template} text)
  string(REGEX REPLACE "\\.in$" "" path ${template})
  string(APPEND entries "{\"${path}\", R\"template(${text})template\"},\n")
endforeach()
file(CONFIGURE OUTPUT templates.inc CONTENT "@entries@" @ONLY)
target_include_directories(stowage_codegen PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# Likewise the SDK's generated headers, from which `generate` and `new` learn what the SDK has.
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/stowage/generated/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(entries "")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX REPLACE "\n *///[^\n]*" "" text "${text}")
  string(APPEND entries "R\"header(${text})header\",\n")
endforeach()
file(CONFIGURE OUTPUT sdk_headers.inc CONTENT "@entries@" @ONLY)
