// Source models that have something to draw, for tests and as seeds for fuzzing.
#pragma once

#include "convert/source_model.hpp"
#include "support/files.hpp"

namespace mdlrt::test {

/// A row of unit squares along +Y that face +X, at `x`. LOD n draws all but the last n of them.
convert::MeshDesc squares(int count, float x = 0, int bone = 0);

/// "models/fixture": two bones, and one square with the material "models/props/skin".
convert::SourceModel one_square();

/// "models/fixture", with at least one of every record that a model can have.
convert::SourceModel every_source_record();

void add_source(MemoryFiles& files, const convert::SourceModel& model);

}  // namespace mdlrt::test
