// Moves elements between images and the matrix that has a column for each window, known as im2col
// and col2im.
#ifndef ONEFLOW_USER_KERNELS_WINDOWS_PATCHES_H_
#define ONEFLOW_USER_KERNELS_WINDOWS_PATCHES_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/device.h"
#include "oneflow/core/device/kernel_assert.h"
#include "oneflow/user/kernels/iteration/division.h"
#include "oneflow/user/kernels/windows/window.h"

namespace oneflow::kernels::detail {

// The windows of a rectangle of outputs, in each of some images.
template <typename T>
struct Patches {
  OF_HOST_DEVICE int64_t area() const { return rows.count() * columns.count(); }
  OF_HOST_DEVICE T* PlaneOf(int64_t image, int64_t channel) const {
    return images + (image * channels + channel) * y.length * x.length;
  }
  // Returns the area() elements that one tap reads from one plane.
  OF_HOST_DEVICE T* TapOf(int64_t image, int64_t channel, int64_t ky, int64_t kx) const {
    return matrix + (((channel * y.taps + ky) * x.taps + kx) * count + image) * area();
  }

  T* images;  // [count, channels, y.length, x.length]
  T* matrix;  // [channels, y.taps, x.taps, count, rows, columns]
  int64_t count;
  int64_t channels;
  WindowAxis y;
  WindowAxis x;
  IndexRange rows;
  IndexRange columns;
};

// Fills the matrix from the images.
template <typename T>
Maybe<void> GatherPatches(Device device, const Patches<T>& patches);
// Adds each element of the matrix to the element of an image that it stands for, in a fixed order.
template <typename T>
Maybe<void> AddPatches(Device device, const Patches<T>& patches);

// On a GPU, a position is one window of one plane.
template <typename T>
struct GatherPatchElement {
  OF_HOST_DEVICE void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t across = width.TakeRemainder(position);
    const int64_t down = height.TakeRemainder(position);
    const int64_t image = images.TakeRemainder(position);
    const WindowAxis& y = patches.y;
    const WindowAxis& x = patches.x;
    const T* __restrict__ const plane = patches.PlaneOf(image, position);
    T* __restrict__ tap = patches.TapOf(image, position, 0, 0) + down * width.value + across;
    const int64_t step = patches.count * patches.area();
    for (int64_t ky = 0; ky < y.taps; ++ky) {
      const int64_t row = y.InputOf(patches.rows.begin + down, ky);
      for (int64_t kx = 0; kx < x.taps; ++kx, tap += step) {
        const int64_t column = x.InputOf(patches.columns.begin + across, kx);
        const bool is_inside = 0 <= row && row < y.length && 0 <= column && column < x.length;
        *tap = is_inside ? plane[row * x.length + column] : T{0};
      }
    }
  }

  Patches<T> patches;
  Divisor width = Divisor::Of(patches.columns.count());
  Divisor height = Divisor::Of(patches.rows.count());
  Divisor images = Divisor::Of(patches.count);
};

// On a GPU, a position is an element of the images, within the rectangle that the windows cover.
template <typename T>
struct AddPatchElements {
  // Returns which of `outputs` reads `input` at this tap, counting from the first of them, or -1.
  OF_HOST_DEVICE static int64_t Reader(const WindowAxis& axis, const Divisor& stride,
                                       IndexRange outputs, int64_t input, int64_t tap) {
    int64_t reader = input - axis.InputOf(outputs.begin, tap);
    if (reader < 0 || (stride.value > 1 && stride.TakeRemainder(reader) != 0)) return -1;
    return reader < outputs.count() ? reader : -1;
  }

  OF_HOST_DEVICE void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t column = columns.begin + width.TakeRemainder(position);
    const int64_t row = rows.begin + height.TakeRemainder(position);
    const int64_t channel = channels.TakeRemainder(position);
    const int64_t image = position;
    T total = 0;
    for (int64_t ky = 0; ky < patches.y.taps; ++ky) {
      const int64_t down = Reader(patches.y, y_stride, patches.rows, row, ky);
      for (int64_t kx = 0; down >= 0 && kx < patches.x.taps; ++kx) {
        const int64_t across = Reader(patches.x, x_stride, patches.columns, column, kx);
        if (across >= 0)
          total += patches.TapOf(image, channel, ky, kx)[down * patches.columns.count() + across];
      }
    }
    patches.PlaneOf(image, channel)[row * patches.x.length + column] += total;
  }

  Patches<T> patches;
  IndexRange rows;
  IndexRange columns;
  Divisor width = Divisor::Of(columns.count());
  Divisor height = Divisor::Of(rows.count());
  Divisor channels = Divisor::Of(patches.channels);
  Divisor y_stride = Divisor::Of(patches.y.stride);
  Divisor x_stride = Divisor::Of(patches.x.stride);
};

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_WINDOWS_PATCHES_H_
