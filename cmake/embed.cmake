# Script mode. Writes ${OUT}/${NAME}.cpp, whose function embedded::${NAME}() returns the files in ${FILES}.
string(REPLACE "," ";" FILES "${FILES}")
set(arrays "")
set(entries "")
set(index 0)
foreach(path IN LISTS FILES)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  get_filename_component(name "${path}" NAME)
  string(APPEND arrays "alignas(16) const char k${index}[] = \"${escaped}\";\n")
  string(APPEND entries "{\"${name}\", {k${index}, sizeof k${index} - 1}},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUT}/${NAME}.cpp" "#include \"embedded/${NAME}.h\"
namespace {
${arrays}constexpr warpscope::embedded::File kFiles[] = {
${entries}};
}
std::span<const warpscope::embedded::File> warpscope::embedded::${NAME}() { return kFiles; }
")
