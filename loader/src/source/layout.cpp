// Proves the layout structs against the format's sizes, and that each link knows where in its record it lies.
#include <mdlrt/loader/source/layout.hpp>

#define IN_PLACE(Record, link) (offsetof(Record, link) == decltype(Record::link)::position)

namespace mdlrt::source {

template <class Record, std::size_t Size>
constexpr bool packed = sizeof(Record) == Size && alignof(Record) == 1;

static_assert(packed<AxisInterpBone, 176> && packed<QuatInterpTrigger, 48> && packed<AimAtBone, 44> &&
              packed<JiggleBone, 120>);
static_assert(packed<Boing, 20> && packed<TwistTarget, 36> && packed<BoneController, 56> && packed<IkLink, 28>);
static_assert(packed<IkLock, 32> && packed<Location, 8> && packed<AnimationBlock, 8> && packed<BoneTracks, 4>);
static_assert(packed<Run, 2> && packed<FrameAnimation, 24> && packed<PackedTransforms, 36> &&
              packed<TransformSample, 28>);
static_assert(packed<Movement, 44> && packed<AutoLayer, 24> && packed<Mouth, 20> && packed<VertexDelta, 16>);
static_assert(packed<FlexOp, 8> && packed<FlexDriverControl, 16> && packed<Vertex, 48> && packed<Tangent, 16>);
static_assert(packed<vvd::Fixup, 12> && packed<vtx::Strip, 27> && packed<vtx::Vertex, 9>);

static_assert(packed<Header, 408> && IN_PLACE(Header, bones) && IN_PLACE(Header, bone_controllers) &&
              IN_PLACE(Header, hitbox_sets) && IN_PLACE(Header, animations) && IN_PLACE(Header, sequences) &&
              IN_PLACE(Header, materials) && IN_PLACE(Header, material_folders) && IN_PLACE(Header, skin_table) &&
              IN_PLACE(Header, body_parts) && IN_PLACE(Header, attachments) && IN_PLACE(Header, transition_table) &&
              IN_PLACE(Header, node_names) && IN_PLACE(Header, flex_weights) && IN_PLACE(Header, flex_controllers) &&
              IN_PLACE(Header, flex_rules) && IN_PLACE(Header, ik_chains) && IN_PLACE(Header, mouths) &&
              IN_PLACE(Header, pose_parameters) && IN_PLACE(Header, surface_property) && IN_PLACE(Header, key_values) &&
              IN_PLACE(Header, autoplay_locks) && IN_PLACE(Header, includes) && IN_PLACE(Header, animation_file) &&
              IN_PLACE(Header, animation_blocks) && IN_PLACE(Header, flex_sliders) && IN_PLACE(Header, second));
static_assert(packed<SecondHeader, 256> && IN_PLACE(SecondHeader, linear_bones) && IN_PLACE(SecondHeader, name) &&
              IN_PLACE(SecondHeader, flex_drivers));
static_assert(packed<Bone, 216> && IN_PLACE(Bone, name) && IN_PLACE(Bone, procedure_record) &&
              IN_PLACE(Bone, surface_property));
static_assert(packed<LinearBones, 64> && IN_PLACE(LinearBones, flags) && IN_PLACE(LinearBones, parents) &&
              IN_PLACE(LinearBones, positions) && IN_PLACE(LinearBones, rotations) && IN_PLACE(LinearBones, eulers) &&
              IN_PLACE(LinearBones, pose_to_bone) && IN_PLACE(LinearBones, position_scales) &&
              IN_PLACE(LinearBones, rotation_scales) && IN_PLACE(LinearBones, alignments));
static_assert(packed<QuatInterpBone, 12> && IN_PLACE(QuatInterpBone, triggers));
static_assert(packed<TwistBone, 48> && IN_PLACE(TwistBone, targets));
static_assert(packed<HitboxSet, 12> && IN_PLACE(HitboxSet, name) && IN_PLACE(HitboxSet, hitboxes));
static_assert(packed<Hitbox, 68> && IN_PLACE(Hitbox, name));
static_assert(packed<Attachment, 92> && IN_PLACE(Attachment, name));
static_assert(packed<SourceBoneTransform, 100> && IN_PLACE(SourceBoneTransform, name));
static_assert(packed<IkChain, 16> && IN_PLACE(IkChain, name) && IN_PLACE(IkChain, links));
static_assert(packed<Animation, 100> && IN_PLACE(Animation, name) && IN_PLACE(Animation, movements) &&
              IN_PLACE(Animation, section_table));
static_assert(packed<IkRule, 152> && IN_PLACE(IkRule, packed_errors) && IN_PLACE(IkRule, errors) &&
              IN_PLACE(IkRule, attachment));
static_assert(packed<LocalHierarchy, 48> && IN_PLACE(LocalHierarchy, transforms));
static_assert(packed<Sequence, 212> && IN_PLACE(Sequence, name) && IN_PLACE(Sequence, activity) &&
              IN_PLACE(Sequence, events) && IN_PLACE(Sequence, animation_grid) && IN_PLACE(Sequence, layers) &&
              IN_PLACE(Sequence, weight_list) && IN_PLACE(Sequence, pose_key_list) && IN_PLACE(Sequence, ik_locks) &&
              IN_PLACE(Sequence, key_values) && IN_PLACE(Sequence, modifier_list));
static_assert(packed<Event, 80> && IN_PLACE(Event, name));
static_assert(packed<Name, 4> && IN_PLACE(Name, name));
static_assert(packed<PoseParameter, 20> && IN_PLACE(PoseParameter, name));
static_assert(packed<Include, 8> && IN_PLACE(Include, label) && IN_PLACE(Include, name));
static_assert(packed<MaterialName, 64> && IN_PLACE(MaterialName, name));
static_assert(packed<BodyPart, 16> && IN_PLACE(BodyPart, name) && IN_PLACE(BodyPart, model_list));
static_assert(packed<Submodel, 148> && IN_PLACE(Submodel, meshes) && IN_PLACE(Submodel, eyeballs));
static_assert(packed<Mesh, 116> && IN_PLACE(Mesh, flexes));
static_assert(packed<Eyeball, 172> && IN_PLACE(Eyeball, name));
static_assert(packed<Flex, 60> && IN_PLACE(Flex, delta_table));
static_assert(packed<FlexController, 20> && IN_PLACE(FlexController, category) && IN_PLACE(FlexController, name));
static_assert(packed<FlexSlider, 20> && IN_PLACE(FlexSlider, name));
static_assert(packed<FlexRule, 12> && IN_PLACE(FlexRule, ops));
static_assert(packed<BoneFlexDriver, 24> && IN_PLACE(BoneFlexDriver, controls));
static_assert(packed<vvd::Header, 64> && IN_PLACE(vvd::Header, fixups) && IN_PLACE(vvd::Header, vertices) &&
              IN_PLACE(vvd::Header, tangents));
static_assert(packed<vtx::Header, 36> && IN_PLACE(vtx::Header, replacement_lists) && IN_PLACE(vtx::Header, body_parts));
static_assert(packed<vtx::BodyPart, 8> && IN_PLACE(vtx::BodyPart, models));
static_assert(packed<vtx::Model, 8> && IN_PLACE(vtx::Model, lods));
static_assert(packed<vtx::Lod, 12> && IN_PLACE(vtx::Lod, meshes));
static_assert(packed<vtx::Mesh, 9> && IN_PLACE(vtx::Mesh, groups));
static_assert(packed<vtx::StripGroup, 25> && IN_PLACE(vtx::StripGroup, vertices) &&
              IN_PLACE(vtx::StripGroup, indices) && IN_PLACE(vtx::StripGroup, strips));
static_assert(packed<vtx::ReplacementList, 8> && IN_PLACE(vtx::ReplacementList, replacements));
static_assert(packed<vtx::Replacement, 6> && IN_PLACE(vtx::Replacement, name));

}  // namespace mdlrt::source
