# The libraries of the native build, for WebAssembly. Those that are only headers come from the
# system. The others are compiled from the system's source packages, which lie unpacked in SOURCES.
set(SOURCES "" CACHE PATH "A folder with libmd, libunistring, yaml-cpp and zlib")
set(PINNED "" CACHE PATH "A folder with the headers of Highway and fmt, in the versions that ./dev pins")

# The system's folder of headers would bring its C library along, so these are linked to one by one.
set(headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${headers})
foreach(name boost cereal nlohmann stb xxhash.h md5.h sha2.h
             unistring unictype.h unistr.h unitypes.h)
  file(CREATE_LINK /usr/include/${name} ${headers}/${name} SYMBOLIC)
endforeach()
foreach(name fmt hwy)
  file(CREATE_LINK ${PINNED}/${name} ${headers}/${name} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${headers} ${SOURCES}/yaml-cpp/include ${SOURCES}/zlib
  ${SOURCES}/zlib/contrib)
add_compile_definitions(FMT_HEADER_ONLY XXH_INLINE_ALL= HWY_COMPILE_ONLY_STATIC HWY_HEADER_ONLY
  YAML_CPP_STATIC_DEFINE)
# A newer xxHash would include it within extern "C", where its templates cannot stand.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:--include=emscripten/em_asm.h>")

file(GLOB yaml ${SOURCES}/yaml-cpp/src/*.cpp)
set(md md5.c sha2.c)
set(zlib adler32.c crc32.c deflate.c inffast.c inflate.c inftrees.c trees.c zutil.c
  contrib/minizip/ioapi.c contrib/minizip/unzip.c)
set(unistring unistr/u8-check.c unistr/u8-mbtouc-aux.c unistr/u16-uctomb-aux.c unistr/u8-uctomb-aux.c
  unistr/u8-uctomb.c unistr/u16-to-u8.c unistr/u32-to-u8.c unistr/u16-mbtoucr.c unictype/categ_of.c
  unictype/decdigit.c unictype/pr_bidi_control.c unictype/pr_dash.c unictype/pr_white_space.c)
list(TRANSFORM md PREPEND ${SOURCES}/libmd/src/)
list(TRANSFORM zlib PREPEND ${SOURCES}/zlib/)
list(TRANSFORM unistring PREPEND ${SOURCES}/libunistring/lib/)

# In place of what their configure scripts would write.
file(CONFIGURE OUTPUT configured/config.h CONTENT "#include <endian.h>\n#define HAVE_INLINE 1\n")
file(CONFIGURE OUTPUT configured/attribute.h CONTENT "#define FALLTHROUGH\n")
add_library(libraries STATIC ${yaml} ${md} ${zlib} ${unistring})
target_include_directories(libraries PRIVATE ${PROJECT_BINARY_DIR}/configured)
target_compile_options(libraries PRIVATE -Os -w)
