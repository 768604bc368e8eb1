/* Stands in for a header of which a device has nothing. A program that only includes it runs on
   the device. One that uses it fails to compile or link, and so runs natively. */
#include <clc/types.h>
