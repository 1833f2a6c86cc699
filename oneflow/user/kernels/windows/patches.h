// Moves elements between images and the matrix that has a column for each window, known as im2col
// and col2im.
#ifndef ONEFLOW_USER_KERNELS_WINDOWS_PATCHES_H_
#define ONEFLOW_USER_KERNELS_WINDOWS_PATCHES_H_

#include "oneflow/core/common/maybe.h"
#include "oneflow/core/device/device.h"
#include "oneflow/core/device/kernel_assert.h"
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

// On a GPU, a position is an element of the matrix.
template <typename T>
struct GatherPatchElement {
  OF_HOST_DEVICE void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t width = patches.columns.count();
    const int64_t place = position % patches.area();
    const int64_t image = position / patches.area() % patches.count;
    const int64_t tap = position / patches.area() / patches.count;
    const WindowAxis& y = patches.y;
    const WindowAxis& x = patches.x;
    const int64_t row = y.InputOf(patches.rows.begin + place / width, tap / x.taps % y.taps);
    const int64_t column = x.InputOf(patches.columns.begin + place % width, tap % x.taps);
    const bool is_inside = 0 <= row && row < y.length && 0 <= column && column < x.length;
    patches.matrix[position] =
        is_inside ? patches.PlaneOf(image, tap / x.taps / y.taps)[row * x.length + column] : T{0};
  }

  Patches<T> patches;
};

// On a GPU, a position is an element of the images, within the rectangle that the windows cover.
template <typename T>
struct AddPatchElements {
  // Returns which of `outputs` reads `input` at this tap, counting from the first of them, or -1.
  OF_HOST_DEVICE static int64_t Reader(const WindowAxis& axis, IndexRange outputs, int64_t input,
                                       int64_t tap) {
    const int64_t distance = input - axis.InputOf(outputs.begin, tap);
    const int64_t reader = distance / axis.stride;
    return distance >= 0 && distance % axis.stride == 0 && reader < outputs.count() ? reader : -1;
  }

  OF_HOST_DEVICE void operator()(int64_t position, KernelContext /*context*/) const {
    const int64_t column = columns.begin + position % columns.count();
    const int64_t row = rows.begin + position / columns.count() % rows.count();
    const int64_t plane = position / columns.count() / rows.count();
    const int64_t image = plane / patches.channels;
    const int64_t channel = plane % patches.channels;
    T total = 0;
    for (int64_t ky = 0; ky < patches.y.taps; ++ky) {
      const int64_t down = Reader(patches.y, patches.rows, row, ky);
      for (int64_t kx = 0; down >= 0 && kx < patches.x.taps; ++kx) {
        const int64_t across = Reader(patches.x, patches.columns, column, kx);
        if (across >= 0)
          total += patches.TapOf(image, channel, ky, kx)[down * patches.columns.count() + across];
      }
    }
    patches.PlaneOf(image, channel)[row * patches.x.length + column] += total;
  }

  Patches<T> patches;
  IndexRange rows;
  IndexRange columns;
};

}  // namespace oneflow::kernels::detail

#endif  // ONEFLOW_USER_KERNELS_WINDOWS_PATCHES_H_
