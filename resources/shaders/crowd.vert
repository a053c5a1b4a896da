#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;
layout(location = 3) in mat3x4 rows;  // of space_from_mesh, for each instance
layout(location = 6) in vec4 tint;

uniform mat4 clip_from_space;
uniform mat3 light_from_space;
uniform vec4 planes[6];
uniform vec3 distortion[2];  // k1, k2, p1; p2, k3, and the largest r², which is 0 for none

out vec4 shade;
out float gl_ClipDistance[6];

#include lighting

vec3 distorted(vec3 eye) {
    vec2 p = vec2(eye.x, -eye.y) / eye.z;
    float r = dot(p, p), limit = distortion[1].z;
    if (eye.z <= 0.0) return eye;
    float beyond = sqrt(max(r / limit, 1.0));  // past its fold, the lens would bring things back in
    p /= beyond;
    r = min(r, limit);
    float p1 = distortion[0].z, p2 = distortion[1].x;
    vec2 q = p * (1.0 + r * (distortion[0].x + r * (distortion[0].y + r * distortion[1].y)));
    q += 2.0 * p.x * p.y * vec2(p1, p2) + vec2(p2, p1) * (r + 2.0 * p * p);
    return vec3(q.x * beyond, -q.y * beyond, 1.0) * eye.z;
}

void main() {
    vec4 point = vec4(vec4(position, 1.0) * rows, 1.0);
    if (distortion[1].z > 0.0) point.xyz = distorted(point.xyz);
    gl_Position = clip_from_space * point;
    for (int i = 0; i < 6; i++) gl_ClipDistance[i] = dot(planes[i], point);

    // Cofactors carry a normal through shear, and through a zero scale too.
    float size = 1e-30 + length(rows[0].xyz) + length(rows[1].xyz) + length(rows[2].xyz);
    vec3 a = rows[0].xyz / size, b = rows[1].xyz / size, c = rows[2].xyz / size;
    vec3 n = light_from_space * (normal * mat3(cross(b, c), cross(c, a), cross(a, b)));
    n *= dot(a, cross(b, c)) < 0.0 ? -1.0 : 1.0;
    shade = lit(dot(n, n) > 0.0 ? normalize(n) : vec3(0.0, 0.0, -1.0), colour, tint);
}
