add_library(carl_server STATIC http.cpp) # a unit of its own, as it alone needs Boost
carl_sources(carl_server access.cpp folder_watch.cpp messages.cpp pages.cpp routes.cpp served_model.cpp server.cpp)
target_compile_options(carl_server PRIVATE -O2)
target_compile_definitions(carl_server PRIVATE BOOST_BEAST_USE_STD_STRING_VIEW BOOST_ASIO_DISABLE_BOOST_DATE_TIME
  BOOST_ASIO_DISABLE_CO_AWAIT)
target_link_libraries(carl_server PUBLIC carl_requests PRIVATE beast::beast Threads::Threads)

# The pages become strings in the binary, each under its path.
set(pages "")
function(add_page path text)
  set(pages "${pages}{\"${path}\", R\"page(${text})page\"},\n" PARENT_SCOPE)
endfunction()

foreach(file api.js app.css charts.js dom.js icon.svg list.js main.js map.js marks.js node.js parts.js search.js
             topics.js)
  carl_read_files(text pages/${file})
  add_page(/${file} "${text}")
endforeach()
carl_read_files(text pages/index.html)
add_page(/ "${text}")
carl_read_files(text pages/openapi.json)
string(REPLACE "{{version}}" ${PROJECT_VERSION} text "${text}")
add_page(/api/openapi.json "${text}")

# The map is the exported one, in a frame. Only the source of its data and of its searches differs.
carl_read_files(text ${CARL_MAP_PAGE}/theme.css)
add_page(/theme.css "${text}")
carl_read_files(text ${CARL_MAP_PAGE}/map.css)
add_page(/map_frame.css "${text}")
carl_read_files(text pages/map_source.js ${CARL_MAP_SCRIPTS})
add_page(/map_frame.js "${text}")
carl_read_files(body ${CARL_MAP_PAGE}/body.html)
carl_read_files(text pages/map_frame.html)
string(CONFIGURE "${text}" text @ONLY)
add_page(/map_frame.html "${text}")

file(CONFIGURE OUTPUT pages.inc CONTENT "@pages@" @ONLY)
target_include_directories(carl_server PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
