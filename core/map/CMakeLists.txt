carl_sources(carl_core groups.cpp layout.cpp map.cpp map_page.cpp neighbours.cpp regions.cpp repulsion.cpp)

# The server's map has the same body, styles and scripts.
set(CARL_MAP_PAGE ${CMAKE_CURRENT_SOURCE_DIR}/page CACHE INTERNAL "")
set(scripts model.js colours.js view.js gestures.js panel.js main.js)
list(TRANSFORM scripts PREPEND ${CARL_MAP_PAGE}/)
set(CARL_MAP_SCRIPTS ${scripts} CACHE INTERNAL "")

# The exported page becomes one string in the binary.
carl_read_files(style page/theme.css page/map.css)
carl_read_files(body page/body.html)
carl_read_files(script page/exported_source.js ${CARL_MAP_SCRIPTS})
carl_read_files(page page/exported.html)
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT map_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
set_property(SOURCE map_page.cpp TARGET_DIRECTORY carl_core
  PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
