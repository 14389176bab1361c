// Proves that the renderer links with no GL library: with no context it must refuse, and say so.
#include <mdlrt/render/renderer.hpp>

int main() {
    return mdlrt::Renderer::create([](const char*) -> void* { return nullptr; }) ? 1 : 0;
}
