# warpscope_layer(FOLDER [USES layer...] [LINKS library...])
#
# One static library for a folder of src/, less the folders in it that were declared as layers before it. Its files may
# include only its own headers and those of the layers that it uses, directly or through them. Anything else fails the
# build. What it links stays private, so only a layer that links cuda_headers can find NVIDIA's headers.
function(warpscope_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LINKS")
  string(MAKE_C_IDENTIFIER "warpscope_${folder}" target)

  file(GLOB_RECURSE files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/${folder}/*.h" "${PROJECT_SOURCE_DIR}/src/${folder}/*.cpp")
  get_property(taken GLOBAL PROPERTY WARPSCOPE_FILES_IN_LAYERS)
  list(REMOVE_ITEM files ${taken})
  set_property(GLOBAL APPEND PROPERTY WARPSCOPE_FILES_IN_LAYERS ${files})

  set(sources ${files})
  list(FILTER sources EXCLUDE REGEX "(\\.h|/main\\.cpp|/entry\\.cpp)$")
  add_library(${target} STATIC ${sources})
  target_link_libraries(${target} PUBLIC warpscope_settings PRIVATE ${layer_LINKS})

  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} REUSE_FROM precompiled_headers)
  endif()
  set(visible ${files})
  foreach(used IN LISTS layer_USES)
    string(MAKE_C_IDENTIFIER "warpscope_${used}" used_target)
    target_link_libraries(${target} PUBLIC ${used_target})
    get_target_property(theirs ${used_target} WARPSCOPE_VISIBLE_HEADERS)
    list(APPEND visible ${theirs})
  endforeach()
  list(FILTER visible INCLUDE REGEX "\\.h$")
  list(REMOVE_DUPLICATES visible)
  set_target_properties(${target} PROPERTIES WARPSCOPE_VISIBLE_HEADERS "${visible}")

  set(checked "${PROJECT_BINARY_DIR}/generated/${target}.includes")
  add_custom_command(
    OUTPUT "${checked}"
    COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}/src" "-DFILES=${files}" "-DVISIBLE=${visible}"
            -P "${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake"
    COMMAND ${CMAKE_COMMAND} -E touch "${checked}"
    DEPENDS ${files} "${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake"
    COMMENT "Checking the includes of src/${folder}"
    VERBATIM)
  target_sources(${target} PRIVATE "${checked}")
endfunction()
