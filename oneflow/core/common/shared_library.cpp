#include "oneflow/core/common/shared_library.h"

#include <dlfcn.h>

#include "oneflow/core/common/host_language.h"

namespace oneflow {

Maybe<SharedLibrary> SharedLibrary::Open(const std::string& name, void* (*load)(const char*, int)) {
  if (void* const loaded = dlopen(name.c_str(), RTLD_NOW | RTLD_NOLOAD))
    return SharedLibrary(loaded);
  std::vector<std::string> files = JUST(Host().find_library(name));
  files.push_back(name);
  std::string reasons;
  for (const std::string& file : files) {
    if (void* const handle = (load != nullptr ? load : dlopen)(file.c_str(), RTLD_NOW | RTLD_LOCAL))
      return SharedLibrary(handle);
    absl::StrAppend(&reasons, reasons.empty() ? "" : "; ", dlerror());
  }
  RETURN_ERROR() << reasons;
}

Maybe<void*> SharedLibrary::Find(const std::string& symbol) const {
  void* const address = dlsym(handle_, symbol.c_str());
  CHECK_NOTNULL_OR_RETURN(address) << "the library is too old: it has no function " << symbol;
  return address;
}

}  // namespace oneflow
