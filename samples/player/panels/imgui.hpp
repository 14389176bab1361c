// Dear ImGui and its back ends, in whichever version and layout is installed.
#pragma once

#include <imgui.h>
#include <imgui_stdlib.h>

#if __has_include(<imgui_impl_sdl2.h>)  // Its CMake packages have no folder for the back ends.
#include <imgui_impl_opengl3.h>
#include <imgui_impl_sdl2.h>
#elif __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl2.h>
#else  // Before 1.89.3.
#include <backends/imgui_impl_opengl3.h>
#include <backends/imgui_impl_sdl.h>
#endif
