// In an object file of its own, so that a fuzz target's main() takes its place.
#define CATCH_CONFIG_MAIN
#include "support/catch.hpp"
