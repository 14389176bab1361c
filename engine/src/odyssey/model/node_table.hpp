// A model's image, with its geometry nodes listed in depth-first order. The other tables are built from this one.
#pragma once

#include <mdlrt/engine/model.hpp>
#include <mdlrt/loader/odyssey/image.hpp>

namespace mdlrt::odyssey::runtime {

class NodeTable {
public:
    /// Throws an `Error` if the nodes share so much data that later work would be out of proportion to the file.
    explicit NodeTable(std::shared_ptr<const Image> image);

    const Image& image() const noexcept { return *image_; }
    const std::shared_ptr<const Image>& shared_image() const noexcept { return image_; }

    std::size_t size() const noexcept { return records_.size(); }
    const Node& record(std::size_t node) const noexcept { return *records_[node]; }
    std::span<const NodeInfo> infos() const noexcept { return infos_; }
    std::span<const MeshInfo> mesh_infos() const noexcept { return mesh_infos_; }
    std::size_t bytes() const noexcept;

private:
    std::shared_ptr<const Image> image_;
    std::vector<const Node*> records_;
    std::vector<NodeInfo> infos_;
    std::vector<MeshInfo> mesh_infos_;
};

}  // namespace mdlrt::odyssey::runtime
