# A user's project, which gets rung in the way that WAY names.
cmake_minimum_required(VERSION 3.16)
project(consumer CXX)

if(WAY STREQUAL "subdirectory")
  add_subdirectory(${FROM} _deps/rung-build)
elseif(WAY STREQUAL "fetch")
  include(FetchContent)
  FetchContent_Declare(rung GIT_REPOSITORY ${FROM} GIT_TAG main)
  FetchContent_MakeAvailable(rung)
else()
  find_package(rung 0.1 REQUIRED)
endif()

add_executable(main_job meta_train.cpp)
target_link_libraries(main_job PRIVATE rung::host)

# The libraries must also fit into a shared object, such as a plugin.
add_library(plugin MODULE meta_train.cpp)
target_link_libraries(plugin PRIVATE rung::host)
