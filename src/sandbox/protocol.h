#pragma once

#include <string_view>

// How the launcher starts the sandbox's program:
//
//     warpscope-sandbox FOLDER online|offline [COMMAND...]
//
// FOLDER is the one place where what the command writes is real. With no command it only checks that a sandbox can be
// made. All output, the command's and its own, goes to standard output. SIGTERM ends every process in the sandbox.
namespace warpscope::sandbox {

constexpr std::string_view kOnline = "online";
constexpr std::string_view kOffline = "offline";

// The command sees FOLDER/edited/a/b.py in place of the file /a/b.py.
constexpr std::string_view kEditedFiles = "edited";

// The exit status if no sandbox could be made. The command has then not been started.
constexpr int kCannotStart = 125;

}  // namespace warpscope::sandbox
