cmake_minimum_required(VERSION 3.16)
project(adapter CXX)

# Debian and Ubuntu call it nlohmann-json3-dev. Homebrew and vcpkg call it nlohmann-json.
find_package(nlohmann_json 3.7 REQUIRED)

add_executable(adapter adapter.cpp)
target_compile_features(adapter PRIVATE cxx_std_17)
# The expression keeps it out of a folder named Release, which some generators would add.
set_target_properties(adapter PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_BINARY_DIR}>")

# Add your library here.
target_link_libraries(adapter PRIVATE nlohmann_json::nlohmann_json)
