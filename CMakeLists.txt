# For projects that use CMake. rung::rung is the library; rung::host adds files, threads and lab/.
cmake_minimum_required(VERSION 3.16)
project(rung VERSION 0.1.0 LANGUAGES CXX)

# A board's toolchain may give its system any name, such as Generic or PICO.
set(has_system OFF)
if(UNIX)
  set(has_system ON)
endif()
option(RUNG_HOST "Build rung::host, which needs a POSIX system" ${has_system})

# Eigen is only headers, so the build machine's copy serves a cross-compiler too.
set(RUNG_EIGEN_DIR "" CACHE PATH "The folder that holds Eigen/Core, if it is not found")
if(NOT TARGET Eigen3::Eigen AND NOT RUNG_EIGEN_DIR)
  find_package(Eigen3 QUIET NO_MODULE)
endif()
if(NOT TARGET Eigen3::Eigen)
  find_path(rung_eigen Eigen/Core HINTS ${RUNG_EIGEN_DIR}
    PATHS /usr/include /usr/local/include /opt/homebrew/include PATH_SUFFIXES eigen3 NO_CMAKE_FIND_ROOT_PATH)
  if(NOT rung_eigen)
    message(FATAL_ERROR "rung needs Eigen 3.4 or 5: install it, or set RUNG_EIGEN_DIR")
  endif()
  add_library(Eigen3::Eigen INTERFACE IMPORTED)
  target_include_directories(Eigen3::Eigen SYSTEM INTERFACE ${rung_eigen})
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
# Eigen's assertions would link printf, and cost time.
target_compile_definitions(rung PRIVATE $<$<NOT:$<CONFIG:Debug>>:NDEBUG>)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  target_compile_options(rung PRIVATE -fno-math-errno)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
    # Unoptimised Eigen is a hundred times slower.
    target_compile_options(rung PRIVATE -O2)
  endif()
  if(CMAKE_CROSSCOMPILING AND NOT has_system AND NOT WIN32)
    # A board links only what it uses, and no unwinder.
    target_compile_options(rung PRIVATE -fno-exceptions -ffunction-sections -fdata-sections)
    target_link_options(rung INTERFACE LINKER:--gc-sections)
  endif()
endif()
set(targets rung)

if(RUNG_HOST)
  find_package(Threads REQUIRED)
  add_library(rung_host ${host_sources})
  add_library(rung::host ALIAS rung_host)
  target_link_libraries(rung_host PUBLIC rung Threads::Threads)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "-O")
    target_compile_options(rung_host PRIVATE -O1)
  endif()
  list(APPEND targets rung_host)
endif()

# So that a ROS 2 plugin or a Python module can link them.
if(has_system)
  set_target_properties(${targets} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(rung PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endif()

install(TARGETS ${targets})
install(DIRECTORY include/rung TYPE INCLUDE)
install(FILES tools/packaging/rungConfig.cmake tools/packaging/rungConfigVersion.cmake
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/rung)
