cmake_minimum_required(VERSION 3.18...3.31)
project(redouble LANGUAGES CXX)

option(REDOUBLE_WERROR "Treat the compiler's warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_native NB_STATIC NOMINSIZE NB_SUPPRESS_WARNINGS
  native/alias.cpp
  native/bits.cpp
  native/evaluation.cpp
  native/module.cpp
  native/platform.cpp
  native/sampler.cpp
  native/seat_dealers.cpp
  native/solver/cache.cpp
  native/solver/position.cpp
  native/solver/search_avx2.cpp
  native/solver/search_portable.cpp
  native/solver/solver.cpp
)

if(MSVC)
  target_compile_options(_native PRIVATE /W3)
else()
  target_compile_options(_native PRIVATE -Wall -Wextra -Wpedantic -Wconversion)
endif()
if(REDOUBLE_WERROR)
  target_compile_options(_native PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/WX,-Werror>)
endif()

install(TARGETS _native LIBRARY DESTINATION redouble)
