#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 colour;

uniform mat4 clip_from_model;
uniform mat3 light_from_normal;  // to the viewer's right, up and look; zero for a flat colour
uniform vec4 tint;
uniform vec4 planes[6];

out vec4 shade;
out float gl_ClipDistance[6];

#include lighting

void main() {
    vec4 point = vec4(position, 1.0);
    gl_Position = clip_from_model * point;
    for (int i = 0; i < 6; i++) gl_ClipDistance[i] = dot(planes[i], point);

    vec3 n = light_from_normal * normal;
    if (dot(n, n) == 0.0) {
        shade = tint;
        return;
    }
    shade = lit(normalize(n), colour, tint);
}
