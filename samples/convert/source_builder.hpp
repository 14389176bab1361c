// Lays out a Source file record by record. Records stay where they are until the file is finished.
#pragma once

#include "convert/source_model.hpp"

#include <list>
#include <map>

namespace mdlrt::convert {

class FileBuilder {
public:
    explicit FileBuilder(std::size_t alignment = 4) : alignment_(alignment) {}

    /// Appends zeroed bytes.
    std::byte* add_bytes(std::size_t size);
    template <class T>
    std::span<T> add(std::size_t count) {
        return {reinterpret_cast<T*>(add_bytes(count * sizeof(T))), count};
    }
    /// Appends a copy, and returns where it starts.
    std::byte* add(const Bytes& bytes);

    [[nodiscard]] std::int32_t offset_of(const void* record) const;
    [[nodiscard]] std::int32_t distance(const void* from, const void* to) const {
        return offset_of(to) - offset_of(from);
    }

    template <class Link>
    void point(Link& link, const void* target) const {
        link.offset = distance(&link, target) + Link::position;
    }
    /// Appends records, and links to them.
    template <class T, int At>
    std::span<T> fill(source::Offset<T, At>& link, std::size_t count) {
        const std::span<T> records = add<T>(count);
        if (count != 0) point(link, records.data());
        return records;
    }
    template <class T, int At>
    std::span<T> fill(source::Table<T, At>& link, std::size_t count) {
        const std::span<T> records = add<T>(count);
        link.count = static_cast<std::int32_t>(count);
        point(link, records.data());
        return records;
    }
    /// Appends a record for each description, and calls `write(record, description)`.
    template <class Link, class Descriptions, class Write>
    void each(Link& link, const Descriptions& descriptions, Write write) {
        auto* record = fill(link, descriptions.size()).data();
        for (const auto& description : descriptions)
            write(*record++, description);
    }

    /// Text goes at the end of the file. Empty text is none.
    template <int At>
    void text(source::Text<At>& link, const std::string& value) {
        if (!value.empty()) texts_.push_back({&link.offset, offset_of(&link) - At, value});
    }
    void text_from_start(I32& offset, const std::string& value) { texts_.push_back({&offset, 0, value}); }
    template <int At>
    void text(source::SizedText<At>& link, const std::string& value) {
        link.size = static_cast<std::int32_t>(value.size());
        value.copy(fill(link.start, value.size()).data(), value.size());
    }

    [[nodiscard]] Bytes finish();

private:
    struct PendingText {
        I32* offset;
        std::int32_t base;
        std::string value;
    };

    std::size_t alignment_;
    std::size_t size_ = 0;
    std::list<Bytes> pieces_;
    std::map<const std::byte*, std::size_t> offsets_;  ///< Of each piece.
    std::vector<PendingText> texts_;
};

inline void set(source::Envelope& envelope, const EnvelopeDesc& values) {
    envelope.start = values[0], envelope.peak = values[1], envelope.tail = values[2], envelope.end = values[3];
}

/// `value` in whole steps. Throws if that does not fit.
std::int16_t quantise(float value, float step);

// The parts of a model, each written by its own file.
void write_skeleton(FileBuilder& file, source::Header& header, const SourceModel& model);
void write_lock(source::IkLock& lock, const IkLockDesc& description);
/// Returns the .ani.
Bytes write_animations(FileBuilder& file, source::Header& header, const SourceModel& model);
void write_body_parts(FileBuilder& file, source::Header& header, const SourceModel& model);
Bytes write_vvd(const SourceModel& model);
Bytes write_vtx(const SourceModel& model);

}  // namespace mdlrt::convert
