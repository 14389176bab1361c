// Loads a KotOR model from memory and walks its structs. Usage: embed_from_memory X.mdl X.mdx
#include "must.hpp"

#include <mdlrt/loader/names.hpp>
#include <mdlrt/loader/odyssey/image.hpp>

#include <cstdio>

using namespace mdlrt;

void print_tree(const odyssey::Image& image, const odyssey::Node& node, int indent) {
    const odyssey::MeshNode* mesh = odyssey::as_mesh(node);
    std::printf("%*s%s: %zu faces\n", indent, "", printable(image.name(node)).c_str(), mesh ? mesh->faces.size() : 0);
    for (const auto& child : node.children)  // The file's own offsets, turned into pointers.
        print_tree(image, *child, indent + 2);
}

int main(int argc, char** argv) {
    if (argc != 3) return std::fputs("usage: embed_from_memory X.mdl X.mdx\n", stderr), 2;
    const std::vector<std::byte> mdl = must(must(open_file(argv[1]))->read_all(Limits{}.file_bytes));
    const std::vector<std::byte> mdx = must(must(open_file(argv[2]))->read_all(Limits{}.file_bytes));

    const Arena arena = must(Arena::create());
    const odyssey::Image image = must(odyssey::Image::load(arena, argv[1], mdl, mdx));  // One copy, checked in place.
    print_tree(image, image.root(), 0);
}
