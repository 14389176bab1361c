// Reads the instance's record from the page, takes the vertex from its row or its stream, skins it and places it.

layout(location = POSITION_INPUT) in vec3 row_position;
layout(location = NORMAL_INPUT) in vec3 row_normal;
layout(location = UV_INPUT) in vec2 row_uv;
layout(location = COLOUR_INPUT) in vec4 row_colour;
layout(location = LIGHTMAP_UV_INPUT) in vec2 lightmap_uv;
layout(location = TANGENT_INPUT) in vec4 tangent;
layout(location = BITANGENT_INPUT) in vec3 bitangent;
layout(location = WEIGHTS_INPUT) in vec4 weights;
layout(location = BONES_INPUT) in vec4 bones;

struct Vertex {
    vec3 position;
    vec3 normal;
    vec2 uv;
    vec4 colour;
};

mat3x4 matrix_at(int address) {
    return mat3x4(page_texel(address), page_texel(address + 1), page_texel(address + 2));
}

Vertex read_vertex(int stream) {
#if PAGED_STREAM
    // A StreamVertex is twelve floats, as a matrix is.
    mat3x4 floats = matrix_at(stream + VERTEX_TEXELS * min(gl_VertexID, batch.last_row));
    return Vertex(floats[0].xyz, vec3(floats[0].w, floats[1].xy), floats[1].zw, floats[2]);
#elif LONG_STREAM
    return Vertex(row_position, row_normal, row_uv, row_colour);
#else
    vec3 normal = batch.has_normal ? row_normal : vec3(0.0, 0.0, 1.0);
    return Vertex(row_position, normal, batch.has_uv ? row_uv : vec2(0.0), vec4(1.0));
#endif
}

#if FOUR_BONES || THREE_BONES
const int bone_count = THREE_BONES == 1 ? 3 : 4;

float bone_weight(int i) {
    bool used = THREE_BONES == 1 ? float(i) < bones.w : bones[i] >= 0.0;
    return used ? weights[i] : 0.0;
}

// Clamped as an integer, since what a NaN converts to is the driver's choice.
int bone_slot(int i) { return clamp(int(min(bones[i], float(MOST_BONES - 1))), 0, batch.last_bone); }
#endif

mat3x4 blend_bones(int palette) {
#if FOUR_BONES || THREE_BONES
    mat3x4 sum = mat3x4(0.0);
    for (int i = 0; i < bone_count; ++i)
        sum += matrix_at(palette + MATRIX_TEXELS * bone_slot(i)) * bone_weight(i);
    return sum;
#else
    return mat3x4(1.0);
#endif
}

// The address of the instance's table, and the number of its entries.
ivec2 table_of(int own) { return ivec2(page_texel(own + OWN_TABLE).xy) + ivec2(own, 0); }

vec4 blend_bone_colours(int table) {
#if FOUR_BONES || THREE_BONES
    vec4 sum = vec4(0.0);
    for (int i = 0; i < bone_count; ++i)
        sum += page_texel(table + bone_slot(i)) * bone_weight(i);
    return sum;
#else
    return page_texel(table);
#endif
}

// The table has four weights to a texel.
float read_wrinkle(ivec2 table) {
    if (gl_VertexID >= table.y) return 0.0;
    return clamp(page_texel(table.x + gl_VertexID / 4)[gl_VertexID % 4], -1.0, 1.0);
}

mat3x4 skin, transform;

// `w` is 1 for a point and 0 for a direction.
vec3 to_world(vec3 value, float w) {
    return vec4(vec4(value, w) * skin, w) * transform;
}

void main() {
    int record = batch.first_record + gl_InstanceID * RECORD_TEXELS;
    ivec4 links = ivec4(page_texel(record + RECORD_LINKS));
    int own = links.z - AMBIENT_CUBE * CUBE_TEXELS - OWN_TEXELS;
    Vertex vertex = read_vertex(links.y);
    skin = blend_bones(links.x);
    transform = matrix_at(record);

    vec4 position = vec4(to_world(vertex.position, 1.0), 1.0);
    vec3 normal = to_world(vertex.normal, 0.0);
    surface.position = position.xyz;
    surface.normal = normal;
    surface.colour = vertex.colour;
    surface.uv = vec4(vertex.uv, 1.0, 0.0) * batch.uv_transform;
    surface.instance_colour = page_texel(record + RECORD_COLOUR);
    surface.lights = links.zw;
#if LIGHTMAP
    surface.lightmap_uv = lightmap_uv;
#endif
#if NORMAL_MAP
    vec3 along_u = to_world(tangent.xyz, 0.0);
    surface.tangent = along_u;
    surface.bitangent = batch.has_bitangent ? to_world(bitangent, 0.0) : cross(normal, along_u) * tangent.w;
#endif
#if DETAIL
    surface.detail_uv = vec4(vertex.uv, 1.0, 0.0) * batch.detail_transform;
#endif
#if IRIS
    surface.iris_uv = position * mat2x4(page_texel(own + OWN_IRIS), page_texel(own + OWN_IRIS + 1));
    surface.own = own;
#endif
#if WRINKLE_COLOURS || WRINKLE_NORMALS
    surface.wrinkle = read_wrinkle(table_of(own));
#endif
#if VIEW == VIEW_BONE_WEIGHTS
    surface.colour = blend_bone_colours(table_of(own).x);
#endif
    gl_Position = scene.world_to_clip * position;
}
