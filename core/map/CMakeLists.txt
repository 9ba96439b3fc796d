carl_sources(carl_core groups.cpp layout.cpp map.cpp map_page.cpp neighbours.cpp regions.cpp repulsion.cpp)

# The page's files become one string in the binary.
set(scripts model.js colours.js view.js gestures.js panel.js main.js)
foreach(file map.html map.css ${scripts})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${file})
  file(READ page/${file} text_of_${file})
endforeach()
set(style "${text_of_map.css}")
set(script "")
foreach(file ${scripts})
  string(APPEND script "${text_of_${file}}")
endforeach()
string(CONFIGURE "${text_of_map.html}" page @ONLY)
file(CONFIGURE OUTPUT map_page.inc CONTENT "R\"page(@page@)page\"\n" @ONLY)
set_property(SOURCE map_page.cpp TARGET_DIRECTORY carl_core
  PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
