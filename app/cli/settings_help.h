#pragma once

#include <string>

namespace vitrine {

/// Every preset with its defaults, then what each setting does.
std::string settingsHelp();

} // namespace vitrine
