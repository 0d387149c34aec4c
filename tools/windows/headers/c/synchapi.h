#pragma once

#include_next <synchapi.h>

#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 0x2
