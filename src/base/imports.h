#pragma once

#include <cstddef>
#include <string_view>

namespace warpscope {

// Makes the loaded binaries whose paths contain `binary` call `replacement` in place of a function that they import.
// Returns how many imports it has changed. Other threads may be making such calls meanwhile.
std::size_t redirect_imports(std::string_view binary, std::string_view function, void* replacement);

}  // namespace warpscope
