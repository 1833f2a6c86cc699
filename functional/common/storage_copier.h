// Copies tensors so that those which share memory still share it, as copy.deepcopy needs.
#ifndef FUNCTIONAL_COMMON_STORAGE_COPIER_H_
#define FUNCTIONAL_COMMON_STORAGE_COPIER_H_

#include <map>
#include <memory>

#include "oneflow/core/global/state.h"

namespace oneflow::functional {

class StorageCopier {
 public:
  // Returns a tensor with the same strides and offset, on a copy of the whole storage. Each storage
  // is copied only once. The result has no autograd state.
  Maybe<Tensor> Copy(const Tensor& tensor);

 private:
  struct CopiedStorage {
    Tensor original;  // It keeps the key from being reused.
    Tensor copy;
  };

  Maybe<Tensor> CopyLocal(const Tensor& tensor);

  std::map<const Storage*, CopiedStorage> storages_;
  std::map<std::shared_ptr<global::Contents>, std::shared_ptr<global::Contents>> contents_;
};

}  // namespace oneflow::functional

#endif  // FUNCTIONAL_COMMON_STORAGE_COPIER_H_
