# For projects that use CMake. rung::rung is the library; rung::host adds files and threads.
cmake_minimum_required(VERSION 3.16)
project(rung VERSION 0.1.0 LANGUAGES CXX)

if(CMAKE_SYSTEM_NAME MATCHES "^Generic")
  set(has_system OFF)
else()
  set(has_system ON)
endif()
option(RUNG_HOST "Build rung::host, which needs an operating system" ${has_system})

if(NOT TARGET Eigen3::Eigen)
  find_package(Eigen3 REQUIRED NO_MODULE)
endif()

include(GNUInstallDirs)
file(GLOB sources CONFIGURE_DEPENDS src/*/*.cpp)
file(GLOB host_sources CONFIGURE_DEPENDS src/host/*.cpp src/lab/*/*.cpp)
list(REMOVE_ITEM sources ${host_sources})

add_library(rung ${sources})
add_library(rung::rung ALIAS rung)
target_compile_features(rung PUBLIC cxx_std_17)
target_include_directories(rung PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(rung PUBLIC Eigen3::Eigen)
target_compile_options(rung PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-math-errno>)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
  # Unoptimised Eigen is a hundred times slower.
  target_compile_options(rung PRIVATE -O2)
endif()
set(targets rung)

if(RUNG_HOST)
  find_package(Threads REQUIRED)
  add_library(rung_host ${host_sources})
  add_library(rung::host ALIAS rung_host)
  target_link_libraries(rung_host PUBLIC rung Threads::Threads)
  list(APPEND targets rung_host)
endif()

install(TARGETS ${targets})
install(DIRECTORY include/rung TYPE INCLUDE)
install(FILES tools/packaging/rungConfig.cmake tools/packaging/rungConfigVersion.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/rung)
