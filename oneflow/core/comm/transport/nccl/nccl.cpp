#include "oneflow/core/comm/transport/nccl/nccl.h"

#include "oneflow/core/comm/transport/nccl/communicator.h"

namespace oneflow::comm {
namespace {

// A complex sum is that of twice as many real numbers.
struct Elements {
  explicit Elements(const Nccl::Reduction& reduction)
      : count(reduction.count * (IsComplex(reduction.dtype) ? 2 : 1)),
        type(TypeOf(RealDType(reduction.dtype))),
        op(OpOf(reduction.op)) {}

  static nccl::DataType TypeOf(DType dtype) {
    switch (dtype) {
      case DType::kUInt8: return nccl::kUInt8;
      case DType::kInt8: return nccl::kInt8;
      case DType::kInt32: return nccl::kInt32;
      case DType::kInt64: return nccl::kInt64;
      case DType::kFloat32: return nccl::kFloat32;
      default: return nccl::kFloat64;
    }
  }

  static nccl::Op OpOf(ReduceOp op) {
    switch (op) {
      case ReduceOp::kSum: return nccl::kSum;
      case ReduceOp::kProduct: return nccl::kProduct;
      case ReduceOp::kMax: return nccl::kMax;
      case ReduceOp::kMin: return nccl::kMin;
      default: return nccl::kAverage;
    }
  }

  size_t count;
  nccl::DataType type;
  nccl::Op op;
};

class NcclOnDevice final : public Nccl {
 public:
  explicit NcclOnDevice(Communicator& communicator)
      : communicator_(communicator), library_(communicator.library()) {}

  ~NcclOnDevice() override { communicator_.Close(aborts_); }
  void AbortOnClose() override { aborts_ = true; }

  Maybe<void> Reduce(Call& call, const Reduction& reduction, std::optional<int> root) override {
    const Elements of(reduction);
    return LaunchOne(call, [&](nccl::Comm comm, cudaStream_t stream) {
      return root.has_value() ? library_.Reduce(reduction.input, reduction.output, of.count,
                                                of.type, of.op, *root, comm, stream)
                              : library_.AllReduce(reduction.input, reduction.output, of.count,
                                                   of.type, of.op, comm, stream);
    });
  }

  Maybe<void> ReduceScatter(Call& call, const Reduction& reduction) override {
    const Elements of(reduction);
    return LaunchOne(call, [&](nccl::Comm comm, cudaStream_t stream) {
      return library_.ReduceScatter(reduction.input, reduction.output, of.count, of.type, of.op,
                                    comm, stream);
    });
  }

  Maybe<void> Broadcast(Call& call, Piece piece, int root) override {
    return LaunchOne(call, [&](nccl::Comm comm, cudaStream_t stream) {
      return library_.Broadcast(piece.data, piece.data, piece.size, nccl::kUInt8, root, comm,
                                stream);
    });
  }

  Maybe<void> AllGather(Call& call, Piece input, std::byte* output) override {
    return LaunchOne(call, [&](nccl::Comm comm, cudaStream_t stream) {
      return library_.AllGather(input.data, output, input.size, nccl::kUInt8, comm, stream);
    });
  }

  Maybe<void> Exchange(Call& call, const Round& round) override {
    return communicator_.Launch(call, [&](nccl::Comm comm, cudaStream_t stream) -> Maybe<void> {
      for (int member = 0; member < call.size(); ++member) {
        const Piece out = round.sends[member];
        const Piece in = round.receives[member];
        if (out.size > 0)
          CHECK_NCCL_OR_RETURN(
              library_, library_.Send(out.data, out.size, nccl::kUInt8, member, comm, stream));
        if (in.size > 0)
          CHECK_NCCL_OR_RETURN(library_,
                               library_.Recv(in.data, in.size, nccl::kUInt8, member, comm, stream));
      }
      return Ok();
    });
  }

 private:
  Maybe<void> LaunchOne(Call& call,
                        absl::FunctionRef<nccl::Result(nccl::Comm, cudaStream_t)> issue) {
    return communicator_.Launch(call, [&](nccl::Comm comm, cudaStream_t stream) -> Maybe<void> {
      CHECK_NCCL_OR_RETURN(library_, issue(comm, stream));
      return Ok();
    });
  }

  Communicator& communicator_;
  const NcclLibrary& library_;
  bool aborts_ = false;
};

}  // namespace

Maybe<std::unique_ptr<Nccl>> ConnectNccl(Call& call, int device) {
  Communicator* const communicator = JUST(Communicator::Connect(call, device));
  return std::unique_ptr<Nccl>(new NcclOnDevice(*communicator));
}

}  // namespace oneflow::comm
