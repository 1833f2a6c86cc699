#include "functional/common/storage_copier.h"

#include "oneflow/user/kernels/copy/copy.h"

namespace oneflow::functional {

Maybe<Tensor> StorageCopier::CopyLocal(const Tensor& tensor) {
  const Storage& storage = tensor.storage();
  auto found = storages_.find(&storage);
  if (found == storages_.end()) {
    const int64_t size = storage.end() - storage.begin();
    const Tensor original =
        JUST(tensor.View({size}, {1}, DType::kUInt8, storage.begin() - tensor.data()));
    // Borrowed memory may start anywhere, and a view of any dtype must stay aligned in the copy.
    const auto padding =
        static_cast<int64_t>(reinterpret_cast<uintptr_t>(storage.begin()) % alignof(double));
    const Tensor copy = JUST(JUST(Tensor::Empty({padding + size}, DType::kUInt8, tensor.device()))
                                 .View({size}, {1}, padding));
    JUST(kernels::Copy(original, copy));
    found = storages_.emplace(&storage, CopiedStorage{original, copy}).first;
  }
  const Tensor& bytes = found->second.copy;
  const Tensor first = tensor.numel() > 0
                           ? JUST(bytes.View({}, {}, tensor.data() - storage.begin()))
                           : JUST(bytes.View({bytes.numel() > 0 ? 1 : 0}, {1},
                                             bytes.storage().begin() - bytes.data()));
  return first.View(tensor.shape(), tensor.strides(), tensor.dtype());
}

Maybe<Tensor> StorageCopier::Copy(const Tensor& tensor) {
  if (!tensor.is_global()) return CopyLocal(tensor);
  // A new storage has version 0. What was out of date must not match that.
  const auto rebased = [now = tensor.storage().version()](uint64_t version) {
    return version - now;
  };
  global::State state = tensor.global();
  state.piece = JUST(CopyLocal(state.piece));
  if (const std::shared_ptr<global::Mirror> mirror = state.mirror) {
    const Tensor source = JUST(Copy(mirror->source));
    state.mirror = std::make_shared<global::Mirror>(source, JUST(CopyLocal(mirror->whole)),
                                                    rebased(mirror->version), mirror->slices);
  }
  std::shared_ptr<global::Contents>& contents = contents_[state.contents];
  if (contents == nullptr) {
    contents = std::make_shared<global::Contents>(*state.contents);
    contents->wide_version = rebased(contents->wide_version);
  }
  state.contents = contents;
  return global::MakeTensor(tensor.shape(), std::move(state));
}

}  // namespace oneflow::functional
