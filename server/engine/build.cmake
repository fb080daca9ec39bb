pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET
  expat yajl libpng libjpeg libturbojpeg libwebp libwebpdemux stb liblz4 libzstd zlib)
find_package(GIF REQUIRED)
target_link_libraries(isobake_engine PUBLIC PkgConfig::FORMATS GIF::GIF)

# ISA-L deflates much faster than zlib, but is not packaged for every architecture.
option(ISOBAKE_ISAL "Compress PNG files with ISA-L where it is installed" ON)
pkg_check_modules(ISAL IMPORTED_TARGET libisal)
if(ISOBAKE_ISAL AND ISAL_FOUND)
  target_link_libraries(isobake_engine PUBLIC PkgConfig::ISAL)
  set_source_files_properties(engine/codecs/deflate.c PROPERTIES COMPILE_DEFINITIONS HAVE_ISAL)
endif()

# A recent Expat deprecates two calls in favour of ones that older releases lack.
set_property(SOURCE engine/tiled/xml.c APPEND PROPERTY COMPILE_OPTIONS -Wno-deprecated-declarations)

# Otherwise the speed of these loops depends on where the linker happens to put them.
file(GLOB hot_sources engine/raster/kernels_*.c engine/raster/*painter.c)
set_source_files_properties(${hot_sources} PROPERTIES
  COMPILE_OPTIONS "-falign-functions=64;-falign-loops=32")
