// Declares the structs and constants of the DLPack 1.x ABI.

#ifndef PYTHON_BINDING_INTEROP_DLPACK_ABI_H_
#define PYTHON_BINDING_INTEROP_DLPACK_ABI_H_

#include <cstdint>

namespace oneflow::python::dlpack {

inline constexpr uint32_t kMajorVersion = 1;

enum DeviceType : int32_t { kCpu = 1, kCuda = 2, kCudaHost = 3, kCudaManaged = 13 };
enum TypeCode : uint8_t { kInt = 0, kUInt = 1, kFloat = 2, kBfloat = 4, kComplex = 5, kBool = 6 };

inline constexpr uint64_t kReadOnly = 1;
inline constexpr uint64_t kIsCopied = 2;

// This is DLPack's DLTensor.
struct Array {
  void* data;
  int32_t device_type;
  int32_t device_index;
  int32_t ndim;
  uint8_t code;
  uint8_t bits;
  uint16_t lanes;
  int64_t* shape;
  int64_t* strides;  // Strides count elements. Null means that the array is contiguous.
  uint64_t byte_offset;
};

// This is DLPack's DLManagedTensor. A consumer renames the capsule from kName to kUsedName.
struct Unversioned {
  static constexpr const char* kName = "dltensor";
  static constexpr const char* kUsedName = "used_dltensor";

  Array array;
  void* context;
  void (*deleter)(Unversioned*);
};

// This is DLPack's DLManagedTensorVersioned.
struct Versioned {
  static constexpr const char* kName = "dltensor_versioned";
  static constexpr const char* kUsedName = "used_dltensor_versioned";

  uint32_t major;
  uint32_t minor;
  void* context;
  void (*deleter)(Versioned*);
  uint64_t flags;
  Array array;
};

}  // namespace oneflow::python::dlpack

#endif  // PYTHON_BINDING_INTEROP_DLPACK_ABI_H_
