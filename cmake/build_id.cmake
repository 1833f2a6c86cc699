# A script. It writes OUTPUT: the version, and a hash of all that an extension is compiled from.

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/oneflow/*.in ${ROOT}/oneflow/*.h ${ROOT}/oneflow/*.cuh ${ROOT}/functional/*.h ${ROOT}/python/binding/*.h
  ${ROOT}/functional/codegen/*.py ${ROOT}/functional/codegen/*.j2 ${ROOT}/yaml/*.yaml)
set(hashes "${SETTINGS}")
foreach(file IN LISTS files)
  file(SHA256 ${ROOT}/${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 12 hash)
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "${VERSION} ${hash}\n")
