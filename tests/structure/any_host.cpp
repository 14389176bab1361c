// A host with no exceptions and no RTTI, which has included <windows.h> before us. That this compiles is the test.
#include "third_party_headers.hpp"

#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far

#include "public_headers.hpp"

#if !MDLRT_VERSION_AT_LEAST(0, 2) || MDLRT_VERSION_AT_LEAST(MDLRT_VERSION_MAJOR, MDLRT_VERSION_MINOR + 1)
#error "The version macros disagree"
#endif

bool is_of_a_known_format(mdlrt::Instance& instance) {
    const mdlrt::Instance& unchanged = instance;
    const mdlrt::Model& model = *instance.model();
    return (instance.as<mdlrt::odyssey::Controls>() != nullptr && model.as<mdlrt::odyssey::Model>() != nullptr) ||
           (unchanged.as<mdlrt::source::Controls>() != nullptr && model.as<mdlrt::source::Model>() != nullptr);
}
