/* Stands in front of the OpenCL loader, and calls every device a GPU. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

enum { CL_DEVICE_TYPE = 0x1000, CL_DEVICE_TYPE_GPU = 1 << 2 };

typedef int32_t GetDeviceInfo(void *, uint32_t, size_t, void *, size_t *);

int32_t clGetDeviceInfo(void *device, uint32_t name, size_t size, void *value, size_t *size_out) {
    GetDeviceInfo *real = (GetDeviceInfo *)dlsym(RTLD_NEXT, "clGetDeviceInfo");
    int32_t status = real(device, name, size, value, size_out);
    if (name == CL_DEVICE_TYPE && value)
        *(uint64_t *)value = CL_DEVICE_TYPE_GPU;
    return status;
}
