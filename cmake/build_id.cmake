# Script mode. Writes ${OUT}, which defines build_id() as a digest of the sources under ${ROOT}.
file(GLOB_RECURSE files RELATIVE "${ROOT}" "${ROOT}/*.h" "${ROOT}/*.cpp")
set(digests "")
foreach(path IN LISTS files)
  file(SHA256 "${ROOT}/${path}" digest)
  string(APPEND digests "${digest}")
endforeach()
string(SHA256 id "${digests}")
file(WRITE "${OUT}" "#include \"base/build_id.h\"
std::string_view warpscope::build_id() { return \"warpscope build ${id}\"; }
")
