cmake_minimum_required(VERSION 3.18...3.31)
project(redouble LANGUAGES CXX)

option(REDOUBLE_WERROR "Treat the compiler's warnings as errors" OFF)
option(REDOUBLE_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

function(warn_of_faults target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3)
  else()
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wconversion)
  endif()
  if(REDOUBLE_WERROR)
    target_compile_options(${target} PRIVATE $<IF:$<CXX_COMPILER_ID:MSVC>,/WX,-Werror>)
  endif()
endfunction()

if(REDOUBLE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # With the sanitizers, more optimisation takes longer to compile than it saves in the tests.
  add_compile_options(-O1)
  add_link_options(-fsanitize=address,undefined)
endif()

set(weights "${CMAKE_CURRENT_SOURCE_DIR}/native/solver/lead_weights.bin")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${weights}")
file(READ "${weights}" bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${bytes}")
file(CONFIGURE OUTPUT lead_weights.inc CONTENT "${bytes}")

add_library(solver STATIC
  native/common/bits.cpp
  native/common/platform.cpp
  native/solver/position.cpp
  native/solver/search.cpp
  native/solver/search_avx2.cpp
  native/solver/search_portable.cpp
  native/solver/solver.cpp
  native/solver/transposition_table.cpp
)
target_include_directories(solver PUBLIC native PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
warn_of_faults(solver)

add_library(core STATIC EXCLUDE_FROM_ALL
  native/bidding/kernels.cpp
  native/bidding/rule_graph.cpp
  native/bidding/shown_hands.cpp
  native/bidding/situation.cpp
  native/generator/alias_table.cpp
  native/generator/evaluation.cpp
  native/generator/sampler.cpp
  native/generator/seat_dealers.cpp
  native/pbn/played_cards.cpp
  native/pbn/tags.cpp
  native/reading/hand_scores.cpp
  native/single_dummy/cashing.cpp
  native/single_dummy/course.cpp
  native/single_dummy/layout_stream.cpp
  native/single_dummy/line_graph.cpp
  native/single_dummy/move_ordering.cpp
  native/single_dummy/play_state.cpp
  native/single_dummy/play_view.cpp
  native/single_dummy/playouts.cpp
  native/single_dummy/search.cpp
  native/suit/choices.cpp
  native/suit/solver.cpp
  native/suit/target.cpp
  native/tcl/api.cpp
  native/tcl/dealing.cpp
  native/tcl/deck.cpp
  native/tcl/evaluators.cpp
  native/tcl/hands.cpp
  native/tcl/holding.cpp
  native/tcl/notation.cpp
  native/tcl/session.cpp
  native/tcl/stacking.cpp
  native/tcl/statistics.cpp
  native/tcl/string_boxes.cpp
)
# The single-dummy files share their headers, so as one they compile in half the time.
set_target_properties(core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
file(GLOB single_dummy_sources native/single_dummy/*.cpp)
set_source_files_properties(${single_dummy_sources} PROPERTIES UNITY_GROUP single_dummy)
target_link_libraries(core PUBLIC solver)
set_target_properties(solver core
  PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
)
# That optimisation keeps GCC from vectorising the networks' loops, which then take five times as long.
target_compile_options(core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-loop-unroll-and-jam>)
warn_of_faults(core)

# pip builds the Python module. CMake by itself builds the tool that fits the weights.
if(SKBUILD)
  find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(nanobind CONFIG REQUIRED)
  nanobind_add_module(_native NB_STATIC NOMINSIZE NB_SUPPRESS_WARNINGS
    native/bindings/bidding.cpp
    native/bindings/generator.cpp
    native/bindings/module.cpp
    native/bindings/pbn.cpp
    native/bindings/reading.cpp
    native/bindings/single_dummy.cpp
    native/bindings/solver.cpp
    native/bindings/suit.cpp
    native/bindings/tcl.cpp
  )
  # As one unit, so that nanobind's headers are compiled once.
  set_target_properties(_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(_native PRIVATE core)
  warn_of_faults(_native)
  install(TARGETS _native LIBRARY DESTINATION redouble)
  # For the web app.
  install(DIRECTORY examples DESTINATION redouble FILES_MATCHING PATTERN "*.dl" PATTERN "*.pbn")
else()
  find_package(Threads REQUIRED)
  add_executable(lead_training
    tools/lead_training/collect.cpp
    tools/lead_training/fit.cpp
    tools/lead_training/main.cpp
  )
  target_link_libraries(lead_training PRIVATE solver Threads::Threads)
  target_compile_options(lead_training PRIVATE -march=native -ffast-math -fno-finite-math-only)
  warn_of_faults(lead_training)
endif()
