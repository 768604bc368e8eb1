#include <clc/native.h>
