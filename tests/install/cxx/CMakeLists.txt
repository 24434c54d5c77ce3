# A C++ host of the installed sward::json.
cmake_minimum_required(VERSION 4.4)
project(host LANGUAGES CXX)

find_package(sward ${VERSION} EXACT REQUIRED COMPONENTS json)
add_executable(host host.cpp)
target_link_libraries(host PRIVATE sward::json)
