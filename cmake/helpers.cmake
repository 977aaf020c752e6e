# Makes the files available to the target as embedded::<name>(), declared in "embedded/<name>.h".
function(warpscope_embed target name)
  set(folder "${PROJECT_BINARY_DIR}/generated/embedded")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/embedded.h.in" "${folder}/${name}.h")
  string(REPLACE ";" "," files "${ARGN}")
  add_custom_command(
    OUTPUT "${folder}/${name}.cpp"
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DOUT=${folder} -DFILES=${files} -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${ARGN} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    VERBATIM)
  target_sources(${target} PRIVATE "${folder}/${name}.cpp")
  set_source_files_properties("${folder}/${name}.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Runs nvcc on one file. CMake's own CUDA language would tie the whole build to nvcc's choice of host compiler.
function(warpscope_nvcc output source)
  get_filename_component(folder "${output}" DIRECTORY)
  string(MAKE_C_IDENTIFIER "${output}" stem)
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${CMAKE_COMMAND} -E make_directory "${folder}"
    COMMAND "${WARPSCOPE_NVCC}" -std=c++17 -O3 -MD -MF "${PROJECT_BINARY_DIR}/${stem}.d" "${source}" ${ARGN} -o "${output}"
    DEPENDS "${source}"
    DEPFILE "${PROJECT_BINARY_DIR}/${stem}.d"
    VERBATIM)
endfunction()

# Embeds the kernels of a file for every GPU family, with PTX for those to come.
function(warpscope_embed_kernels target name source)
  set(fatbin "${PROJECT_BINARY_DIR}/generated/${name}.fatbin")
  if(WARPSCOPE_KERNEL_NVCC)
    set(WARPSCOPE_NVCC "${WARPSCOPE_KERNEL_NVCC}")
  endif()
  warpscope_nvcc("${fatbin}" "${source}" -fatbin ${ARGN} -gencode=arch=compute_75,code=[sm_75,compute_75]
                 -gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_90a,code=sm_90a
                 -gencode=arch=compute_100,code=sm_100 -gencode=arch=compute_120,code=sm_120)
  warpscope_embed(${target} ${name} "${fatbin}")
endfunction()

# A CUDA program to profile, as the target program_<name>.
function(warpscope_program source)
  cmake_path(GET source STEM name)
  warpscope_nvcc("${PROJECT_BINARY_DIR}/programs/${name}" "${PROJECT_SOURCE_DIR}/${source}" -lineinfo ${ARGN})
  add_custom_target(program_${name} DEPENDS "${PROJECT_BINARY_DIR}/programs/${name}")
endfunction()

# Gives the target the definition of build_id(), which changes with any source file.
function(warpscope_build_id target)
  set(output "${PROJECT_BINARY_DIR}/generated/build_id.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/src/*.h" "${PROJECT_SOURCE_DIR}/src/*.cpp")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}/src" "-DOUT=${output}" -P "${PROJECT_SOURCE_DIR}/cmake/build_id.cmake"
    DEPENDS ${sources}
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
  set_source_files_properties("${output}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
