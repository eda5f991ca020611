asctwin_layer(graph SHARED WITHOUT graph/runner ON asctwin_framework)

# Sessions. It calls nothing in the toolchain, but loads it, since that is what finds operators in packages.
file(GLOB runner_sources CONFIGURE_DEPENDS src/graph/runner/*.cpp)
add_library(ge_runner SHARED ${runner_sources})
target_link_libraries(ge_runner PRIVATE asctwin_graph asctwin_toolchain)
target_link_options(ge_runner PRIVATE LINKER:-z,defs LINKER:--no-as-needed)
install(TARGETS ge_runner DESTINATION ${ASCTWIN_HOME}/lib64)
# The command links every program with it.
add_dependencies(asctwin_cli ge_runner)

asctwin_library_names("libasctwin_graph.so libnnopbase.so" graph graph_base ge_common ge_compiler ge_executor)
