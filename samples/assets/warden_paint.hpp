// The colour of each of the warden's parts, at a point of it.
#pragma once

#include "loft.hpp"

namespace mdlrt::samples::warden::paint {

using Brush = glm::vec3(const Spot&);

Brush tunic, skirt, belt, brass, pouch, mantle, cowl, hood, mask;
Brush sleeve, gauntlet, glove, trousers, boot, boot_cuff, shoe, glass;

}  // namespace mdlrt::samples::warden::paint
