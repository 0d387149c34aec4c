// On a machine without NVIDIA's driver, the driver API answers as a driver that finds no GPU does.
#pragma once

namespace cuport::bridge {

void* function_without_driver(const char* name);

}  // namespace cuport::bridge
