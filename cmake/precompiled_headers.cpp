// CMake needs a source file for the target that holds the precompiled headers.
