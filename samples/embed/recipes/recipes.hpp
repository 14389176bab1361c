// Each recipe shows one idea on the sample models, and prints what came of it.
#pragma once

#include "../must.hpp"

#include <mdlrt/engine/instance.hpp>
#include <mdlrt/engine/library.hpp>

inline constexpr int frame_rate = 60;
inline constexpr float frame_seconds = 1.0F / frame_rate;

void play_clips(const mdlrt::Library& library);
void skip_unseen(const mdlrt::Library& library);
void attach_model(const mdlrt::Library& library);
void read_parts(const mdlrt::Library& library);
void build_creature(const mdlrt::Library& library, const mdlrt::ResourceProvider& files);
void show_area(const mdlrt::Library& library, const mdlrt::ResourceProvider& files);
