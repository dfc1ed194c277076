# find_package(rung) gives rung::rung, and rung::host if that was installed. It finds them from its
# own place, so the installed tree can be moved.
include(CMakeFindDependencyMacro)
find_dependency(Eigen3 NO_MODULE)
if(TARGET rung::rung)
  return()
endif()

get_filename_component(rung_libraries "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
find_path(rung_INCLUDE_DIR rung/rung.h REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
  PATHS "${rung_libraries}/../include" "${rung_libraries}/../../include")
find_library(rung_LIBRARY NAMES librung.a rung PATHS "${rung_libraries}" REQUIRED NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)
find_library(rung_HOST_LIBRARY rung_host PATHS "${rung_libraries}" NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH)

add_library(rung::rung UNKNOWN IMPORTED)
set_target_properties(rung::rung PROPERTIES
  IMPORTED_LOCATION "${rung_LIBRARY}"
  IMPORTED_LINK_INTERFACE_LANGUAGES CXX
  INTERFACE_INCLUDE_DIRECTORIES "${rung_INCLUDE_DIR}"
  INTERFACE_COMPILE_FEATURES cxx_std_17
  INTERFACE_LINK_LIBRARIES Eigen3::Eigen)

if(rung_HOST_LIBRARY)
  find_dependency(Threads)
  add_library(rung::host UNKNOWN IMPORTED)
  set_target_properties(rung::host PROPERTIES
    IMPORTED_LOCATION "${rung_HOST_LIBRARY}"
    INTERFACE_LINK_LIBRARIES "rung::rung;Threads::Threads")
endif()
