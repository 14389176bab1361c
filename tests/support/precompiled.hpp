// What most tests include. It has none of our own headers, so a change to those does not make it stale.
#pragma once

#include "support/catch.hpp"

#include <fmt/format.h>
#include <glm/gtc/quaternion.hpp>
#include <tl/expected.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <thread>
#include <vector>
