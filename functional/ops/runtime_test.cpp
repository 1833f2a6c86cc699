#include "functional/testing/functor_test.h"
#include "oneflow/core/common/config.h"

namespace oneflow::functional {
namespace {

OF_FUNCTOR_TEST_SUITE(RuntimeTest);

TEST_P(RuntimeTest, TheThreadCountStaysInItsRange) {
  const int64_t before = GetNumThreads().value();
  for (const int count : {1, 1024}) {
    EXPECT_THAT(SetNumThreads(count), Succeeds());
    EXPECT_EQ(GetNumThreads().value(), count);
  }
  EXPECT_THAT(SetNumThreads(before), Succeeds());
  for (const int count : {0, 1025}) {
    EXPECT_THAT(SetNumThreads(count), Raises(ErrorKind::kRuntime, "must be in [1, 1024]")
                                          .From({"SetNumThreads", "SetNumThreads"})
                                          .Blaming({"count"}));
  }
  EXPECT_EQ(GetNumThreads().value(), before);
}

TEST_P(RuntimeTest, TheExactModeLosesNoTermOfASum) {
  const Tensor x = Make({5}, {0x1p100, 1, 0x1p-100, -0x1p100, -1});
  EXPECT_FALSE(SwapExactReductions(true).value());
  EXPECT_TRUE(IsExactReductionsEnabled().value());
  EXPECT_THAT(ReduceSum(x), Gives({}, {0x1p-100}));
  EXPECT_TRUE(SwapExactReductions(false).value());
  EXPECT_FALSE(IsExactReductionsEnabled().value());
}

TEST_P(RuntimeTest, OnlyAListedSimdTargetCanBeChosen) {
  const std::vector<std::string> targets = SimdTargets().value();
  ASSERT_FALSE(targets.empty());
  // The best, which is the default, comes last.
  for (auto target = targets.rbegin(); target != targets.rend(); ++target) {
    EXPECT_THAT(SetSimdTarget(*target), Succeeds());
    EXPECT_THAT(ReduceSum(Iota({100})), Gives({}, {4950}));
  }
  EXPECT_THAT(SetSimdTarget("abacus"), Raises(ErrorKind::kValue, "but got 'abacus'")
                                           .From({"SetSimdTarget", "SetSimdTarget"})
                                           .Blaming({"name"}));
}

TEST_P(RuntimeTest, TheGpuOpsWorkOnlyIfThereIsAGpu) {
  EXPECT_THAT(CudaEmptyCache(), Succeeds());
  if (CudaIsEmulated().value() || CudaDeviceCount().IsOk()) {
    EXPECT_GE(CudaDeviceCount().value(), 1);
    EXPECT_EQ(CudaCurrentDevice().value(), 0);
    EXPECT_THAT(CudaSynchronize(std::nullopt), Succeeds());
    return;
  }
  const Raises error = Raises(ErrorKind::kRuntime, "CUDA is not available").Blaming({});
  EXPECT_THAT(CudaDeviceCount(), error.From({"DeviceCount", "CudaDeviceCount"}));
  EXPECT_THAT(CudaCurrentDevice(), error.From({"DeviceCount", "CudaCurrentDevice"}));
  EXPECT_THAT(CudaChooseDevice(Device::Cuda(0).value()),
              error.From({"DeviceCount", "CudaChooseDevice"}));
  EXPECT_THAT(CudaSynchronize(std::nullopt), error);
  EXPECT_THAT(CudaMemoryUse(std::nullopt), error);
  EXPECT_THAT(CudaResetPeakMemoryUse(std::nullopt), error);
}

TEST_P(RuntimeTest, TheGpuOpsRejectTheCpu) {
  const Device cpu = Device::Cpu();
  const Raises error(ErrorKind::kValue, "expected a CUDA device, but got cpu");
  EXPECT_THAT(CudaSynchronize(cpu),
              error.From({"CudaIndex", "CudaSynchronize"}).Blaming({"device"}));
  EXPECT_THAT(CudaChooseDevice(cpu),
              error.From({"CudaIndex", "CudaChooseDevice"}).Blaming({"device"}));
  EXPECT_THAT(CudaMemoryUse(cpu), error.From({"CudaIndex", "CudaMemoryUse"}).Blaming({"device"}));
  EXPECT_THAT(CudaResetPeakMemoryUse(cpu),
              error.From({"CudaIndex", "CudaResetPeakMemoryUse"}).Blaming({"device"}));
}

TEST_P(RuntimeTest, ChoosingADeviceReturnsThePreviousChoice) {
  const std::optional<int> before = ChosenGpu();
  EXPECT_EQ(CudaChooseDevice(std::nullopt).value(), before.value_or(-1));
  if (device().is_cuda()) {
    const int64_t count = CudaDeviceCount().value();
    EXPECT_EQ(CudaChooseDevice(Device::Cuda(count - 1).value()).value(), -1);
    EXPECT_THAT(CudaChooseDevice(Device::Cuda(count).value()),
                Raises(ErrorKind::kRuntime, "there is no device cuda:")
                    .From({"CudaChooseDevice"})
                    .Blaming({"device"}));
    EXPECT_EQ(CudaCurrentDevice().value(), count - 1);
    EXPECT_EQ(CudaChooseDevice(std::nullopt).value(), count - 1);
  }
  ChooseGpu(before);
}

TEST_P(RuntimeTest, OnlyATensorOnAGpuIsUsedOnStreams) {
  const Tensor x = Iota({2});
  if (device().is_cuda()) {
    EXPECT_THAT(CudaUseOnAnyStream(x), Succeeds());
    EXPECT_THAT(x, Gives({2}, {0, 1}));
  } else {
    EXPECT_THAT(CudaUseOnAnyStream(x), Raises(ErrorKind::kRuntime, "only a tensor on a GPU")
                                           .From({"CudaUseOnAnyStream"})
                                           .Blaming({"input"}));
  }
}

TEST_P(RuntimeTest, ThePeakOfGpuMemoryLastsUntilItIsReset) {
  if (device().is_cpu()) return;
  constexpr int64_t kBytes = 1 << 20;
  EXPECT_THAT(CudaSynchronize(device()), Succeeds());
  const int64_t before = CudaMemoryUse(device()).value()[0];
  {
    const Tensor x = Empty({kBytes}, DType::kUInt8, device()).value();
    EXPECT_GE(CudaMemoryUse(device()).value()[0], before + kBytes);
  }
  EXPECT_THAT(CudaSynchronize(device()), Succeeds());
  EXPECT_GE(CudaMemoryUse(device()).value()[1], before + kBytes);
  EXPECT_THAT(CudaResetPeakMemoryUse(device()), Succeeds());
  EXPECT_LT(CudaMemoryUse(device()).value()[1], before + kBytes);
}

TEST_P(RuntimeTest, NcclLoadsOnlyInABuildWithCuda) {
  const Maybe<void> loaded = LoadNccl();
  if (!kWithCuda) {
    EXPECT_THAT(loaded,
                Raises(ErrorKind::kRuntime, "built without CUDA").From({"LoadNccl"}).Blaming({}));
  } else if (CudaIsEmulated().value()) {
    EXPECT_THAT(loaded, Succeeds());
  } else if (!loaded.IsOk()) {
    // The machine need not have the library.
    EXPECT_THAT(loaded, Raises(ErrorKind::kRuntime, "nccl").Blaming({}));
  }
}

TEST_P(RuntimeTest, DeferringPutsOffOnlyTheChecksOfAGpu) {
  const Tensor x = Iota({2});
  const Tensor index = Make({1}, {2}, DType::kInt64);
  const Raises error(ErrorKind::kIndex, "index 2 is out of bounds");
  EXPECT_THAT(BeginDeferring(), Succeeds());
  const Maybe<Tensor> taken = GetItem(x, {index});
  const Maybe<void> ended = EndDeferring();
  if (device().is_cuda()) {
    EXPECT_THAT(taken, Succeeds());
    EXPECT_THAT(ended, error);
  } else {
    EXPECT_THAT(taken, error);
    EXPECT_THAT(ended, Succeeds());
  }
}

TEST_P(RuntimeTest, DeferringEndsOnlyAsOftenAsItHasBegun) {
  EXPECT_THAT(BeginDeferring(), Succeeds());
  EXPECT_THAT(BeginDeferring(), Succeeds());
  EXPECT_THAT(EndDeferring(), Succeeds());
  EXPECT_THAT(EndDeferring(), Succeeds());
  EXPECT_THAT(EndDeferring(), Raises(ErrorKind::kRuntime, "not deferring its checks")
                                  .From({"EndDeferringChecks"})
                                  .Blaming({}));
}

TEST(DefaultDTypeTest, AppliesToFactoriesAndMustBeFloatingPoint) {
  ASSERT_TRUE(SetDefaultDType(DType::kFloat64).IsOk());
  EXPECT_EQ(Zeros({1}).value().dtype(), DType::kFloat64);
  EXPECT_THAT(SetDefaultDType(DType::kInt64), Raises(ErrorKind::kType, "floating-point"));
  EXPECT_EQ(DefaultDTypeName().value(), "float64");
  ASSERT_TRUE(SetDefaultDType(DType::kFloat32).IsOk());
}

}  // namespace
}  // namespace oneflow::functional
