#include "source/draw/flexes.hpp"

#include "base/numbers.hpp"
#include "source/model/maths.hpp"

#include <mdlrt/internal/rules.hpp>

#include <fmt/format.h>
#include <glm/geometric.hpp>

namespace mdlrt::source::runtime {
namespace {

using detail::bounded;
using detail::finite_or;

// The engine's own numbers.
constexpr std::size_t stack_size = 32;
constexpr float least_divisor = 0.0001F;
constexpr float usual_delta_step = 1.0F / 4096.0F;

/// Keeps every sum of deltas finite.
constexpr float largest_delta_step = 1e4F;

float ramp_up(float value, float from, float to) noexcept {
    return bounded((value - from) / (to - from), 0.0F, 1.0F);
}

/// 0 outside the ends, 1 between the middle two, and linear on the way.
float ramp(float value, float start, float peak, float tail, float end) noexcept {
    if (!(value > start && value < end)) return 0.0F;
    return value < peak ? ramp_up(value, start, peak) : (value > tail ? ramp_up(value, end, tail) : 1.0F);
}

/// A flex rule is a program for a stack machine, in which each operation pushes a value or replaces the top few by one.
/// What is left at the bottom is the rule's weight.
class RuleMachine {
public:
    RuleMachine(const Header& header, std::span<const float> controllers, std::span<const float> weights) noexcept
        : ranges_(header.flex_controllers()), controllers_(controllers), weights_(weights) {}

    float run(const FlexRule& rule) noexcept {
        depth_ = 0;
        rule_ = &rule;
        for (const FlexOp& op : rule.ops())
            step(op.code, static_cast<std::uint32_t>(op.operand.get()));
        return depth_ > 0 ? finite_or(stack_[0], 0.0F) : 0.0F;
    }

    std::optional<RuleFault> fault;

private:
    void report(RuleFault::Kind kind) noexcept {
        if (!fault) fault = RuleFault{kind, static_cast<std::size_t>(rule_->weight)};
    }

    void push(float value, bool constant = false) noexcept {
        if (depth_ == stack_size) return report(RuleFault::Kind::stack_overflow);
        constant_[depth_] = constant;
        stack_[depth_++] = value;
    }

    /// Replaces the top `count` values by what `compute` makes of them, unless it makes nothing.
    /// It is `pure` if it reads no controller.
    template <class Compute>
    void reduce(std::uint64_t count, Compute compute, bool pure = true) noexcept {
        if (count == 0 || count > depth_) return;
        const std::size_t first = depth_ - static_cast<std::size_t>(count);
        const std::optional<float> result = compute(std::span<const float>{&stack_[first], depth_ - first});
        if (!result) return;
        const bool constant =
            pure && std::all_of(&constant_[first], &constant_[first] + (depth_ - first), std::identity{});
        depth_ = first;
        push(*result, constant);
    }

    void step(FlexOpcode code, std::uint32_t operand) noexcept {
        switch (code) {
        case FlexOpcode::constant: return push(std::bit_cast<float>(operand), true);
        case FlexOpcode::weight: return operand < weights_.size() ? push(weights_[operand]) : void();
        case FlexOpcode::add: return reduce(2, [](auto in) { return in[0] + in[1]; });
        case FlexOpcode::subtract: return reduce(2, [](auto in) { return in[0] - in[1]; });
        case FlexOpcode::multiply: return reduce(2, product);
        case FlexOpcode::divide: return reduce(2, [&](auto in) { return divide(in[0], in[1]); });
        case FlexOpcode::negate: return reduce(1, [](auto in) { return -in[0]; });
        case FlexOpcode::max: return reduce(2, [](auto in) { return std::max(in[0], in[1]); });
        case FlexOpcode::min: return reduce(2, [](auto in) { return std::min(in[0], in[1]); });
        case FlexOpcode::combo: return reduce(operand, product);
        case FlexOpcode::dominate:
            return reduce(std::uint64_t{operand} + 1, [](auto in) { return in[0] * (1.0F - product(in.subspan(1))); });
        default: return operand < controllers_.size() ? step_with_controller(code, operand) : void();
        }
    }

    void step_with_controller(FlexOpcode code, std::size_t controller) noexcept {
        const float value = controllers_[controller];
        switch (code) {
        case FlexOpcode::controller: return push(value);
        case FlexOpcode::two_way_low: return push(bounded(-value, 0.0F, 1.0F));
        case FlexOpcode::two_way_high: return push(bounded(value, 0.0F, 1.0F));
        case FlexOpcode::n_way:
            return reduce(
                5, [&](auto in) { return n_way(value, in); }, false);
        case FlexOpcode::lower_lid:
            return reduce(
                3, [&](auto in) { return lid(false, controller, in[0], in[2]); }, false);
        case FlexOpcode::upper_lid:
            return reduce(
                3, [&](auto in) { return lid(true, controller, in[0], in[2]); }, false);
        default: return;
        }
    }

    static float product(std::span<const float> factors) noexcept {
        float result = 1.0F;
        for (const float factor : factors)
            result *= factor;
        return result;
    }

    float divide(float top, float bottom) noexcept {
        if (bottom > least_divisor) return top / bottom;
        // Valve's own rules divide by a sum of controllers, which is 0 on a neutral face. Only a constant is a mistake.
        if (bottom == 0.0F && constant_[depth_ - 1]) report(RuleFault::Kind::division_by_zero);
        return 0.0F;
    }

    /// Some operations take controller numbers from the stack.
    [[nodiscard]] std::optional<std::size_t> controller_from(float number) const noexcept {
        if (!(number >= 0.0F && number < static_cast<float>(controllers_.size()))) return std::nullopt;
        return detail::index_from(number, controllers_.size());
    }

    [[nodiscard]] float normalised(std::size_t controller) const noexcept {
        return ramp_up(controllers_[controller], ranges_[controller].min, ranges_[controller].max);
    }

    /// `in` is the four corners of a ramp, and the number of the controller that moves along it.
    [[nodiscard]] std::optional<float> n_way(float value, std::span<const float> in) const noexcept {
        const auto selector = controller_from(in[4]);
        if (!selector) return std::nullopt;
        return value * ramp(controllers_[*selector], in[0], in[1], in[2], in[3]);
    }

    /// How far one lid closes. `balance` shares the closure between the two lids, and a lid closes less as the gaze
    /// turns away from it. A negative `gaze_number` means that no controller has the gaze.
    [[nodiscard]] std::optional<float> lid(bool upper, std::size_t balance, float gaze_number,
                                           float closure_number) const noexcept {
        const auto gaze = controller_from(gaze_number), closure = controller_from(closure_number);
        if (!closure || (!gaze && !(gaze_number < 0.0F))) return std::nullopt;
        const float elevation = gaze ? 2.0F * normalised(*gaze) - 1.0F : 0.0F;
        const float share = upper ? (1.0F + std::min(elevation, 0.0F)) * normalised(balance)
                                  : (1.0F - std::max(elevation, 0.0F)) * (1.0F - normalised(balance));
        return share * normalised(*closure);
    }

    std::span<const FlexController> ranges_;
    std::span<const float> controllers_, weights_;
    const FlexRule* rule_ = nullptr;
    std::array<float, stack_size> stack_{};
    std::array<bool, stack_size> constant_{};  ///< Whether each value was made from literals alone.
    std::size_t depth_ = 0;
};

/// The strength of a flex on each side of the face.
glm::vec2 strengths(const Flex& flex, std::span<const float> weights) noexcept {
    const auto strength = [&](std::int32_t weight) { return strength_of(flex, weights[weight]); };
    return {strength(flex.weight), strength(flex.paired_weight != 0 ? flex.paired_weight : flex.weight)};
}

/// Of a delta in fixed point.
float delta_step(const Header& header) noexcept {
    const bool own_step = (header.flags & header_flag::has_flex_scale) != 0;
    return own_step ? bounded(header.flex_scale, 0.0F, largest_delta_step) : usual_delta_step;
}

/// Calls `work(decode)` with what turns the file's stored deltas into floats.
template <class Work>
void with_decoder(const Header& header, Work work) {
    if ((header.flags & header_flag::flexes_converted) == 0)
        return work([](std::uint16_t bits) { return from_half(bits); });
    work([step = delta_step(header)](std::uint16_t bits) { return step * static_cast<std::int16_t>(bits); });
}

template <class Decode>
void add_deltas(const Flex& flex, glm::vec2 sides, std::span<StreamVertex> vertices, Decode decode) noexcept {
    for (const VertexDelta& delta : flex.deltas()) {
        if (delta.vertex >= vertices.size()) continue;
        const float weight = between_sides(sides, delta);
        const auto vector = [&](const U16(&v)[3]) { return glm::vec3{decode(v[0]), decode(v[1]), decode(v[2])}; };
        vertices[delta.vertex].position += weight * vector(delta.position);
        vertices[delta.vertex].normal += weight * vector(delta.normal);
    }
}

}  // namespace

Warning describe(const RuleFault& fault, const Header& header, const std::string& file) {
    const bool overflow = fault.kind == RuleFault::Kind::stack_overflow;
    return detail::make_warning(detail::Rule::bad_flex_rule, file,
                                overflow ? fmt::format("a flex rule overflows its stack of {}", stack_size)
                                         : "a flex rule divides by zero, which gives 0",
                                header.flex_weights()[fault.weight].name());
}

float within_range(const FlexController& controller, float value) noexcept {
    const float one_end = finite_or(controller.min, 0.0F), other_end = finite_or(controller.max, 0.0F);
    return bounded(value, std::min(one_end, other_end), std::max(one_end, other_end));
}

bool drive_controllers(const Header& header, std::span<const Transform> pose, std::span<float> controllers) noexcept {
    bool changed = false;
    for (const BoneFlexDriver& driver : header.flex_drivers()) {
        const int parent = header.bones()[driver.bone].parent;
        const glm::vec3 posed = pose[driver.bone].position, local = parent < 0 ? posed : inverse(pose[parent]) * posed;
        for (const FlexDriverControl& control : driver.controls()) {
            const FlexController& range = header.flex_controllers()[control.controller];
            const float share = ramp_up(local[control.component], control.min, control.max);
            const float value = within_range(range, range.min + share * (range.max - range.min));
            changed = changed || controllers[control.controller] != value;
            controllers[control.controller] = value;
        }
    }
    return changed;
}

std::optional<RuleFault> run_rules(const Header& header, std::span<const float> controllers,
                                   std::span<float> weights) noexcept {
    assert(controllers.size() == header.flex_controllers.size() && weights.size() == header.flex_weights.size());
    std::fill(weights.begin(), weights.end(), 0.0F);
    RuleMachine machine{header, controllers, weights};
    for (const FlexRule& rule : header.flex_rules())
        weights[rule.weight] = machine.run(rule);
    return machine.fault;
}

float strength_of(const Flex& flex, float weight) noexcept {
    return ramp(weight, flex.ramp[0], flex.ramp[1], flex.ramp[2], flex.ramp[3]);
}

glm::vec3 unpack_delta(const Header& header, const U16 (&packed)[3]) noexcept {
    glm::vec3 vector{0.0F};
    with_decoder(header, [&](auto decode) { vector = {decode(packed[0]), decode(packed[1]), decode(packed[2])}; });
    return vector;
}

bool is_flexed(const Mesh& mesh, std::span<const float> weights) noexcept {
    const auto flexes = mesh.flexes();
    return std::any_of(flexes.begin(), flexes.end(),
                       [&](const Flex& flex) { return strengths(flex, weights) != glm::vec2{0.0F}; });
}

void apply_flexes(const Header& header, const Mesh& mesh, std::span<const float> weights,
                  std::span<StreamVertex> vertices) noexcept {
    with_decoder(header, [&](auto decode) {
        for (const Flex& flex : mesh.flexes()) {
            if (const glm::vec2 sides = strengths(flex, weights); sides != glm::vec2{0.0F})
                add_deltas(flex, sides, vertices, decode);
        }
    });
}

void write_wrinkles(const Header& header, const Mesh& mesh, std::span<const float> weights,
                    std::span<float> wrinkles) noexcept {
    std::fill(wrinkles.begin(), wrinkles.end(), 0.0F);
    for (const Flex& flex : mesh.flexes()) {
        // A wrinkle is in fixed point even where the other deltas are half floats.
        const glm::vec2 sides = strengths(flex, weights) * delta_step(header);
        if (flex.has_wrinkles == 0 || sides == glm::vec2{0.0F}) continue;
        for (const VertexDelta& delta : flex.deltas()) {
            const I16& wrinkle = *at_offset<I16>(&delta, sizeof delta);
            if (delta.vertex < wrinkles.size())
                wrinkles[delta.vertex] += between_sides(sides, delta) * static_cast<float>(wrinkle.get());
        }
    }
    for (float& wrinkle : wrinkles)
        wrinkle = bounded(wrinkle, -1.0F, 1.0F);
}

float farthest_flex(const Header& header) {
    float farthest = 0.0F;
    std::vector<float> travel;
    const auto measure = [&](const Mesh& mesh, auto decode) {
        travel.clear();
        for (const Flex& flex : mesh.flexes()) {
            for (const VertexDelta& delta : flex.deltas()) {
                if (delta.vertex >= mesh.vertex_count) continue;
                if (delta.vertex >= travel.size()) travel.resize(delta.vertex + 1U);
                const glm::vec3 move{decode(delta.position[0]), decode(delta.position[1]), decode(delta.position[2])};
                farthest = std::max(farthest, travel[delta.vertex] += glm::length(move));
            }
        }
    };
    for (const BodyPart& part : header.body_parts()) {
        for (const Submodel& model : part.models()) {
            for (const Mesh& mesh : model.meshes())
                with_decoder(header, [&](auto decode) { measure(mesh, decode); });
        }
    }
    return farthest;
}

}  // namespace mdlrt::source::runtime
