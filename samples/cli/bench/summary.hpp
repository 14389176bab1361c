// One format's models, added up.
#pragma once

#include "cli/bench/bench.hpp"

#include <map>

namespace mdlrt::cli::bench {

/// The middle and the largest of one figure, over the models.
struct Spread {
    double median = 0.0;
    double worst = 0.0;
    std::string worst_model;
};

struct Summary {
    Summary(const Report& report, Format format);

    std::size_t models = 0;
    Costs total;
    Spread first_frame_ms;
    Spread load_ms;
    Spread load_ratio;
    Spread resident_ratio;  ///< Blob and tables, less the 4 KiB that any model may take, against its files.
    /// The folders and archives that the files came from, with how many from each.
    std::map<std::string, std::size_t> sources;
};

}  // namespace mdlrt::cli::bench
